"""What a system did on each example, whichever form it came in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from semgauge.errors import InputError
from semgauge.kg.declarations import Declaration
from semgauge.kg.documents import Document
from semgauge.kg.queries import Queries
from semgauge.kg.triples import HEAD, TAIL, Triples
from semgauge.stats.arrays import Floats, Ints


class Output(NamedTuple):
    gold: Triples
    sides: Ints  # HEAD, PREDICATE or TAIL
    ranks: Floats  # infinite where the answer is not in the list of predictions
    settings: Mapping[str, object]  # for the signature: where the ranks come from
    candidates: Ints | None = None  # if they come from scores
    lengths: Ints | None = None  # of the lists of predictions; -1 where a row has none
    predicted: frozenset[str] = frozenset()  # all that is in the lists that gave ranks
    declared: Sequence[Declaration] = ()
    features: Mapping[str, list[Any]] = MappingProxyType({})  # the declared ones' values

    @property
    def depth(self) -> int | None:
        """The length of the longest list, if some answers are not in their lists."""
        if self.lengths is None or np.isfinite(self.ranks).all():
            return None
        return int(self.lengths.max())

    @property
    def empty(self) -> list[int]:
        """The rows that have no rank, and an empty list of predictions."""
        rows: list[int] = np.flatnonzero(np.isinf(self.ranks) & (self.lengths == 0)).tolist()
        return rows

    @property
    def has_sides(self) -> bool:
        """Whether the rows predict more than one side."""
        return bool(self.sides.min() != self.sides.max())

    def check_gold(self, gold: Triples, document: Document) -> None:
        """Row by row. An output for both sides may have each gold triple twice, once for each."""
        parts = [np.flatnonzero(self.sides == side) for side in (HEAD, TAIL)]
        if not len(gold.ids) == len(parts[0]) == len(parts[1]) == len(self.sides) / 2:
            parts = [np.arange(len(self.sides))]
        for rows in parts:
            own = self.gold.at(rows)
            if (row := own.first_difference(gold)) is not None:
                cause = f"the gold triple is {own.spelled(row)}, but {gold.source} has"
                raise document.error(int(rows[row]), f"{cause} {gold.spelled(row)}")

    def with_heads(self, heads: Output) -> Output:
        """These rows, which predict tails, and then those for the heads of the same triples."""
        pair = f"{self.gold.source} and {heads.gold.source}"
        for output, side, name in ((self, TAIL, "tails"), (heads, HEAD, "heads")):
            if (others := np.flatnonzero(output.sides != side)).size:
                cause = f"this file is given for the {name}, but the row predicts another side"
                raise InputError(cause, f"{output.gold.source}, row {others[0] + 1}")
        if self.settings != heads.settings or self.features.keys() != heads.features.keys():
            raise InputError(f"{pair} must be of one kind, and declare the same features")
        if Queries.of(self.gold).places_of(Queries.of(heads.gold)) is None:
            raise InputError(f"{pair} must have the same gold triples")

        def both(first: Any, second: Any) -> Any:
            return None if first is None else np.concatenate([first, second])

        return self._replace(
            gold=self.gold.joined(heads.gold),
            sides=both(self.sides, heads.sides),
            ranks=both(self.ranks, heads.ranks),
            candidates=both(self.candidates, heads.candidates),
            lengths=both(self.lengths, heads.lengths),
            predicted=self.predicted | heads.predicted,
            features={name: x + heads.features[name] for name, x in self.features.items()},
        )
