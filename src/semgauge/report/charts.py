"""Lays out the page's charts: a row for each bucket, and in it a dot and a bar for each system."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from semgauge.report.cells import Cell, Score


class Chart(NamedTuple):
    title: str
    rows: Sequence[Sequence[Cell]]  # a label, a size, and each system's score
    ticks: list[float]
    left_out: int  # smaller buckets

    @property
    def has_long_labels(self) -> bool:
        return any(len(str(row[0])) > 30 for row in self.rows)

    def place(self, value: float) -> str:
        """Along the axis, as CSS."""
        return f"{100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2f}%"


def make_chart(title: str, rows: Sequence[Sequence[Cell]], left_out: int = 0) -> Chart:
    scores = [cell for row in rows for cell in row if isinstance(cell, Score)]
    values = [x for score in scores for x in score[:3] if x is not None and math.isfinite(x)]
    return Chart(title, rows, _ticks(min(values, default=0), max(values, default=1)), left_out)


def _ticks(low: float, high: float) -> list[float]:
    """A few round numbers that span these."""
    span = max(high - low, 1e-3)
    unit = 10 ** math.floor(math.log10(span / 4))
    step = unit * next(factor for factor in (1, 2, 5, 10) if span <= 4 * unit * factor * 1.001)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    if first == last:
        first, last = (first - 1, last) if first > 0 else (first, last + 1)
    return [round(number * step, 12) for number in range(first, last + 1)]
