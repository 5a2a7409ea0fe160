"""What each row asks, as numbers that a stored result keeps in place of the triples."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from semgauge.kg.arrays import coded
from semgauge.kg.triples import PREDICATE, Triples
from semgauge.stats.arrays import Ints

_ODD = np.uint64(0x9E3779B97F4A7C15)


class Queries(NamedTuple):
    triples: Ints  # a hash of each row's triple, in the 53 bits that any reader of JSON keeps
    sides: Ints
    relations: Ints  # one number for each relation

    @classmethod
    def of(cls, gold: Triples, sides: Ints | None = None) -> Queries:
        """With no `sides`, rows are paired by their triples alone."""
        sides = np.zeros(len(gold.ids), np.int64) if sides is None else sides
        hashes, keys = gold.hashes(), np.zeros(len(sides), np.uint64)
        for column in hashes.T.astype(np.uint64):
            keys = (keys ^ keys >> np.uint64(32) ^ column) * _ODD
        return cls((keys >> np.uint64(11)).astype(np.int64), sides, coded(hashes[:, PREDICATE])[1])

    def units(self) -> Ints | None:
        """One number for the rows that ask for the sides of one triple, since those go together.

        A triple that is asked for on the same side again starts another unit.
        """
        if self.sides.min() == self.sides.max():
            return None
        groups = coded(self.triples)[1] * 3 + self.sides
        order = np.argsort(groups, kind="stable")
        repeats = np.empty_like(order)
        repeats[order] = np.arange(len(order)) - groups[order].searchsorted(groups[order])
        return coded(repeats * len(order) + groups // 3)[1]

    def keys(self) -> Ints:
        """Equal for rows that ask for the same side of the same triple."""
        return self.triples * 4 + self.sides

    def places_of(self, other: Queries) -> Ints | None:
        """For each of the other's rows, ours that asks the same; None unless all can be paired."""
        ours, theirs = self.keys(), other.keys()
        our_order, their_order = (np.argsort(keys, kind="stable") for keys in (ours, theirs))
        if not np.array_equal(ours[our_order], theirs[their_order]):
            return None
        return our_order[np.argsort(their_order)]
