"""Finds the known answers to a query, which a filtered rank leaves out."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from semgauge.errors import InputError
from semgauge.kg.arrays import distinct
from semgauge.kg.ranks import KnownRows
from semgauge.kg.triples import ENDS, PREDICATE, TAIL, TIME
from semgauge.stats.arrays import Ints


class KnownTriples:
    """Each triple is one number, so that sorting puts a query's answers side by side.

    From its highest digits down, it has the relation, the time, the given entity and the answer.
    """

    def __init__(self, parts: Sequence[Ints]) -> None:
        _check_widths([part.shape[1] for part in parts])
        self._ids = np.concatenate(parts) if parts else np.empty((0, 3), np.int64)
        self.entities = int(self._ids[:, ENDS].max(initial=0)) + 1
        self._relations = int(self._ids[:, PREDICATE].max(initial=0)) + 1
        self._times = int(self._ids[:, TIME:].max(initial=0)) + 1
        if self._relations * self._times * (self.entities + 1) ** 2 >= 2**63:
            raise InputError("there are too many entities, relations and times to index", "known")
        self._sorted: dict[int, Ints] = {}

    def count(self) -> int:
        """A triple counts once, however many of the parts have it."""
        return len(self._keys(next(iter(self._sorted), TAIL)))

    def lacking(self, queries: Ints, side: int) -> Ints:
        """The indices of the queries that are not known triples."""
        keys, answers = self._keys(side), queries[:, side]
        wanted = np.where(answers < self.entities, self._lowest(queries, side) + answers, -1)
        return np.flatnonzero(keys.searchsorted(wanted) == keys.searchsorted(wanted, "right"))

    def answers(self, queries: Ints, side: int, columns: int) -> KnownRows:
        keys, lowest = self._keys(side), self._lowest(queries, side)
        firsts = keys.searchsorted(lowest)
        sizes = keys.searchsorted(lowest + min(columns, self.entities)) - firsts

        def known_rows(start: int, stop: int) -> tuple[Ints, Ints]:
            counts = sizes[start:stop]
            bounds = np.concatenate([[0], np.cumsum(counts)])
            places = np.arange(bounds[-1]) + np.repeat(firsts[start:stop] - bounds[:-1], counts)
            return bounds, keys[places] - np.repeat(lowest[start:stop], counts)

        return known_rows

    def _keys(self, side: int) -> Ints:
        if side not in self._sorted:
            self._sorted[side] = distinct(self._lowest(self._ids, side) + self._ids[:, side])
        return self._sorted[side]

    def _lowest(self, queries: Ints, side: int) -> Ints:
        """The key that each would have with the answer 0; below all keys if none can match."""
        if len(self._ids):
            _check_widths([self._ids.shape[1], queries.shape[1]])
        given, relation = queries[:, TAIL - side], queries[:, PREDICATE]
        time = queries[:, TIME] if queries.shape[1] > TIME else 0
        fits = (given < self.entities) & (relation < self._relations) & (time < self._times)
        lowest = np.where(fits, (relation * self._times + time) * self.entities + given, -1)
        return lowest * self.entities


def _check_widths(widths: list[int]) -> None:
    if len(set(widths)) > 1:
        raise InputError("some of the triples have times and others none; give all or none a time")
