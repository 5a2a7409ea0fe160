"""What a system did on each example, whichever form it came in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from semgauge.errors import InputError
from semgauge.kg.declarations import Declaration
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
        """If some ranks are unknown: that of the longest list, down to which all are known."""
        is_cut = self.lengths is not None and np.isinf(self.ranks).any()
        return int(np.max(self.lengths)) if is_cut and self.lengths is not None else None

    def with_heads(self, heads: Output) -> Output:
        """These rows, which predict tails, and then those for the heads of the same triples."""
        pair = f"{self.gold.source} and {heads.gold.source}"
        for output, side, name in ((self, TAIL, "tails"), (heads, HEAD, "heads")):
            if (others := np.flatnonzero(output.sides != side)).size:
                cause = f"this file is given for the {name}, but the row predicts another side"
                raise InputError(cause, f"{output.gold.source}, row {others[0] + 1}")
        if self.settings != heads.settings or self.features.keys() != heads.features.keys():
            raise InputError(f"{pair} must be of one kind, and declare the same features")
        ours, theirs = (Queries.of(x.gold, np.zeros_like(x.sides)) for x in (self, heads))
        if ours.places_of(theirs) is None:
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
