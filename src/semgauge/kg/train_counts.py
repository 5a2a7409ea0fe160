"""What the train triples tell of each entity and relation."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from semgauge.errors import InputError
from semgauge.kg.arrays import distinct
from semgauge.kg.triples import HEAD, PREDICATE, TAIL, TIME, Triples

_JUDGED_ROWS = 1000


class TrainCounts:
    """`by_slot`, `categories` and `symmetries` are indexed by the id of a name in train."""

    def __init__(self, train: Triples) -> None:
        self.source, self.names = train.source, train.names
        size = len(train.names)
        # A last place stands for names that train lacks, so that their id, -1, finds it.
        self.by_slot = [np.bincount(column, minlength=size + 1) for column in train.ids.T[:TIME]]
        relations = np.flatnonzero(self.by_slot[PREDICATE])
        if len(relations) * size**2 >= 2**62:
            raise InputError("there are too many entities and relations to count", train.source)
        heads, links, tails = train.ids.T[:TIME].astype(np.int64)
        self._links = np.cumsum(self.by_slot[PREDICATE] > 0) - 1
        links = self._links[links]
        self._heads, self._tails = distinct(links * size + heads), distinct(links * size + tails)

        def per_relation(keys: NDArray[Any], scale: int) -> NDArray[Any]:
            return np.bincount(keys // scale, minlength=len(relations))

        triples = self.by_slot[PREDICATE][relations]
        if train.has_times:  # a fact that recurs is still one head and one tail
            triples = per_relation(distinct((links * size + heads) * size + tails), size**2)
        head_counts, tail_counts = per_relation(self._heads, size), per_relation(self._tails, size)
        on_both = per_relation(np.intersect1d(self._heads, self._tails, assume_unique=True), size)
        self._joins_two_kinds = 10 * on_both <= np.minimum(head_counts, tail_counts)
        many_heads, many_tails = triples > 1.5 * tail_counts, triples > 1.5 * head_counts
        self.categories = np.full(size + 1, "unknown")
        self.categories[relations] = np.array(["1-1", "1-N", "N-1", "N-N"])[
            2 * many_heads + many_tails
        ]

        # A pair and its reverse differ only in the last bit, so sorting puts them side by side.
        ends = (links * size + np.minimum(heads, tails)) * size + np.maximum(heads, tails)
        ends = distinct((2 * ends + (heads > tails))[heads != tails]) >> 1
        pairs = per_relation(ends, size**2)
        mirrored = 2 * per_relation(ends[1:][ends[1:] == ends[:-1]], size**2)
        self.symmetries = np.full(size + 1, "unknown", "U10")
        is_symmetric = (2 * mirrored >= pairs) & (pairs > 0)
        self.symmetries[relations] = np.where(is_symmetric, "symmetric", "asymmetric")

    def check_direction(self, gold: Triples) -> None:
        """Refuse train triples that are the wrong way round for these gold triples.

        Only relations between two kinds of entity are judged: in a chain or a hierarchy, a new head
        is often an old tail.
        """
        some = gold.ids[:: len(gold.ids) // _JUDGED_ROWS + 1, :TIME]
        ids = gold.numbered_as(self.names)[some]
        ids = ids[(ids >= 0).all(axis=1)]
        ids = ids[~np.isin(self.categories[ids[:, PREDICATE]], ["1-1", "unknown"])]
        ids = ids[self._joins_two_kinds[self._links[ids[:, PREDICATE]]]]
        heads, tails = (
            self._links[ids[:, PREDICATE]] * len(self.names) + ids[:, x] for x in (HEAD, TAIL)
        )

        def fits(keys: NDArray[Any], seen: NDArray[Any]) -> NDArray[Any]:
            return np.asarray(seen.searchsorted(keys, "right") - seen.searchsorted(keys))

        straight = fits(heads, self._heads) + fits(tails, self._tails)
        swapped = fits(tails, self._heads) + fits(heads, self._tails)
        if (swapped > straight).sum() >= 10 + 5 * (straight > swapped).sum():
            cause = f"its heads are the tails of {gold.source}"
            raise InputError(
                f"{cause}; both must have head, relation and tail in order", self.source
            )
