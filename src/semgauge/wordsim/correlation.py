"""Correlation with human scores."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from semgauge.stats.arrays import Floats
from semgauge.wordsim.frame import Frame


class Correlation(NamedTuple):
    """NaN where a column is constant. The p-values are of two-sided t tests."""

    pearson: float
    pearson_p: float
    spearman: float
    spearman_p: float

    @property
    def scores(self) -> dict[str, float]:
        return {"pearson": self.pearson, "spearman": self.spearman}


def correlate(frame: Frame) -> Correlation:
    scores, degrees = answered(frame), len(frame.gold) - 2
    linear, by_rank = pearson(frame.gold, scores), spearman(frame.gold, scores)
    linear_p, by_rank_p = (
        two_sided_p(r * math.sqrt(max(degrees, 0) / max(1 - r * r, 1e-300)), degrees)
        for r in (linear, by_rank)
    )
    return Correlation(linear, linear_p, by_rank, by_rank_p)


def answered(frame: Frame) -> Floats:
    """The scores, with no answer as the lower of 0 and the lowest score."""
    scores = frame.finite_scores()
    is_missing = np.isnan(scores)
    return np.where(is_missing, scores[~is_missing].min(initial=0), scores)


def pearson(first: Floats, second: Floats) -> float:
    if first.min() == first.max() or second.min() == second.max():
        return math.nan
    # Scaled first, since some measures stand for "identical" by a number near the largest double.
    a, b = ((scaled := x / np.abs(x).max()) - scaled.mean() for x in (first, second))
    return max(-1.0, min(1.0, float((a * b).sum() / math.sqrt((a * a).sum() * (b * b).sum()))))


def spearman(first: Floats, second: Floats) -> float:
    return pearson(average_ranks(first), average_ranks(second))


def two_sided_p(t: float, degrees: int) -> float:
    from scipy.special import stdtr

    return float(2 * stdtr(degrees, -abs(t))) if degrees > 0 else math.nan


def average_ranks(values: Floats) -> Floats:
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right") + 1) / 2
