"""A rewritten nest as a record holds it: lines of C-like text."""

from typing import Any, NamedTuple, Optional

from .fields import COUNT, OBJECTS, OPEN_FLAG, TEXT, Kind, checked

DEEPEST_LINE = 1000


class Line(NamedTuple):
    depth: int
    code: str
    note: str = ""  # A comment on it.
    version: str = ""  # The version that starts here, by the name that a measurement gives it.
    loop: int = 0  # The line of the source loop that it is a version of. Zero for the whole nest.
    simd: Optional[bool] = None  # Of an innermost loop.
    hides: int = 0  # So many of the next lines are minor, and are folded into this one.


LINE_KEYS = {"depth": Kind(f"a whole number up to {DEEPEST_LINE}", lambda value: COUNT.accepts(value) and value <= DEEPEST_LINE),
             "code": TEXT, "note": TEXT, "version": TEXT, "loop": COUNT, "simd": OPEN_FLAG, "hides": COUNT}
Rewrite = tuple[Line, ...]


def rewrite_in(fields: dict[str, Any]) -> Rewrite:
    return tuple(Line(**{key: checked({**Line._field_defaults, **line}, key, kind) for key, kind in LINE_KEYS.items()})
                 for line in checked(fields, "lines", OBJECTS))
