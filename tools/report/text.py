"""Puts names, counts and tables on a terminal."""

import functools
import unicodedata
from typing import Optional

from .fields import real_path

# Each text column's least width on a terminal, and its share of what the other columns leave. The last gets the rest.
TERMINAL_WIDTHS = {"PLACE": (20, 0.3), "FUNCTION": (12, 0.22), "DIVISION": (10, 0.22), "VERSION": (20, 0.3)}
FIXED_WIDTH = 45
WIDEST_COLUMN = 120
NUMBER_COLUMNS = ("TIME", "GAIN", "BYTES", "CALLS", "ESTIMATE", "MEASURED")


def printable(text: str) -> str:
    """Spells out whatever could act on a terminal, and each byte that is not UTF-8."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1].replace("\\udc", "\\x") for char in text)


@functools.cache
def shown_path(path: str) -> str:
    try:
        return path.removeprefix(real_path(".").rstrip("/") + "/")
    except FileNotFoundError:
        return path


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def screen_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)


def clipped(text: str, width: int, keep_end: bool) -> str:
    if screen_width(text) <= width:
        return text
    kept = text[-width:] if keep_end else text[:width]
    while kept and screen_width(kept) > width - 3:
        kept = kept[1:] if keep_end else kept[:-1]
    return "..." + kept if keep_end else kept + "..."


def table_lines(rows: list[dict[str, str]], terminal_width: Optional[int]) -> list[str]:
    """Text is cut only to fit a terminal. Elsewhere a very long cell pushes the rest of its row to the right."""
    columns = []
    for title in rows[0]:
        cells = [title] + [printable(row[title]) for row in rows]
        width = 0 if title == list(rows[0])[-1] else min(max(map(screen_width, cells)), WIDEST_COLUMN)
        if terminal_width and title in TERMINAL_WIDTHS:
            least, share = TERMINAL_WIDTHS[title]
            width = min(width, max(least, int((terminal_width - FIXED_WIDTH) * share)))
            cells = [clipped(cell, width, keep_end=title in ("PLACE", "FUNCTION")) for cell in cells]
        pad = str.rjust if title in NUMBER_COLUMNS else str.ljust
        columns.append([pad(cell, width + len(cell) - screen_width(cell)) for cell in cells])
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns)]
    return [clipped(line, terminal_width, keep_end=False) for line in lines] if terminal_width else lines
