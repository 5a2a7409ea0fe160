"""What a table's cells hold."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

MARKS = {"better": "\N{UPWARDS ARROW}", "worse": "\N{DOWNWARDS ARROW}", "same": ""}
_INFINITE = (math.inf, -math.inf)


class Score(NamedTuple):
    """What is None is not shown."""

    value: float
    low: float | None = None
    high: float | None = None
    verdict: str | None = None  # against the first system: "better", "worse" or "same"
    is_best: bool = False
    is_signed: bool = False

    @property
    def number(self) -> str:
        return self._spelled(self.value)

    @property
    def interval(self) -> str:
        if self.low is None or self.high is None:
            return ""
        return f"[{self._spelled(self.low)}, {self._spelled(self.high)}]"

    @property
    def mark(self) -> str:
        return MARKS[self.verdict or "same"]

    def _spelled(self, number: float) -> str:
        if not math.isfinite(number):
            return "unknown" if math.isinf(number) else "n/a"
        if isinstance(number, int):
            return f"{number:{'+' * self.is_signed},}"
        return f"{number:{'+' * self.is_signed}.{4 if abs(self.value) < 10 else 1}f}"


class PValue(NamedTuple):
    value: float

    @property
    def number(self) -> str:
        return "<0.001" if self.value < 0.0005 else f"{self.value:.3f}"

    @property
    def relation(self) -> str:
        """To follow the letter p."""
        return self.number.replace("<", "< ") if "<" in self.number else f"= {self.number}"


Cell = str | int | Score | PValue | None  # a string is a user's text, and stays text


def number_text(cell: int | Score | PValue | None) -> str:
    if cell is None:
        return "n/a"
    return f"{cell:,}" if isinstance(cell, int) else cell.number


def plain_columns(name: str, cells: list[Cell]) -> list[tuple[str, list[Any]]]:
    """A column as plain values at full precision. Intervals and verdicts get their own."""
    values = [cell.value if isinstance(cell, Score | PValue) else cell for cell in cells]
    columns: list[tuple[str, list[Any]]] = [
        (name, [None if x != x or x in _INFINITE else x for x in values])
    ]
    for part in ("low", "high", "verdict"):
        parts = [getattr(cell, part) if isinstance(cell, Score) else None for cell in cells]
        if any(value is not None for value in parts):
            columns.append((f"{name} {part}", parts))
    return columns
