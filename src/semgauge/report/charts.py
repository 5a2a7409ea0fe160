"""Lays out the page's charts, in pixels. templates/charts.html draws them as SVG."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from semgauge.report.cells import Cell, RankRange, Score
from semgauge.report.text import shortened, width

_LETTER = 6.9  # a generous mean width, in type of 12 pixels
_BOLD = 1.2  # times as wide
_NAME_LENGTH, _LABEL_LENGTH = 26, 44
_TRACK = 270
_RAMP = np.array([(250, 252, 254), (222, 235, 247), (170, 208, 233), (90, 164, 216)])


class Dot(NamedTuple):
    name: str
    score: Score
    places: RankRange | None


class DotChart(NamedTuple):
    """A row for each system, with its score as a dot and its interval as a bar."""

    title: str
    dots: Sequence[Dot]
    ticks: list[float]
    left: int  # where the axis starts
    right: int
    numbers_end: int

    def x(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.left + min(max(share, 0), 1) * (self.right - self.left), 1)


class Heading(NamedTuple):
    text: str
    size: str  # of a bucket; "" for a system


class HeatMap(NamedTuple):
    title: str
    score: str
    rows: Sequence[Heading]
    columns: Sequence[Heading]
    cells: Sequence[Sequence[Cell]]  # by row and column
    left: int  # where the cells start
    cell_width: int
    slant: int  # the room that slanted headings of columns take, or 0 if they fit upright
    left_out: int  # smaller buckets


class Shades(NamedTuple):
    """The better a score is, the darker."""

    worst: float
    best: float

    def colour(self, value: float) -> str:
        share = (value - self.worst) / (self.best - self.worst) if self.best != self.worst else 0.5
        steps = np.linspace(0, 1, len(_RAMP))
        return "#" + "".join(f"{round(np.interp(share, steps, x)):02x}" for x in _RAMP.T)


def dot_chart(title: str, dots: Sequence[Dot]) -> DotChart:
    dots = [dot._replace(name=shortened(dot.name, _NAME_LENGTH)) for dot in dots]
    values = [x for dot in dots for x in dot.score[:3] if x is not None and math.isfinite(x)]
    left = round(_BOLD * _pixels(dot.name for dot in dots)) + 16
    numbers_end = left + _TRACK + 12 + round(_BOLD * _pixels(x.score.number for x in dots))
    ticks = _ticks(min(values, default=0), max(values, default=1))
    return DotChart(shortened(title, 38), dots, ticks, left, left + _TRACK, numbers_end)


def heat_map(
    feature: str,
    score: str,
    systems: Sequence[str],
    buckets: Sequence[Sequence[Cell]],
    left_out: int,
    turn: bool,
) -> HeatMap:
    """Each bucket is its label, its size and a cell for each system, which `turn` makes a row."""
    rows = [Heading(shortened(str(x[0]), _LABEL_LENGTH), f"n = {x[1]:,}") for x in buckets]
    columns = [Heading(shortened(name, _NAME_LENGTH), "") for name in systems]
    cells = [bucket[2:] for bucket in buckets]
    if turn:
        rows, columns, cells = columns, rows, list(zip(*cells, strict=True))
    scores = [cell for row in cells for cell in row if isinstance(cell, Score)]
    numbers = _pixels([*[x.number for x in scores], *[x.size[2:] for x in columns]]) + 22
    cell_width = max(numbers, round(0.75 * _pixels(x.interval for x in scores)) + 16)
    headings = _pixels(heading.text for heading in columns) + 12
    slant = round(0.72 * headings) if headings > cell_width and headings * len(columns) > 480 else 0
    cell_width = cell_width if slant else max(cell_width, headings)
    left = _pixels(text for heading in rows for text in heading) + 10
    title = shortened(feature, 80)
    return HeatMap(title, score, rows, columns, cells, left, cell_width, slant, left_out)


def shades(maps: Iterable[HeatMap], score: str, higher_is_better: bool) -> Shades:
    """One scale for all the maps of a score. A stray bucket does not wash out the others."""
    cells = (cell for chart in maps if chart.score == score for row in chart.cells for cell in row)
    values = [x.value for x in cells if isinstance(x, Score) and math.isfinite(x.value)]
    low, high = np.percentile(values or [0], [2, 98]).tolist()
    return Shades(low, high) if higher_is_better else Shades(high, low)


def _pixels(texts: Iterable[str]) -> int:
    widths = (
        width(text) + 0.3 * sum(map(str.isupper, text)) + 0.6 * sum(map(text.count, "mwMW"))
        for text in texts
    )
    return math.ceil(_LETTER * max(widths, default=0))


def _ticks(low: float, high: float) -> list[float]:
    """A few round numbers that span these."""
    span = max(high - low, 1e-3 * min(abs(high) or 1, 1), 1e-6 * abs(high), 1e-11)
    unit = 10 ** math.floor(math.log10(span / 5))
    step = unit * next(factor for factor in (1, 2, 5, 10) if span <= 5 * unit * factor * 1.001)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    if first == last:
        first, last = (first - 1, last) if first > 0 else (first, last + 1)
    return [round(number * step, 12) for number in range(first, last + 1)]
