"""What the page says of each loop."""

import re
from collections import defaultdict
from typing import Any, Optional

from .excerpts import excerpt_of
from .measured_output import called_nests, measured_cells, verdicts_of
from .output import Report, cells_of
from .records import REWRITTEN, STAYS, Copy
from .results import KEEP, WRONG, Measured, Result, Work, work_at
from .rows import Row, shown_place
from .show import distinct_rewrites

MOST_SYMBOLS = 5


def measured_rewrite(row: Row) -> Optional[Measured]:
    return row.measured if row.best.status == REWRITTEN else None


def has_verdict(row: Row, verdict: str) -> bool:
    return row.measured is not None and any(result.verdict == verdict for result in row.measured.results)


def matters(row: Row, profile: Optional[str]) -> bool:
    """A measurement gives a loop the time of its nest, which says little of one that was not rewritten."""
    if measured_rewrite(row):
        return row.is_hot or has_verdict(row, KEEP) or has_verdict(row, WRONG)
    return row.is_hot and profile != "measure"


def page_order(report: Report) -> list[Row]:
    """Where time does not tell loops apart, their estimates do."""
    return sorted(report.rows, key=lambda row: (
        not matters(row, report.profile), not has_verdict(row, WRONG), -(row.share or 0),
        not (row.measured and row.measured.calls), row.best.status == STAYS, -(row.best.gain or 0), row.place))


def rounded(amount: Optional[float]) -> Optional[float]:
    return None if amount is None else float(f"{amount:.4g}")


def obstacles_of(row: Row) -> list[dict[str, str]]:
    """A note gives the cure after the cause."""
    found = dict.fromkeys(words for copy in row.copies for words in re.findall(r"not vectorized[a-z ]*: (.+)", copy.note))
    return [{"cause": cause, "cure": cure} for cause, _, cure in (words.partition("; ") for words in found)]


def copies_object(copies: list[Copy]) -> dict[str, Any]:
    symbols = list(dict.fromkeys(copy.symbol for copy in copies))
    return {"count": len(copies), "symbols": ", ".join(symbols[:MOST_SYMBOLS]) + ", ..." * (len(symbols) > MOST_SYMBOLS)}


def notes_of(row: Row) -> list[dict[str, Any]]:
    alike = defaultdict(list)
    for copy in row.copies:
        alike[copy.status, copy.note or copy.action].append(copy)
    return [{"status": status, "lines": [line.strip() for line in note.split("\n")], "copies": copies_object(copies)}
            for (status, note), copies in alike.items()]


def shares_of(versions: list[Work]) -> dict[str, float]:
    iterations = sum(work.iterations for work in versions)
    return {work.name: work.iterations / iterations for work in versions}


def shares_by_line(row: Row, measured: Measured) -> list[tuple[int, str, Optional[float]]]:
    """Those of each loop in the nest, for the lines of its rewrite. The line 0 stands for the whole nest."""
    places = sorted({place for result in called_nests(measured) for place, _ in result.nest.loops})
    return [(line, name, rounded(share)) for line, place in [(0, row.place), *((place[1], place) for place in places)]
            for name, share in shares_of(work_at(place, measured.results)).items()]


def measured_object(row: Row, measured: Measured, has_run: bool) -> dict[str, Any]:
    cells = measured_cells(row, measured, False, has_run)
    shares = shares_of(measured.versions)
    return {"calls": measured.calls, "time": cells["TIME"], "gain": rounded(measured.gain), "gain_text": cells["MEASURED"],
            "verdicts": list(verdicts_of(measured)) * has_run, "verdict_text": cells.get("VERDICT", ""),
            "versions": [{**work._asdict(), "share": rounded(shares[work.name])} for work in measured.versions],
            "shares": shares_by_line(row, measured),
            "fallbacks": [{"reason": reason, "calls": calls, "iterations": measured.fallback_iterations[reason]}
                          for reason, calls in measured.fallbacks.most_common()]}


def loop_object(row: Row, nest: tuple[str, ...], report: Report) -> dict[str, Any]:
    has_run = bool(report.outcome and report.outcome.measurement.run)
    cells, measured = cells_of(row), measured_rewrite(row)
    return {"file": cells["PLACE"].rsplit(":", 2)[0], "line": row.best.line, "column": row.best.column,
            "name": row.best.function, "divisions": row.divisions, "matters": matters(row, report.profile), "nest": nest,
            "share": rounded(row.share), "time": cells["TIME"], "estimate": row.best.gain, "estimate_text": cells["GAIN"],
            "bytes": row.bytes, "status": cells["STATUS"].rstrip("*"), "copies_differ": len(row.outcomes) > 1,
            "needs_pragma": row.needs_pragma, "simd": cells["SIMD"], "action": cells["ACTION"], "obstacles": obstacles_of(row),
            "notes": notes_of(row), "source": excerpt_of(row), "measured": measured and measured_object(row, measured, has_run),
            "rewrites": [{"lines": lines, "copies": copies_object(copies)} for lines, copies in distinct_rewrites(row).items()]}


def loop_objects(report: Report) -> list[dict[str, Any]]:
    """A loop's `nest` has the places of all the loops that were timed with it."""
    rows = page_order(report)
    nests = {row: called_nests(row.measured) for row in rows if row.measured and row.measured.calls}
    places: dict[tuple[Result, ...], tuple[str, ...]] = defaultdict(tuple)
    for row, nest in nests.items():
        places[nest] += (shown_place(row),)
    return [loop_object(row, places[nests.get(row, ())], report) for row in rows]
