"""Differences between systems on the same items, with their intervals, p-values and verdicts."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from semgauge.stats.intervals import ROUNDING, Estimate, Outliers, interval
from semgauge.stats.measure import Groups, Measure
from semgauge.stats.resampling import TESTS, Confidence, share_as_far
from semgauge.stats.student import normal_quantile, student_quantiles

if TYPE_CHECKING:
    from semgauge.stats.arrays import Flags, Floats, Ints

Key = TypeVar("Key")
Pair = tuple[Measure, Measure]  # one score, of the first system and of a later one

# A sum of values with random signs has at most this many times the tail of a normal distribution
# (Bentkus and Dzindzalieva, 2015). So a clear difference needs no resamples.
_TAIL_FACTOR = 3.18


class Difference(NamedTuple):
    """A later system's score less the first system's. The p-values are two-sided."""

    difference: float
    low: float | None
    high: float | None
    p_permutation: float
    p_bootstrap: float
    p_value: float  # of the chosen test, after Holm's correction if there are several
    verdict: str  # "better" or "worse" if that p-value is below alpha, and otherwise "same"
    is_bound: bool  # the true p-value may be smaller: no resample went as far as the difference
    items: int  # that both systems answered

    def as_estimate(self) -> Estimate:
        return Estimate(self.difference, self.low, self.high, self.p_value)


def differences(
    pairs: Sequence[Pair], groups: Groups, confidence: Confidence, both_tests: bool = False
) -> list[list[Difference]]:
    """By pair and group, with no correction. A test that was not asked for has NaN.

    All the measures are of the same items, and so have the same units.
    """
    pairs = list(map(_on_shared_parts, pairs))
    alike: dict[bytes, list[int]] = defaultdict(list)
    for number, (first, second) in enumerate(pairs):
        shared = _answered_by_both(first, second)
        alike[b"" if shared is None else shared.tobytes()].append(number)
    found: dict[int, list[Difference]] = {}
    for numbers in alike.values():
        some = [pairs[number] for number in numbers]
        tested = _on_the_same_items(some, groups, confidence, both_tests)
        found.update(zip(numbers, tested, strict=True))
    return [found[number] for number in range(len(pairs))]


def corrected(family: Mapping[Key, Difference], alpha: float) -> dict[Key, Difference]:
    """By Holm's method, so that the chance of any false alarm among them stays below alpha."""
    done, p_value, is_bound = dict(family), 0.0, False
    for place, (key, found) in enumerate(sorted(family.items(), key=lambda x: x[1].p_value)):
        if (scaled := min(found.p_value * (len(done) - place), 1.0)) > p_value:
            p_value, is_bound = scaled, found.is_bound and scaled < 1
        kept = found.verdict if p_value < alpha else "same"
        done[key] = found._replace(p_value=p_value, verdict=kept, is_bound=is_bound)
    return done


def verdict(measure: Measure, gap: float, p_value: float, alpha: float) -> str:
    if p_value >= alpha:
        return "same"
    return "better" if (gap > 0) == measure.higher_is_better else "worse"


def _on_shared_parts(pair: Pair) -> Pair:
    ones, others = (measure.parts for measure in pair)
    if not ones or not others or len(ones.answered) != len(others.answered):
        return pair
    if np.array_equal(ones.answered, others.answered):
        return pair
    shared = ones.answered & others.answered
    return ones.measure_on(shared), others.measure_on(shared)


def _answered_by_both(first: Measure, second: Measure) -> Flags | None:
    masks = [measure.answered for measure in (first, second) if measure.answered is not None]
    return np.all(masks, axis=0) if masks else None


def _on_the_same_items(
    pairs: Sequence[Pair], groups: Groups, confidence: Confidence, both_tests: bool
) -> list[list[Difference]]:
    """Each system's values are resampled once, however many pairs it is in."""
    shared = _answered_by_both(*pairs[0])
    distinct = {id(measure): measure for pair in pairs for measure in pair}
    row_of = {key: row for row, key in enumerate(distinct)}
    places = np.array([[row_of[id(measure)] for measure in pair] for pair in pairs])
    measures, groups = [measure.only(shared) for measure in distinct.values()], groups.of(shared)
    units = measures[0].units
    scores, values = zip(*[measure.jackknife(groups) for measure in measures], strict=True)
    risks = [Outliers.of(measure, groups, x) for measure, x in zip(measures, scores, strict=True)]

    gaps, ends, distances, squares, differing = [], [], [], [], []
    for first, second in places:
        one, other, steps = measures[first], measures[second], values[second] - values[first]
        reach = one.limits[1] - one.limits[0]
        as_score = one._replace(limits=(-reach, reach), is_proportion=False, units=units)
        outliers = risks[second].less(risks[first])
        gaps.append(scores[second] - scores[first])
        ends.append(interval(as_score, groups, gaps[-1], steps, outliers, confidence.alpha))
        distances.append(np.abs(gaps[-1]) * groups.sizes / outliers.factor)
        unit_groups, steps = groups.by_unit(steps, units)
        squares.append(unit_groups.sums(steps * steps))
        differs = groups.by_unit((one.columns != other.columns).any(axis=0), units)[1]
        differing.append(unit_groups.sums(differs > 0))

    rows = np.array([groups.by_unit(row, units)[1] for row in values])
    # What rounding may add to a sum does not count, so that ties stay ties.
    slack = np.array([ROUNDING * unit_groups.sums(np.abs(row)) for row in rows])[places].sum(axis=1)
    sums = _Sums(np.array(distances) - slack, np.array(squares), np.array(differing))
    p_values = {
        test: _p_values(rows, places, unit_groups, sums, test, confidence)
        if both_tests or test == confidence.test
        else np.full_like(slack, np.nan)
        for test in TESTS
    }
    table = np.stack([gaps, *np.swapaxes(ends, 0, 1), *p_values.values()], axis=-1).tolist()
    return [
        [
            _judged(cell, size, first, confidence)
            for cell, size in zip(cells, groups.sizes.tolist(), strict=True)
        ]
        for (first, _), cells in zip(pairs, table, strict=True)
    ]


class _Sums(NamedTuple):
    """Over the units, by pair and group."""

    distances: Floats  # the size of the sum of their differences
    squares: Floats  # of their differences
    differing: Floats  # how many differ at all


def _p_values(
    rows: Floats, places: Ints, groups: Groups, sums: _Sums, test: str, confidence: Confidence
) -> Floats:
    distances, counts = sums.distances, groups.sizes.clip(2)
    is_tested = (distances > 0) & (sums.squares > 0) & (sums.differing > 1)
    z_scores = np.where(is_tested, distances, 0) / np.sqrt(np.where(is_tested, sums.squares, 1))
    bounds = _TAIL_FACTOR * np.vectorize(math.erfc)(z_scores / math.sqrt(2))
    p_values = np.where(is_tested, bounds, 1.0)
    if test == "bootstrap":  # which knows neither Student's t nor the n - 1 in a variance
        t = student_quantiles(confidence.alpha, counts - 1)
        distances = distances * normal_quantile(confidence.alpha) / t * np.sqrt(1 - 1 / counts)
    is_open = is_tested & (bounds > 1 / (confidence.resamples_for(1) + 1))
    for group in np.flatnonzero(is_open.any(axis=0)):
        some, own = is_open[:, group], rows[:, groups.items[group]]
        p_values[some, group] = share_as_far(
            own, places[some], distances[some, group], test, confidence
        )
    # The exact p-value if all that differ do so in one direction. No resampling can beat it.
    return np.maximum(p_values, 0.5 ** (sums.differing - 1).clip(0, 1000))  # type: ignore[no-any-return]


def _judged(cell: list[float], items: int, measure: Measure, confidence: Confidence) -> Difference:
    """Where the test and the interval disagree about 0, the end that is nearer to 0 gives way."""
    gap, low, high, permutation, bootstrap = cell
    p_value = permutation if confidence.test == "permutation" else bootstrap
    judged = verdict(measure, gap, p_value, confidence.alpha)
    if judged != "same":
        if low <= 0 <= high:
            end = gap * (1 - normal_quantile(confidence.alpha) / normal_quantile(p_value))
            low, high = (end, high) if gap > 0 else (low, end)
    elif low == low:
        low, high = min(low, 0.0), max(high, 0.0)
    is_bound = p_value <= 1 / (confidence.resamples_for(1) + 1)
    found = Difference(gap, low, high, permutation, bootstrap, p_value, judged, is_bound, items)
    return found if low == low else found._replace(low=None, high=None)
