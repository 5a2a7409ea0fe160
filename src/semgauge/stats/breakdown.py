"""A system's scores, overall and bucket by bucket."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from semgauge.options import one_of
from semgauge.stats.buckets import Buckets, Key, label
from semgauge.stats.intervals import Confidence, estimate
from semgauge.stats.measure import Groups, Measure

if TYPE_CHECKING:
    from semgauge.stats.arrays import Ints

SORT_KEYS = ("key", "performance_value", "n_bucket_samples")
WORST_ITEMS = 50


class Estimate(NamedTuple):
    score: float
    low: float | None  # the interval, which one item alone does not have
    high: float | None
    p_value: float | None = None  # for a difference


class Bucket(NamedTuple):
    key: Key
    size: int
    estimates: dict[str, Estimate]
    worst: list[int]  # the indices of its worst items, the worst first

    @property
    def label(self) -> str:
        return label(self.key)

    def to_dict(self) -> dict[str, Any]:
        estimates = {name: value._asdict() for name, value in self.estimates.items()}
        return self._asdict() | {"estimates": estimates}


class Order(NamedTuple):
    """Keys always ascend. Scores sort as plain numbers, whichever way is better."""

    sort_by: str = "key"
    metric: str | None = None  # by default the first
    ascending: bool = False

    def apply(self, buckets: list[Bucket]) -> list[Bucket]:
        if one_of("sort_by", self.sort_by, SORT_KEYS) == "key":
            return buckets
        if self.sort_by == "n_bucket_samples":
            return sorted(buckets, key=lambda bucket: bucket.size, reverse=not self.ascending)
        names = buckets[0].estimates
        name = one_of("sort_by_metric", self.metric or next(iter(names)), names)
        return sorted(buckets, key=lambda b: b.estimates[name].score, reverse=not self.ascending)


class Analysis:
    """`overall` is the bucket of all items, and `buckets` has a list for each feature."""

    def __init__(
        self,
        measures: Sequence[Measure],
        features: Mapping[str, Buckets],
        worst_first: Ints,
        confidence: Confidence,
        order: Order,
    ) -> None:
        self.measures = {measure.name: measure for measure in measures}
        self.features = dict(features)
        self.confidence = confidence
        self.order = order
        self._worst_first = worst_first
        [self.overall] = self._score(Buckets(["overall"], Groups(np.zeros_like(worst_first))))

    @cached_property
    def buckets(self) -> dict[str, list[Bucket]]:
        return {name: self._score(buckets) for name, buckets in self.features.items()}

    def largest_buckets(self, feature: str, most: int) -> list[Bucket]:
        """So many of a feature's largest buckets, with the rest scored as "other"."""
        merged = self.features[feature].largest(most)
        return self.buckets[feature] if merged is self.features[feature] else self._score(merged)

    def to_dict(self) -> dict[str, Any]:
        return {
            "overall": self.overall.to_dict(),
            "buckets": {name: [b.to_dict() for b in some] for name, some in self.buckets.items()},
        }

    def _estimates(self, measure: Measure, groups: Groups) -> list[Estimate]:
        scores, lows, highs = estimate(measure, groups, self.confidence).tolist()
        return [
            Estimate(score, low, high) if low == low else Estimate(score, None, None)
            for score, low, high in zip(scores, lows, highs, strict=True)
        ]

    def _score(self, buckets: Buckets) -> list[Bucket]:
        keys, groups = buckets
        columns = [self._estimates(measure, groups) for measure in self.measures.values()]
        worst, first, scored = groups.sort(self._worst_first), 0, []
        for key, size, *estimates in zip(keys, groups.sizes.tolist(), *columns, strict=True):
            items = worst[first : first + min(size, WORST_ITEMS)].tolist()
            scored.append(
                Bucket(key, size, dict(zip(self.measures, estimates, strict=True)), items)
            )
            first += size
        return self.order.apply(scored)
