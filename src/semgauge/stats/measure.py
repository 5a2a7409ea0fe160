"""How a metric's rows add up to a score."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from semgauge.stats.arrays import Floats, Ints


def plain_mean(means: Floats) -> Floats:
    return means[0]  # type: ignore[no-any-return]


class Measure(NamedTuple):
    """A score that is a function of the means of some per-item columns.

    `combine` gets an array whose first axis is the columns, and returns the scores for its other
    axes. A ratio of sums is a ratio of means, so it fits too. Measures may share their columns.
    """

    name: str
    columns: Floats  # (columns, items)
    higher_is_better: bool = True
    limits: tuple[float, float] = (0.0, 1.0)
    combine: Callable[[Floats], Floats] = plain_mean
    is_proportion: bool = False  # the plain mean of zeros and ones
    #: For columns that change with the items drawn, as ranks do: counts[resample, item] -> scores.
    rescore: Callable[[Ints], Floats] | None = None

    @property
    def score(self) -> float:
        return float(self.combine(self.columns.mean(axis=1, keepdims=True))[0])

    def slopes(self, means: Floats) -> Floats:
        """How the score changes with each mean, by central differences."""
        if self.combine is plain_mean:
            return np.ones_like(means)
        steps = 1e-6 * np.maximum(np.abs(means), 1e-3)
        shifts = np.eye(len(means))[:, :, None] * steps
        rises = [self.combine(means + shift) - self.combine(means - shift) for shift in shifts]
        return np.array(rises) / (2 * steps)


class Groups:
    """A partition of the items, with no empty group."""

    def __init__(self, members: Ints) -> None:
        self.members = members  # each item's group
        self.sizes: Ints = np.bincount(members).astype(np.int64, copy=False)

    def sums(self, values: Floats) -> Floats:
        return np.bincount(self.members, values, len(self.sizes))  # type: ignore[return-value]

    def means(self, columns: Floats) -> Floats:
        return np.array([self.sums(column) for column in columns]) / self.sizes

    def sort(self, items: Ints) -> Ints:
        """The items group by group, and otherwise in the same order."""
        # numpy sorts 16-bit numbers in linear time.
        keys = self.members[items].astype(np.min_scalar_type(len(self.sizes)))
        return items[np.argsort(keys, kind="stable")]
