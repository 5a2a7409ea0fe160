"""Scores under seeded resampling: of all the items, or of small groups of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from semgauge._kernels.resampling import MOST_DRAWN_FROM, add_draws, add_subsets
from semgauge.run.chunks import Chunk, counted_chunks
from semgauge.run.parallel import Workers, fan_out
from semgauge.stats.measure import Groups, Measure

if TYPE_CHECKING:
    from semgauge.stats.arrays import Floats, Ints

_GROUPS_AT_ONCE = 256  # bounds the memory of resampling
_BATCH = 250  # resamples with one seed; fixed, so that no result depends on the workers
_BATCH_ITEMS = 1 << 27  # a batch of a huge set is smaller, so that it can be interrupted
_COUNTS_AT_ONCE = 1 << 18
_DRAW_SECONDS = 1e-10  # for each column


def bootstrap(measures: Sequence[Measure], count: int, seed: int, n_jobs: int | None) -> Floats:
    """scores[measure, resample]. Measures of one kind see the same resamples, and so are paired."""
    summed = [measure for measure in measures if measure.rescore is None]
    columns, places = _stacked(summed)
    size = measures[0].columns.shape[1]
    # To draw from all items is to draw how often each block is chosen, and then within the blocks.
    blocks = np.diff(np.arange(0, size, MOST_DRAWN_FROM), append=size).astype(np.int64)

    def score_batch(rng: np.random.RandomState, resamples: int) -> Floats:
        counts = np.ascontiguousarray(rng.multinomial(size, blocks / size, resamples).T, np.int64)
        sums = np.zeros((len(columns), 1, resamples))
        add_draws(columns, blocks, counts, _seeds(rng, len(blocks)), sums)
        means = sums[:, 0] / size
        scores = {id(m): m.combine(means[place]) for m, place in zip(summed, places, strict=True)}
        if len(summed) < len(measures):
            scores |= _rescored([m for m in measures if m.rescore], rng, resamples)
        return np.array([scores[id(measure)] for measure in measures])

    return _in_batches(score_batch, columns, count, seed, n_jobs)


def permute(
    firsts: Sequence[Measure], seconds: Sequence[Measure], count: int, seed: int, n_jobs: int | None
) -> Floats:
    """differences[measure, permutation], with each item's two rows swapped by chance."""
    (first, places), (second, _) = _stacked(firsts), _stacked(seconds)
    size, gaps = first.shape[1], second - first
    first_means, second_means = (x.mean(axis=1, keepdims=True) for x in (first, second))

    def score_batch(rng: np.random.RandomState, resamples: int) -> Floats:
        sums = np.zeros((len(gaps), 1, resamples))
        add_subsets(gaps, np.array([size], np.int64), _seeds(rng, 1), sums)
        ones, others = first_means + sums[:, 0] / size, second_means - sums[:, 0] / size
        pairs = zip(firsts, places, strict=True)
        return np.array([m.combine(others[place]) - m.combine(ones[place]) for m, place in pairs])

    return _in_batches(score_batch, gaps, count, seed, n_jobs)


def resample_groups(
    groups: Groups, columns: Floats, items: Ints, count: int, seed: int, subsets: bool = False
) -> Iterator[tuple[Ints, Floats]]:
    """Resample these items within their small groups: (groups, sums[column, group, resample]).

    A resample draws as many items with replacement or, with `subsets`, takes each by chance. Every
    group starts from the seed, so its result does not depend on what other groups there are.
    """
    items = groups.sort(items)
    sizes = np.bincount(groups.members[items]).astype(np.int64, copy=False)
    present, first = np.flatnonzero(sizes), 0
    for start in range(0, len(present), _GROUPS_AT_ONCE):
        some = present[start : start + _GROUPS_AT_ONCE]
        stop = first + sizes[some].sum()
        values, seeds = columns.take(items[first:stop], 1), np.full(len(some), seed, np.uint64)
        sums = np.zeros((len(columns), len(some), count))
        if subsets:
            add_subsets(values, sizes[some], seeds, sums)
        else:
            add_draws(values, sizes[some], sizes[some, None].repeat(count, 1), seeds, sums)
        yield some, sums
        first = stop


def _stacked(measures: Sequence[Measure]) -> tuple[Floats, list[slice]]:
    """All their columns, with shared ones once, and where each measure's lie."""
    distinct = {id(measure.columns): measure.columns for measure in measures}
    stops = dict(zip(distinct, np.cumsum([len(x) for x in distinct.values()]), strict=True))
    places = [slice(stops[id(m.columns)] - len(m.columns), stops[id(m.columns)]) for m in measures]
    return np.ascontiguousarray(np.vstack(list(distinct.values()))), places


def _seeds(rng: np.random.RandomState, count: int) -> np.typing.NDArray[np.uint64]:
    return rng.randint(2**64, size=count, dtype=np.uint64)


def _rescored(
    measures: Sequence[Measure], rng: np.random.RandomState, resamples: int
) -> dict[int, Floats]:
    size = measures[0].columns.shape[1]
    pieces, step = [], max(_COUNTS_AT_ONCE // size, 1)
    for start in range(0, resamples, step):
        rows = min(step, resamples - start)
        draws = rng.randint(size, size=(rows, size), dtype=np.int64)
        draws += size * np.arange(rows)[:, None]
        counts = np.bincount(draws.ravel(), minlength=rows * size).reshape(rows, size)
        pieces.append([measure.rescore(counts) for measure in measures if measure.rescore])
    return dict(zip(map(id, measures), np.hstack(pieces), strict=True))


def _in_batches(
    score_batch: Callable[[np.random.RandomState, int], Floats],
    columns: Floats,
    count: int,
    seed: int,
    n_jobs: int | None,
) -> Floats:
    def work(chunk: Chunk) -> Floats:
        # Unlike Generator's, RandomState's streams are the same in every version of numpy.
        return score_batch(np.random.RandomState(np.random.PCG64([seed, chunk.first])), chunk.size)

    step = max(1, min(_BATCH, _BATCH_ITEMS // columns.shape[1]))
    batches = counted_chunks(count, step, columns.size * _DRAW_SECONDS)
    pieces: list[Floats] = []
    fan_out(work, batches, pieces.append, Workers(n_jobs))
    return np.hstack(pieces)
