"""Filtered ranks from a matrix of scores."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semgauge._kernels.kg import rank_rows
from semgauge.errors import InputError, ItemError
from semgauge.kg.arrays import BFLOAT16, as_array, as_numbers
from semgauge.kg.metrics import adjusted_index
from semgauge.kg.options import Ties
from semgauge.options import one_of
from semgauge.run.chunks import Chunk, check_counts, counted_chunks
from semgauge.run.parallel import Workers, fan_out
from semgauge.stats.arrays import Ints

# (first row, row after the last) -> their known answers, as CSR bounds and columns
KnownRows = Callable[[int, int], tuple[Ints, Ints]]

_HALF_INFINITIES = {np.dtype(np.float16): 0x7C00, BFLOAT16: 0x7F80}
_SCORE_SECONDS = 2.5e-10
_BLOCK_SCORES = 1 << 22  # at most, of the scores that have to be converted at one time


class Ranks(NamedTuple):
    """Each answer's rank under the three rules for ties.

    Attributes:
        optimistic: 1 plus the number of candidates that score higher than the answer.
        pessimistic: That, plus the number of other candidates with the answer's score.
        realistic: The mean of those two.
        candidates: The number of entities that were ranked, with the answer.
    """

    optimistic: Ints
    pessimistic: Ints
    realistic: NDArray[np.float64]
    candidates: Ints

    @classmethod
    def of(cls, counts: Ints) -> Ranks:
        """From three rows: the optimistic ranks, the pessimistic ones, and the candidates."""
        optimistic, pessimistic, candidates = counts
        return cls(optimistic, pessimistic, (optimistic + pessimistic) / 2, candidates)

    @classmethod
    def concatenate(cls, batches: Iterable[Ranks]) -> Ranks:
        """The ranks of several batches, one after another."""
        columns = [np.concatenate(column) for column in zip(*batches, strict=True)]
        if not columns:
            raise InputError("there are no ranks yet")
        return cls(*columns)

    def by_rule(self, ties: Ties) -> NDArray[np.float64]:
        """The ranks under one of the three rules for ties."""
        return np.asarray(getattr(self, one_of("ties", ties, get_args(Ties))), np.float64)

    @property
    def adjusted_mean_rank_index(self) -> float:
        """1 is perfect, and 0 is what chance gives."""
        means = np.array([self.realistic.mean(), (self.candidates.mean() + 1) / 2])
        return float(adjusted_index(means))


def filtered_ranks(
    scores: ArrayLike, targets: ArrayLike, known: Any = None, *, n_jobs: int | None = None
) -> Ranks:
    """Rank each row's target column, higher scores first, in one pass and with no copy.

    Args:
        scores: An array, memory map or tensor, with a row for each query and a column for each
            entity.
        targets: The column of each row's true answer.
        known: The other true answers, which are left out: a scipy sparse matrix or a mask, of the
            shape of `scores`. A target itself is never left out.
        n_jobs: The number of threads. By default there is one for each CPU.

    Returns:
        Each row's rank under the three rules for ties, and its number of candidates.

    Raises:
        InputError: A score is NaN, a target is no column, or the shapes do not agree.

    Examples:
        >>> filtered_ranks([[0.9, 0.5, 0.7]], [1], known=[[True, False, False]]).realistic
        array([2.])
    """
    scores = as_scores(scores)
    return rank_scores(scores, as_array(targets), _known_rows(known, scores.shape), n_jobs)


def sampled_ranks(positive: ArrayLike, negatives: ArrayLike, *, n_jobs: int | None = None) -> Ranks:
    """Rank each true triple among its own sample of false ones, as OGB's evaluator does.

    Args:
        positive: The score of each true triple, as an array or a tensor. Higher is better.
        negatives: A row of the false triples' scores for each true one.
        n_jobs: The number of threads. By default there is one for each CPU.

    Returns:
        The ranks, for `score_ranks`. OGB's are the `realistic` ones.

    Raises:
        InputError: A score is NaN, or the shapes do not agree.

    Examples:
        >>> sampled_ranks([0.5, 0.9], [[0.7, 0.5, 0.1], [0.2, 0.3, 0.4]]).realistic
        array([2.5, 1. ])
    """
    others, own = as_scores(negatives, "negatives"), as_numbers(positive)
    if own.dtype.kind not in "fiub" or own.shape[1:] not in ((), (1,)) or not own.ndim:
        raise InputError(
            f"expected a number for each row, but found the shape {own.shape}", "positive"
        )
    check_counts([("positive", len(own)), ("negatives", len(others))], "rows")
    shape = len(own), others.shape[1] + 1

    def block(rows: slice) -> NDArray[Any]:
        return np.column_stack([own[rows], as_numbers(others[rows])])

    targets = np.zeros(len(own), np.int64)
    return _rank_blocks(block, shape, targets, _known_rows(None, shape), n_jobs, "scores")


def as_scores(scores: Any, source: str = "scores") -> NDArray[Any]:
    matrix = as_array(scores)
    is_numeric = matrix.dtype.kind in "fiub" or matrix.dtype == BFLOAT16
    if matrix.ndim != 2 or not is_numeric or not 0 < matrix.shape[1] < 2**31:
        found = f"{matrix.dtype} of shape {matrix.shape}"
        raise InputError(
            f"expected a matrix of scores, with a row for each query, but found {found}", source
        )
    return matrix


def rank_scores(
    scores: NDArray[Any],
    targets: NDArray[Any],
    known_rows: KnownRows,
    n_jobs: int | None,
    source: str = "scores",
) -> Ranks:
    if targets.ndim != 1 or (targets.size and targets.dtype.kind not in "iu"):
        raise InputError("expected a whole number for each row", "targets")
    check_counts([(source, len(scores)), ("targets", len(targets))], "rows")
    targets = np.ascontiguousarray(targets, np.int64)
    return _rank_blocks(scores.__getitem__, scores.shape, targets, known_rows, n_jobs, source)


def _rank_blocks(
    block_at: Callable[[slice], NDArray[Any]],
    shape: tuple[int, ...],
    targets: Ints,
    known_rows: KnownRows,
    n_jobs: int | None,
    source: str,
) -> Ranks:
    rows, columns = shape

    def rank_chunk(chunk: Chunk) -> Ints:
        start, stop = chunk.first, chunk.first + chunk.size
        block, infinity = _for_kernel(block_at(slice(start, stop)))
        counts = np.empty((3, chunk.size), np.int64)
        try:
            rank_rows(
                block, targets[start:stop], *known_rows(start, stop), counts, infinity=infinity
            )
        except ItemError as error:
            raise InputError(error.cause, f"{source}[{start + error.index}]") from None
        return counts

    chunks = counted_chunks(rows, max(1, _BLOCK_SCORES // columns), columns * _SCORE_SECONDS)
    pieces: list[Ints] = []
    fan_out(rank_chunk, chunks, pieces.append, Workers(n_jobs))
    return Ranks.of(np.concatenate(pieces, axis=1))


def _for_kernel(block: NDArray[Any]) -> tuple[NDArray[Any], int]:
    """Scores of half precision go as their bits, with the bits that their format has for inf."""
    if block.dtype in _HALF_INFINITIES:
        return np.require(block.view(np.int16), None, ["C", "A"]), _HALF_INFINITIES[block.dtype]
    dtype = np.float32 if np.can_cast(block.dtype, np.float32) else np.float64
    return np.require(block, dtype, ["C", "A"]), 0


def _known_rows(known: Any, shape: tuple[int, ...]) -> KnownRows:
    if known is None:
        return lambda start, stop: (np.zeros(stop - start + 1, np.int64), np.empty(0, np.int64))
    is_sparse = hasattr(known, "tocsr")
    known = known.tocsr() if is_sparse else as_numbers(known)
    if known.shape != shape:
        raise InputError(f"its shape is {known.shape}, but that of the scores is {shape}", "known")

    def from_mask(start: int, stop: int) -> tuple[Ints, Ints]:
        places = np.flatnonzero(known[start:stop])
        return places.searchsorted(np.arange(stop - start + 1) * shape[1]), places % shape[1]

    def from_sparse(start: int, stop: int) -> tuple[Ints, Ints]:
        bounds = known.indptr[start : stop + 1].astype(np.int64)
        return bounds - bounds[0], known.indices[bounds[0] : bounds[-1]].astype(np.int64)

    if is_sparse and not (known.has_canonical_format and known.data.all()):
        known = known.copy()  # a column listed twice is left out once, and a stored zero not at all
        known.sum_duplicates()
        known.eliminate_zeros()
    return from_sparse if is_sparse else from_mask
