"""Reads and checks the records that -fplugin-arg-loopsplit-record=DIR writes."""

import os
from typing import Any, NamedTuple, Optional

from .fields import COUNT, ESTIMATE, FLAG, HASH, OBJECTS, OPEN_FLAG, TEXT, WORD
from .fields import InputError, Kind, checked, list_of, read_json, real_path
from .nests import Nest, nest_in
from .rewrites import Rewrite, rewrite_in

MEASUREMENT_FILE = "measurement.json"
RECORD_VERSION = 1
REWRITTEN, WOULD_PAY, STAYS = STATUSES = ("rewritten", "would-pay", "stays")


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
    source_lines: list[str]  # The text from `line` on, as it was compiled. Empty if the record has none.
    rewrite: Optional[Rewrite]  # Of the nest that has it.
    nest_line: int  # Where that nest starts, or else the loop itself.


class Record(NamedTuple):
    copies: list[Copy]
    patterns: dict[str, bool]  # Those of functions=, and whether a function matched.
    is_measured: bool
    nests: list[Nest]
    left: dict[str, str]  # The verdict on each loop that was not rewritten, by key.


LOOP_KEYS = {
    "file": TEXT, "line": COUNT, "column": COUNT, "depth": COUNT, "function": TEXT, "symbol": TEXT,
    "divisions": list_of(str, "a list of strings"),
    "status": Kind("one of " + ", ".join(STATUSES), lambda value: value in STATUSES),
    "automatic": FLAG,
    "action": TEXT, "note": TEXT,
    "simd": OPEN_FLAG,
    "gain": ESTIMATE, "bytes": ESTIMATE, "cycles": ESTIMATE,
    "lines": list_of(int, "a list of whole numbers"), "source_lines": list_of(str, "a list of strings"),
}


def copies_in(record: dict[str, Any], path: str) -> list[Copy]:
    source = checked(record, "source", TEXT)
    rewrites = [(rewrite_in(each), checked(each, "line", COUNT))
                for each in checked({"rewrites": [], **record}, "rewrites", OBJECTS)]
    rewrite_number = Kind("null or the number of a rewrite",
                          lambda value: value is None or COUNT.accepts(value) and value < len(rewrites))
    copies = []
    for number, loop in enumerate(checked(record, "loops", OBJECTS), 1):
        try:
            loop = {"source_lines": [], "rewrite": None, **loop}
            fields = {key: checked(loop, key, kind) for key, kind in LOOP_KEYS.items()}
            number_of_rewrite = checked(loop, "rewrite", rewrite_number)
            fields["rewrite"], fields["nest_line"] = ((None, fields["line"]) if number_of_rewrite is None
                                                      else rewrites[number_of_rewrite])
            fields["file"] = real_path(fields["file"])
        except ValueError as error:
            raise ValueError(f"loop {number}: {error}") from error
        copies.append(Copy(path, source, **fields))
    return copies


def record_in(fields: dict[str, Any], path: str) -> Record:
    patterns = {checked(each, "pattern", TEXT): checked(each, "matched", FLAG)
                for each in checked({"patterns": [], **fields}, "patterns", OBJECTS)}
    if "nests" not in fields and "left" not in fields:
        return Record(copies_in(fields, path), patterns, False, [], {})
    nests = [nest_in(nest) for nest in checked(fields, "nests", OBJECTS)]
    left = {checked(each, "key", HASH): checked(each, "verdict", WORD) for each in checked(fields, "left", OBJECTS)}
    return Record(copies_in(fields, path), patterns, True, nests, left)


def read_record(path: str) -> Record:
    return read_json(path, "record", RECORD_VERSION, lambda fields: record_in(fields, path))


def unmatched_patterns(records: list[Record]) -> list[str]:
    matched = {pattern for record in records for pattern, is_matched in record.patterns.items() if is_matched}
    return list(dict.fromkeys(pattern for record in records for pattern in record.patterns if pattern not in matched))


def record_paths(folder: str) -> list[str]:
    try:
        names = sorted(name for name in os.listdir(folder) if name.endswith(".json") and name != MEASUREMENT_FILE)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from error
    if not names:
        raise InputError(f"{folder}: no records here; compile with -fplugin-arg-loopsplit-record={os.path.abspath(folder)}")
    return [os.path.join(folder, name) for name in names]
