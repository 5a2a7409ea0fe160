"""Bootstrap intervals, and paired tests against the first system, over all of a sample's items."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from semgauge.stats.breakdown import Estimate
from semgauge.stats.intervals import Confidence, percentile_place, widening
from semgauge.stats.measure import Measure
from semgauge.stats.resampling import bootstrap, permute
from semgauge.stats.significance import least_p_value, share_at_least

if TYPE_CHECKING:
    from semgauge.stats.arrays import Floats

TESTS = ("permutation", "bootstrap")


class Difference(NamedTuple):
    """A system's score less the first system's. The p-values are two-sided."""

    difference: float
    low: float | None
    high: float | None
    p_permutation: float
    p_bootstrap: float
    p_value: float = math.nan  # of the chosen test, after Holm's correction for several systems
    verdict: str = "same"  # "better" or "worse", if that p-value is below alpha


class Resampler(NamedTuple):
    confidence: Confidence
    resamples: int  # a Study takes 0 for as many as it needs
    n_jobs: int | None

    def judge(
        self, systems: Mapping[str, Sequence[Measure]]
    ) -> tuple[dict[str, dict[str, Estimate]], dict[str, dict[str, Difference]]]:
        """By system and score: the estimates, and each later system's differences."""
        everything = [measure for measures in systems.values() for measure in measures]
        size = everything[0].columns.shape[1]
        scores = np.array([[measure.score] for measure in everything])
        draws = bootstrap(everything, self.resamples, self.confidence.seed, self.n_jobs)
        draws = scores + (draws - scores) * widening(size, self.confidence.alpha)
        drawn = {id(measure): row for measure, row in zip(everything, draws, strict=True)}
        estimates = {
            system: {
                m.name: Estimate(m.score, *self._ends(m.score, drawn[id(m)], m.limits, size))
                for m in measures
            }
            for system, measures in systems.items()
        }
        first, *others = systems
        return estimates, {
            system: self._differences(systems[first], systems[system], drawn) for system in others
        }

    def _differences(
        self, firsts: Sequence[Measure], seconds: Sequence[Measure], drawn: Mapping[int, Floats]
    ) -> dict[str, Difference]:
        by_name = {measure.name: measure for measure in firsts}
        seconds = [measure for measure in seconds if measure.name in by_name]
        if not seconds:
            return {}
        firsts = [by_name[measure.name] for measure in seconds]
        permuted = permute(firsts, seconds, self.resamples, self.confidence.seed, self.n_jobs)
        differences = {}
        for first, second, chance in zip(firsts, seconds, permuted, strict=True):
            gap, gaps = second.score - first.score, drawn[id(second)] - drawn[id(first)]
            reach, size = first.limits[1] - first.limits[0], first.columns.shape[1]
            low, high = self._ends(gap, gaps, (-reach, reach), size)
            tail = min(share_at_least(gaps, 0.0), share_at_least(-gaps, 0.0))
            least = least_p_value((first.columns != second.columns).any(axis=0).sum())
            differences[first.name] = Difference(
                gap,
                low,
                high,
                float(max(share_at_least(np.abs(chance), abs(gap)), least)),
                1.0 if low is None else float(np.clip(2 * tail, least, 1)),
            )
        return differences

    def _ends(
        self, score: float, draws: Floats, limits: tuple[float, float], size: int
    ) -> tuple[float, float] | tuple[None, None]:
        draws = np.sort(draws[~np.isnan(draws)])  # a correlation of equal values is not defined
        if size < 2 or not len(draws):
            return None, None
        place = percentile_place(len(draws), self.confidence.alpha)
        low, high = float(draws[place]), float(draws[-1 - place])
        return min(max(low, float(limits[0])), score), max(min(high, float(limits[1])), score)
