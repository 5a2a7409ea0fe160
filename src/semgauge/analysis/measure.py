"""How a metric's rows add up to a score."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from semgauge._kernels.resampling import resample_sums

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]
    Ints = NDArray[np.int64]

_GROUPS_AT_ONCE = 256  # bounds the memory of resampling


def plain_mean(means: Floats) -> Floats:
    return means[0]  # type: ignore[no-any-return]


class Measure(NamedTuple):
    """A score that is a function of the means of some per-item columns.

    `combine` gets an array whose first axis is the columns, and returns the scores for its other
    axes. A ratio of sums is a ratio of means, so it fits too.
    """

    name: str
    columns: Floats  # (columns, items)
    higher_is_better: bool = True
    limits: tuple[float, float] = (0.0, 1.0)
    combine: Callable[[Floats], Floats] = plain_mean
    is_proportion: bool = False  # the plain mean of zeros and ones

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

    def resample(
        self, columns: Floats, items: Ints, count: int, seed: int, flip_signs: bool = False
    ) -> Iterator[tuple[Ints, Floats]]:
        """Resample these items within their groups: (groups, sums[column, group, resample])."""
        items = self.sort(items)
        sizes = np.bincount(self.members[items]).astype(np.int64, copy=False)
        groups, first = np.flatnonzero(sizes), 0
        for start in range(0, len(groups), _GROUPS_AT_ONCE):
            some = groups[start : start + _GROUPS_AT_ONCE]
            stop = first + sizes[some].sum()
            sums = np.empty((len(columns), len(some), count))
            resample_sums(columns.take(items[first:stop], 1), sizes[some], sums, seed, flip_signs)
            yield some, sums
            first = stop
