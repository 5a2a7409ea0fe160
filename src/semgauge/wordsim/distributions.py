"""How each target's best scores are distributed by type: box statistics, ANOVA, Tukey's test."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from semgauge.stats.arrays import Floats, Ints
from semgauge.wordsim.frame import RANDOM, TYPES, Frame

TUKEY_ALPHA = 0.01


class Box(NamedTuple):
    """Hazen's quartiles. Whiskers reach the last values within 1.5 box lengths of the box."""

    q1: float
    median: float
    q3: float
    low: float
    high: float
    outliers: list[float]


class TypeComparison(NamedTuple):
    """Compares the types by each target's best score for them, z-scored within the target."""

    boxes: dict[str, Box]
    means: dict[str, float]
    f: float  # of the one-way ANOVA
    p_value: float
    half_width: float  # two means differ by Tukey's test if intervals of this size do not overlap


def relation_boxes(frame: Frame) -> dict[str, Box]:
    """Each target's best raw score, for real relations and for random pairs."""
    best = _best_scores(frame, (frame.gold == RANDOM).astype(np.int64), 2)
    return {"relation": _box(best[0]), "random": _box(best[1])}


def compare_types(frame: Frame) -> TypeComparison | None:
    """None for a frame with fewer than three types, or with one target."""
    types = frame.gold.astype(np.int64)
    present = np.flatnonzero(np.bincount(types))
    best = _best_scores(frame, types, len(TYPES))[present]
    groups, targets = best.shape
    if groups < 3 or targets < 2:
        return None
    from scipy import stats

    best /= np.abs(best).max(axis=0).clip(1e-300)  # so that a huge score's square is finite
    deviations = np.where(np.ptp(best, axis=0) > 0, best.std(axis=0, ddof=1), np.inf)
    z_scores = (best - best.mean(axis=0)) / deviations
    means, degrees = z_scores.mean(axis=1), groups * (targets - 1)
    within = float(z_scores.var(axis=1, ddof=1).mean())
    f = targets * float(means.var(ddof=1)) / within if within else math.nan
    spread = stats.studentized_range.isf(TUKEY_ALPHA, groups, degrees) * math.sqrt(within / targets)
    names = [TYPES[kind] for kind in present]
    return TypeComparison(
        dict(zip(names, map(_box, z_scores), strict=True)),
        dict(zip(names, means.tolist(), strict=True)),
        f,
        float(stats.f.sf(f, groups - 1, degrees)),
        float(spread) / 2,
    )


def _best_scores(frame: Frame, groups: Ints, count: int) -> Floats:
    """By group and target; 0 where a target has no answer in a group."""
    _, targets = np.unique(frame.targets, return_inverse=True)
    best = np.full((count, targets.max() + 1), np.nan)
    np.fmax.at(best, (groups, targets), frame.finite_scores())
    return np.nan_to_num(best)


def _box(values: Floats) -> Box:
    q1, median, q3 = np.quantile(values, [0.25, 0.5, 0.75], method="hazen").tolist()
    is_inside = (values >= q1 - 1.5 * (q3 - q1)) & (values <= q3 + 1.5 * (q3 - q1))
    low, high = float(values[is_inside].min()), float(values[is_inside].max())
    return Box(q1, median, q3, min(low, q1), max(high, q3), np.sort(values[~is_inside]).tolist())
