"""Filtered ranks from a matrix of scores."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semgauge._kernels.kg import rank_rows
from semgauge.errors import InputError, ItemError
from semgauge.kg.metrics import adjusted_index
from semgauge.run.chunks import Chunk, check_counts, counted_chunks
from semgauge.run.parallel import Workers, fan_out
from semgauge.stats.arrays import Ints

# (first row, row after the last) -> their known answers, as CSR bounds and columns
KnownRows = Callable[[int, int], tuple[Ints, Ints]]
Side = Literal["head", "tail"]
Ties = Literal["realistic", "optimistic", "pessimistic"]

_SCORE_SECONDS = 2.5e-10
_BLOCK_SCORES = 1 << 22  # at most, of the scores that have to be converted at one time


class Ranks(NamedTuple):
    """For a target with G higher and T equal other scores: G + 1, G + T + 1, and their mean."""

    optimistic: Ints
    pessimistic: Ints
    realistic: NDArray[np.float64]
    candidates: Ints

    @classmethod
    def concatenate(cls, batches: Iterable[Ranks]) -> Ranks:
        columns = [np.concatenate(column) for column in zip(*batches, strict=True)]
        if not columns:
            raise InputError("there are no ranks yet")
        return cls(*columns)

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

    Example:
        >>> filtered_ranks([[0.9, 0.5, 0.7]], [1], known=[[True, False, False]]).realistic
        array([2.])
    """
    scores = as_scores(scores)
    return rank_scores(scores, as_array(targets), _known_rows(known, scores.shape), n_jobs)


def as_array(values: Any) -> NDArray[Any]:
    if hasattr(values, "detach"):  # a PyTorch tensor, perhaps on a GPU or in bfloat16
        values = values.detach().cpu()
        values = (
            values.float() if values.is_floating_point() and values.element_size() < 4 else values
        )
    if type(values).__name__ == "MaskedArray":
        raise InputError("a masked array's mask would be lost; pass it as `known`")
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError("expected an array, but its rows differ in length") from None


def as_scores(scores: Any, source: str = "scores") -> NDArray[Any]:
    matrix = as_array(scores)
    if matrix.ndim != 2 or matrix.dtype.kind not in "fiub" or not 0 < matrix.shape[1] < 2**31:
        found = f"{matrix.dtype} of shape {matrix.shape}"
        raise InputError(f"expected numbers in rows of entities, but found {found}", source)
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
    rows, columns = scores.shape
    check_counts([(source, rows), ("targets", len(targets))], "rows")
    targets = np.ascontiguousarray(targets, np.int64)
    dtype = np.float32 if np.can_cast(scores.dtype, np.float32) else np.float64
    step = max(1, _BLOCK_SCORES // columns)

    def rank_chunk(chunk: Chunk) -> Ints:
        start, stop = chunk.first, chunk.first + chunk.size
        block = np.require(scores[start:stop], dtype, ["C_CONTIGUOUS", "ALIGNED"])
        counts = np.empty((3, chunk.size), np.int64)
        try:
            rank_rows(block, targets[start:stop], *known_rows(start, stop), counts)
        except ItemError as error:
            raise InputError(error.cause, f"{source}[{start + error.index}]") from None
        return counts

    chunks = counted_chunks(rows, step, columns * _SCORE_SECONDS)
    pieces: list[Ints] = []
    fan_out(rank_chunk, chunks, pieces.append, Workers(n_jobs))
    optimistic, pessimistic, candidates = np.concatenate(pieces, axis=1)
    return Ranks(optimistic, pessimistic, (optimistic + pessimistic) / 2, candidates)


def _known_rows(known: Any, shape: tuple[int, ...]) -> KnownRows:
    if known is None:
        return lambda start, stop: (np.zeros(stop - start + 1, np.int64), np.empty(0, np.int64))
    is_sparse = hasattr(known, "tocsr")
    known = known.tocsr() if is_sparse else as_array(known)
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
