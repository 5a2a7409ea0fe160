"""Williams' test between measures' correlations with the same human scores."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

from semgauge.errors import InputError
from semgauge.wordsim.correlation import answered, pearson, spearman, two_sided_p
from semgauge.wordsim.frame import Frame
from semgauge.wordsim.result import WordsimResult


class WilliamsTest(NamedTuple):
    frame: str
    correlation: str  # "pearson" or "spearman"
    first: str
    second: str
    pairs: int  # that both frames have, in any order; the test is on these
    difference: float  # first minus second
    t: float
    p_value: float  # two-sided


def compare(results: Mapping[str, WordsimResult]) -> list[WilliamsTest]:
    """Test each two measures, on each frame with human scores that both have."""
    if len(results) < 2:
        raise InputError("a comparison needs at least two measures")
    tests = []
    for (first, a), (second, b) in combinations(results.items(), 2):
        for name in filter(b.correlations.__contains__, a.correlations):
            rows_a, rows_b = _rows(a.frames[name]), _rows(b.frames[name])
            shared = [(row, rows_b[key]) for key, row in rows_a.items() if key in rows_b]
            if len(shared) < 4:
                cause = (
                    f"{first} and {second} share only {len(shared)} pairs with equal human scores"
                )
                raise InputError(cause, b.frames[name].source)
            in_a, in_b = map(list, zip(*shared, strict=True))
            human = a.frames[name].gold[in_a]
            x, y = answered(a.frames[name])[in_a], answered(b.frames[name])[in_b]
            for correlate in (pearson, spearman):
                r1, r2 = correlate(human, x), correlate(human, y)
                t = williams_t(r1, r2, correlate(x, y), len(shared))
                p_value = two_sided_p(t, len(shared) - 3)
                kind = correlate.__name__
                tests.append(
                    WilliamsTest(name, kind, first, second, len(shared), r1 - r2, t, p_value)
                )
    return tests


def williams_t(r1: float, r2: float, between: float, size: int) -> float:
    """For two correlations with one variable, whose other variables correlate by `between`."""
    if abs(r1 - r2) < 1e-12:
        return 0.0
    determinant = max(1 - r1**2 - r2**2 - between**2 + 2 * r1 * r2 * between, 0)
    variance = 2 * determinant * (size - 1) / (size - 3) + (r1 + r2) ** 2 / 4 * (1 - between) ** 3
    return (r1 - r2) * math.sqrt((size - 1) * (1 + between) / variance) if variance else math.nan


def _rows(frame: Frame) -> dict[tuple[object, int], int]:
    """Each row, by its content and how often that has come before."""
    seen: Counter[object] = Counter()
    rows: dict[tuple[object, int], int] = {}
    for number, row in enumerate(frame.rows()):
        rows[row, seen[row]] = number
        seen[row] += 1
    return rows
