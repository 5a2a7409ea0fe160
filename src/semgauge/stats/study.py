"""Systems side by side on the same items: whether they differ, and where."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import combinations, islice, product
from math import isnan
from typing import Any

import numpy as np

from semgauge.errors import InputError
from semgauge.io.plain import plain
from semgauge.options import one_of
from semgauge.run.chunks import check_counts
from semgauge.stats.breakdown import Analysis, Bucket, Order
from semgauge.stats.buckets import Buckets, buckets_of
from semgauge.stats.differences import Difference, corrected, differences, verdict
from semgauge.stats.groups import Groups
from semgauge.stats.intervals import Estimate, estimate
from semgauge.stats.measure import Measure
from semgauge.stats.ranking import Ranking, rank_flips, rank_systems
from semgauge.stats.resampling import Confidence
from semgauge.stats.scored_set import Item, ScoredSet, lowest_items, paired

_Feature = tuple[dict[str, ScoredSet], Callable[[], Buckets]]  # its items, and its buckets' maker
_MOST_FOR_ALL_PAIRS = 10_000  # resamples; a p-value below what they can tell has its bound


class Study:
    """Each system's scores and buckets, and its differences from the first system."""

    def __init__(
        self,
        systems: Mapping[str, Sequence[ScoredSet]],
        confidence: Confidence,
        score: str | None,
        features: Mapping[str, Any],
        buckets: Sequence[str] | None,
    ) -> None:
        self.systems = list(systems)
        #: For each set of items, the systems that were scored on it.
        self.sets = paired(systems)
        self._own = {key: m for some in self.sets for key, m in _measures(some).items()}
        self.measures = {name: measure for (_, name), measure in self._own.items()}
        mains = [some[self.systems[0]].main for some in self.sets if self.systems[0] in some]
        #: The scores that regressions are judged by. Buckets show the first that their set has.
        self.main_scores = list(dict.fromkeys(mains))
        if score is not None:
            respell = self.sets[0][self.systems[0]].respell
            self.main_scores = _meant("score", respell(str(score)), list(self.measures))
        self.alpha, self.seed, self.test = confidence[:3]
        self.resamples = confidence.resamples_for((len(systems) - 1) * len(self.main_scores))
        self._confidence = confidence._replace(resamples=self.resamples)
        self._features = self._chosen_features(features, buckets)
        #: By feature, the score that its buckets show.
        self.bucket_scores = {name: self._bucket_score(x[0]) for name, x in self._features.items()}
        self._all_pairs: dict[str, dict[tuple[str, str], Difference]] = {}

    @cached_property
    def estimates(self) -> dict[str, dict[str, Estimate]]:
        """`estimates[system][score]` has the `score` and its interval, `low` to `high`."""
        found: dict[str, dict[str, Estimate]] = {system: {} for system in self.systems}
        for some in self.sets:
            whole = _whole(some)
            for (system, name), measure in _measures(some).items():
                [found[system][name]] = estimate(measure, whole, self.alpha)
        return found

    @cached_property
    def differences(self) -> dict[str, dict[str, Difference]]:
        """`differences[system][score]` is that system's score minus the first system's.

        It has `difference`, the interval `low` to `high`, `p_value` after Holm's correction for
        the number of systems, and the `verdict`: "better", "worse" or "same".
        """
        found = dict(self._tests)
        for name in self.measures:
            found |= corrected({key: x for key, x in found.items() if key[2] == name}, self.alpha)
        return {s: {key[2]: x for key, x in found.items() if key[1] == s} for s in self.systems[1:]}

    @property
    def regressions(self) -> list[tuple[str, str, Difference]]:
        """A (system, score, difference) for each main score significantly worse than the first's.

        A score that is no longer defined has fallen too. One that cannot be tested is an error.
        """
        first, gated = self.systems[0], list(product(self.systems[1:], self.main_scores))
        if self.resamples < (fewest := self._confidence.fewest_resamples(len(gated))):
            raise InputError(
                f"with {self.resamples:,} resamples a fall could go unnoticed; "
                f"it takes at least {fewest:,}"
            )
        for system, score in gated:
            found = self._tests.get((first, system, score))
            if not found or not (found.items or isnan(self._own[system, score].score)):
                cause = "they do not both have it on the same items; choose a score that they do"
                raise InputError(f"cannot test {system} against {first} by {score}: {cause}")
        family = corrected({key: self._tests[(first, *key)] for key in gated}, self.alpha)
        return [
            (system, score, found._replace(verdict="worse"))
            for (system, score), found in family.items()
            if found.verdict == "worse"
            or (isnan(found.difference) and not isnan(self.estimates[first][score].score))
        ]

    def all_pairs(self, score: str) -> dict[tuple[str, str], Difference]:
        """Test every pair of systems by this score, with Holm's correction for all the pairs.

        Returns:
            By (earlier system, later system), the later one's score minus the earlier one's.
        """
        if one_of("score", score, self.measures) not in self._all_pairs:
            pairs = list(combinations(self.systems, 2))
            needed = min(self._confidence.fewest_resamples(len(pairs)), _MOST_FOR_ALL_PAIRS)
            confidence = self._confidence._replace(resamples=max(self.resamples, needed))
            tests = self._tested(pairs, [score], confidence, both_tests=False)
            self._all_pairs[score] = corrected({k[:2]: x for k, x in tests.items()}, self.alpha)
        return self._all_pairs[score]

    def rank_ranges(self, score: str) -> dict[str, tuple[int, int]]:
        """The best and the worst place, from 1, of each system that has this score.

        A system stands below all that are significantly better, and above all that are worse.
        """
        wins = [
            pair if found.verdict == "worse" else pair[::-1]
            for pair, found in self.all_pairs(score).items()
            if found.verdict != "same"
        ]
        winners, losers = ([pair[side] for pair in wins] for side in (0, 1))
        ranked = [s for (s, name), m in self._own.items() if name == score and not isnan(m.score)]
        return {s: (1 + losers.count(s), len(ranked) - winners.count(s)) for s in ranked}

    @property
    def buckets(self) -> dict[str, dict[str, list[Bucket]]]:
        """`buckets[system][feature]` is a list, each with a `label`, `size` and `estimates`."""
        return {
            system: {name: some[system].buckets[name] for name, some in self._analyses.items()}
            for system in (self.systems if self._features else ())
        }

    def bucket_sizes(self, feature: str) -> list[int]:
        """The number of items in each of a feature's buckets.

        An item that no system has a score for is not counted, unless coverage is shown too.
        """
        score = self.bucket_scores[feature]
        masks: list[Any] = [self._own[system, score].answered for system in self.systems]
        is_whole = self.asides(score) or any(mask is None for mask in masks)
        kept = None if is_whole else np.any(masks, axis=0)
        return self._groups(feature).of(kept).sizes.tolist()  # type: ignore[no-any-return]

    def asides(self, score: str) -> list[str]:
        """The scores that a table shows wherever it shows this one."""
        sets = (scored for some in self.sets for scored in some.values())
        return list(dict.fromkeys(x for s in sets for x in (s.asides or {}).get(score, ())))

    def bucket_asides(self, feature: str) -> dict[str, dict[str, list[Estimate]]]:
        """By score and system: the `asides` of the score that this feature's buckets show."""
        groups = self._groups(feature)
        return {
            name: {s: estimate(self._own[s, name], groups, self.alpha) for s in self.systems}
            for name in self.asides(self.bucket_scores[feature])
        }

    @cached_property
    def bucket_differences(self) -> dict[str, dict[str, list[Estimate]]]:
        """`bucket_differences[system][feature]` lists each bucket's difference from the first.

        Holm's correction is over all of a feature's tests.
        """
        first, *others = self.systems
        found: dict[str, dict[str, list[Estimate]]] = {s: {} for s in others if self._features}
        for feature, score in self.bucket_scores.items():
            groups = self._groups(feature)
            pairs = [(self._own[first, score], self._own[system, score]) for system in others]
            tests = [x for some in differences(pairs, groups, self._confidence) for x in some]
            family = corrected(dict(enumerate(tests)), self.alpha).values()
            estimates = map(Difference.as_estimate, family)
            for system in others:
                found[system][feature] = list(islice(estimates, len(groups.sizes)))
        return found

    @cached_property
    def ranking(self) -> Ranking | None:
        """Each system's place in each bucket; None for one system, or with no features."""
        if len(self.systems) < 2 or not self._features:
            return None
        tables = [rank_systems(analyses).rows for analyses in self._analyses.values()]
        by_bucket = [row for rows in tables for row in rows[:-1]]
        return Ranking(self.systems, [*by_bucket, tables[0][-1]])

    @cached_property
    def rank_flips(self) -> dict[str, dict[str, dict[str, int]]]:
        """By system and feature, in how many buckets it and the first change places, or not."""
        first, *others = self.systems
        found: dict[str, dict[str, dict[str, int]]] = {s: {} for s in others if self._features}
        for system, (feature, some) in product(others, self._analyses.items()):
            [found[system][feature]] = rank_flips(some[first], some[system]).values()
        return found

    def worst_items(self, system: str, count: int = 10) -> list[Item]:
        """A system's `count` worst items of each data set, with `number`, `label` and `scores`."""
        one_of("system", system, self.systems)
        sets = [some for some in self.sets if system in some]
        return [
            x for some in sets for x in lowest_items(some, system, some[system].item_scores, count)
        ]

    def changed_items(self, system: str, count: int = 10) -> list[Item]:
        """The `count` items of each data set whose scores differ most from the first system's."""
        one_of("system", system, self.systems[1:])
        items = []
        for some in self.sets:
            if {system, self.systems[0]} <= some.keys():
                pair = some[self.systems[0]], some[system]
                floor = max(scored.floor for scored in pair)
                gaps = np.abs(np.subtract(*[scored.item_scores.clip(floor) for scored in pair]))
                items += lowest_items(some, system, np.where(gaps > 1e-12, -gaps, np.nan), count)
        return items

    def verdict(self, score: str, gap: float, p_value: float | None) -> str:
        return verdict(self.measures[score], gap, 1 if p_value is None else p_value, self.alpha)

    def to_dict(self) -> dict[str, Any]:
        """The settings, scores, tests and buckets, as plain values."""
        settings = "alpha", "resamples", "seed", "test", "main_scores"
        return {name: getattr(self, name) for name in ("systems", *settings)} | {
            "direction": f"each later system minus {self.systems[0]}",
            "estimates": plain(self.estimates),
            "differences": plain(self.differences),
            "buckets": plain(self.buckets),
            "bucket_differences": plain(self.bucket_differences),
            "ranking": plain(self.ranking.rows if self.ranking else []),
            "rank_flips": self.rank_flips,
            "changed_items": plain({name: self.changed_items(name) for name in self.differences}),
        }

    @cached_property
    def _tests(self) -> dict[tuple[str, str, str], Difference]:
        pairs = [(self.systems[0], system) for system in self.systems[1:]]
        return self._tested(pairs, self.measures, self._confidence, both_tests=True)

    def _tested(
        self,
        pairs: Sequence[tuple[str, str]],
        scores: Iterable[str],
        confidence: Confidence,
        both_tests: bool,
    ) -> dict[tuple[str, str, str], Difference]:
        """By (earlier system, later one, score), wherever both have it on the same items."""
        found: dict[tuple[str, str, str], Difference] = {}
        for some in self.sets:
            own = _measures(some)
            tests = {
                (first, later, score): (own[first, score], own[later, score])
                for (first, later), score in product(pairs, scores)
                if (first, score) in own and (later, score) in own
            }
            tested = differences(list(tests.values()), _whole(some), confidence, both_tests)
            found |= {key: difference for key, [difference] in zip(tests, tested, strict=True)}
        return found

    @cached_property
    def _analyses(self) -> dict[str, dict[str, Analysis]]:
        """By feature and system."""
        found: dict[str, dict[str, Analysis]] = {name: {} for name in self._features}
        for name, (some, make) in self._features.items():
            score, buckets = self.bucket_scores[name], {name: make()}
            for system, scored in some.items():
                own, worst = [self._own[system, score]], scored.item_scores.argsort(kind="stable")
                found[name][system] = Analysis(own, buckets, worst, self._confidence, Order())
        return found

    def _groups(self, feature: str) -> Groups:
        return self._analyses[feature][self.systems[0]].features[feature].groups

    def _bucket_score(self, some: Mapping[str, ScoredSet]) -> str:
        """The first main score that every system has on this set of items, if any."""
        names = [name for _, name in _measures(some)]
        return next((x for x in self.main_scores if names.count(x) == len(self.systems)), "")

    def _chosen_features(
        self, own: Mapping[str, Any], names: Sequence[str] | None
    ) -> dict[str, _Feature]:
        found: dict[str, _Feature] = {}
        for some in self.sets:
            for scored in some.values():
                for name, make in scored.features.items():
                    found.setdefault(name, (some, make))
        if own and scored.name:
            raise InputError("these results have several sets of items, and take no features")
        if names is not None:
            asked = [x for x in ([names] if isinstance(names, str) else names) if x not in own]
            meant = [x for name in asked for x in _meant("each of buckets", name, [*found, *own])]
            found = {name: found[name] for name in meant if name in found}
        for name, values in own.items():
            counts = [("each result", scored.size), (f"the feature {name!r}", len(values))]
            check_counts(counts, f"{scored.noun}s")
            found[str(name)] = some, partial(buckets_of, values)
        return {name: x for name, x in found.items() if self._bucket_score(x[0])}


def _meant(option: str, asked: str, names: Sequence[str]) -> list[str]:
    """In any letter case. "spearman" stands for each data set's, such as "mc/spearman"."""
    wanted = str(asked).lower()
    found = [x for x in names if f"/{x.lower()}".endswith(f"/{wanted}")]
    return found if found and asked not in names else [one_of(option, asked, names)]


def _measures(some: Mapping[str, ScoredSet]) -> dict[tuple[str, str], Measure]:
    """By system and score."""
    return {(system, m.name): m for system, scored in some.items() for m in scored.measures}


def _whole(some: Mapping[str, ScoredSet]) -> Groups:
    return Groups.whole(next(iter(some.values())).size)
