"""Compares systems. Buckets are paired by what they are, never by their position."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from semgauge.errors import InputError
from semgauge.io.plain import data_frame
from semgauge.options import one_of
from semgauge.stats.breakdown import Analysis, Bucket, shared_measures
from semgauge.stats.buckets import Key, label
from semgauge.stats.measure import Measure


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
    measures = shared_measures(analyses)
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


def _shared_buckets(analyses: Sequence[Analysis]) -> Iterator[tuple[str | None, list[Bucket]]]:
    by_identity = [
        {(name, bucket.key): bucket for name, some in a.buckets.items() for bucket in some}
        for a in analyses
    ]
    for identity in by_identity[0]:
        if all(identity in buckets for buckets in by_identity):
            yield identity[0], [buckets[identity] for buckets in by_identity]
    yield None, [analysis.overall for analysis in analyses]
