"""What a metric hands over for a comparison."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from semgauge.errors import InputError
from semgauge.options import one_of, whole_number
from semgauge.run.chunks import check_counts
from semgauge.stats.arrays import Floats
from semgauge.stats.buckets import Buckets, buckets_of
from semgauge.stats.measure import Measure


def no_label(_index: int) -> str:
    return ""


class ScoredSet(NamedTuple):
    """One system's results on a set of items.

    Most results are one such set, with no name. Word similarity has one for each data set.
    """

    name: str
    noun: str  # for one item, such as "pair"
    gold_key: str  # two sets are paired, item by item, only if they agree in this
    measures: Sequence[Measure]
    main: str  # the measure that buckets show and regressions are judged by, unless one is named
    item_score_name: str
    item_scores: Floats  # each item's own score, where higher is better; NaN for none
    label: Callable[[int], str]  # an item's id or text, if it has one
    #: Each feature's buckets. They are made only when a table asks for them.
    features: Mapping[str, Callable[[], Buckets]]
    shown_scores: Floats | None = None  # in place of `item_scores`, which still give the order
    floor: float = -math.inf  # item scores below it are not known apart
    #: Gets every system's set, and returns this one with any further measures that they call for.
    beside: Callable[[Sequence[ScoredSet]], ScoredSet] | None = None
    #: By measure, those that no table should show it without, such as a correlation's coverage.
    asides: Mapping[str, Sequence[str]] | None = None
    #: Turns another spelling of a measure's name, such as "H@10", into that name.
    respell: Callable[[str], str] = str
    ids: Sequence[str] = ()  # what the user calls the items, if not by their numbers
    left_out: int = 0  # items that keep their place, but are in no score

    @property
    def size(self) -> int:
        return len(self.item_scores)

    def shown(self, indices: list[int]) -> list[float]:
        """These items' scores for a table: as integers if all are whole, as ranks are."""
        scores = self.item_scores if self.shown_scores is None else self.shown_scores
        are_whole = self.shown_scores is not None and np.array_equal(scores, np.floor(scores))
        return [int(x) if are_whole and x.is_integer() else x for x in scores[indices].tolist()]


class Item(NamedTuple):
    sample: str  # the name of its set of items
    number: int  # its index there
    label: str
    scores: dict[str, float]  # its own score, by system
    id: str = ""  # in a table of the user's own scores


def plain_set(
    noun: str,
    digest: str,
    measures: Sequence[Measure],
    main_score: str | None,
    features: Mapping[str, Sequence[Any]],
    label: Callable[[int], str],
) -> ScoredSet:
    """The one set of a simple metric. An item's own score is the main score of it alone."""
    by_name = {measure.name: measure for measure in measures}
    main = by_name[one_of("main_score", main_score or measures[0].name, by_name)]
    own = main.item_scores
    buckets = {name: partial(buckets_of, values) for name, values in features.items()}
    scored = ScoredSet("", noun, digest, measures, main.name, main.name, own, label, buckets)
    return scored if main.higher_is_better else scored._replace(item_scores=-own, shown_scores=own)


def paired(systems: Mapping[str, Sequence[ScoredSet]]) -> list[dict[str, ScoredSet]]:
    """For each set of items, the systems that were scored on it."""
    found: dict[tuple[str, str, int], dict[str, ScoredSet]] = {}
    first = next(iter(systems))
    for system, sets in systems.items():
        for scored in sets:
            found.setdefault((scored.name, scored.gold_key, scored.size), {})[system] = scored
            if not scored.name and len(found) > 1:
                counts = [(first, systems[first][0].size), (system, scored.size)]
                check_counts(counts, f"{scored.noun}s")
                raise InputError(f"{first} and {system} were scored against different gold data")
    return [
        {system: _fitted(scored, list(some.values())) for system, scored in some.items()}
        for some in found.values()
    ]


def lowest_items(
    some: Mapping[str, ScoredSet], system: str, values: Floats, count: int
) -> list[Item]:
    """The items with the lowest values, as this system has them. NaN is never among them."""
    order = np.argsort(values, kind="stable")[: whole_number("count", count, 0)]
    indices = order[~np.isnan(values[order])].tolist()
    scores = {name: scored.shown(indices) for name, scored in some.items()}
    labelled = [some[system], *some.values()]
    return [
        Item(
            some[system].name,
            index,
            next(filter(None, (scored.label(index) for scored in labelled)), ""),
            {name: shown[place] for name, shown in scores.items()},
            some[system].ids[index] if some[system].ids else "",
        )
        for place, index in enumerate(indices)
    ]


def _fitted(scored: ScoredSet, peers: Sequence[ScoredSet]) -> ScoredSet:
    """Units belong to the items, so a stored result that lacks them takes another's."""
    scored = scored.beside(peers) if scored.beside else scored
    units = next((m.units for peer in peers for m in peer.measures if m.units is not None), None)
    return scored._replace(measures=[m._replace(units=units) for m in scored.measures])
