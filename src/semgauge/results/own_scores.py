"""Scores that users bring, such as BERTScore or human ratings: alone, or beside a metric's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from semgauge.errors import InputError, warn
from semgauge.options import one_of
from semgauge.results.result import Result
from semgauge.results.score_input import ScoreLists, Values
from semgauge.stats import Measure, ScoredSet
from semgauge.stats.arrays import Floats


class OwnScores(Result):
    """One system's scores, each the mean over the items that have it."""

    metric, title = "scores", "Scores"

    _ids: Sequence[str] = ()
    _lower: Sequence[str] = ()

    def contents(self) -> dict[str, Any]:
        return super().contents() | {"ids": self._ids, "lower_is_better": self._lower}

    def measures(self) -> list[Measure]:
        lower = self.contents()["lower_is_better"]
        return [
            Measure.mean(name, self.column(name), higher_is_better=name not in lower)
            for name in self.column_names
        ]

    def scored_sets(self) -> list[ScoredSet]:
        return [x._replace(ids=self.contents()["ids"]) for x in super().scored_sets()]

    def scoring_settings(self) -> dict[str, str | None]:
        lower = ",".join(sorted(self.contents()["lower_is_better"]))
        return {"lower_is_better": lower or "none"}

    def aligned(self, reference: Result) -> Result:
        contents, ids = self.contents(), reference.contents()["ids"]
        if ids == contents["ids"] or set(ids) != set(contents["ids"]):
            return self
        places = {item: place for place, item in enumerate(contents["ids"])}
        order = [places[item] for item in ids]
        items = {name: self.column(name)[order] for name in self.column_names}
        moved = {"items": items, "ids": ids, "texts": [], "gold_digest": reference.gold_digest}
        return self.restored(contents | moved)


def own_results(
    lists: ScoreLists, lower_is_better: Collection[str], main: str | None = None
) -> dict[str, Result]:
    """A result for each system, on all the items that any of them has."""
    if len({values.items is None for values in lists.each()}) > 1:
        raise InputError("give all scores by item, or all as lists", lists.source)
    ids = lists.item_ids() or [str(i + 1) for i in range(len(next(lists.each()).numbers))]
    places = {item: place for place, item in enumerate(ids)}
    lower = _lower(lists, lower_is_better)
    results: dict[str, Result] = {}
    for system, scores in lists.scores.items():
        columns = {
            name: values.numbers if values.items == ids else _placed(values, places, len(ids))
            for name, values in scores.items()
        }
        texts = lists.texts.get(system)
        labels = [texts.get(item, "") for item in ids] if texts else None
        own_main = next((x for x in columns if x.lower() == str(main).lower()), None)
        results[system] = OwnScores.from_columns(columns, gold=ids, texts=labels)
        vars(results[system]).update(_ids=ids, _lower=lower, main_score=own_main)
    return results


def sets_beside(
    sets: Mapping[str, list[ScoredSet]],
    reference: Result,
    lists: ScoreLists,
    lower_is_better: Collection[str],
) -> dict[str, list[ScoredSet]]:
    """Each system's sets, with the scores as further measures on the metric's items.

    A metric with several data sets has no one list of items, so there they form a further set.
    """
    ending = "" if lists.scores.keys() & sets else _shared_ending(sets)
    scores = {x + ending: some for x, some in lists.scores.items() if x + ending in sets}
    if unknown := [system for system in lists.scores if system + ending not in sets]:
        cause = f"there is no result named {', '.join(unknown[:10])}"
        if not scores:
            raise InputError(f"{cause}; the systems are {', '.join(sets)}", lists.source)
        warn(f"{lists.source}: {cause}, so those scores are left out")
    names = {m.name for some in sets.values() for scored in some for m in scored.measures}
    if taken := [name for some in scores.values() for name in some if name in names]:
        cause = f"{reference.title} has a score named {taken[0]!r} too; rename yours"
        raise InputError(cause, lists.source)
    whole = dict(sets)
    if (first := next(iter(sets.values()))[0]).name:
        for system, result in own_results(lists._replace(scores=scores), lower_is_better).items():
            [own] = result.scored_sets()
            whole[system] = [*sets[system], own._replace(name="own scores", main=first.main)]
        return whole
    lower, places = _lower(lists, lower_is_better), _places(reference, lists)
    for system, some in scores.items():
        added = [
            Measure.mean(x, _placed(values, places, first.size), higher_is_better=x not in lower)
            for x, values in some.items()
        ]
        whole[system] = [_with_measures(scored, added) for scored in sets[system]]
    return whole


def _shared_ending(names: Collection[str]) -> str:
    """An ending such as the "_out" of bart_out and t5_out, if all names but a baseline have it."""
    [(ending, count)] = Counter(f"_{name.rpartition('_')[2]}" for name in names).most_common(1)
    return ending if count >= max(len(names) - 1, 2) else ""


def _with_measures(scored: ScoredSet, added: list[Measure]) -> ScoredSet:
    beside = scored.beside
    return scored._replace(
        measures=[*scored.measures, *added],
        beside=beside and (lambda peers: _with_measures(beside(peers), added)),
    )


def _lower(lists: ScoreLists, names: Collection[str]) -> list[str]:
    known = {name.lower(): name for scores in lists.scores.values() for name in scores}
    if isinstance(names, Mapping) or not isinstance(names, Iterable):
        raise InputError("expected a list of the scores' names", "lower_is_better")
    return [
        one_of("each of lower_is_better", known.get(str(name).lower(), name), known.values())
        for name in ([names] if isinstance(names, str) else names)
    ]


def _places(result: Result, lists: ScoreLists) -> Mapping[str, int]:
    """Items go by the result's ids, or else by number: from 1, unless there is an item 0."""
    items = set(lists.item_ids())
    ids: Sequence[Any] = result.contents()["items"].get("ids", ())
    if items <= set(ids) and len(set(ids)) == len(ids):
        return {item: place for place, item in enumerate(ids)}
    start = 0 if any(item.isdecimal() and not int(item) for item in items) else 1
    for item in sorted(items):
        if not item.isdecimal() or int(item) - start >= len(result):
            wanted = f"{'an id or ' * any(ids)}a number from {start} to {len(result) - 1 + start:,}"
            cause = f"expected {wanted} for each {result.noun}, but an item is {item!r}"
            raise InputError(cause, lists.source)
    return {item: int(item) - start for item in items}


def _placed(values: Values, places: Mapping[str, int], size: int) -> Floats:
    """NaN for an item with no score."""
    if values.items is None:
        if len(values.numbers) != size:
            cause = f"expected a value for each of {size:,} items"
            raise InputError(f"{cause}, but there are {len(values.numbers):,}", values.source)
        return values.numbers
    wanted = np.fromiter(map(places.__getitem__, values.items), np.int64)
    if (counts := np.bincount(wanted)).max(initial=0) > 1:
        item = values.items[int((counts[wanted] > 1).argmax())]
        raise InputError(f"the item {item!r} is given twice", values.source)
    column = np.full(size, np.nan)
    column[wanted] = values.numbers
    return column
