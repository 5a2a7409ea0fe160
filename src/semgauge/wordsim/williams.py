"""Tests between each two measures' correlations with the same human scores."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from semgauge.errors import InputError
from semgauge.stats import Confidence, Measure, pearson, spearman
from semgauge.stats.arrays import Ints
from semgauge.stats.differences import differences
from semgauge.stats.groups import Groups
from semgauge.wordsim.correlation import answered
from semgauge.wordsim.frame import Frame
from semgauge.wordsim.result import WordsimResult

_KINDS = {"pearson": pearson, "spearman": spearman}


class WilliamsTest(NamedTuple):
    """The paired test of `semgauge.compare`, in the form in which Williams' test is reported.

    Attributes:
        frame: The name of the data set.
        correlation: "pearson" or "spearman".
        first: The name of one measure.
        second: The name of the other.
        pairs: The number of pairs that both have, or with missing="skip" that both answered.
        difference: The first measure's correlation less the second's.
        t: The t that has this p-value, with `pairs` - 3 degrees of freedom.
        p_value: It is two-sided, and not corrected for the number of tests.
    """

    frame: str
    correlation: str
    first: str
    second: str
    pairs: int
    difference: float
    t: float
    p_value: float


def compare(
    results: Mapping[str, WordsimResult],
    *,
    test: Literal["permutation", "bootstrap"] = "permutation",
    resamples: int | None = None,
    seed: int = 0,
) -> list[WilliamsTest]:
    """Test each two measures, on each frame with human scores that both have.

    Args:
        results: Two or more measures' results, by name.
        test: The paired test, as for `semgauge.compare`.
        resamples: The number of resamples that it draws; by default 1,000.
        seed: The seed of the resamples.

    Returns:
        A test of Pearson's and of Spearman's correlation for each two measures and each frame.

    Raises:
        InputError: For a single result, or if two share fewer than four pairs of a frame.

    Examples:
        >>> from semgauge import wordsim
        >>> vectors = wordsim.score("examples/wordsim/vectors.txt", "examples/wordsim/datasets")
        >>> [found.p_value for found in wordsim.compare({"a": vectors, "b": vectors})]
        [1.0, 1.0]
    """
    from scipy.special import stdtrit

    if len(results) < 2:
        raise InputError("a comparison needs at least two measures")
    confidence, tests = Confidence.checked(0.05, seed, test, resamples), []
    for (first, a), (second, b) in combinations(results.items(), 2):
        for name in filter(b.correlations.__contains__, a.correlations):
            in_a, in_b = _shared_rows(a.frames[name], b.frames[name])
            if (size := len(in_a)) < 4:
                cause = f"{first} and {second} share only {size} pairs with equal human scores"
                raise InputError(cause, b.frames[name].source)
            pairs = [
                (_measure(kind, b, name, in_b), _measure(kind, a, name, in_a)) for kind in _KINDS
            ]
            tested = differences(pairs, Groups.whole(size), confidence)
            for kind, [found] in zip(_KINDS, tested, strict=True):
                gap, p_value, count = found.difference, found.p_value, found.items
                t = math.copysign(stdtrit(count - 3, p_value / 2), gap) if p_value < 1 else 0.0
                tests.append(WilliamsTest(name, kind, first, second, count, gap, t, p_value))
    return tests


def _measure(kind: str, result: WordsimResult, name: str, rows: Ints) -> Measure:
    frame, missing = result.frames[name], result.settings.missing
    kept = frame.is_answered[rows] if missing == "skip" else None
    return _KINDS[kind](kind, frame.gold[rows], answered(frame, missing)[rows], kept)


def _shared_rows(first: Frame, second: Frame) -> tuple[Ints, Ints]:
    """Where each has the rows that both have. A repeated row counts as often as both have it."""
    orders = first.sorted_rows(), second.sorted_rows()
    if first.digest() == second.digest():
        return orders
    numbers = {word: number for number, word in enumerate(sorted({*first.words, *second.words}))}
    keys = []
    for frame, order in zip((first, second), orders, strict=True):
        words = np.array(list(map(numbers.__getitem__, frame.words)))
        rows = np.array([words[frame.targets], words[frame.relata], frame.gold])[:, order]
        places, is_new = np.arange(len(order)), np.diff(rows, prepend=np.nan).any(axis=0)
        keys.append(np.vstack([rows, places - np.maximum.accumulate(places * is_new)]))
    both = np.hstack(keys)
    merged = np.lexsort(both[::-1])  # stable, so a row of the first comes just before its twin
    has_twin = np.flatnonzero(~np.diff(both[:, merged]).any(axis=0))
    return orders[0][merged[has_twin]], orders[1][merged[has_twin + 1] - len(orders[0])]
