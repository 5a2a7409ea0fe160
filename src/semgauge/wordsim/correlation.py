"""Correlation with human scores."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from semgauge import stats
from semgauge.stats.arrays import Floats
from semgauge.stats.student import student_p_value
from semgauge.wordsim.frame import Frame, Missing


class Correlation(NamedTuple):
    """A measure's correlations with the human scores, and the p-values of two-sided t tests.

    All are NaN if the measure, or the humans, gave every pair the same score.
    """

    pearson: float
    pearson_p: float
    spearman: float
    spearman_p: float

    @property
    def scores(self) -> dict[str, float]:
        """The two correlations, by name."""
        return {"pearson": self.pearson, "spearman": self.spearman}


def correlate(frame: Frame, missing: Missing) -> Correlation:
    kept = frame.is_answered if missing == "skip" else slice(None)
    human, scores = frame.gold[kept], answered(frame, missing)[kept]
    linear, by_rank = (kind("", human, scores).score for kind in (stats.pearson, stats.spearman))
    return Correlation(linear, _p_value(linear, len(human)), by_rank, _p_value(by_rank, len(human)))


def answered(frame: Frame, missing: Missing = "lowest") -> Floats:
    """The scores, with no answer as 0 or, by default, as the lowest score if that is lower."""
    scores, is_answered = frame.finite_scores(), frame.is_answered
    lowest = 0 if missing == "zero" else scores[is_answered].min(initial=0)
    return np.where(is_answered, scores, lowest)


def _p_value(r: float, size: int) -> float:
    if size <= 2 or math.isnan(r):
        return math.nan
    return student_p_value(r * math.sqrt((size - 2) / max(1 - r * r, 1e-200)), size - 2)
