"""What a table's cells hold, and how their numbers are written."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

MARKS = {"better": "\N{UPWARDS ARROW}", "worse": "\N{DOWNWARDS ARROW}", "same": ""}
_INFINITE = (math.inf, -math.inf)


class Numbers(NamedTuple):
    """How scores are written."""

    digits: int | None = None  # by default 4; 2 in percent, and to suit large or tiny scores
    percent: bool = False  # for the scores that lie between -1 and 1


class Score(NamedTuple):
    """A score, with whichever of its interval, verdict and deviation are to be shown."""

    value: float
    low: float | None = None
    high: float | None = None
    verdict: str | None = None  # against the first system: "better", "worse" or "same"
    is_best: bool = False
    is_signed: bool = False
    sd: float | None = None  # of the runs whose mean it is
    digits: int | None = None  # as the user chose them; then data is rounded too
    usual_digits: int = 4

    @property
    def number(self) -> str:
        return self._spelled(self.value)

    @property
    def interval(self) -> str:
        if self.low is None or self.high is None:
            return ""
        return f"[{self._spelled(self.low)}, {self._spelled(self.high)}]"

    @property
    def spread(self) -> str:
        """What follows the number in a table."""
        sd = "" if self.sd is None else f"\N{PLUS-MINUS SIGN}{self._spelled(self.sd)}"
        return f"{sd} {self.interval}".strip()

    @property
    def mark(self) -> str:
        return MARKS[self.verdict or "same"]

    def _spelled(self, number: float) -> str:
        if not math.isfinite(number):
            return "unknown" if math.isinf(number) else "n/a"
        if isinstance(number, int):
            return f"{number:{'+' * self.is_signed},}"
        digits = self.usual_digits if self.digits is None else self.digits
        return f"{number:{'+' * self.is_signed}.{digits}f}"


class Scale(NamedTuple):
    """How one score is written, in every cell alike, so that its digits line up."""

    factor: int = 1
    digits: int | None = None
    usual_digits: int = 4

    @classmethod
    def of(cls, numbers: Numbers, largest: float, is_share: bool = False) -> Scale:
        """`largest` is the size of the largest value; a share lies between -1 and 1."""
        factor = 100 if numbers.percent and is_share else 1
        if 0 < largest < 0.001:  # three digits after the zeros
            return cls(
                factor, numbers.digits, min(2 - math.floor(math.log10(factor * largest)), 15)
            )
        usual = 2 if factor > 1 else 4 if largest < 10 else 2 if largest <= 100 else 1
        return cls(factor, numbers.digits, usual)

    def __call__(
        self, value: float, low: float | None = None, high: float | None = None, **more: Any
    ) -> Score:
        low, high = (None if end is None else end * self.factor for end in (low, high))
        more |= {"digits": self.digits, "usual_digits": self.usual_digits}
        return Score(value * self.factor, low, high, **more)


class PValue(NamedTuple):
    value: float
    is_bound: bool = False  # the resamples can show no less, so the true value may be lower

    @property
    def number(self) -> str:
        if self.is_bound and self.value < 1:
            rounded_up = max(math.ceil(self.value * 1000 - 1e-9), 1) / 1000
            return f"\N{LESS-THAN OR EQUAL TO}{rounded_up:.3f}"
        return "<0.001" if self.value < 0.0005 else f"{self.value:.3f}"

    @property
    def relation(self) -> str:
        """What follows the letter p, such as "= 0.030"."""
        number = self.number
        return f"= {number}" if number[0].isalnum() else f"{number[0]} {number[1:]}"


class RankRange(NamedTuple):
    """The best and the worst place that a system could have, from 1."""

    best: int
    worst: int

    @property
    def number(self) -> str:
        return f"{self.best}" if self.best == self.worst else f"{self.best}\N{EN DASH}{self.worst}"


Cell = str | int | Score | PValue | RankRange | None  # a string is a user's text, and stays text


def number_text(cell: int | Score | PValue | RankRange | None) -> str:
    if cell is None:
        return "n/a"
    return f"{cell:,}" if isinstance(cell, int) else cell.number


def plain_columns(name: str, cells: list[Cell]) -> list[tuple[str, list[Any]]]:
    """A column as plain values. Intervals, verdicts and the ends of a range get their own."""

    def part(cell: Cell, field: str) -> Any:
        value = getattr(cell, field, cell if field == "value" else None)
        if isinstance(value, float) and isinstance(cell, Score) and cell.digits is not None:
            value = round(value, cell.digits)
        return None if value != value or value in _INFINITE else value

    if any(isinstance(cell, RankRange) for cell in cells):
        return [(f"{name} {end}", [part(cell, end) for cell in cells]) for end in RankRange._fields]
    columns = [(name, [part(cell, "value") for cell in cells])]
    for field in ("sd", "low", "high", "verdict"):
        parts = [part(cell, field) for cell in cells]
        if any(value is not None for value in parts):
            columns.append((f"{name} {field}", parts))
    return columns
