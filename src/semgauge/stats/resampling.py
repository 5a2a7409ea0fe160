"""The paired permutation test and the paired bootstrap, on rows of values."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from semgauge._kernels.resampling import BLOCK_SIZE, add_draws, add_subsets
from semgauge.errors import InputError
from semgauge.options import fraction, one_of, whole_number
from semgauge.run.chunks import Chunk, counted_chunks
from semgauge.run.parallel import Workers, fan_out
from semgauge.stats.arrays import Floats, Ints

TESTS = ("permutation", "bootstrap")
USUAL_RESAMPLES, MOST_RESAMPLES = 1000, 1_000_000
# A batch has one seed. Its size follows from the units alone, so no result depends on the workers.
_BATCH_RESAMPLES, _BATCH_DRAWS = 1000, 1 << 25
_DRAW_SECONDS = 1e-10  # for each row


class Confidence(NamedTuple):
    """The level of intervals and tests, and how the tests resample."""

    alpha: float = 0.05
    seed: int = 0
    test: str = TESTS[0]
    resamples: int | None = None  # by default as many as the tests need
    n_jobs: int | None = 1

    @classmethod
    def checked(
        cls,
        alpha: float,
        seed: int,
        test: str = TESTS[0],
        resamples: int | None = None,
        n_jobs: int | None = 1,
    ) -> Confidence:
        if not 1e-9 <= fraction("confidence_alpha", alpha) <= 0.5:
            raise InputError("confidence_alpha must lie between 0 and 0.5; 95% intervals have 0.05")
        if resamples is not None:
            resamples = whole_number("resamples", resamples, 100, MOST_RESAMPLES)
        seed = whole_number("seed", seed, 0, 2**64 - 1)
        return cls(float(alpha), seed, one_of("test", test, TESTS), resamples, n_jobs)

    @property
    def least_counted(self) -> float:
        """The smallest p-value that the resamples can give."""
        return 1 / (self.resamples_for(1) + 1)

    def fewest_resamples(self, tests: int) -> int:
        """Holm's correction multiplies the smallest p-value that the resamples can tell."""
        return math.ceil(2 * tests / self.alpha)

    def resamples_for(self, tests: int) -> int:
        enough = max(USUAL_RESAMPLES, 2 * self.fewest_resamples(tests))
        return self.resamples or min(enough, MOST_RESAMPLES)


def share_as_far(rows: Floats, pairs: Ints, distances: Floats, confidence: Confidence) -> Floats:
    """For each pair of rows: how often chance alone parts their sums by its distance or more.

    The observation counts as one of the resamples.
    """
    used, places = np.unique(pairs, return_inverse=True)
    rows, (firsts, seconds) = rows[used], places.reshape(-1, 2).T
    resample = _swapped if confidence.test == "permutation" else _drawn

    def count(batch: Chunk) -> Ints:
        sums = resample(rows, batch.size, np.random.PCG64([confidence.seed, batch.first]))
        gaps = np.abs(sums[seconds] - sums[firsts])
        return (gaps >= distances[:, None]).sum(axis=1)  # type: ignore[no-any-return]

    resamples = confidence.resamples_for(1)
    step = max(1, min(_BATCH_RESAMPLES, _BATCH_DRAWS // rows.shape[1]))
    counts: list[Ints] = []
    batches = counted_chunks(resamples, step, rows.size * _DRAW_SECONDS)
    fan_out(count, batches, counts.append, Workers(confidence.n_jobs))
    return (np.sum(counts, axis=0) + 1) / (resamples + 1)  # type: ignore[no-any-return]


def _swapped(rows: Floats, resamples: int, bits: np.random.PCG64) -> Floats:
    """sums[row, resample], where each unit counts with either sign."""
    sums = np.zeros((len(rows), resamples))
    add_subsets(rows, bits.random_raw(), sums)
    return rows.sum(axis=1, keepdims=True) - 2 * sums  # type: ignore[no-any-return]


def _drawn(rows: Floats, resamples: int, bits: np.random.PCG64) -> Floats:
    """sums[row, resample] of units that are drawn with replacement, less the rows' own sums."""
    size, sums = rows.shape[1], np.zeros((len(rows), resamples))
    # To draw from all units is to draw how often each block is chosen, and then within the blocks.
    blocks = np.diff(np.arange(0, size, BLOCK_SIZE), append=size)
    # Unlike Generator's, RandomState's streams are the same in every version of numpy.
    counts = np.random.RandomState(bits).multinomial(size, blocks / size, resamples)
    add_draws(rows, np.ascontiguousarray(counts.T, np.int64), bits.random_raw(), sums)
    return sums - rows.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]
