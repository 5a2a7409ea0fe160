"""The built-in features of an example."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semgauge.errors import InputError
from semgauge.kg.output import Output
from semgauge.kg.triples import HEAD, PREDICATE, SIDES, TAIL, TIME, Triples, distinct
from semgauge.stats import Feature

BY_SIDE = "category_by_side"
_JUDGED_ROWS = 1000


class BuiltIn(NamedTuple):
    description: str
    method: str
    needs_train: bool = False


BUILT_IN = {
    "true_link": BuiltIn("relation", "discrete"),
    "tail_entity_length": BuiltIn("words in the tail's label", "continuous"),
    "head_entity_length": BuiltIn("words in the head's label", "continuous"),
    "tail_fre": BuiltIn("train triples with this tail", "continuous", True),
    "link_fre": BuiltIn("train triples with this relation", "continuous", True),
    "head_fre": BuiltIn("train triples with this head", "continuous", True),
    "symmetry": BuiltIn("the relation's symmetry in train", "discrete", True),
    "relation_category": BuiltIn("the relation's cardinality in train", "discrete", True),
    "entity_type_level": BuiltIn("the depth of the tail's most specific type", "discrete"),
    "predict": BuiltIn("the side that is predicted", "discrete"),
    BY_SIDE: BuiltIn("the side, and the relation's cardinality", "discrete", True),
}


class TrainCounts:
    """What the features need to know of the train triples, by the ids of their names."""

    def __init__(self, train: Triples) -> None:
        self.source, self.names = train.source, train.names
        size = len(train.names)
        # A last place stands for names that train lacks, so that their id, -1, finds it.
        self.by_slot = [np.bincount(column, minlength=size + 1) for column in train.ids.T[:TIME]]
        relations = np.flatnonzero(self.by_slot[PREDICATE])
        if len(relations) * size**2 >= 2**63:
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
        many_heads = triples > 1.5 * per_relation(self._tails, size)
        many_tails = triples > 1.5 * per_relation(self._heads, size)
        self.categories = np.full(size + 1, "unknown")
        self.categories[relations] = np.array(["1-1", "1-N", "N-1", "N-N"])[
            2 * many_heads + many_tails
        ]

        forth = distinct(((links * size + heads) * size + tails)[heads != tails])
        back = distinct(((links * size + tails) * size + heads)[heads != tails])
        both = np.sort(np.concatenate([forth, back]))
        pairs = per_relation(forth, size**2)
        mirrored = per_relation(both[1:][both[1:] == both[:-1]], size**2)
        self.symmetries = np.full(size + 1, "unknown", "U10")
        is_symmetric = (2 * mirrored >= pairs) & (pairs > 0)
        self.symmetries[relations] = np.where(is_symmetric, "symmetric", "asymmetric")

    def check_direction(self, gold: Triples) -> None:
        """Refuse gold whose heads are evidently train's tails. A chain of 1-1 links can look so."""
        some = gold.ids[:: len(gold.ids) // _JUDGED_ROWS + 1, :TIME]
        ids = gold.numbered_as(self.names)[some]
        ids = ids[(ids >= 0).all(axis=1)]
        ids = ids[~np.isin(self.categories[ids[:, PREDICATE]], ["1-1", "unknown"])]
        heads, tails = (
            self._links[ids[:, PREDICATE]] * len(self.names) + ids[:, x] for x in (HEAD, TAIL)
        )

        def fits(keys: NDArray[Any], seen: NDArray[Any]) -> NDArray[Any]:
            return np.asarray(seen.searchsorted(keys, "right") - seen.searchsorted(keys))

        straight = fits(heads, self._heads) + fits(tails, self._tails)
        swapped = fits(tails, self._heads) + fits(heads, self._tails)
        if (swapped > straight).sum() >= 10 + 5 * (straight > swapped).sum():
            cause = f"its heads are the tails of {gold.source}; the columns of one are reversed"
            raise InputError(f"{cause}, and must be head, relation and tail", self.source)


def built_in_features(
    output: Output,
    train: TrainCounts | None,
    labels: Mapping[str, str],
    type_levels: Mapping[str, int] | None,
) -> Iterator[tuple[str, Feature]]:
    """Those whose input is at hand."""
    names, has_sides = output.gold.names, output.sides.min() != output.sides.max()
    if not output.gold.has_names:
        yield from [("predict", Feature(SIDES, output.sides))] if has_sides else ()
        return
    slots = output.gold.ids.T.astype(np.int64)
    for option, given in (("labels", labels), ("types", type_levels)):
        if given and given.keys().isdisjoint(names):
            ours, theirs = names[slots[TAIL][0]], next(iter(given))
            cause = f"its ids, such as {theirs!r}, are not those of the examples, such as {ours!r}"
            raise InputError(cause, option)
    lengths = [labels.get(name, name).count(" ") + 1 for name in names]
    yield "true_link", Feature(names, slots[PREDICATE])
    yield "tail_entity_length", Feature(lengths, slots[TAIL])
    yield "head_entity_length", Feature(lengths, slots[HEAD])
    if train is not None:
        in_train = output.gold.numbered_as(train.names)
        if not train.by_slot[PREDICATE][in_train[slots[PREDICATE]]].any():
            cause = (
                f"it has none of the relations of {output.gold.source}, such as "
                f"{names[slots[PREDICATE][0]]!r}; its columns must be head, relation and tail"
            )
            raise InputError(cause, train.source)
        for name, slot in (("tail_fre", TAIL), ("link_fre", PREDICATE), ("head_fre", HEAD)):
            yield name, Feature(train.by_slot[slot][in_train].tolist(), slots[slot])
        yield "symmetry", Feature(train.symmetries[in_train].tolist(), slots[PREDICATE])
        categories = train.categories[in_train].tolist()
        yield "relation_category", Feature(categories, slots[PREDICATE])
        if has_sides:
            kinds, codes = Feature.of(categories)
            pairs = [f"{side} {kind}" for kind in kinds for side in SIDES]
            yield BY_SIDE, Feature(pairs, codes[slots[PREDICATE]] * len(SIDES) + output.sides)
    if type_levels is not None:
        levels = [type_levels.get(name, "unknown") for name in names]
        yield "entity_type_level", Feature(levels, slots[TAIL])
    if has_sides:
        yield "predict", Feature(SIDES, output.sides)
