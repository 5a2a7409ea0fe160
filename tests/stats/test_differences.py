"""Paired tests, against scipy, and how they agree with their intervals."""

import numpy as np
import pytest
from scipy import stats

from semgauge.stats import Confidence, Measure, Parts, mean_of_runs
from semgauge.stats.differences import corrected, differences
from semgauge.stats.groups import Groups


def difference(first, later, **options):
    first, later = (x if isinstance(x, Measure) else Measure.mean("", x) for x in (first, later))
    groups = Groups.whole(first.columns.shape[1])
    return differences([(first, later)], groups, Confidence(**options), both_tests=True)[0][0]


def parsers(size, gain):
    """Two parsers' matched triples, on items whose sizes and difficulty they share."""
    rng = np.random.default_rng(size)
    totals, ease = rng.integers(3, 60, size), rng.beta(7, 3, size)
    return *(rng.binomial(totals, ease * skill) for skill in (0.9, 0.9 + gain)), totals


@pytest.mark.parametrize("size", [200, 256, 700])
def test_a_ratios_p_values_are_scipys(size):
    first, later, totals = columns = parsers(size, 0.006)
    found = difference(*(Measure.ratio("", x, totals) for x in (first, later)), resamples=20_000)

    def gap(ones, others, wholes=totals, axis=-1):
        return (others - ones).sum(axis) / wholes.sum(axis)

    drawn = stats.bootstrap(columns, gap, paired=True, method="percentile", random_state=0)
    swapped = stats.permutation_test(columns[:2], gap, permutation_type="samples", random_state=0)
    below = np.mean(drawn.bootstrap_distribution <= 0)
    assert found.difference == pytest.approx(gap(first, later))
    assert found[1:3] == pytest.approx(drawn.confidence_interval, abs=0.2 * drawn.standard_error)
    assert found.p_permutation == pytest.approx(swapped.pvalue, abs=0.025)
    assert found.p_bootstrap == pytest.approx(2 * min(below, 1 - below), abs=0.025)


@pytest.mark.parametrize("size", [8, 40])
@pytest.mark.parametrize("digits", [0, 9])
def test_few_or_tied_items_get_scipys_p_value(size, digits):
    first, later = np.random.default_rng(size).random((2, size)).round(digits)
    expected = stats.permutation_test(
        [later - first], np.mean, permutation_type="samples", random_state=0
    )
    found = difference(first, later, resamples=10_000)
    assert found.p_value == pytest.approx(expected.pvalue, abs=0.03)


@pytest.mark.parametrize("test", ["permutation", "bootstrap"])
@pytest.mark.parametrize("size", [4, 8, 30])
def test_a_verdict_is_given_just_where_the_interval_leaves_out_0(test, size):
    first, later = np.random.default_rng(0).random((2, 1, 500 * size)) ** [[[5]], [[2]]]
    pair, groups = (Measure("", first), Measure("", later)), Groups(np.arange(500 * size) // size)
    [found] = differences([pair], groups, Confidence(test=test))
    assert [x.verdict == "same" for x in found] == [x.low <= 0 <= x.high for x in found]
    assert all(x.low <= x.difference <= x.high for x in found)


def test_turning_a_pair_round_turns_only_the_sign():
    first, later = np.random.default_rng(0).random((2, 50))
    one, other = difference(first, later), difference(later, first)
    assert one[:6] == pytest.approx((-other.difference, -other.high, -other.low, *other[3:6]))


def test_equal_systems_and_a_single_item():
    same = difference(np.linspace(0, 1, 30), np.linspace(0, 1, 30))
    assert (same.difference, same.low, same[3:7]) == (0, -same.high, (1, 1, 1, "same"))
    assert difference([0.1], [0.9])[1:7] == (None, None, 1, 1, 1, "same")


def test_five_differing_units_are_never_significant():
    first, _, totals = parsers(1000, 0)
    pair = [Measure.ratio("", first + gain * (np.arange(1000) < 10), totals) for gain in (0, 1)]
    assert difference(*pair).verdict == "better"
    pair = [measure._replace(units=np.arange(1000) // 2) for measure in pair]
    assert min(min(difference(*pair, seed=seed)[3:5]) for seed in range(20)) == 1 / 16


def test_a_p_value_below_the_resamples_reach_is_a_true_bound():
    for wins in (65, 70, 80, 100):
        later = np.arange(100) < wins
        found = difference(~later, later, resamples=100)
        assert found.is_bound
        assert stats.binomtest(wins, 100).pvalue <= found.p_value <= 1 / 101
    assert not difference(~later[:6], later[:6]).is_bound


def test_only_the_items_that_both_answered_are_tested():
    first, later = np.random.default_rng(0).random((2, 60))
    first[:10] = later[50:] = np.nan
    found = difference(first, later)
    assert (found, found.items) == (difference(first[10:50], later[10:50]), 40)
    assert difference(first[:10], later[:10])[1:7] == (None, None, 1, 1, 1, "same")


def test_only_the_parts_that_both_answered_are_tested():
    values = np.random.default_rng(0).random((30, 4))

    def measure(answered):
        ratio = Measure.ratio("", (values * answered).sum(axis=1), answered.sum(axis=1))
        return ratio._replace(parts=Parts(answered, measure))

    easy, everything = measure(values > 0.3), measure(values >= 0)
    assert easy.score > everything.score
    assert difference(everything, easy).difference == 0


def test_a_mean_of_runs_is_tested_against_a_single_run():
    first, later, totals = parsers(100, 0.05)
    one, other = (Measure.ratio("", matched, totals) for matched in (first, later))
    found = difference(one, mean_of_runs([other, other]))
    assert found[:5] == pytest.approx(difference(one, other)[:5])


def test_holms_correction():
    clear = difference(np.zeros(30), np.ones(30))
    family = {p: clear._replace(p_value=p, is_bound=p < 0.01) for p in (0.01, 0.04, 0.03, 0.005)}
    assert [x[5:8] for x in corrected(family, 0.05).values()] == [
        (0.03, "better", False),
        (0.06, "same", False),
        (0.06, "same", False),
        (0.02, "better", True),
    ]
