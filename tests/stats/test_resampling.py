"""The kernels against their twins, and whole-sample verdicts against scipy and by simulation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from semgauge._kernels.resampling import add_draws, add_subsets
from semgauge.stats import Confidence, Measure
from semgauge.stats.resampling import bootstrap
from semgauge.stats.significance import holm
from semgauge.stats.verdicts import Resampler
from tests.stats import twin

SIZES = st.lists(st.sampled_from([1, 2, 7, 64, 65, 255, 256]), min_size=1, max_size=3)


@given(SIZES, st.integers(1, 13), st.integers(0, 2**32), st.booleans(), st.booleans())
def test_kernels_equal_their_twins(sizes, width, seed, subsets, pooled):
    rng = np.random.default_rng(seed)
    values = rng.integers(-99, 99, (width, sum(sizes))).astype(float)
    counts = rng.integers(0, 40, (len(sizes), 2))
    seeds = rng.integers(2**64, size=len(sizes), dtype=np.uint64)
    sums = np.zeros((width, 1 if pooled else len(sizes), 2))
    if subsets:
        add_subsets(values, np.array(sizes, np.int64), seeds, sums)
    else:
        add_draws(values, np.array(sizes, np.int64), counts, seeds, sums)
    expected = np.array(
        [
            [
                twin.subset_sums(group, 2, own) if subsets else twin.draw_sums(group, draws, own)
                for group, draws, own in zip(
                    np.split(column, np.cumsum(sizes)[:-1]), counts, seeds.tolist(), strict=True
                )
            ]
            for column in values
        ]
    )
    assert sums.tolist() == (expected.sum(axis=1, keepdims=True) if pooled else expected).tolist()


def ratio(means):
    return means[0] / means[1]


def systems(rng, size, gain):
    """Two parsers' (matched, total) on items whose sizes and difficulty they share."""
    totals, ease = rng.integers(3, 60, size), rng.beta(7, 3, size)
    matched = (rng.binomial(totals, ease * skill) for skill in (0.9, 0.9 + gain))
    return [np.array([found, totals], float) for found in matched]


def judge(first, second, resamples=1000, seed=0):
    measures = {
        name: [Measure("f", columns, combine=ratio)] for name, columns in enumerate([first, second])
    }
    estimates, differences = Resampler(Confidence(0.05, seed), resamples, 1).judge(measures)
    return estimates[0]["f"], differences[1]["f"]


@pytest.mark.parametrize("size", [200, 256, 700])
def test_intervals_and_p_values_are_scipys(size):
    first, second = systems(np.random.default_rng(size), size, 0.006)
    estimate, difference = judge(first, second, 20_000)

    def score(matched, totals, axis):
        return matched.sum(axis) / totals.sum(axis)

    def gap(ones, others, totals, axis):
        return score(others, totals, axis) - score(ones, totals, axis)

    options = {"paired": True, "method": "percentile", "random_state": 0}
    own = stats.bootstrap(first, score, **options)
    paired = stats.bootstrap([first[0], *second], gap, **options)
    permuted = stats.permutation_test(
        [first[0], second[0]],
        lambda ones, others, axis: gap(ones, others, first[1], axis),
        permutation_type="samples",
        random_state=0,
    )
    assert estimate[1:3] == pytest.approx(own.confidence_interval, abs=0.1 * own.standard_error)
    assert difference[1:3] == pytest.approx(
        paired.confidence_interval, abs=0.1 * paired.standard_error
    )
    assert difference.p_permutation == pytest.approx(permuted.pvalue, abs=0.025)
    below = np.mean(paired.bootstrap_distribution <= 0)
    assert difference.p_bootstrap == pytest.approx(2 * min(below, 1 - below), abs=0.025)


@pytest.mark.parametrize("size", [15, 100, 600])
def test_about_5_percent_false_alarms_and_95_percent_coverage(size):
    rng = np.random.default_rng(size)
    runs = [judge(*systems(rng, size, 0), 399, seed) for seed in range(1000)]
    assert 0.925 < np.mean([own.low <= 0.63 <= own.high for own, _ in runs]) < 0.97
    assert 0.925 < np.mean([gap.low <= 0 <= gap.high for _, gap in runs]) < 0.97
    assert 0.025 < np.mean([gap.p_permutation < 0.05 for _, gap in runs]) < 0.07
    assert 0.025 < np.mean([gap.p_bootstrap < 0.05 for _, gap in runs]) < 0.07


def test_each_item_is_drawn_as_the_multinomial_has_it():
    """Across the edges of the blocks, and in a short last one."""
    size, places = 600, [0, 255, 256, 511, 512, 599]
    columns = [np.eye(size)[place] for place in places] + [np.arange(size) < 256, np.ones(size)]
    measures = [Measure("", np.array([column], float)) for column in columns]
    *singles, block, total = bootstrap(measures, 20_000, 0, 1) * size
    assert np.mean(singles, axis=1) == pytest.approx([1] * 6, abs=0.03)
    assert np.var(singles, axis=1) == pytest.approx([1] * 6, abs=0.05)
    assert block.var() == pytest.approx(256 * (1 - 256 / size), rel=0.04)
    assert total == pytest.approx(size)


def test_resamples_follow_from_the_seed_alone():
    measures = [Measure("", np.random.default_rng(0).random((1, 60_000)))]
    one, two, other = (bootstrap(measures, 1000, *x) for x in ((5, 1), (5, 2), (6, 1)))
    assert one.tolist() == two.tolist() != other.tolist()
    assert len(set(one[0].tolist())) == 1000


def test_equal_systems_and_a_single_item():
    first, second = systems(np.random.default_rng(0), 30, 0.1)
    assert judge(first, first.copy())[1][:5] == (0, 0, 0, 1, 1)
    estimate, difference = judge(first[:, :1], second[:, :1])
    assert (estimate[1:3], difference[1:5]) == ((None, None), (None, None, 1, 1))


def test_five_differing_items_are_never_significant():
    first = systems(np.random.default_rng(0), 1000, 0)[0]
    second = first + np.outer([1, 0], np.arange(1000) < 5)
    assert min(min(judge(first, second, 100, seed)[1][3:5]) for seed in range(50)) == 1 / 16


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert (holm([0.6, 0.7]), holm([])) == ([1, 1], [])
