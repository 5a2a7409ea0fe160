"""The confidence interval of a score or a difference. docs/statistics.md gives the reasons."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from semgauge.stats.measure import Groups, Measure
from semgauge.stats.student import normal_quantile, student_quantiles

if TYPE_CHECKING:
    from semgauge.stats.arrays import Floats

ROUNDING = 1e-9  # a spread below this share of the values is no spread
_SIDES = np.array([[-1], [1]])


class Estimate(NamedTuple):
    score: float
    low: float | None  # the interval, unless there are too few items for one
    high: float | None
    p_value: float | None = None  # for a difference


class Outliers(NamedTuple):
    """What a group's score must allow for, since skewed values warn of outliers not drawn."""

    factor: Floats  # by which it may vary more than its items show
    pulls: Floats  # how far one may drag it down, and up: a correlation goes towards 0

    @classmethod
    def of(cls, measure: Measure, groups: Groups, scores: Floats) -> Outliers:
        risk = np.zeros(len(scores))
        for x in map(groups.centred, measure.columns) if measure.feels_outliers else ():
            squared_skews = groups.sums(x**3) ** 2 / (groups.sums(x**2) ** 3).clip(1e-300)
            risk = np.maximum(risk, np.minimum(squared_skews * np.sqrt(groups.sizes) / 3, 0.4))
        return cls(1 + risk, risk * (-_SIDES * scores).clip(0))

    def less(self, other: Outliers) -> Outliers:
        """Those of a difference, in which either score may be dragged."""
        pulls = np.maximum(self.pulls, other.pulls[::-1])
        return Outliers(np.maximum(self.factor, other.factor), pulls)


def estimate(measure: Measure, groups: Groups, alpha: float) -> list[Estimate]:
    """Each group's score, with its interval."""
    measure, groups = measure.only(measure.answered), groups.of(measure.answered)
    scores, values = measure.jackknife(groups)
    outliers = Outliers.of(measure, groups, scores)
    if measure.is_proportion and measure.units is None:
        ends = _wilson(scores, np.where(groups.sizes > 1, groups.sizes, np.nan), alpha)
    elif measure.is_geometric:
        logarithm, logs = measure._replace(limits=tuple(np.log(measure.limits))), np.log(scores)
        ends = np.exp(interval(logarithm, groups, logs, measure.columns[0], outliers, alpha))
    else:
        ends = interval(measure, groups, scores, values, outliers, alpha)
    return [
        Estimate(score, low, high) if low == low else Estimate(score, None, None)
        for score, low, high in zip(scores.tolist(), *ends.tolist(), strict=True)
    ]


@np.errstate(divide="ignore", invalid="ignore")
def interval(
    measure: Measure,
    groups: Groups,
    scores: Floats,
    values: Floats,
    outliers: Outliers,
    alpha: float,
) -> Floats:
    """Rows of lower and upper ends, with NaN for none, where each score is the mean of `values`."""
    shares = groups.centred(values) / groups.each(groups.sizes)
    units, shares = groups.by_unit(shares, measure.units)
    counts, squares = units.sizes, shares * shares
    variances, telling = units.sums(squares), np.minimum(counts, _telling_items(measure, groups))
    varies = variances > (ROUNDING * (1 + np.abs(scores))) ** 2 / counts
    if measure.is_proportion:  # as if of so many independent items as would vary this much
        sizes = np.where(varies, scores * (1 - scores) / variances, counts).clip(0, groups.sizes)
        ends = _wilson(scores, sizes, alpha)
    else:
        # Satterthwaite's degrees of freedom: few, if a few units make most of the variance.
        kurtosis = counts * units.sums(squares * squares) / variances**2
        degrees = np.where(varies, np.minimum(2 * counts / (kurtosis - 1).clip(1), telling - 1), 0)
        t = student_quantiles(alpha, np.maximum(degrees, 1).astype(np.int64))
        plain = t * np.sqrt(variances * counts / (counts - 1)) * outliers.factor
        # As in Wilson's interval, the variance grows towards a long tail and away from a limit.
        room = np.abs(np.array(measure.limits)[:, None] - scores).clip(ROUNDING)
        by_skew = units.sums(squares * shares) / variances
        by_limits = variances * (1 / room[0] - 1 / room[1])
        growth = np.where(varies, np.maximum(_SIDES * by_skew, _SIDES * by_limits).clip(0), 0)
        margins = growth * t * t / 2 + np.hypot(growth * t * t / 2, plain) + outliers.pulls
        # Items that are all alike do not show that the next one is.
        z = normal_quantile(alpha)
        unseen = np.where(np.isinf(room) & varies, 0, room) * z * z / (telling + z * z)
        ends = (scores + _SIDES * np.hypot(margins, unseen / (1 + degrees))).clip(*measure.limits)
    is_known = (telling >= measure.fewest_units) & np.isfinite(ends + variances).all(axis=0)
    return np.where(is_known, _around(scores, ends), np.nan)


def _telling_items(measure: Measure, groups: Groups) -> Any:
    """A ratio learns nothing from an item whose counts are all 0."""
    is_ratio = len(measure.columns) > 1 and not measure.derive
    return groups.sums(measure.columns.any(axis=0)) if is_ratio else groups.sizes


def _wilson(shares: Floats, sizes: Any, alpha: float) -> Floats:
    z = normal_quantile(alpha)
    margins = z * np.sqrt(shares * (1 - shares) / sizes + (z / (2 * sizes)) ** 2)
    ends = (shares + z**2 / (2 * sizes) + np.array([-margins, margins])) / (1 + z**2 / sizes)
    return _around(shares, ends.clip(0, 1))


def _around(scores: Floats, ends: Floats) -> Floats:
    """Rounding must not leave a score outside its interval."""
    return np.array([np.minimum(ends[0], scores), np.maximum(ends[1], scores)])
