"""Sums over all of a feature's buckets at once."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from semgauge.stats.arrays import Flags, Floats, Ints


class Groups:
    """A partition of the items, such as into a feature's buckets."""

    def __init__(self, members: Ints, count: int = 0) -> None:
        self.members = members  # each item's group
        self.sizes: Ints = np.bincount(members, minlength=count).astype(np.int64, copy=False)
        self._by_unit: tuple[Ints, Groups, Groups] | None = None

    @classmethod
    def whole(cls, size: int) -> Groups:
        return cls(np.zeros(size, np.int64), 1)

    @cached_property
    def items(self) -> list[Ints]:
        """Those of each group."""
        return np.split(self.sort(np.arange(len(self.members))), np.cumsum(self.sizes)[:-1])

    def of(self, kept: Flags | None) -> Groups:
        """The same groups of some of the items."""
        return self if kept is None else Groups(self.members[kept], len(self.sizes))

    def sums(self, values: Any) -> Floats:
        if len(self.sizes) == 1:
            return np.array([values.sum()], np.float64)
        return np.bincount(self.members, values, len(self.sizes))  # type: ignore[return-value]

    def each(self, by_group: Any) -> Any:
        """For each item, what its group has."""
        return by_group if len(self.sizes) == 1 else by_group.take(self.members, -1)

    def centred(self, values: Floats) -> Floats:
        """Less the mean of their group."""
        return values - self.each(self.sums(values) / np.maximum(self.sizes, 1))  # type: ignore[no-any-return]

    def of_units(self, units: Ints | None) -> Groups:
        """The same groups, of units. A unit whose items lie in several counts once in each."""
        return self if units is None else self._split(units)[0]

    def unit_sums(self, values: Any, units: Ints | None) -> Any:
        return values if units is None else self._split(units)[1].sums(values)

    def sort(self, items: Ints) -> Ints:
        """The items group by group, and otherwise in the same order."""
        # numpy sorts 16-bit numbers in linear time.
        keys = self.members[items].astype(np.min_scalar_type(len(self.sizes)))
        return items[np.argsort(keys, kind="stable")]

    def _split(self, units: Ints) -> tuple[Groups, Groups]:
        """The units by group, and the items by unit. They are kept for the next measure."""
        if self._by_unit is None or not np.array_equal(self._by_unit[0], units):
            count = len(self.sizes)
            parts, members = np.unique(units * count + self.members, return_inverse=True)
            self._by_unit = units, Groups(parts % count, count), Groups(members)
        return self._by_unit[1:]
