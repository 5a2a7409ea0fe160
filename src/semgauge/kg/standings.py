"""Systems side by side, in the shape of ExplainaBoard's report."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from semgauge.errors import InputError
from semgauge.kg import layout
from semgauge.kg.queries import Queries
from semgauge.kg.result import KgResult
from semgauge.results.result import systems_dict
from semgauge.run.chunks import check_counts
from semgauge.stats import (
    Analysis,
    Buckets,
    Confidence,
    Ranking,
    difference,
    rank_flips,
    rank_systems,
)
from semgauge.stats.arrays import Ints
from semgauge.stats.groups import Groups


class KgComparison(NamedTuple):
    """Several systems' results, and how they stand to each other.

    Attributes:
        systems: The results, by name.
        ranking: Each system's place in each bucket. `ranking.table("MRR")` is a data frame.
        difference: For two systems, the first less the second: `overall`, and in `buckets`.
        rank_flips: For two systems, by score: the number of buckets in which they are in the same
            order as overall, in the other order, or tied.
    """

    systems: dict[str, KgResult]
    ranking: Ranking
    difference: Analysis | None
    rank_flips: dict[str, dict[str, int]] | None

    def to_dict(self) -> dict[str, Any]:
        """Each system's `to_dict()`, and the comparison, as plain values."""
        difference = self.difference and self.difference.to_dict() | self._direction()
        return systems_dict(self.systems) | {"difference": difference} | self._standings()

    def to_report(self) -> dict[str, Any]:
        """For two systems, a report of their differences. Each one's own is in `system_reports`."""
        first = next(iter(self.systems.values()))
        report = {}
        if self.difference:
            about = {**first.about, "signature": first.signature}
            report = layout.report(self.difference, first.metrics, first.declarations, about)
            report |= self._direction()
        report.update(
            task_name=layout.TASK, system_name=" vs ".join(self.systems), system_details={}
        )
        reports = {name: result.to_report() for name, result in self.systems.items()}
        return report | {"system_reports": reports} | self._standings()

    def _direction(self) -> dict[str, str]:
        return {"direction": " less ".join(self.systems)}

    def _standings(self) -> dict[str, Any]:
        return {"ranking": layout.ranking(self.ranking.rows), "rank_flips": self.rank_flips}


def compare(
    results: Mapping[str, KgResult],
    *,
    test: Literal["permutation", "bootstrap"] = "permutation",
    resamples: int | None = None,
    n_jobs: int | None = None,
) -> KgComparison:
    """Compare systems in the shape of ExplainaBoard's report. For tables, see `semgauge.compare`.

    Args:
        results: Two or more results by name, on the same examples in any order.
        test: The test that gives the p-values of two systems' differences.
        resamples: The number of resamples that the test draws. By default, as many as it needs.
        n_jobs: The number of threads. By default there is one for each CPU.

    Returns:
        Each system's place in each bucket. For two systems it also has the first less the second,
        and the number of buckets in which they swap places.

    Raises:
        InputError: The systems were not run on the same examples.

    Examples:
        >>> from semgauge.kg import score_systems
        >>> results = score_systems(["examples/kg/frequency.json", "examples/kg/neighbours.json"])
        >>> round(compare(results).difference.overall.estimates["MRR"].score, 2)
        -0.6
    """
    analyses = {name: result.analysis for name, result in results.items()}
    ranking = rank_systems(analyses)
    (first_name, first), *others = results.items()
    places = [_places(first_name, first, *other) for other in others]
    if len(others) > 1:
        return KgComparison(dict(results), ranking, None, None)
    pair = first.analysis, _reordered(others[0][1], first, places[0])
    alpha, seed = first.analysis.confidence[:2]
    confidence = Confidence.checked(alpha, seed, test, resamples, n_jobs)
    gaps = difference(pair[1], pair[0], confidence)  # ExplainaBoard has the first less the second
    return KgComparison(dict(results), ranking, gaps, rank_flips(*pair))


def _places(first_name: str, first: KgResult, name: str, other: KgResult) -> Ints | None:
    """The other's row for each of the first's, or None if they are in one order."""
    check_counts([(first_name, len(first)), (name, len(other))], "rows")
    if first.has_gold_of(other):
        return None
    ours, theirs = Queries.of(first.gold, first.sides), Queries.of(other.gold, other.sides)
    if (places := theirs.places_of(ours)) is None:
        lacking = np.flatnonzero(~np.isin(ours.keys(), theirs.keys()))
        example = (
            f": only {first_name} has {first.label(lacking[0]) or 'bare ranks'}"
            if lacking.size
            else ""
        )
        raise InputError(f"{first_name} and {name} were not run on the same examples{example}")
    return places


def _reordered(result: KgResult, first: KgResult, places: Ints | None) -> Analysis:
    analysis = result.analysis
    if places is None:
        return analysis
    [scored] = result.aligned(first).scored_sets()
    features = {
        name: Buckets(keys, Groups(groups.members[places], len(keys)))
        for name, (keys, groups) in analysis.features.items()
    }
    worst_first = np.argsort(scored.item_scores, kind="stable")
    return Analysis(scored.measures, features, worst_first, analysis.confidence, analysis.order)
