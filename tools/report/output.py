"""Writes the ranked rows as a table or as JSON."""

import functools
import glob
import json
import re
import shlex
import unicodedata
from typing import Any, NamedTuple, Optional

from .records import REWRITTEN, WOULD_PAY, real_path
from .rows import HOT_SHARE, Row, hot_functions

REPORT_VERSION = 1
# Each text column's least width on a terminal, and its share of what the other columns leave. ACTION gets the rest.
TERMINAL_WIDTHS = {"PLACE": (20, 0.3), "FUNCTION": (12, 0.22), "DIVISION": (10, 0.22)}
FIXED_WIDTH = 45
WIDEST_COLUMN = 120
NUMBER_COLUMNS = ("TIME", "GAIN", "BYTES")
TIME_LEGENDS = {"perf": "TIME is the share of all samples.",
                "profile-use": "TIME is the share of these loops' estimated cycles."}


class Report(NamedTuple):
    rows: list[Row]
    records: int
    profile: Optional[str]
    errors: list[str]
    warnings: list[str]


def printable(text: str) -> str:
    """Spells out whatever could act on a terminal, and each byte that is not UTF-8."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1].replace("\\udc", "\\x") for char in text)


def function_pattern(name: str) -> str:
    """A wildcard stands for what the list cannot spell: a comma, a leading '!', a backslash or an unprintable."""
    return "".join(char if char.isprintable() else "*" for char in re.sub(r"^!|[,\\]", "?", glob.escape(name)))


def plugin_flags(rows: list[Row]) -> list[str]:
    patterns = ",".join(function_pattern(name) for name in hot_functions(rows) if name)
    return ["-fplugin-arg-loopsplit-auto", f"-fplugin-arg-loopsplit-functions={patterns}"] if patterns else []


@functools.cache
def shown_path(path: str) -> str:
    try:
        return path.removeprefix(real_path(".").rstrip("/") + "/")
    except FileNotFoundError:
        return path


def shown_place(row: Row) -> str:
    return f"{shown_path(row.best.file)}:{row.best.line}:{row.best.column}"


def shown_action(row: Row) -> str:
    if len(row.outcomes) == 1:
        return row.best.action
    simd_words = {True: ", SIMD", False: ", no SIMD", None: ""}
    return " | ".join(f"{count} {status}{simd_words[simd]}: {action}" for (status, action, simd), count in row.outcomes.items())


def cells_of(row: Row) -> dict[str, str]:
    best = row.best
    simd = {copy.simd for copy in row.copies if copy.status == best.status} - {None}
    status = "pragma" if best.status == WOULD_PAY and not any(copy.automatic for copy in row.copies) else best.status
    return {
        "TIME": "-" if row.share is None else f"{'<=' * row.is_whole_function}{row.share:.1%}",
        "PLACE": shown_place(row),
        "FUNCTION": best.function,
        "DIVISION": ", ".join(row.divisions) or "-",
        "STATUS": status + "*" * (len(row.outcomes) > 1),
        "SIMD": "-" if not simd else "some" if len(simd) > 1 else "yes" if True in simd else "no",
        "GAIN": "-" if best.gain is None else f"{best.gain:.1f}x",
        "BYTES": "-" if row.bytes is None else f"{row.bytes:.0f}",
        "ACTION": shown_action(row),
    }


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


def table_lines(report: Report, terminal_width: Optional[int]) -> list[str]:
    """Text is cut only to fit a terminal. Elsewhere a very long cell pushes the rest of its row to the right."""
    rows = [cells_of(row) for row in report.rows]
    columns = []
    for title in rows[0]:
        if title == "TIME" and not report.profile:
            continue
        cells = [title] + [printable(row[title]) for row in rows]
        width = 0 if title == "ACTION" else min(max(map(screen_width, cells)), WIDEST_COLUMN)
        if terminal_width and title in TERMINAL_WIDTHS:
            least, share = TERMINAL_WIDTHS[title]
            width = min(width, max(least, int((terminal_width - FIXED_WIDTH) * share)))
            cells = [clipped(cell, width, keep_end=title != "DIVISION") for cell in cells]
        pad = str.rjust if title in NUMBER_COLUMNS else str.ljust
        columns.append([pad(cell, width + len(cell) - screen_width(cell)) for cell in cells])
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns)]
    return [clipped(line, terminal_width, keep_end=False) for line in lines] if terminal_width else lines


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def footer_lines(report: Report) -> list[str]:
    rows = report.rows
    statuses = [row.best.status for row in rows]
    lines = [f"{counted(len(rows), 'loop')} in {counted(report.records, 'record')}: "
             f"{statuses.count(REWRITTEN)} rewritten, {statuses.count(WOULD_PAY)} would pay."]
    if any(len(row.outcomes) > 1 for row in rows):
        lines.append("* The copies of this loop have different outcomes, which ACTION counts.")
    if any(row.needs_pragma for row in rows):
        lines.append("'pragma' means that a pragma would pay, and automatic mode leaves the loop.")
    if not report.profile:
        return lines + ["To rank by time, give --perf FILE or record a -fprofile-use build."]
    lines.append(TIME_LEGENDS[report.profile])
    if any(row.is_whole_function for row in rows):
        lines.append("<= marks the time of the whole function. Compile with -g for that of the loop.")
    lines += [f"Only a pragma helps at {printable(shown_place(row))}; functions= does not cover it."
              for row in rows if row.is_hot and row.needs_pragma]
    if flags := plugin_flags(rows):
        lines += ["To rewrite the hot loops, compile with:", "  " + shlex.join(flags)]
    elif not any(row.is_hot for row in rows):
        lines.append(f"No loop that is rewritten or would pay has {HOT_SHARE:.0%} of the time.")
    return lines


def as_table(report: Report, terminal_width: Optional[int]) -> str:
    if not report.rows:
        return f"No loops in {counted(report.records, 'record')}."
    return "\n".join([*table_lines(report, terminal_width), "", *footer_lines(report)])


def row_object(row: Row) -> dict[str, Any]:
    best = {key: getattr(row.best, key) for key in ("file", "line", "column", "function", "status", "action", "simd", "gain")}
    return {**best, "place": shown_place(row), "divisions": row.divisions, "bytes": row.bytes, "cycles": row.cycles,
            "share": row.share, "whole_function": row.is_whole_function, "hot": row.is_hot, "needs_pragma": row.needs_pragma,
            "outcomes_differ": len(row.outcomes) > 1, "copies": [copy._asdict() for copy in row.copies]}


def as_json(report: Report) -> str:
    text = json.dumps({"format": "loopsplit-report", "version": REPORT_VERSION, "records": report.records,
                       "profile": report.profile, "functions": hot_functions(report.rows), "flags": plugin_flags(report.rows),
                       "errors": report.errors, "warnings": report.warnings, "rows": [row_object(row) for row in report.rows]},
                      ensure_ascii=False)
    # Strict parsers refuse the lone surrogates that stand for stray bytes. The result is ASCII, for any locale.
    return re.sub("[^ -~]+", lambda run: json.dumps(re.sub("[\ud800-\udfff]", "\ufffd", run[0]))[1:-1], text)
