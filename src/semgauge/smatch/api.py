"""Smatch's public functions for aligned test and gold graphs."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Any

from semgauge._kernels.smatch.records import graph_starts
from semgauge.blocks import FilePath, source_name
from semgauge.chunks import Chunk, Part, file_chunks, whole_chunk
from semgauge.errors import InputError
from semgauge.options import one_of, selection
from semgauge.parallel import Workers, fan_out
from semgauge.progress import ProgressStyle
from semgauge.smatch.explanation import Explanation
from semgauge.smatch.job import BYTE_SECONDS, Job
from semgauge.smatch.reading import graph_items
from semgauge.smatch.result import SmatchResult
from semgauge.smatch.settings import Options, make_settings
from semgauge.smatch.totals import Totals

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import Unpack

ON_ERROR = ("raise", "zero")


def score(
    test_graphs: Any,
    gold_graphs: Any,
    *,
    on_error: str = "raise",
    fine: bool = False,
    explain: bool | Iterable[int] = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
    **options: Unpack[Options],
) -> SmatchResult:
    """Score two lists of graphs: PENMAN strings, `penman.Graph` objects, or lists of triples.

    The options are `convention`, `solver`, `restarts`, `budget`, `seed`, and one of `justinstance`,
    `justattribute` and `justrelation`. `on_error="zero"` scores a broken test graph as empty.
    `fine` adds the fine-grained scores. `explain` is True, or the indices of the pairs to explain.
    """
    return score_parts(
        make_job(options, on_error, fine, explain),
        graph_items("test_graphs", test_graphs),
        graph_items("gold_graphs", gold_graphs),
        Workers(n_jobs, executor, progress),
    )


def score_files(
    test_path: FilePath,
    gold_path: FilePath,
    *,
    on_error: str = "raise",
    fine: bool = False,
    explain: bool | Iterable[int] = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
    **options: Unpack[Options],
) -> SmatchResult:
    """Score two files of graphs, without holding them in memory. The rest is as for `score`."""
    job = make_job(options, on_error, fine, explain)
    files = {"test": (test_path, graph_starts), "gold": (gold_path, graph_starts)}
    totals = Totals(job, source_name(test_path), source_name(gold_path))
    gil_share = 0.9 if explain is True else 0.3 if fine else 0.05
    with closing(file_chunks(files, "graphs", BYTE_SECONDS)) as chunks:
        _run(job, job.divide(chunks), totals, Workers(n_jobs, executor, progress), gil_share)
    return totals.result()


def explain(test_graph: Any, gold_graph: Any, **options: Unpack[Options]) -> Explanation:
    """The best mapping of one pair, and its matched, missing and surplus triples."""
    return score([test_graph], [gold_graph], explain=True, **options).explanations[0]


def make_job(
    options: Options,
    on_error: str = "raise",
    fine: bool = False,
    explain: bool | Iterable[int] = False,
) -> Job:
    settings = make_settings(**options)
    if fine and settings.triples != "all":
        raise InputError(f"the fine-grained scores need all triples; drop just{settings.triples}")
    return Job(settings, one_of("on_error", on_error, ON_ERROR), fine, selection(explain))


def score_parts(job: Job, test: Part, gold: Part, workers: Workers) -> SmatchResult:
    totals = Totals(job, test.source, gold.source)
    whole = whole_chunk({"test": test, "gold": gold}, "graphs", 0.0)
    if whole.size == 1 and workers.executor is None:  # fan-out would cost more than the pair does
        totals.add(job.score_chunk(whole))
    else:
        _run(job, job.divide([whole]), totals, workers)
    return totals.result()


def _run(
    job: Job,
    chunks: Generator[Chunk, None, None],
    totals: Totals,
    workers: Workers,
    gil_share: float = 0.0,
) -> None:
    try:
        fan_out(job.score_chunk, totals.watch(chunks), totals.add, workers, gil_share)
    except InputError as error:
        totals.refuse_broken_graphs(error)
        raise
