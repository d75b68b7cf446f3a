"""The nests of a record that -fplugin-arg-loopsplit-measure=DIR wrote, which say what the program's figures mean."""

from typing import Any, NamedTuple

from .fields import COUNT, FLAG, HASH, OBJECTS, TEXT, checked, real_path

Place = tuple[str, int, int]


class Counted(NamedTuple):
    """A compiled loop. Each of its iterations holds `pace` of the source loop's."""
    slot: int
    pace: int
    name: str
    simd: bool


class Nest(NamedTuple):
    id: str
    key: str
    layout: str
    room: int
    growth: int
    switchable: bool
    required: bool
    counters: int
    loops: list[tuple[Place, list[Counted]]]
    divisions: dict[int, str]
    reasons: dict[int, str]


def place_in(fields: dict[str, Any]) -> Place:
    return real_path(checked(fields, "file", TEXT)), checked(fields, "line", COUNT), checked(fields, "column", COUNT)


def counted_in(loop: dict[str, Any]) -> list[Counted]:
    kinds = {"slot": COUNT, "pace": COUNT, "name": TEXT, "simd": FLAG}
    return [Counted(**{key: checked(version, key, kind) for key, kind in kinds.items()})
            for version in checked(loop, "versions", OBJECTS)]


def names_in(fields: dict[str, Any], key: str, number: str) -> dict[int, str]:
    return {checked(each, number, COUNT): checked(each, "name", TEXT) for each in checked(fields, key, OBJECTS)}


def nest_in(fields: dict[str, Any]) -> Nest:
    kinds = {"id": HASH, "key": HASH, "layout": HASH, "room": COUNT, "growth": COUNT, "switchable": FLAG, "required": FLAG,
             "counters": COUNT}
    loops = [(place_in(loop), counted_in(loop)) for loop in checked(fields, "loops", OBJECTS)]
    if not loops:
        raise ValueError("a nest has no loops")
    return Nest(**{key: checked(fields, key, kind) for key, kind in kinds.items()}, loops=loops,
                divisions=names_in(fields, "divisions", "slot"), reasons=names_in(fields, "reasons", "number"))
