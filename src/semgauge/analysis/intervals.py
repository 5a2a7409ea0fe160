"""Confidence intervals for each group's score."""

from __future__ import annotations

import math
from statistics import NormalDist
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from semgauge.analysis.measure import Groups, Measure

if TYPE_CHECKING:
    from semgauge.analysis.measure import Floats

RESAMPLES = 1000
MOST_RESAMPLED = 50  # items in a group; above that, three moments tell as much


class Confidence(NamedTuple):
    alpha: float = 0.05
    seed: int = 0


def estimate(measure: Measure, groups: Groups, confidence: Confidence) -> Floats:
    """Rows of scores, lower ends and upper ends. A group of one has NaN for its ends."""
    means = groups.means(measure.columns)
    scores = measure.combine(means)
    z = NormalDist().inv_cdf(1 - confidence.alpha / 2)
    if measure.is_proportion:
        ends = _wilson(scores, groups.sizes.astype(np.float64), z)
    else:
        t = _student_quantile(z, np.maximum(groups.sizes - 1.0, 1))
        ends = scores + _skewed_margins(measure, groups, means, t)
        _bootstrap_small_groups(measure, groups, t, confidence.seed, ends)
    ends = ends.clip(*measure.limits)
    estimates = np.array([scores, np.minimum(ends[0], scores), np.maximum(ends[1], scores)])
    estimates[1:, groups.sizes < 2] = np.nan
    return estimates


def _wilson(shares: Floats, sizes: Floats, z: float) -> Floats:
    margins = z * np.sqrt(shares * (1 - shares) / sizes + (z / (2 * sizes)) ** 2)
    ends: Floats = shares + z**2 / (2 * sizes) + np.array([-margins, margins])
    return ends / (1 + z**2 / sizes)


def _student_quantile(z: float, degrees: Floats) -> Floats:
    """Fisher's expansion, which spares importing scipy. It is within 1% from 4 degrees on."""
    return z + (z**3 + z) / (4 * degrees) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees**2)


def _skewed_margins(measure: Measure, groups: Groups, means: Floats, t: Floats) -> Floats:
    """The t interval under Hall's transformation, which removes the effect of skew.

    Ranks and their reciprocals are too skewed for a plain one.
    """
    members, sizes = groups.members, groups.sizes
    influences = np.zeros(len(members))
    for column, mean, slope in zip(measure.columns, means, measure.slopes(means), strict=True):
        influences += (column - mean[members]) * slope[members]
    squares = influences * influences
    deviations = np.sqrt(groups.sums(squares) / np.maximum(sizes - 1, 1))
    skews = groups.sums(squares * influences) / sizes / np.maximum(deviations**3, 1e-300)
    targets = np.array([t, -t]) / np.sqrt(sizes) - skews / (6 * sizes)
    roots = np.cbrt(1 + skews * targets)
    margins: Floats = -3 * deviations * targets / (roots**2 + roots + 1)
    return margins


def _bootstrap_small_groups(
    measure: Measure, groups: Groups, t: Floats, seed: int, ends: Floats
) -> None:
    """The expanded percentile interval: plain percentiles are too narrow for few items."""
    is_small = (groups.sizes > 1) & (groups.sizes <= MOST_RESAMPLED)
    if not is_small.any():
        return
    items = np.flatnonzero(is_small[groups.members])
    for some, sums in groups.resample(measure.columns, items, RESAMPLES, seed):
        sizes = groups.sizes[some]
        scores = np.sort(measure.combine(sums / sizes[:, None]))
        tails = [math.erfc(x) / 2 for x in (t[some] * np.sqrt(sizes / (2 * sizes - 2))).tolist()]
        places, rows = (np.array(tails) * RESAMPLES).astype(np.intp), np.arange(len(some))
        ends[:, some] = scores[rows, places], scores[rows, -1 - places]
