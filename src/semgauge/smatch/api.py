"""Smatch's public functions for aligned test and gold graphs."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from typing import Any

from semgauge._kernels.graphs import graph_starts
from semgauge.errors import InputError
from semgauge.io.inputs import FilePath, source_name
from semgauge.io.names import named_paths
from semgauge.options import one_of, selection
from semgauge.run.chunks import (
    MIN_CHUNK_SECONDS,
    SYSTEM,
    Chunk,
    Part,
    Stream,
    file_chunks,
    whole_chunk,
)
from semgauge.run.driver import run_job
from semgauge.run.parallel import Executor, Workers
from semgauge.run.progress import ProgressStyle
from semgauge.smatch.explanation import Explanation
from semgauge.smatch.job import BYTE_SECONDS, Job
from semgauge.smatch.reading import graph_items
from semgauge.smatch.result import SmatchResult
from semgauge.smatch.settings import (
    DEFAULT_BUDGET,
    ON_ERROR,
    ConventionName,
    OnError,
    Solver,
    settings_of,
)


def score(
    test_graphs: Any,
    gold_graphs: Any,
    *,
    convention: ConventionName = "standard",
    solver: Solver = "exact",
    restarts: int = 4,
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
    justinstance: bool = False,
    justattribute: bool = False,
    justrelation: bool = False,
    on_error: OnError = "raise",
    fine: bool = False,
    explain: bool | Iterable[int] = False,
    fields: Iterable[str] = (),
    keep_input: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
) -> SmatchResult:
    """Score each test graph against the gold graph at the same place in its list.

    Args:
        test_graphs: A list of PENMAN strings, of `penman.Graph` objects, or of lists of
            (source, role, target) triples. A lone string or `penman.Graph` is a list of one.
        gold_graphs: As many gold graphs, in any of those forms.
        convention: The rules by which a graph becomes triples.
        solver: "exact" proves the best mapping; "hillclimb" is the original's search, seeded.
        restarts: Random restarts of the climb, or for a pair that the budget leaves unproven.
        budget: The exact solver's work for each pair, in steps.
        seed: The seed of the restarts.
        justinstance: Count only the triples that give a node its concept.
        justattribute: Count only the triples that give a node a constant, and TOP.
        justrelation: Count only the triples that join two nodes.
        on_error: "zero" scores a broken test graph as having no triples.
        fine: Add the fine-grained scores, such as Negations and Reentrancies.
        explain: True to explain every pair, or the indices of the pairs to explain.
        fields: The `::` fields to keep from the graphs' comments, besides `id` and `snt`.
        keep_input: Let the result explain any pair later.
        n_jobs: The number of workers. By default there is one for each CPU.
        executor: A pool or a Dask cluster of your own, to do the work.
        progress: Show a bar if the job proves long.

    Returns:
        The corpus `precision`, `recall` and `f1`, and each pair's counts of triples.

    Raises:
        InputError: A graph is broken, the lists do not pair up, or an option is at fault.

    Example:
        >>> score(["(w / want-01 :ARG0 (b / boy))"], ["(w / want-01 :ARG0 (g / girl))"]).f1
        0.75
    """
    return score_parts(
        locals(), graph_items("test_graphs", test_graphs), graph_items("gold_graphs", gold_graphs)
    )


def score_files(
    test_path: FilePath,
    gold_path: FilePath,
    *,
    convention: ConventionName = "standard",
    solver: Solver = "exact",
    restarts: int = 4,
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
    justinstance: bool = False,
    justattribute: bool = False,
    justrelation: bool = False,
    on_error: OnError = "raise",
    fine: bool = False,
    explain: bool | Iterable[int] = False,
    fields: Iterable[str] = (),
    keep_input: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
) -> SmatchResult:
    """Score a file of graphs, without holding it in memory. The options are those of `score`.

    Args:
        test_path: The system's graphs. A `.gz` file will do, and "-" is standard input.
        gold_path: The gold graphs.

    Returns:
        What `score` does.

    Raises:
        InputError: A file or an option is at fault. The message names the file and the line.

    Example:
        >>> round(score_files("examples/amr/test.amr", "examples/amr/gold.amr").f1, 2)
        0.87
    """
    return _score_paths(locals(), [test_path, gold_path])[0]


def score_systems(
    test_paths: Mapping[str, FilePath] | Iterable[FilePath],
    gold_path: FilePath,
    *,
    convention: ConventionName = "standard",
    solver: Solver = "exact",
    restarts: int = 4,
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
    justinstance: bool = False,
    justattribute: bool = False,
    justrelation: bool = False,
    on_error: OnError = "raise",
    fine: bool = False,
    explain: bool | Iterable[int] = False,
    fields: Iterable[str] = (),
    keep_input: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
) -> dict[str, SmatchResult]:
    """Score several systems in one pass over the gold file. The options are those of `score_files`.

    Args:
        test_paths: Each system's file, by the system's name; or a list, to name them after those.
        gold_path: The gold graphs.

    Returns:
        Each system's result by name, as `semgauge.compare` takes them.

    Raises:
        InputError: A file or an option is at fault. The message names the file and the line.

    Example:
        >>> systems = ["examples/amr/test.amr", "examples/amr/other.amr"]
        >>> list(score_systems(systems, "examples/amr/gold.amr"))
        ['test', 'other']
    """
    named = named_paths(test_paths)
    return dict(zip(named, _score_paths(locals(), [*named.values(), gold_path]), strict=True))


def explain(
    test_graph: Any,
    gold_graph: Any,
    *,
    convention: ConventionName = "standard",
    solver: Solver = "exact",
    restarts: int = 4,
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
    justinstance: bool = False,
    justattribute: bool = False,
    justrelation: bool = False,
    on_error: OnError = "raise",
) -> Explanation:
    """Show how one pair gets its score. The options are those of `score`.

    Args:
        test_graph: A PENMAN string, a `penman.Graph`, or a list of triples.
        gold_graph: Likewise.

    Returns:
        The best `mapping` of the variables, and the `matched`, `missing` and `surplus` triples.

    Raises:
        InputError: A graph is broken, or an option is at fault.

    Example:
        >>> explain("(b / boy :quant 2)", "(x / boy)").surplus
        [('b', ':quant', '"2"')]
    """
    options = locals().copy()
    pair = [options.pop("test_graph")], [options.pop("gold_graph")]
    return score(*pair, explain=True, **options).explanations[0]


def score_parts(options: Mapping[str, Any], test: Part, gold: Part) -> SmatchResult:
    """`options` are the arguments of `score`."""
    job = _job(options, [test.source, gold.source])
    whole = whole_chunk({SYSTEM: test, "gold": gold}, "graphs", MIN_CHUNK_SECONDS)
    return _run(options, job, job.costed(whole) if whole.size > 1 else whole)[0]


def _score_paths(options: Mapping[str, Any], paths: list[FilePath]) -> list[SmatchResult]:
    """The last path is the gold one."""
    job = _job(options, list(map(source_name, paths)))
    roles = [*[f"{SYSTEM} {number}" for number in range(len(paths) - 1)], "gold"]
    files = {
        role: Stream.of(path, graph_starts, 4) for role, path in zip(roles, paths, strict=True)
    }
    with closing(file_chunks(files, "graphs", BYTE_SECONDS, scale=4)) as chunks:
        pieces = (piece for chunk in chunks for piece in job.costed(chunk).divided())
        return _run(options, job, pieces, 0.9 if options["explain"] is True else 0.05)


def _job(options: Mapping[str, Any], sources: list[str]) -> Job:
    settings, fine, fields = settings_of(options), options["fine"], options["fields"]
    if fine and settings.triples != "all":
        raise InputError(f"the fine-grained scores need all triples; drop just{settings.triples}")
    if fields != ():
        names = [fields] if isinstance(fields, str) else fields
        fields = tuple([name.removeprefix("::") for name in names])
    return Job(settings, one_of("on_error", options["on_error"], ON_ERROR), fine, fields, sources)


def _run(
    options: Mapping[str, Any],
    job: Job,
    chunks: Chunk | Generator[Chunk, None, None],
    gil_share: float = 0.0,
) -> list[SmatchResult]:
    workers = Workers(options["n_jobs"], options["executor"], options["progress"])
    explained = selection(options["explain"])
    return run_job(job, chunks, workers, explained, options["keep_input"], gil_share)
