"""Intervals and tests, against scipy and by simulation."""

import numpy as np
import pytest
from scipy import stats

from semgauge.stats import Confidence, Measure
from semgauge.stats.intervals import estimate
from semgauge.stats.measure import Groups
from semgauge.stats.significance import paired_p_values

ANY = (-np.inf, np.inf)


def equal_groups(count, size):
    return Groups(np.arange(count * size) % count)


def ratio(means):
    return means[0] / means[1]


@pytest.mark.parametrize(("hits", "size"), [(0, 5), (1, 30), (7, 7), (400, 1000)])
@pytest.mark.parametrize("alpha", [0.05, 0.2])
def test_proportions_get_wilsons_interval(hits, size, alpha):
    measure = Measure("", (np.arange(size) < hits)[None] * 1.0, is_proportion=True)
    expected = stats.binomtest(hits, size).proportion_ci(1 - alpha, "wilson")
    assert estimate(measure, equal_groups(1, size), Confidence(alpha))[1:, 0] == pytest.approx(
        expected
    )


@pytest.mark.parametrize("size", [20, 50, 51, 400])
@pytest.mark.parametrize("kind", ["reciprocal ranks", "skewed", "ratio"])
def test_intervals_cover_about_95_percent(kind, size):
    rng, count = np.random.default_rng(0), 600
    if kind == "reciprocal ranks":
        columns, truth = [1 / rng.geometric(0.2, count * size)], -0.25 * np.log(0.2)
    elif kind == "skewed":
        columns, truth = [rng.exponential(1, count * size)], 1
    else:
        totals = rng.integers(5, 40, count * size)
        columns, truth = [rng.binomial(totals, 0.7), totals], 0.7
    measure = Measure("", np.array(columns, float), limits=ANY)
    if kind == "ratio":
        measure = measure._replace(combine=ratio)
    _, low, high = estimate(measure, equal_groups(count, size), Confidence())
    assert 0.91 < np.mean((low <= truth) & (truth <= high)) < 0.98


def test_a_large_groups_interval_is_near_scipys_bootstrap():
    values = np.random.default_rng(0).lognormal(0, 1, 500)
    expected = stats.bootstrap([values], np.mean, random_state=0).confidence_interval
    ends = estimate(Measure("", values[None], limits=ANY), equal_groups(1, 500), Confidence())
    assert ends[1:, 0] == pytest.approx(expected, abs=0.02)


def test_intervals_are_seeded_in_range_and_absent_for_one_item():
    measure = Measure("", np.array([[1.0, *np.random.default_rng(0).random(9), 1, 1]]))
    groups = Groups(np.array([0, *[1] * 9, 2, 2]))
    first, again, other = (estimate(measure, groups, Confidence(seed=seed)) for seed in (1, 1, 2))
    assert np.isnan(first[1:, 0]).all()
    assert first[:, 2].tolist() == [1, 1, 1]
    assert first[:, 1].tolist() == again[:, 1].tolist() != other[:, 1].tolist()


@pytest.mark.parametrize("size", [1, 8, 40, 300])
@pytest.mark.parametrize("binary", [False, True])
def test_p_values_are_near_scipys(size, binary):
    rng = np.random.default_rng(size)
    first, second = rng.random((2, size)) + np.array([[0.05], [0]])
    if binary:
        first, second = first.round(), second.round()
    [actual] = paired_p_values(
        Measure("", first[None]), Measure("", second[None]), equal_groups(1, size), 0
    )
    expected = 1
    if size > 1:
        test = stats.permutation_test(
            [first - second], np.mean, permutation_type="samples", random_state=0
        )
        expected = test.pvalue
    assert actual == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("size", [15, 200])
def test_about_5_percent_of_alarms_are_false(size):
    first, second = (
        Measure("", 1 / x[None]) for x in np.random.default_rng(0).geometric(0.2, (2, 1000 * size))
    )
    assert 0.03 < np.mean(paired_p_values(first, second, equal_groups(1000, size), 0) < 0.05) < 0.07
