"""Writes the ranked rows as a table or as JSON."""

import glob
import json
import re
import shlex
from typing import Any, NamedTuple, Optional

from .measured_output import Advice, advice_lines, measured_keys, measured_lines, run_object
from .records import REWRITTEN, WOULD_PAY
from .results import Outcome
from .rows import HOT_SHARE, Row, hot_functions, shown_place
from .text import counted, table_lines

REPORT_VERSION = 1
TIME_LEGENDS = {"perf": "is the share of all samples.", "profile-use": "is the share of these loops' estimated cycles."}
WHOLE_FUNCTION_LEGEND = "<= marks the time of the whole function. Compile with -g for that of the loop."


class Report(NamedTuple):
    rows: list[Row]
    records: int
    profile: Optional[str]
    errors: list[str]
    warnings: list[str]
    outcome: Optional[Outcome]
    folder: str


def function_pattern(name: str) -> str:
    """A wildcard stands for what the list cannot spell: a comma, a leading '!', a backslash or an unprintable."""
    return "".join(char if char.isprintable() else "*" for char in re.sub(r"^!|[,\\]", "?", glob.escape(name)))


def plugin_flags(rows: list[Row]) -> list[str]:
    patterns = ",".join(function_pattern(name) for name in hot_functions(rows) if name)
    return ["-fplugin-arg-loopsplit-auto", f"-fplugin-arg-loopsplit-functions={patterns}"] if patterns else []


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


def tally_line(report: Report) -> str:
    statuses = [row.best.status for row in report.rows]
    return (f"{counted(len(statuses), 'loop')} in {counted(report.records, 'record')}: "
            f"{statuses.count(REWRITTEN)} rewritten, {statuses.count(WOULD_PAY)} would pay.")


def profile_advice(report: Report) -> list[Advice]:
    rows = report.rows
    if report.profile == "measure":
        return []
    if not report.profile:
        return [Advice("To rank by time, give --perf FILE or record a -fprofile-use build.")]
    advice = [Advice(f"Only a pragma helps at {shown_place(row)}; functions= does not cover it.")
              for row in rows if row.is_hot and row.needs_pragma]
    if flags := plugin_flags(rows):
        advice.append(Advice("To rewrite the hot loops, compile with:", shlex.join(flags)))
    elif not any(row.is_hot for row in rows):
        advice.append(Advice(f"No loop that is rewritten or would pay has {HOT_SHARE:.0%} of the time."))
    return advice


def footer_lines(report: Report) -> list[str]:
    rows = report.rows
    lines = [tally_line(report)]
    if any(len(row.outcomes) > 1 for row in rows):
        lines.append("* The copies of this loop have different outcomes, which ACTION counts.")
    if any(row.needs_pragma for row in rows):
        lines.append("'pragma' means that a pragma would pay, and automatic mode leaves the loop.")
    if report.profile in TIME_LEGENDS:
        lines.append(f"TIME {TIME_LEGENDS[report.profile]}")
    if any(row.is_whole_function for row in rows):
        lines.append(WHOLE_FUNCTION_LEGEND)
    return lines + advice_lines(profile_advice(report))


def built_lines(report: Report, terminal_width: Optional[int]) -> list[str]:
    if not report.rows:
        return [f"No loops in {counted(report.records, 'record')}."]
    rows = [{title: cell for title, cell in cells_of(row).items() if title != "TIME" or report.profile} for row in report.rows]
    return [*table_lines(rows, terminal_width), "", *footer_lines(report)]


def as_table(report: Report, terminal_width: Optional[int], has_run: bool) -> str:
    """What was built, and then what was measured. Just after a run, only that is news."""
    parts = [] if has_run else [built_lines(report, terminal_width)]
    if report.outcome:
        parts.append(measured_lines(report.rows, report.outcome, report.folder, terminal_width))
    return "\n\n".join("\n".join(lines) for lines in parts)


def row_object(row: Row) -> dict[str, Any]:
    best = {key: getattr(row.best, key) for key in ("file", "line", "column", "function", "status", "action", "simd", "gain")}
    return {**best, "place": shown_place(row), "divisions": row.divisions, "bytes": row.bytes, "cycles": row.cycles,
            "share": row.share, "whole_function": row.is_whole_function, "hot": row.is_hot, "needs_pragma": row.needs_pragma,
            **measured_keys(row.measured), "outcomes_differ": len(row.outcomes) > 1,
            "copies": [{key: value for key, value in copy._asdict().items()
                        if key not in ("source_lines", "rewrite", "nest_line")}
                       for copy in row.copies]}


def as_json(report: Report) -> str:
    text = json.dumps({"format": "loopsplit-report", "version": REPORT_VERSION, "records": report.records,
                       "profile": report.profile, "functions": hot_functions(report.rows), "flags": plugin_flags(report.rows),
                       "errors": report.errors, "warnings": report.warnings, "run": run_object(report.outcome),
                       "rows": [row_object(row) for row in report.rows]},
                      ensure_ascii=False)
    # Strict parsers refuse the lone surrogates that stand for stray bytes. The result is ASCII, for any locale.
    return re.sub("[^ -~]+", lambda run: json.dumps(re.sub("[\ud800-\udfff]", "\ufffd", run[0]))[1:-1], text)
