"""The confidence interval of a score or a difference. docs/statistics.md gives the reasons."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from semgauge.stats.arrays import Floats
from semgauge.stats.groups import Groups
from semgauge.stats.measure import Measure, plain_mean
from semgauge.stats.student import normal_quantile, student_quantiles

ROUNDING = 1e-9  # a spread below this share of the values is no spread
_LARGEST_LOG = 700  # whose exponential is still a number
_SIDES = np.array([[-1], [1]])  # downwards and upwards
_MOST_OUTLIER_RISK = 0.4  # set by simulation, so that log-normal scores are covered


class Estimate(NamedTuple):
    score: float
    low: float | None  # the interval, unless there are too few items for one
    high: float | None
    p_value: float | None = None  # for a difference


def estimate(measure: Measure, groups: Groups, alpha: float) -> list[Estimate]:
    """Each group's score, with its interval."""
    spread = Spread.of(measure.only(measure.answered), groups.of(measure.answered))
    if measure.is_geometric:
        logarithm = spread.measure._replace(
            limits=tuple(np.log(measure.limits)), combine=plain_mean
        )
        ends = np.exp(Spread.of(logarithm, spread.groups).interval(alpha).clip(max=_LARGEST_LOG))
    else:
        ends = spread.interval(alpha)
    return [
        Estimate(score, low, high) if low == low else Estimate(score, None, None)
        for score, low, high in zip(spread.scores.tolist(), *ends.tolist(), strict=True)
    ]


class Spread(NamedTuple):
    """Each group's score, and what is known of how it varies with the items."""

    measure: Measure
    groups: Groups
    scores: Floats
    values: Floats  # by item; a group's score is their mean
    caution: Floats  # the factor by which a score may vary more than the values show
    pulls: Floats  # how far an outlier that was not drawn may drag it down, and up

    @classmethod
    def of(cls, measure: Measure, groups: Groups) -> Spread:
        """Skewed columns warn of outliers, which would drag a correlation towards 0."""
        (scores, values), risk = measure.jackknife(groups), np.zeros(len(groups.sizes))
        for x in map(groups.centred, measure.columns) if measure.feels_outliers else ():
            skews = groups.sums(x * x * x) ** 2 / (groups.sums(x * x) ** 3).clip(1e-300)
            risk = (skews * np.sqrt(groups.sizes) / 3).clip(risk, _MOST_OUTLIER_RISK)
        return cls(measure, groups, scores, values, 1 + risk, risk * (-_SIDES * scores).clip(0))

    def less(self, other: Spread) -> Spread:
        (low, high), (other_low, other_high) = self.measure.limits, other.measure.limits
        return Spread(
            self.measure._replace(limits=(low - other_high, high - other_low), is_proportion=False),
            self.groups,
            self.scores - other.scores,
            self.values - other.values,
            np.maximum(self.caution, other.caution),
            np.maximum(self.pulls, other.pulls[::-1]),
        )

    @np.errstate(all="ignore")
    def interval(self, alpha: float) -> Floats:
        """Rows of lower and upper ends, with NaN for none."""
        measure, groups, scores, values, _, _ = self
        units = groups.of_units(measure.units)
        shares = groups.unit_sums(values - groups.each(scores), measure.units)
        variances = units.sums(shares * shares) / groups.sizes**2
        variances[variances <= (ROUNDING * (1 + np.abs(scores))) ** 2 / units.sizes] = 0
        counts: Any = units.sizes
        if len(measure.columns) > 1 and not measure.derive:  # rows of zeros tell a ratio nothing
            counts = np.minimum(counts, groups.sums(measure.columns.any(axis=0)))
        if measure.is_proportion:  # as if of so many independent items as would vary this much
            sizes = np.where(variances > 0, scores * (1 - scores) / variances, counts)
            ends = _wilson(scores, sizes.clip(0, groups.sizes), alpha)
        else:
            ends = scores + _SIDES * self._margins(shares, variances, counts, alpha)
        ends = ends.clip(*measure.limits)
        is_known = (counts >= measure.fewest_units) & np.isfinite(ends).all(axis=0)
        return np.where(
            is_known, [np.minimum(ends[0], scores), np.maximum(ends[1], scores)], np.nan
        )

    def _margins(self, shares: Floats, variances: Floats, counts: Any, alpha: float) -> Floats:
        """Student's, and wider where that is known to fall short."""
        units, squares = self.groups.of_units(self.measure.units), shares * shares
        second, third, fourth = (units.sums(x) for x in (squares, squares * shares, squares**2))
        varies, sizes = variances > 0, units.sizes
        # Satterthwaite's degrees of freedom: few, if a few units make most of the variance.
        degrees = np.fmin(2 * sizes / (sizes * fourth / second**2 - 1).clip(1), counts - 1)
        degrees = np.where(varies, degrees, 0)
        t = student_quantiles(alpha, degrees.clip(1).astype(np.int64))
        plain = t * np.sqrt(variances * sizes / (sizes - 1)) * self.caution
        # As in Wilson's interval, the variance grows along a tail and away from a limit.
        room = np.abs(np.array(self.measure.limits)[:, None] - self.scores).clip(ROUNDING)
        slopes = third / second / self.groups.sizes, variances * (1 / room[0] - 1 / room[1])
        shifts = np.where(varies, np.maximum(*(_SIDES * x for x in slopes)).clip(0), 0) * t * t / 2
        # Items that are all alike do not show that the next one is.
        z = normal_quantile(alpha)
        unseen = np.where(np.isinf(room) & varies, 0, room) * z * z / (counts + z * z)
        return np.hypot(shifts + np.hypot(shifts, plain) + self.pulls, unseen / (1 + degrees))  # type: ignore[no-any-return]


def _wilson(shares: Floats, sizes: Floats, alpha: float) -> Floats:
    z = normal_quantile(alpha)
    margins = z * np.sqrt(shares * (1 - shares) / sizes + (z / (2 * sizes)) ** 2)
    return (shares + z**2 / (2 * sizes) + _SIDES * margins) / (1 + z**2 / sizes)  # type: ignore[no-any-return]
