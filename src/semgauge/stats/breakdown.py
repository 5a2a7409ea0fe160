"""A system's scores, or its differences from another, overall and bucket by bucket."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from semgauge.errors import InputError
from semgauge.options import one_of
from semgauge.stats.arrays import Ints
from semgauge.stats.buckets import Buckets, Key, label
from semgauge.stats.differences import differences
from semgauge.stats.groups import Groups
from semgauge.stats.intervals import Estimate, estimate
from semgauge.stats.measure import Measure
from semgauge.stats.resampling import Confidence

SORT_KEYS = ("key", "performance_value", "n_bucket_samples")
WORST_ITEMS = 50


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
        [self.overall] = self._score(Buckets(["overall"], Groups.whole(len(worst_first))))

    @cached_property
    def buckets(self) -> dict[str, list[Bucket]]:
        return {name: self._score(buckets) for name, buckets in self.features.items()}

    def largest_buckets(self, feature: str, most: int) -> list[Bucket]:
        """A feature's `most` largest buckets, with the rest scored as "other"."""
        merged = self.features[feature].largest(most)
        return self.buckets[feature] if merged is self.features[feature] else self._score(merged)

    def to_dict(self) -> dict[str, Any]:
        return {
            "overall": self.overall.to_dict(),
            "buckets": {name: [b.to_dict() for b in some] for name, some in self.buckets.items()},
        }

    def _estimates(self, groups: Groups) -> list[list[Estimate]]:
        """By measure and group."""
        return [estimate(m, groups, self.confidence.alpha) for m in self.measures.values()]

    def _score(self, buckets: Buckets) -> list[Bucket]:
        keys, groups = buckets
        columns, worst = self._estimates(groups), groups.sort(self._worst_first)
        first, scored = 0, []
        for key, size, *estimates in zip(keys, groups.sizes.tolist(), *columns, strict=True):
            items = worst[first : first + min(size, WORST_ITEMS)].tolist()
            by_name = dict(zip(self.measures, estimates, strict=True))
            scored.append(Bucket(key, size, by_name, items))
            first += size
        return self.order.apply(scored)


class _DifferenceAnalysis(Analysis):
    def __init__(self, first: Analysis, later: Analysis, confidence: Confidence) -> None:
        measures = shared_measures([first, later])
        self._pairs = [(measure, later.measures[measure.name]) for measure in measures]
        features = {
            name: buckets
            for name, buckets in later.features.items()
            if name in first.features
            and np.array_equal(buckets.groups.members, first.features[name].groups.members)
        }
        finest = min(self._pairs, key=lambda pair: pair[0].is_proportion)
        before, after = (m.jackknife(Groups.whole(first.overall.size))[1] for m in finest)
        gains = after - before if finest[0].higher_is_better else before - after
        order = later.order if later.order.metric in (None, *first.measures) else Order()
        super().__init__(measures, features, np.argsort(gains, kind="stable"), confidence, order)

    def _estimates(self, groups: Groups) -> list[list[Estimate]]:
        found = differences(self._pairs, groups, self.confidence)
        return [[x.as_estimate() for x in by_group] for by_group in found]


def difference(first: Analysis, later: Analysis, confidence: Confidence | None = None) -> Analysis:
    """The later system minus the first, on the same items, with intervals and p-values.

    It has the scores and the features that both have, and its worst items are the worst losses.
    """
    return _DifferenceAnalysis(first, later, confidence or later.confidence)


def shared_measures(analyses: Sequence[Analysis]) -> list[Measure]:
    if len(analyses) < 2:
        raise InputError("a comparison needs at least two systems")
    names = [name for name in analyses[0].measures if all(name in a.measures for a in analyses)]
    if not names:
        raise InputError("the systems have no metric in common")
    return [analyses[0].measures[name] for name in names]
