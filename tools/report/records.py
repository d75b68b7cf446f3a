"""Reads and checks the records that -fplugin-arg-loopsplit-record=DIR writes."""

import functools
import json
import os
from typing import Any, Callable, NamedTuple, Optional

RECORD_VERSION = 1
REWRITTEN, WOULD_PAY, STAYS = STATUSES = ("rewritten", "would-pay", "stays")


class InputError(Exception):
    """Bad input or a missing tool, with a message for the user."""


class Copy(NamedTuple):
    """One compiled copy of a source loop."""
    record: str
    source: str
    file: str
    line: int
    column: int
    depth: int
    function: str
    symbol: str
    divisions: list[str]
    status: str
    automatic: bool
    action: str
    note: str
    simd: Optional[bool]
    gain: Optional[float]
    bytes: Optional[float]
    cycles: Optional[float]
    lines: list[int]


class Kind(NamedTuple):
    description: str
    accepts: Callable[[Any], bool]


def list_of(item_type: type, description: str) -> Kind:
    return Kind(description, lambda value: type(value) is list and all(type(item) is item_type for item in value))


TEXT = Kind("a string", lambda value: type(value) is str)
COUNT = Kind("a whole number from 0 up", lambda value: type(value) is int and value >= 0)
ESTIMATE = Kind("null or a finite number from 0 up",
                lambda value: value is None or type(value) in (int, float) and 0 <= value < 1e200)
LOOP_KEYS = {
    "file": TEXT, "line": COUNT, "column": COUNT, "depth": COUNT, "function": TEXT, "symbol": TEXT,
    "divisions": list_of(str, "a list of strings"),
    "status": Kind("one of " + ", ".join(STATUSES), lambda value: value in STATUSES),
    "automatic": Kind("true or false", lambda value: type(value) is bool),
    "action": TEXT, "note": TEXT,
    "simd": Kind("true, false or null", lambda value: value is None or type(value) is bool),
    "gain": ESTIMATE, "bytes": ESTIMATE, "cycles": ESTIMATE,
    "lines": list_of(int, "a list of whole numbers"),
}


# Names are held as UTF-8 with stray bytes kept, whatever the locale.
def to_text(raw: bytes) -> str:
    return raw.decode("utf-8", "surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


@functools.cache
def real_path(path: str) -> str:
    return to_text(os.path.realpath(to_bytes(path)))


def checked(fields: dict[str, Any], key: str, kind: Kind) -> Any:
    if key not in fields:
        raise ValueError(f"the key '{key}' is missing")
    if not kind.accepts(fields[key]):
        raise ValueError(f"'{key}' must be {kind.description}")
    return fields[key]


def copies_in(record: Any, path: str) -> list[Copy]:
    if type(record) is not dict or record.get("format") != "loopsplit-record":
        raise ValueError("not a loopsplit record")
    version = checked(record, "version", Kind("a whole number from 1 up", lambda value: type(value) is int and value >= 1))
    if version > RECORD_VERSION:
        raise ValueError(f"the record has format version {version}, and this loopsplit-report reads up to version "
                         f"{RECORD_VERSION}; use the one that came with the plugin")
    source = checked(record, "source", TEXT)
    copies = []
    for number, loop in enumerate(checked(record, "loops", list_of(dict, "a list of objects")), 1):
        try:
            fields = {key: checked(loop, key, kind) for key, kind in LOOP_KEYS.items()}
            fields["file"] = real_path(fields["file"])
        except ValueError as error:
            raise ValueError(f"loop {number}: {error}") from error
        copies.append(Copy(path, source, **fields))
    return copies


def read_record(path: str) -> list[Copy]:
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape", newline="") as stream:
            return copies_in(json.load(stream, strict=False), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path}: the record is cut off, or is not JSON ({error})") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def record_paths(folder: str) -> list[str]:
    try:
        names = sorted(name for name in os.listdir(folder) if name.endswith(".json"))
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from error
    if not names:
        raise InputError(f"{folder}: no records here; compile with -fplugin-arg-loopsplit-record={os.path.abspath(folder)}")
    return [os.path.join(folder, name) for name in names]
