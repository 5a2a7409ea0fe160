"""Draws many test sets from a population of items, to see how often the statistics are right."""

import numpy as np

from semgauge.stats import Confidence
from semgauge.stats.differences import differences
from semgauge.stats.groups import Groups
from semgauge.stats.intervals import estimate

LEAST_COVERAGE, MOST_FALSE_ALARMS = 0.92, 0.08


def draw(measures, size, runs, rng):
    """The measures on `runs` sets of `size` items, and those sets as groups."""
    units, count = measures[0].units, measures[0].columns.shape[1]
    by_unit = np.arange(count) if units is None else np.argsort(units, kind="stable")
    by_unit = by_unit.reshape(count if units is None else units.max() + 1, -1)
    width = by_unit.shape[1]
    items = by_unit[rng.integers(len(by_unit), size=runs * size // width)].ravel()
    units = None if units is None else np.arange(len(items)) // width
    drawn = [
        measure._replace(
            columns=measure.columns[:, items],
            units=units,
            answered=None if measure.answered is None else measure.answered[items],
        )
        for measure in measures
    ]
    return drawn, Groups(np.arange(len(items)) // size)


def covered(found, truths):
    """The share of intervals that hold the truth; NaN if hardly any is given."""
    pairs = zip(found, np.broadcast_to(truths, len(found)), strict=True)
    hits = [x.low - 1e-12 <= truth <= x.high + 1e-12 for x, truth in pairs if x.low is not None]
    return np.mean(hits) if len(hits) > len(found) / 10 else np.nan


def coverage(first, second, size, runs, seed=0, expected=()):
    """That of each system's score, and of their difference.

    Where the true scores depend on what is drawn, they are those of the two `expected` measures.
    """
    pair, groups = draw([first, second, *expected], size, runs, np.random.default_rng(seed))
    truths = [x.jackknife(groups)[0] for x in pair[2:]] or [first.score, second.score]
    own = [covered(estimate(pair[i], groups, 0.05), truths[i]) for i in (0, 1)]
    [gaps] = differences([tuple(pair[:2])], groups, Confidence(seed=seed))
    return [*own, covered(gaps, truths[1] - truths[0])]


def equally_good(first, second):
    """Two systems that have each unit's results of the one and of the other equally often."""
    units = first.units
    units = None if units is None else np.concatenate([units, units + units.max() + 1])
    return [
        one._replace(
            columns=np.hstack([one.columns, other.columns]),
            units=units,
            answered=None if one.answered is None else np.hstack([one.answered, other.answered]),
        )
        for one, other in ((first, second), (second, first))
    ]


def false_alarms(first, second, size, runs, seed=0):
    """Of the permutation test and of the bootstrap, between systems with the same true score."""
    pair, groups = draw([first, second], size, runs, np.random.default_rng(seed))
    [gaps] = differences([tuple(pair)], groups, Confidence(seed=seed), both_tests=True)
    return np.mean([(x.p_permutation < 0.05, x.p_bootstrap < 0.05) for x in gaps], axis=0).tolist()
