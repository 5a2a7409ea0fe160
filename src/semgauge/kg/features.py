"""The built-in features of an example."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from semgauge.errors import InputError
from semgauge.kg.output import Output
from semgauge.kg.train_counts import TrainCounts
from semgauge.kg.triples import HEAD, PREDICATE, SIDES, TAIL
from semgauge.stats import Feature

BY_SIDE = "category_by_side"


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
    "relation_category": BuiltIn("the relation's category in train", "discrete", True),
    "entity_type_level": BuiltIn("the depth of the tail's most specific type", "discrete"),
    "predict": BuiltIn("the side that is predicted", "discrete"),
    BY_SIDE: BuiltIn("the side, and the relation's category", "discrete", True),
}


def built_in_features(
    output: Output,
    train: TrainCounts | None,
    labels: Mapping[str, str],
    type_levels: Mapping[str, int] | None,
) -> Iterator[tuple[str, Feature]]:
    """Each feature whose input is at hand, with its name."""
    names, has_sides = output.gold.names, output.has_sides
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
                f"{names[slots[PREDICATE][0]]!r}; its columns must be head, relation and tail, "
                "with the same names or ids"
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
