"""Pearson's and Spearman's correlations, as measures."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from semgauge.stats.arrays import Flags, Floats, Ints
from semgauge.stats.groups import Groups
from semgauge.stats.intervals import Estimate, estimate
from semgauge.stats.measure import Measure


class ScoreCorrelation(NamedTuple):
    size: int  # of the outputs, or the systems, that have both scores
    pearson: Estimate
    spearman: Estimate


def pearson(name: str, first: Floats, second: Floats, answered: Flags | None = None) -> Measure:
    """Its score is NaN if either column is constant."""
    # Scaled, since some measures stand for "identical" by a number near the largest double.
    columns = np.array([x / np.nanmax(np.abs(x), initial=1e-300) for x in (first, second)])
    return _measure(name, columns, answered)._replace(derive=_moments, feels_outliers=True)


def spearman(name: str, first: Floats, second: Floats, answered: Flags | None = None) -> Measure:
    """Tied values share their mean rank, and each bucket is ranked by itself."""
    columns = np.array([first, second], np.float64)
    return _measure(name, columns, answered)._replace(derive=_rank_moments)


def correlate_scores(
    first: Mapping[str, Measure], second: Mapping[str, Measure], alpha: float
) -> dict[str, ScoreCorrelation]:
    """How two scores agree, by "item" and by "system". Each is given by system.

    Only what has both scores counts. The systems' outputs for one item are one unit.
    """
    pairs = [(first[system], second[system]) for system in first if system in second]
    by_item = np.array([[measure.item_scores for measure in pair] for pair in pairs])
    by_system = np.array([[[measure.score] for measure in pair] for pair in pairs])
    items = np.arange(by_item.shape[2]) if pairs[0][0].units is None else pairs[0][0].units
    return {
        "item": _correlated(np.hstack(list(by_item)), np.tile(items, len(pairs)), alpha),
        "system": _correlated(np.hstack(list(by_system)), np.arange(len(pairs)), alpha),
    }


def _correlated(columns: Floats, units: Ints, alpha: float) -> ScoreCorrelation:
    is_known = np.isfinite(columns).all(axis=0)
    (x, y), units = columns[:, is_known], units[is_known]
    measures = (kind("", x, y)._replace(units=units) for kind in (pearson, spearman))
    whole = Groups.whole(len(x))
    [linear], [by_rank] = (estimate(measure, whole, alpha) for measure in measures)
    return ScoreCorrelation(len(x), linear, by_rank)


def _measure(name: str, columns: Floats, answered: Flags | None) -> Measure:
    return Measure(name, columns, True, (-1, 1), _correlation, answered=answered, fewest_units=4)


def _correlation(means: Floats) -> Floats:
    x, y, xx, yy, xy = means
    spreads = [np.where(spread > 1e-13, spread, np.nan) for spread in (xx - x * x, yy - y * y)]
    correlations: Floats = (xy - x * y) / np.sqrt(spreads[0] * spreads[1])
    return correlations.clip(-1, 1)


def _moments(columns: Floats) -> Floats:
    scaled = (column / np.abs(column).max().clip(1e-300) for column in columns)  # in each bucket
    x, y = ((x - x.mean()) / (x.std() if np.ptp(x) else np.inf) for x in scaled)
    return np.array([x, y, x * x, y * y, x * y])


def _rank_moments(columns: Floats) -> Floats:
    """An item also lifts the ranks of those above it. Its products include that effect."""
    size = columns.shape[1]
    x_levels, y_levels = (np.unique(column, return_inverse=True)[1] for column in columns)

    def above(levels: Ints, weights: Floats) -> Floats:
        """For each item, the weight of those above it and half that of its ties, less the mean."""
        at_level = np.bincount(levels, weights)
        sums = (at_level / 2 - np.cumsum(at_level))[levels] / size
        return sums - sums.mean()  # type: ignore[no-any-return]

    x, y = (-above(levels, np.ones(size)) for levels in (x_levels, y_levels))
    xx, yy = x * x + 2 * above(x_levels, x), y * y + 2 * above(y_levels, y)
    return np.array([x, y, xx, yy, x * y + above(x_levels, y) + above(y_levels, x)])
