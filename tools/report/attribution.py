"""Gives each row its share of a profile's samples."""

import os
import re
from collections import Counter, defaultdict
from typing import Optional

from .fields import real_path, to_bytes
from .perf import Sample
from .rows import Row


def uncloned(symbol: str) -> str:
    """The name without the suffixes of GCC's clones, which differ from build to build."""
    return re.sub(r"\.(constprop|isra|part|lto_priv|cold)(\.\d+)?", "", symbol)


class RowIndex:
    def __init__(self, rows: list[Row]) -> None:
        self.by_line: dict[tuple[str, int], Row] = {}
        self.by_symbol: dict[str, set[Row]] = defaultdict(set)
        for row in sorted(rows, key=lambda row: (-row.depth, row.place)):
            for copy in row.copies:
                self.by_symbol[uncloned(copy.symbol)].add(row)
                for line in copy.lines:
                    self.by_line.setdefault((copy.file, line), row)

    def rows_in(self, symbol: str) -> set[Row]:
        return self.by_symbol.get(uncloned(symbol), set())

    def file_named(self, name: str, symbol: str) -> str:
        """A relative or prefix-mapped name stands for that file of the symbol's loops whose path ends most like it."""
        if os.path.isabs(name) and os.path.exists(to_bytes(name)):
            return real_path(name)
        backwards = os.path.normpath(name).split("/")[::-1]
        likeness = {row.best.file: len(os.path.commonprefix([backwards, row.best.file.split("/")[::-1]]))
                    for row in self.rows_in(symbol)}
        closest = [file for file, common in likeness.items() if 0 < common == max(likeness.values())]
        return closest[0] if len(closest) == 1 else real_path(name)

    def row_of(self, sample: Sample) -> Optional[Row]:
        for name, line in sample.frames:
            if row := self.by_line.get((self.file_named(name, sample.symbol), line)):
                return row
        return None


def share_by_samples(rows: list[Row], samples: list[Sample]) -> None:
    index = RowIndex(rows)
    periods: Counter[Row] = Counter()
    for sample in samples:
        if not sample.frames:
            for row in index.rows_in(sample.symbol):
                periods[row] += sample.period
                row.is_whole_function = True
        elif owner := index.row_of(sample):
            periods[owner] += sample.period
    total = sum(sample.period for sample in samples) or 1
    for row in rows:
        row.share = periods[row] / total
