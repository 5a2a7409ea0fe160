"""Intervals, against scipy and in the cases that have too little to go by."""

import numpy as np
import pytest
from scipy import stats

from semgauge.stats import Measure, geometric_mean
from semgauge.stats.groups import Groups
from semgauge.stats.intervals import estimate
from semgauge.stats.student import student_p_value, student_quantiles


def whole(measure, alpha=0.05):
    return estimate(measure, Groups.whole(measure.columns.shape[1]), alpha)[0]


@pytest.mark.parametrize("alpha", [0.5, 0.05, 1e-3, 1e-9])
def test_students_quantiles_are_exact(alpha):
    degrees = np.array([*range(1, 60), 100, 400, 10**6])
    expected = stats.t.isf(alpha / 2, degrees)
    assert student_quantiles(alpha, degrees) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("degrees", [1, 2, 8, 351, 40_000])
def test_students_p_values_are_scipys(degrees):
    for t in (0, 0.01, 1, -2.9, 3.1, 12, np.inf):
        expected = 2 * stats.t.sf(abs(t), degrees)
        assert student_p_value(t, degrees) == pytest.approx(expected, rel=1e-6, abs=0)


@pytest.mark.parametrize("values", [[3, 5], [3, 4, 5]])
def test_two_or_three_items_get_students_interval(values):
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert whole(Measure.mean("", values))[1:3] == pytest.approx(expected)


@pytest.mark.parametrize(("hits", "size"), [(0, 5), (1, 30), (20, 20), (400, 1000)])
@pytest.mark.parametrize("alpha", [0.05, 0.2])
def test_proportions_get_wilsons_interval(hits, size, alpha):
    expected = stats.binomtest(hits, size).proportion_ci(1 - alpha, "wilson")
    values = np.arange(size) < hits
    assert whole(Measure.mean("", values), alpha)[1:3] == pytest.approx(expected)
    twice = Measure.mean("", np.tile(values, 2))._replace(units=np.tile(np.arange(size), 2))
    assert whole(twice, alpha)[1:3] == pytest.approx(expected)


def test_copies_of_an_item_in_one_unit_add_nothing():
    values = np.random.default_rng(0).random(40) ** 3
    twice = Measure.mean("", np.tile(values, 2))._replace(units=np.tile(np.arange(40), 2))
    once = whole(Measure.mean("", values))
    assert whole(twice) == pytest.approx(once)
    assert estimate(twice, Groups(np.arange(80) // 40), 0.05) == [pytest.approx(once)] * 2


def test_equal_scores_are_no_certainty():
    assert whole(Measure("", np.ones((1, 20))))[:3] == pytest.approx((1, 0.8389, 1), abs=1e-4)
    sparse = np.arange(1000) < 20
    assert whole(Measure.ratio("", sparse, sparse))[:3] == pytest.approx((1, 0.8389, 1), abs=1e-4)
    assert whole(Measure.mean("", [7] * 20))[:3] == (7, None, None)


def test_too_few_units_get_no_interval():
    assert whole(Measure.mean("", [0.5]))[:3] == (0.5, None, None)
    assert whole(Measure.mean("", [1]))[:3] == (1, None, None)
    assert whole(Measure.mean("", range(49))._replace(fewest_units=50))[:3] == (24, None, None)


def test_a_large_sets_interval_is_near_scipys_bootstrap():
    rng = np.random.default_rng(0)
    totals = rng.integers(3, 60, 2000)
    columns = rng.binomial(totals, rng.beta(7, 3, 2000)), totals

    def ratio(parts, wholes, axis):
        return parts.sum(axis) / wholes.sum(axis)

    expected = stats.bootstrap(columns, ratio, paired=True, method="percentile", random_state=0)
    assert whole(Measure.ratio("", *columns))[1:3] == pytest.approx(
        expected.confidence_interval, abs=0.15 * expected.standard_error
    )


def test_a_bucket_gets_the_interval_that_it_would_alone():
    rng = np.random.default_rng(0)
    measure, members = geometric_mean("", rng.geometric(0.1, 90)), rng.integers(3, size=90)
    alone = [pytest.approx(whole(measure.only(members == group))) for group in range(3)]
    assert estimate(measure, Groups(members), 0.05) == alone


def test_huge_values_do_not_overflow():
    low, high = whole(geometric_mean("", np.array([1, 1e9])), 0.001)[1:3]
    assert (low, np.isfinite(high)) == (1, True)
    assert whole(Measure.mean("", [1e150, 2e150, 7]))[1:3] == (None, None)


def test_a_bucket_with_no_answer_has_no_score():
    measure = Measure.mean("", [0.2, 0.4, np.nan, np.nan])
    some, none = estimate(measure, Groups(np.array([0, 0, 1, 1])), 0.05)
    assert (some.score, np.isnan(none.score), none.low) == (pytest.approx(0.3), True, None)
