"""Merges the copies of each source loop into a row, and ranks the rows."""

import functools
import re
from collections import Counter, defaultdict
from typing import Iterable, Optional

from .records import REWRITTEN, STATUSES, STAYS, WOULD_PAY, Copy
from .results import Measured, Outcome, measured_loops
from .text import shown_path

HOT_SHARE = 0.01


@functools.cache
def linker_merges(symbol: str) -> bool:
    """Whether the name may be that of an inline function or a template instance, and not of a static one or a clone."""
    if not symbol.startswith("_Z") or "." in symbol or "_GLOBAL__N" in symbol:
        return False
    rest = symbol[2:].lstrip("ZN")
    while scope_length := re.match("[0-9]{1,6}", rest):
        rest = rest[scope_length.end() + int(scope_length[0]):]
    return not rest.startswith("L")


def linked_total(estimates: Iterable[tuple[Copy, Optional[float]]]) -> Optional[float]:
    """Copies within a function add up. Of a function that was compiled many times, the largest sum counts."""
    sums: dict[tuple[str, Optional[str]], dict[str, float]] = defaultdict(lambda: defaultdict(int))
    for copy, estimate in estimates:
        if estimate is not None:
            sums[copy.symbol, None if linker_merges(copy.symbol) else copy.source][copy.record] += estimate
    return sum(max(by_record.values()) for by_record in sums.values()) if sums else None


class Row:
    """One source loop."""

    def __init__(self, copies: list[Copy]) -> None:
        self.copies = sorted(copies, key=lambda copy: (STATUSES.index(copy.status), -(copy.cycles or 0), -(copy.gain or 0)))
        self.best = self.copies[0]
        self.place = (self.best.file, self.best.line, self.best.column)
        self.depth = max(copy.depth for copy in copies)
        self.divisions = list(dict.fromkeys(division for copy in self.copies for division in copy.divisions))
        # Copies that are rewritten alike differ in details, which the best one's action stands for.
        actions = {(copy.status, copy.simd): copy.action for copy in reversed(self.copies)}
        self.outcomes = Counter((copy.status, copy.action if copy.status == STAYS else actions[copy.status, copy.simd], copy.simd)
                                for copy in self.copies)
        self.needs_pragma = any(copy.status == WOULD_PAY and not copy.automatic for copy in copies)
        self.bytes = linked_total((copy, copy.bytes) for copy in copies)
        self.cycles = linked_total((copy, copy.cycles) for copy in copies)
        self.share: Optional[float] = None
        self.is_whole_function = False
        self.measured: Optional[Measured] = None

    @property
    def is_hot(self) -> bool:
        return self.best.status != STAYS and (self.share or 0) >= HOT_SHARE


def shown_place(row: Row) -> str:
    return f"{shown_path(row.best.file)}:{row.best.line}:{row.best.column}"


def merge(copies: list[Copy]) -> list[Row]:
    by_place = defaultdict(list)
    for copy in copies:
        by_place[copy.file, copy.line, copy.column].append(copy)
    return [Row(same_loop) for same_loop in by_place.values()]


def share_by_cycles(rows: list[Row]) -> None:
    total = sum(row.cycles or 0 for row in rows)
    for row in rows:
        if row.cycles is not None:
            row.share = row.cycles / total if total else 0.0


def share_by_measurement(rows: list[Row], outcome: Outcome) -> None:
    loops = measured_loops(outcome)
    for row in rows:
        row.measured = loops.get(row.place)
        row.share = row.measured.share if row.measured else None


def ranked(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (not row.is_hot, -(row.share or 0), row.place))


def hot_functions(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(copy.function for row in rows if row.is_hot for copy in row.copies
                              if copy.status == REWRITTEN or copy.status == WOULD_PAY and copy.automatic))
