"""Systems side by side on the same items: whether they differ, and where."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import product
from math import ceil, isnan
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from semgauge.errors import InputError
from semgauge.io.plain import plain
from semgauge.options import one_of, whole_number
from semgauge.run.chunks import check_counts
from semgauge.stats.breakdown import Analysis, Bucket, Estimate, Order
from semgauge.stats.buckets import Buckets, buckets_of
from semgauge.stats.ranking import Ranking, difference, rank_flips, rank_systems
from semgauge.stats.sample import Sample
from semgauge.stats.significance import holm
from semgauge.stats.verdicts import TESTS, Difference, Resampler

if TYPE_CHECKING:
    from semgauge.stats.arrays import Floats

USUAL_RESAMPLES, MOST_RESAMPLES = 1000, 1_000_000

Samples = dict[str, Sample]  # by system


class Item(NamedTuple):
    sample: str
    number: int  # its index there
    label: str
    scores: dict[str, float]  # its own score, by system


class Study:
    """Every system is tested against the first."""

    def __init__(
        self,
        systems: Mapping[str, Sequence[Sample]],
        resampler: Resampler,
        test: str,
        score: str | None,
        features: Mapping[str, Any],
        buckets: Sequence[str] | None,
    ) -> None:
        self.systems = list(systems)
        self.alpha, self.seed = resampler.confidence
        self.test = one_of("test", test, TESTS)
        #: Those that are paired item by item.
        self.samples = _paired(systems)
        self.measures = {
            measure.name: measure
            for samples in self.samples
            for sample in samples.values()
            for measure in sample.measures
        }
        mains = [some[self.systems[0]].main for some in self.samples if self.systems[0] in some]
        #: The scores that regressions are judged by. Buckets show the first.
        self.main_scores = list(dict.fromkeys(mains)) if score is None else self._named(score)
        gated = (len(systems) - 1) * len(self.main_scores)
        self._fewest_resamples = fewest_resamples(gated, self.alpha)
        self.resamples = resampler.resamples or min(
            max(USUAL_RESAMPLES, 2 * self._fewest_resamples), MOST_RESAMPLES
        )
        resampler = resampler._replace(resamples=self.resamples)
        self._confidence = resampler.confidence
        self._features = self._chosen_features(features, buckets)

        #: By system and score.
        self.estimates: dict[str, dict[str, Estimate]] = {name: {} for name in systems}
        #: By system, for all but the first, and by score.
        self.differences: dict[str, dict[str, Difference]] = {n: {} for n in self.systems[1:]}
        for samples in self.samples:
            estimates, differences = resampler.judge({n: s.measures for n, s in samples.items()})
            for name in samples:
                self.estimates[name] |= estimates[name]
                if self.systems[0] in samples and name in differences:
                    self.differences[name] |= differences[name]
        for name in self.measures:
            for system, _, judged in self._corrected([name]):
                self.differences[system][name] = judged

    @property
    def regressions(self) -> list[tuple[str, str, Difference]]:
        """The (system, main score) pairs that are significantly worse than the first system's.

        A score that is no longer defined has fallen too. One that cannot be tested is an error.
        """
        if self.resamples < self._fewest_resamples:
            raise InputError(
                f"with {self.resamples:,} resamples no fall could be significant; "
                f"it takes at least {self._fewest_resamples:,}"
            )
        first = self.systems[0]
        for system, score in product(self.differences, self.main_scores):
            if score not in self.differences[system]:
                cause = "they do not both have it on the same items; choose a score that they do"
                raise InputError(f"cannot test {system} against {first} by {score}: {cause}")
        return [
            (system, score, found._replace(verdict="worse"))
            for system, score, found in self._corrected(self.main_scores)
            if found.verdict == "worse"
            or (isnan(found.difference) and not isnan(self.estimates[first][score].score))
        ]

    @cached_property
    def analyses(self) -> dict[str, Analysis]:
        """By system: the first main score in each bucket of each feature."""
        features = {name: make() for name, make in self._features.items()}
        name = self.main_scores[0]
        analyses = {
            system: Analysis([measure], features, _worst_first(sample), self._confidence, Order())
            for system, sample in (self.samples[0].items() if features else ())
            for measure in sample.measures
            if measure.name == name
        }
        return analyses if len(analyses) == len(self.systems) else {}

    @property
    def buckets(self) -> dict[str, dict[str, list[Bucket]]]:
        """By system and feature."""
        return {system: analysis.buckets for system, analysis in self.analyses.items()}

    @cached_property
    def bucket_differences(self) -> dict[str, dict[str, list[Estimate]]]:
        """By later system and feature. Holm's correction is over all of a feature's tests."""
        first, name = self.systems[0], self.main_scores[0]
        gaps = {
            system: difference(analysis, self.analyses[first]).buckets
            for system, analysis in self.analyses.items()
            if system != first
        }
        corrected: dict[str, dict[str, list[Estimate]]] = {system: {} for system in gaps}
        for feature in self._features if gaps else ():
            tests = {system: [b.estimates[name] for b in gaps[system][feature]] for system in gaps}
            p_values = iter(holm([x.p_value or 0 for some in tests.values() for x in some]))
            for system, some in tests.items():
                corrected[system][feature] = [x._replace(p_value=next(p_values)) for x in some]
        return corrected

    @cached_property
    def ranking(self) -> Ranking | None:
        """Each system's place in each bucket; None for one system, or with no features."""
        return rank_systems(self.analyses) if len(self.analyses) > 1 else None

    @cached_property
    def rank_flips(self) -> dict[str, dict[str, dict[str, int]]]:
        """By later system and feature: the buckets in which it stands to the first as overall."""
        first, name = self.systems[0], self.main_scores[0]
        return {
            system: {f: rank_flips(self.analyses[first], other, f)[name] for f in self._features}
            for system, other in self.analyses.items()
            if system != first
        }

    def worst_items(self, system: str, count: int = 10) -> list[Item]:
        """So many of each sample, the worst first."""
        one_of("system", system, self.systems)
        return [
            _item(samples, index)
            for samples in self.samples
            if system in samples
            for index in _lowest(samples[system].item_scores, count)
        ]

    def changed_items(self, system: str, count: int = 10) -> list[Item]:
        """So many of each sample, whose own scores differ most from the first system's."""
        one_of("system", system, self.systems[1:])
        items = []
        for samples in self.samples:
            if {system, self.systems[0]} <= samples.keys():
                pair = samples[self.systems[0]], samples[system]
                floor = max(sample.floor for sample in pair)
                gaps = np.abs(np.subtract(*[sample.item_scores.clip(floor) for sample in pair]))
                items += [_item(samples, i) for i in _lowest(-gaps, count) if gaps[i] > 1e-12]
        return items

    def verdict(self, score: str, gap: float, p_value: float | None) -> str:
        if p_value is None or not p_value < self.alpha:
            return "same"
        return "better" if (gap > 0) == self.measures[score].higher_is_better else "worse"

    def to_dict(self) -> dict[str, Any]:
        """All of it as plain values."""
        settings = "alpha", "resamples", "seed", "test", "main_scores"
        return {name: getattr(self, name) for name in ("systems", *settings)} | {
            "estimates": plain(self.estimates),
            "differences": plain(self.differences),
            "buckets": plain(self.buckets),
            "bucket_differences": plain(self.bucket_differences),
            "ranking": plain(self.ranking.rows if self.ranking else []),
            "rank_flips": self.rank_flips,
            "changed_items": plain({name: self.changed_items(name) for name in self.differences}),
        }

    def _named(self, score: str) -> list[str]:
        """In any letter case. "spearman" stands for each data set's."""
        wanted = str(score).lower()
        found = [x for x in self.measures if wanted in (x.lower(), x.lower().rpartition("/")[2])]
        return found or [one_of("score", score, self.measures)]

    def _corrected(self, scores: Sequence[str]) -> Iterator[tuple[str, str, Difference]]:
        """The tests of these scores, as one family."""
        tests = [
            (system, score, differences[score])
            for system, differences in self.differences.items()
            for score in scores
            if score in differences
        ]
        p_values = holm([getattr(found, f"p_{self.test}") for _, _, found in tests])
        for (system, score, found), p_value in zip(tests, p_values, strict=True):
            verdict = self.verdict(score, found.difference, p_value)
            yield system, score, found._replace(p_value=p_value, verdict=verdict)

    def _chosen_features(
        self, own: Mapping[str, Any], names: Sequence[str] | None
    ) -> dict[str, Callable[[], Buckets]]:
        features: dict[str, Callable[[], Buckets]] = {}
        for sample in self.samples[0].values():
            features = {**sample.features, **features}
        if own and sample.name:
            raise InputError("these results have several sets of items, and take no features")
        if names is not None:
            features = {
                name: features[one_of("each of buckets", name, [*features, *own])]
                for name in ([names] if isinstance(names, str) else names)
                if name not in own
            }
        for name, values in own.items():
            counts = [("each result", sample.size), (f"the feature {name!r}", len(values))]
            check_counts(counts, f"{sample.noun}s")
            features[str(name)] = partial(buckets_of, values)
        return features


def fewest_resamples(tests: int, alpha: float) -> int:
    """Holm's correction multiplies the smallest p-value that so many resamples can give."""
    return ceil(2 * tests / alpha)


def _paired(systems: Mapping[str, Sequence[Sample]]) -> list[Samples]:
    groups: dict[tuple[str, str, int], Samples] = {}
    first = next(iter(systems))
    for system, samples in systems.items():
        for sample in samples:
            groups.setdefault((sample.name, sample.gold_key, sample.size), {})[system] = sample
            if not sample.name and len(groups) > 1:
                counts = [(first, systems[first][0].size), (system, sample.size)]
                check_counts(counts, f"{sample.noun}s")
                raise InputError(f"{first} and {system} were scored against different gold data")
    return list(map(_levelled, groups.values()))


def _levelled(samples: Samples) -> Samples:
    floor = max(sample.floor for sample in samples.values())
    return {
        system: sample.at_floor(floor) if sample.at_floor and sample.floor < floor else sample
        for system, sample in samples.items()
    }


def _worst_first(sample: Sample) -> Any:
    return np.argsort(sample.item_scores, kind="stable")


def _lowest(values: Floats, count: int) -> list[int]:
    return list(np.argsort(values, kind="stable")[: whole_number("count", count, 0)].tolist())


def _item(samples: Samples, index: int) -> Item:
    labels = [sample.label(index) for sample in samples.values()]
    scores = {system: sample.shown_score(index) for system, sample in samples.items()}
    return Item(next(iter(samples.values())).name, index, max(labels, key=len), scores)
