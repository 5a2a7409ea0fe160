"""Differences between systems on the same items, with their intervals, p-values and verdicts."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from semgauge.stats.arrays import Floats, Ints
from semgauge.stats.groups import Groups
from semgauge.stats.intervals import ROUNDING, Estimate, Spread
from semgauge.stats.measure import Measure, answered_by_all
from semgauge.stats.resampling import TESTS, Confidence, share_as_far
from semgauge.stats.student import normal_quantile, student_quantiles

Key = TypeVar("Key")
Pair = tuple[Measure, Measure]  # one score, of the first system and of a later one

# A sum of values with random signs has at most this many times the tail of a normal distribution
# (Bentkus and Dzindzalieva, 2015). So a clear difference needs no resamples.
_TAIL_FACTOR = 3.18


class Difference(NamedTuple):
    """A later system's score minus the first system's. The p-values are two-sided."""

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
    for number, pair in enumerate(pairs):
        shared = answered_by_all(pair)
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


class _Gap(NamedTuple):
    """What a pair's items show, by group."""

    difference: Floats
    low: Floats
    high: Floats
    distance: Floats  # between the sums of the two systems' values, as the tests take it
    squares: Floats  # the sum of those of the units' differences
    differing: Floats  # how many units differ at all


def _on_the_same_items(
    pairs: Sequence[Pair], groups: Groups, confidence: Confidence, both_tests: bool
) -> list[list[Difference]]:
    """Each system's values are resampled once, however many pairs it is in."""
    shared = answered_by_all(pairs[0])
    groups, distinct = groups.of(shared), {id(m): m for pair in pairs for m in pair}
    row_of = {key: row for row, key in enumerate(distinct)}
    places = np.array([[row_of[id(measure)] for measure in pair] for pair in pairs])
    spreads = [Spread.of(measure.only(shared), groups) for measure in distinct.values()]
    gaps = _Gap(*np.stack([_gap(spreads[a], spreads[b], confidence.alpha) for a, b in places], 1))

    units = spreads[0].measure.units
    rows = np.array([groups.unit_sums(spread.values, units) for spread in spreads])
    # What rounding may add to a sum does not count, so that ties stay ties.
    slack = ROUNDING * np.array([groups.sums(np.abs(spread.values)) for spread in spreads])
    gaps = gaps._replace(distance=gaps.distance - slack[places].sum(axis=1))
    p_values = [
        _p_values(rows, places, groups.of_units(units), gaps, confidence._replace(test=test))
        if both_tests or test == confidence.test
        else np.full_like(gaps.distance, np.nan)
        for test in TESTS
    ]
    table, sizes = np.stack([*gaps[:3], *p_values], -1).tolist(), groups.sizes.tolist()
    return [
        [_judged(cell, size, first, confidence) for cell, size in zip(cells, sizes, strict=True)]
        for (first, _), cells in zip(pairs, table, strict=True)
    ]


def _gap(first: Spread, later: Spread, alpha: float) -> _Gap:
    gap, groups, units = later.less(first), first.groups, first.measure.units
    steps = groups.unit_sums(gap.values, units)
    ones, others = first.measure.columns, later.measure.columns
    if ones.shape != others.shape:  # means of unequally many runs
        ones, others = first.values[None], later.values[None]
    differs = groups.unit_sums((ones != others).any(axis=0), units)
    squares, differing = map(groups.of_units(units).sums, (steps * steps, differs > 0))
    low, high = gap.interval(alpha)
    distances = np.abs(gap.scores) * groups.sizes / gap.caution
    return _Gap(gap.scores, low, high, distances, squares, differing)


def _p_values(
    rows: Floats, places: Ints, groups: Groups, gaps: _Gap, confidence: Confidence
) -> Floats:
    distances, counts = gaps.distance, groups.sizes.clip(2)
    is_tested = (distances > 0) & (gaps.squares > 0) & (gaps.differing > 1)
    z_scores = np.where(is_tested, distances, 0) / np.sqrt(np.where(is_tested, gaps.squares, 1))
    p_values = np.minimum(_TAIL_FACTOR * np.vectorize(math.erfc)(z_scores / math.sqrt(2)), 1)
    if confidence.test == "bootstrap":  # which knows neither Student's t nor a variance's n - 1
        t = student_quantiles(confidence.alpha, counts - 1)
        distances = distances * normal_quantile(confidence.alpha) / t * np.sqrt(1 - 1 / counts)
    is_open = is_tested & (p_values > confidence.least_counted)
    for group in np.flatnonzero(is_open.any(axis=0)):
        some = is_open[:, group]
        own = rows if len(counts) == 1 else rows.take(groups.items[group], 1)
        p_values[some, group] = share_as_far(own, places[some], distances[some, group], confidence)
    # The exact p-value if all that differ do so in one direction. No resampling can beat it.
    return np.maximum(p_values, 0.5 ** (gaps.differing - 1).clip(0, 1000))  # type: ignore[no-any-return]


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
    is_bound = p_value <= confidence.least_counted
    found = Difference(gap, low, high, permutation, bootstrap, p_value, judged, is_bound, items)
    return found if low == low else found._replace(low=None, high=None)
