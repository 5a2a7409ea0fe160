"""Confidence intervals for each group's score."""

from __future__ import annotations

from statistics import NormalDist
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from semgauge.errors import InputError
from semgauge.options import fraction, whole_number
from semgauge.stats.measure import Groups, Measure
from semgauge.stats.resampling import resample_groups

if TYPE_CHECKING:
    from semgauge.stats.arrays import Floats

RESAMPLES = 1000
MOST_RESAMPLED = 50  # items in a group; above that, three moments tell as much


class Confidence(NamedTuple):
    alpha: float = 0.05
    seed: int = 0

    @classmethod
    def checked(cls, alpha: float, seed: int) -> Confidence:
        if not 1e-9 <= fraction("confidence_alpha", alpha) <= 0.5:
            raise InputError("confidence_alpha must lie between 0 and 0.5; 95% intervals have 0.05")
        return cls(float(alpha), whole_number("seed", seed, 0, 2**64 - 1))


def estimate(measure: Measure, groups: Groups, confidence: Confidence) -> Floats:
    """Rows of scores, lower ends and upper ends. A group of one has NaN for its ends."""
    means = groups.means(measure.columns)
    scores = measure.combine(means)
    z = _normal_quantile(confidence.alpha)
    if measure.is_proportion:
        ends = _wilson(scores, groups.sizes.astype(np.float64), z)
    else:
        t = _student_quantile(z, groups.sizes)
        ends = scores + _skewed_margins(measure, groups, means, t)
        _bootstrap_small_groups(measure, groups, scores, confidence, ends)
    ends = ends.clip(*measure.limits)
    estimates = np.array([scores, np.minimum(ends[0], scores), np.maximum(ends[1], scores)])
    estimates[1:, groups.sizes < 2] = np.nan
    return estimates


def widening(sizes: Any, alpha: float) -> Any:
    """How much wider than their percentiles resampled scores must spread, for so few items.

    Resampling knows neither Student's t nor the n - 1 in a variance.
    """
    z = _normal_quantile(alpha)
    return _student_quantile(z, sizes) / z * np.sqrt(sizes / np.maximum(sizes - 1, 1))


def percentile_place(resamples: Any, alpha: float) -> Any:
    """Among sorted resamples: the index of the lower end, and from the back that of the upper."""
    return np.maximum(np.int64((resamples + 1) * alpha / 2) - 1, 0)


def _normal_quantile(alpha: float) -> float:
    return NormalDist().inv_cdf(1 - alpha / 2)


def _wilson(shares: Floats, sizes: Floats, z: float) -> Floats:
    margins = z * np.sqrt(shares * (1 - shares) / sizes + (z / (2 * sizes)) ** 2)
    ends: Floats = shares + z**2 / (2 * sizes) + np.array([-margins, margins])
    return ends / (1 + z**2 / sizes)


def _student_quantile(z: float, sizes: Any) -> Any:
    """Fisher's expansion, which spares importing scipy. It is within 1% from 4 degrees on."""
    degrees = np.maximum(sizes - 1.0, 1)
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
    measure: Measure, groups: Groups, scores: Floats, confidence: Confidence, ends: Floats
) -> None:
    is_small = (groups.sizes > 1) & (groups.sizes <= MOST_RESAMPLED)
    if not is_small.any():
        return
    items = np.flatnonzero(is_small[groups.members])
    for some, sums in resample_groups(groups, measure.columns, items, RESAMPLES, confidence.seed):
        sizes = groups.sizes[some]
        drawn = np.sort(measure.combine(sums / sizes[:, None])).T
        last = RESAMPLES - 1 - np.isnan(drawn).sum(axis=0)  # those with no score sort after it
        place = percentile_place(last + 1, confidence.alpha)
        chosen = np.take_along_axis(drawn, np.array([place, last - place, last]), 0)
        margins = (chosen[:2] - scores[some]) * widening(sizes, confidence.alpha)
        ends[:, some] = (scores[some] + margins).clip(drawn[0], chosen[2])
