"""The kernels against their twins, and the draws against their distributions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semgauge._kernels.resampling import add_draws, add_subsets
from semgauge.stats import Confidence
from semgauge.stats.resampling import _drawn, share_as_far
from tests.stats import twin

SIZES = st.sampled_from([1, 2, 7, 64, 65, 255, 256, 257, 600])


@given(SIZES, st.integers(1, 13), st.integers(0, 2**64 - 1))
def test_kernels_equal_their_twins(size, rows, seed):
    rng = np.random.default_rng(seed)
    values = rng.integers(-99, 99, (rows, size)).astype(float)
    counts = rng.integers(0, 40, (-(-size // 256), 2))
    subsets, draws = np.zeros((2, rows, 2))
    add_subsets(values, seed, subsets)
    add_draws(values, counts, seed, draws)
    assert subsets.tolist() == [twin.subset_sums(row, 2, seed) for row in values.tolist()]
    assert draws.tolist() == [twin.draw_sums(row, counts, seed) for row in values.tolist()]


def test_each_unit_is_drawn_as_the_multinomial_has_it():
    """Across the edges of the blocks, and in a short last one."""
    size, places = 600, [0, 255, 256, 511, 512, 599]
    rows = np.array([*np.eye(size)[places], np.arange(size) < 256, np.ones(size)])
    *singles, block, total = _drawn(rows, 20_000, np.random.PCG64(0))
    assert np.mean(singles, axis=1) == pytest.approx([0] * 6, abs=0.03)
    assert np.var(singles, axis=1) == pytest.approx([1] * 6, abs=0.05)
    assert block.var() == pytest.approx(256 * (1 - 256 / size), rel=0.04)
    assert not total.any()


@pytest.mark.parametrize("test", ["permutation", "bootstrap"])
def test_resamples_follow_from_the_seed_alone(test):
    rows, pairs = np.random.default_rng(0).random((2, 60_000)), np.array([[0, 1]] * 3)
    one, two, other = (
        share_as_far(rows, pairs, np.array([30, 60, 90]), Confidence(0.05, seed, test, None, jobs))
        for seed, jobs in ((5, 1), (5, 2), (6, 1))
    )
    assert one.tolist() == two.tolist() != other.tolist()
