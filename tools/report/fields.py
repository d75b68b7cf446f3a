"""Reads JSON files that have a format and a version, and checks their fields."""

import functools
import json
import os
import re
from typing import Any, Callable, NamedTuple, TypeVar

Parsed = TypeVar("Parsed")


class InputError(Exception):
    """Bad input or a missing tool, with a message for the user."""


class Kind(NamedTuple):
    description: str
    accepts: Callable[[Any], bool]


def list_of(item_type: type, description: str) -> Kind:
    return Kind(description, lambda value: type(value) is list and all(type(item) is item_type for item in value))


TEXT = Kind("a string", lambda value: type(value) is str)
FLAG = Kind("true or false", lambda value: type(value) is bool)
OPEN_FLAG = Kind("true, false or null", lambda value: value is None or type(value) is bool)
COUNT = Kind("a whole number from 0 up", lambda value: type(value) is int and 0 <= value < 1e30)
AMOUNT = Kind("a finite number from 0 up", lambda value: type(value) in (int, float) and 0 <= value < 1e200)
ESTIMATE = Kind("null or a finite number from 0 up", lambda value: value is None or AMOUNT.accepts(value))
HASH = Kind("16 hexadecimal digits", lambda value: type(value) is str and bool(re.fullmatch("[0-9a-f]{16}", value)))
WORD = Kind("a word in lower case", lambda value: type(value) is str and bool(re.fullmatch("[a-z]+", value)))
HASHES = Kind("a list of keys", lambda value: type(value) is list and all(map(HASH.accepts, value)))
COUNTS = Kind("a list of whole numbers from 0 up", lambda value: type(value) is list and all(map(COUNT.accepts, value)))
OBJECTS = list_of(dict, "a list of objects")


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


def check_version(noun: str, version: int, newest: int) -> None:
    if version > newest:
        raise ValueError(f"the {noun} has format version {version}, and this loopsplit-report reads up to version "
                         f"{newest}; use the one that came with the plugin")


def read_each(paths: list[str], read: Callable[[str], Parsed], errors: list[str]) -> list[Parsed]:
    """A bad file adds an error, and the others are still read."""
    good = []
    for path in paths:
        try:
            good.append(read(path))
        except InputError as error:
            errors.append(str(error))
    return good


def read_json(path: str, noun: str, newest: int, parse: Callable[[dict[str, Any]], Parsed]) -> Parsed:
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape", newline="") as stream:
            fields = json.load(stream, strict=False)
        if type(fields) is not dict or fields.get("format") != f"loopsplit-{noun}":
            raise ValueError(f"not a loopsplit {noun}")
        version = checked(fields, "version", Kind("a whole number from 1 up", lambda value: type(value) is int and value >= 1))
        check_version(noun, version, newest)
        return parse(fields)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path}: the {noun} is cut off, or is not JSON ({error})") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
