"""--show: the rewrite of the loop at a place, as text."""

import re

from .fields import InputError, real_path
from .records import REWRITTEN, Copy
from .rewrites import Line, Rewrite
from .rows import Row, shown_place
from .text import counted, printable, shown_path

NOTE_COLUMN = 64
NEAREST_LOOPS = 5


def rows_of_file(rows: list[Row], name: str) -> list[Row]:
    """The file that the name leads to, or else the only one whose path ends so."""
    files = {row.best.file for row in rows}
    ending = "/" + name.removeprefix("./")
    found = [real_path(name)] if real_path(name) in files else sorted(file for file in files if file.endswith(ending))
    if not found:
        raise InputError(f"{name}: the records have no loop of this file")
    if len(found) > 1:
        raise InputError(f"{name}: several files have this name: {', '.join(map(shown_path, found))}")
    return [row for row in rows if row.best.file == found[0]]


def rows_at(rows: list[Row], place: str) -> list[Row]:
    """The loops that start on the line, or else the one that has it, or else the first in a nest that does, with its pragma."""
    parts = re.fullmatch(r"(.+?):\s*([0-9]{1,9})(?::([0-9]{1,9}))?:?", place.strip(), re.DOTALL)
    if not parts:
        raise InputError(f"--show needs FILE:LINE, as in kernel.c:12, and not '{place}'")
    line, in_file = int(parts[2]), sorted(rows_of_file(rows, parts[1]), key=lambda row: row.place)
    starting = [row for row in in_file if row.best.line == line]
    holding = [row for row in in_file if any(line in copy.lines for copy in row.copies)]
    found = ([row for row in starting if str(row.best.column) == parts[3]] or starting
             or sorted(holding, key=lambda row: row.depth)[-1:]
             or [row for row in in_file if min(row.best.nest_line, row.best.line) - 1 <= line < row.best.line][:1])
    if found:
        return found
    nearest = sorted(in_file, key=lambda row: abs(row.best.line - line))[:NEAREST_LOOPS]
    raise InputError(f"{parts[1]}:{line}: the records have no loop here; the nearest start on line "
                     + ", ".join(map(str, sorted({row.best.line for row in nearest}))))


def line_text(line: Line, code: str) -> str:
    start = "  " * line.depth + code
    return printable(f"{start:<{NOTE_COLUMN - 2 if code else 0}}{'  ' * bool(code)}// {line.note}" if line.note else start)


def rewrite_text(rewrite: Rewrite, unfolds: bool) -> list[str]:
    """A folded line that opens a brace also closes it."""
    lines = []
    shown_from = 0
    for number, line in enumerate(rewrite):
        if number >= shown_from:
            is_folded = line.hides and not unfolds
            lines.append(line_text(line, line.code + " ... }" * bool(is_folded and line.code.endswith("{"))))
            shown_from = number + 1 + line.hides * bool(is_folded)
    return lines


def distinct_rewrites(row: Row) -> dict[Rewrite, list[Copy]]:
    """The best copy's comes first."""
    copies: dict[Rewrite, list[Copy]] = {}
    for copy in row.copies:
        if copy.rewrite:
            copies.setdefault(copy.rewrite, []).append(copy)
    return copies


def row_text(row: Row, unfolds: bool) -> list[str]:
    best, rewrites = row.best, distinct_rewrites(row)
    lines = [printable(f"// {shown_place(row)}, in {best.function}")]
    if not rewrites:
        reason = ("The loop is rewritten, but its record has no text of that. Compile it again with this release of the plugin."
                  if best.status == REWRITTEN else "The loop is not rewritten.")
        return lines + [f"// {printable(line)}" for line in [reason, *best.note.split("\n")]]
    for number, (rewrite, copies) in enumerate(rewrites.items()):
        if number and not unfolds:
            return lines + ["", f"// --unfold also shows {counted(len(rewrites) - 1, 'other rewrite')} of this loop's copies."]
        if len(row.copies) > 1:
            symbols = ", ".join(dict.fromkeys(copy.symbol for copy in copies))
            lines += [""] * bool(number) + [printable(f"// As compiled in {symbols}")]
        lines += rewrite_text(rewrite, unfolds)
    return lines


def as_rewrite(rows: list[Row], place: str, unfolds: bool) -> str:
    return "\n\n".join("\n".join(row_text(row, unfolds)) for row in rows_at(rows, place))
