"""Compares systems. Buckets are paired by what they are, never by their position."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from semgauge.errors import InputError
from semgauge.io.plain import data_frame
from semgauge.options import one_of
from semgauge.stats.breakdown import Analysis, Bucket, Estimate, Order
from semgauge.stats.buckets import Key, label
from semgauge.stats.measure import Groups, Measure
from semgauge.stats.significance import paired_p_values

if TYPE_CHECKING:
    from semgauge.stats.arrays import Floats


def difference(first: Analysis, second: Analysis) -> Analysis:
    """First minus second, on the same items, with paired intervals and p-values.

    It has the scores and the features that both have. Its worst items are the first's worst losses.
    """
    return _Difference(first, second)


def rank_flips(
    first: Analysis, second: Analysis, feature: str | None = None
) -> dict[str, dict[str, int]]:
    """For each score: in how many buckets two systems stand as they do overall, or not, or tie."""
    *places, overall = rank_systems({"first": first, "second": second}).rows
    if feature is not None:
        one_of("feature", feature, first.buckets)
    flips = {}
    for name, standing in overall.places.items():
        seen = [row.places[name] for row in places if feature in (None, row.feature)]
        tied = seen.count([0, 0])
        same = 0 if standing == [0, 0] else seen.count(standing)
        flips[name] = {
            "ranking_same": same,
            "ranking_flipped": len(seen) - same - tied,
            "ranking_tied": tied,
        }
    return flips


class Places(NamedTuple):
    feature: str | None  # None for overall
    key: Key
    size: int
    places: dict[str, list[int]]  # by score: each system's place from 0; tied ones share theirs

    @property
    def label(self) -> str:
        return label(self.key)

    @property
    def title(self) -> str:
        return f"{self.feature}: {self.label}" if self.feature else self.label


class Ranking(NamedTuple):
    systems: list[str]
    rows: list[Places]  # with overall last

    def table(self, score: str) -> Any:
        """A pandas DataFrame of places from 1, systems by buckets."""
        one_of("the metric", score, self.rows[-1].places)
        places = np.array([row.places[score] for row in self.rows]).T + 1
        return data_frame(places.tolist(), index=self.systems, columns=[r.title for r in self.rows])


def rank_systems(systems: Mapping[str, Analysis]) -> Ranking:
    """Rank the systems in each bucket that they all have."""
    analyses = list(systems.values())
    measures = _shared_measures(analyses)
    if len({analysis.overall.size for analysis in analyses}) > 1:
        raise InputError(f"{' and '.join(systems)} were not run on the same items")
    rows = []
    for feature, buckets in _shared_buckets(analyses):
        places = {
            measure.name: places_of([b.estimates[measure.name].score for b in buckets], measure)
            for measure in measures
        }
        rows.append(Places(feature, buckets[0].key, buckets[0].size, places))
    return Ranking(list(systems), rows)


def places_of(scores: list[float], measure: Measure) -> list[int]:
    """From 0; tied scores share theirs."""
    sign = 1 if measure.higher_is_better else -1

    def beats(other: float, score: float) -> bool:
        # The same ranks in another order can sum to another last bit.
        return sign * other > sign * score and not math.isclose(other, score, rel_tol=1e-12)

    return [sum(beats(other, score) for other in scores) for score in scores]


def _shared_measures(analyses: Sequence[Analysis]) -> list[Measure]:
    if len(analyses) < 2:
        raise InputError("a comparison needs at least two systems")
    names = [name for name in analyses[0].measures if all(name in a.measures for a in analyses)]
    if not names:
        raise InputError("the systems have no metric in common")
    return [analyses[0].measures[name] for name in names]


def _shared_buckets(analyses: Sequence[Analysis]) -> Iterator[tuple[str | None, list[Bucket]]]:
    by_identity = [
        {(name, bucket.key): bucket for name, some in a.buckets.items() for bucket in some}
        for a in analyses
    ]
    for identity in by_identity[0]:
        if all(identity in buckets for buckets in by_identity):
            yield identity[0], [buckets[identity] for buckets in by_identity]
    yield None, [analysis.overall for analysis in analyses]


class _Subtraction(NamedTuple):
    first: Measure
    second: Measure

    def combine(self, means: Floats) -> Floats:
        split = len(self.first.columns)
        return self.first.combine(means[:split]) - self.second.combine(means[split:])

    def measure(self) -> Measure:
        low, high = self.first.limits
        columns = np.vstack([self.first.columns, self.second.columns])
        better = self.first.higher_is_better
        return Measure(self.first.name, columns, better, (low - high, high - low), self.combine)


class _Difference(Analysis):
    def __init__(self, first: Analysis, second: Analysis) -> None:
        if first.overall.size != second.overall.size:
            sizes = f"{first.overall.size} and {second.overall.size}"
            raise InputError(f"a paired comparison needs the same items, but there are {sizes}")
        self._pairs = {
            measure.name: _Subtraction(measure, second.measures[measure.name])
            for measure in _shared_measures([first, second])
        }
        measures = [pair.measure() for pair in self._pairs.values()]
        features = {
            name: buckets
            for name, buckets in first.features.items()
            if name in second.features
            and np.array_equal(buckets.groups.members, second.features[name].groups.members)
        }
        finest = next(
            (m for m in measures if not self._pairs[m.name].first.is_proportion), measures[0]
        )
        gains = finest.combine(finest.columns) * (1 if finest.higher_is_better else -1)
        order = first.order if first.order.metric in (None, *self._pairs) else Order()
        super().__init__(
            measures, features, np.argsort(gains, kind="stable"), first.confidence, order
        )

    def _estimates(self, measure: Measure, groups: Groups) -> list[Estimate]:
        p_values = paired_p_values(*self._pairs[measure.name], groups, self.confidence.seed)
        estimates = zip(super()._estimates(measure, groups), p_values.tolist(), strict=True)
        return [estimate._replace(p_value=p_value) for estimate, p_value in estimates]
