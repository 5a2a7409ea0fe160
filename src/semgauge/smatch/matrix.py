"""Scores of many graphs against many, with each graph read once."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semgauge.errors import InputError, ItemError
from semgauge.io.blocks import Block, read_blocks
from semgauge.io.inputs import FilePath, source_name
from semgauge.options import one_of
from semgauge.run.chunks import Chunk, Part, check_counts
from semgauge.run.driver import combined, joined
from semgauge.run.parallel import Executor, Workers, fan_out
from semgauge.run.progress import ProgressStyle
from semgauge.smatch.conventions import ConventionName
from semgauge.smatch.faults import advised
from semgauge.smatch.formats import split_by_headers
from semgauge.smatch.reading import graph_items, read_part
from semgauge.smatch.result import SmatchResult, count_unproven, f_scores, warn_unproven
from semgauge.smatch.settings import DEFAULT_BUDGET, OnError, Settings, Solver, settings_of

if TYPE_CHECKING:
    from semgauge.results.result import Columns

    Pairs = NDArray[np.intp]  # rows of a test graph and a gold graph


def pairwise(
    graphs: Any,
    others: Any = None,
    *,
    convention: ConventionName = "standard",
    solver: Solver = "exact",
    restarts: int = 4,
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
    justinstance: bool = False,
    justattribute: bool = False,
    justrelation: bool = False,
    format: Literal["penman", "sbn"] | None = None,
    on_error: OnError | None = None,
    repair: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
) -> NDArray[np.float64]:
    """Score many graphs against many, for ensembling or retrieval. The options are `score`'s.

    Args:
        graphs: A list of graphs, in any form that `score` takes.
        others: The graphs to score them against. By default they are scored against one another.
        on_error: With "zero", a broken graph on either side scores 0, even against itself.

    Returns:
        The F-scores, with a row for each of `graphs` and a column for each of `others`.

    Raises:
        InputError: A graph is broken, or an option is not valid.

    Examples:
        >>> pairwise(["(b / boy)", "(g / girl)"]).tolist()
        [[1.0, 0.5], [0.5, 1.0]]
    """
    settings = settings_of(locals())
    one_of("format", format or "penman", ("penman", "sbn"))
    parts = [graph_items("graphs", graphs)]
    if others is not None:
        parts.append(graph_items("others", others))
    rows, columns = len(parts[0]), len(parts[-1])
    matrix = np.empty((rows, columns))
    numbers = np.arange(rows)
    if others is None:  # F is symmetric, so the upper triangle will do
        runs = _Runs(numbers, numbers, columns - numbers, 0)
    else:
        runs = _Runs(numbers, np.full(rows, rows), np.full(rows, columns), 0)

    def store(pairs: Pairs, counts: Columns) -> None:
        test, gold = pairs.T
        scores = f_scores(counts)
        if others is None:
            matrix[test, gold] = matrix[gold, test] = scores
        else:
            matrix[test, gold - rows] = scores

    _align(parts, runs, settings, Workers(n_jobs, executor, progress), store)
    return matrix


def agreement(
    annotations: Mapping[str, Sequence[FilePath]],
    *,
    convention: ConventionName = "standard",
    solver: Solver = "exact",
    restarts: int = 4,
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
    justinstance: bool = False,
    justattribute: bool = False,
    justrelation: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
) -> dict[tuple[str, str], SmatchResult]:
    """Score each two annotators against each other. The options are those of `score`.

    Args:
        annotations: Each annotator's files, one graph in each, for the same sentences in order.

    Returns:
        A result for each (earlier annotator, later annotator); the later one counts as gold.

    Raises:
        InputError: A graph is broken, an option is not valid, or the lists differ in length.

    Examples:
        >>> files = {x: [f"examples/amr/annotators/{x}/s2.txt"] for x in ("first", "second")}
        >>> round(agreement(files)["first", "second"].f1, 2)
        0.71
    """
    users = list(annotations)
    if len(users) < 2:
        raise InputError(f"agreement needs at least two users, but has {len(users)}")
    check_counts([(user, len(paths)) for user, paths in annotations.items()], "files")
    settings, size = settings_of(locals()), len(annotations[users[0]])
    earlier, later = np.triu_indices(len(users), 1)
    pieces: list[Columns] = []
    _align(
        [_only_graph(path) for paths in annotations.values() for path in paths],
        _Runs(earlier * size, later * size, np.full(len(later), size), 1),
        settings,
        Workers(n_jobs, executor, progress),
        lambda _, counts: pieces.append(counts),
    )
    counts = reduce(joined, pieces)
    return {
        (users[test], users[gold]): SmatchResult(
            settings.signature(), [column[number * size : (number + 1) * size] for column in counts]
        )
        for number, (test, gold) in enumerate(zip(earlier, later, strict=True))
    }


class _Runs(NamedTuple):
    """Many pairs, as runs. Along a run the gold graph rises by 1, and the test by `test_step`."""

    first_tests: NDArray[np.intp]
    first_golds: NDArray[np.intp]
    sizes: NDArray[np.intp]
    test_step: int

    def pairs(self, first: int, size: int) -> Pairs:
        ends = np.cumsum(self.sizes)
        numbers = np.arange(first, first + size)
        run = ends.searchsorted(numbers, side="right")
        along = numbers - (ends - self.sizes)[run]
        test = self.first_tests[run] + self.test_step * along
        return np.stack([test, self.first_golds[run] + along], axis=1).astype(np.intp, copy=False)


class _Job(NamedTuple):
    settings: Settings
    graphs: tuple[array[int], array[int]]  # as the solvers take them
    runs: _Runs

    def align_chunk(self, chunk: Chunk) -> tuple[Pairs, Columns]:
        pairs = self.runs.pairs(chunk.first, chunk.size)
        try:
            return pairs, self.settings.aligner().align(*self.graphs, pairs.ravel())
        except ItemError as error:
            raise ItemError(error.cause, int(pairs[error.index, 0])) from None


def _align(
    parts: Sequence[Part],
    runs: _Runs,
    settings: Settings,
    workers: Workers,
    store: Callable[[Pairs, Columns], None],
) -> None:
    reader = settings.reader()
    faults = [fault for part in parts for fault in read_part(reader, part)[0]]
    if faults := [fault for fault in faults if fault.is_fatal or settings.on_error == "raise"]:
        is_in_memory = not isinstance(parts[0], Block)
        faults = advised(faults, "on_error='zero' scores it 0") if is_in_memory else faults
        raise combined(tuple([fault.error for fault in faults]), len(faults))
    total, unproven = int(runs.sizes.sum()), 0
    if not total:
        return
    job = _Job(settings, reader.arrays(), runs)
    nodes = reader.node_count / len(reader)
    whole = Chunk(0, total, {}, 1.0, total * settings.pair_seconds(nodes, nodes))

    def collect(rows: tuple[Pairs, Columns]) -> None:
        nonlocal unproven
        pairs, counts = rows
        unproven += count_unproven(counts)
        store(pairs, counts)

    try:
        fan_out(job.align_chunk, whole.divided(), collect, workers)
    except ItemError as error:
        index = error.index
        for part in parts:
            if index < len(part):
                raise part.error(index, error.cause) from None
            index -= len(part)
    if unproven and settings.solver == "exact":
        warn_unproven(unproven, total, "their scores may be too low")


def _only_graph(path: FilePath) -> Block:
    blocks = list(read_blocks(path, split_by_headers))
    count = sum(map(len, blocks))
    if count != 1:
        raise InputError(f"expected one graph, but found {count}", source_name(path))
    return blocks[0]
