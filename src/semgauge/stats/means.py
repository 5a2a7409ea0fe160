"""Means other than the plain one, as measures."""

from collections.abc import Sequence

import numpy as np

from semgauge.stats.arrays import Floats, Ints
from semgauge.stats.groups import Groups
from semgauge.stats.measure import Measure, answered_by_all, plain_mean


def geometric_mean(name: str, ranks: Floats) -> Measure:
    """Of values from 1 up, where lower is better."""
    return Measure(name, np.log(ranks)[None], False, (1, np.inf), _exponential, is_geometric=True)


def mean_over_groups(measure: Measure, codes: Ints, name: str) -> Measure:
    """The macro average of a plain mean: each group of items with one code counts alike."""
    columns = np.array([measure.columns[0], codes])
    return measure._replace(name=name, columns=columns, is_proportion=False, derive=_reweighted)


def mean_of_runs(runs: Sequence[Measure]) -> Measure:
    """The mean of one score over several runs of a system, on the items that all answered."""
    first = runs[0]
    mean = first._replace(
        answered=answered_by_all(runs), parts=None, is_proportion=False, is_geometric=False
    )
    if first.combine is plain_mean and not first.derive:
        return mean._replace(columns=np.mean([run.columns for run in runs], axis=0))

    def combine(means: Floats) -> Floats:
        return np.mean(list(map(first.combine, np.split(means, len(runs)))), axis=0)  # type: ignore[no-any-return]

    def derive(columns: Floats) -> Floats:
        return np.vstack(list(map(first.derive or np.asarray, np.split(columns, len(runs)))))

    columns = np.vstack([run.columns for run in runs])
    return mean._replace(columns=columns, combine=combine, derive=first.derive and derive)


def _exponential(means: Floats) -> Floats:
    return np.exp(means[0])  # type: ignore[no-any-return]


def _reweighted(columns: Floats) -> Floats:
    """Values whose plain mean is the macro average, and which vary as much as that does."""
    values, groups = columns[0], Groups(np.unique(columns[1], return_inverse=True)[1])
    score, sizes = np.mean(groups.sums(values) / groups.sizes), groups.sizes[groups.members]
    # A group of one cannot show its own spread, so its distance from the score stands in.
    within = groups.centred(values) * np.sqrt(sizes / np.maximum(sizes - 1, 1))
    deviations = np.where(sizes > 1, within, values - score) / sizes
    deviations *= len(values) / len(groups.sizes)
    return np.array([score + (deviations - deviations.mean())])
