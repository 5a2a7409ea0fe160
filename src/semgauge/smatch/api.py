"""Smatch's public functions for aligned test and gold graphs."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any

from semgauge._kernels.smatch.records import graph_starts
from semgauge.errors import InputError
from semgauge.io.inputs import FilePath, source_name
from semgauge.io.names import named_paths
from semgauge.options import one_of, selection
from semgauge.run.archive import Archive
from semgauge.run.chunks import Chunk, Part, file_chunks, whole_chunk
from semgauge.run.parallel import Workers, fan_out
from semgauge.run.progress import ProgressStyle
from semgauge.smatch.explanation import Explanation
from semgauge.smatch.job import BYTE_SECONDS, Job
from semgauge.smatch.reading import graph_items
from semgauge.smatch.result import SmatchResult
from semgauge.smatch.settings import DEFAULTS, Options, make_settings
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
    fields: Iterable[str] = (),
    keep_input: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
    **options: Unpack[Options],
) -> SmatchResult:
    """Score two lists of graphs: PENMAN strings, `penman.Graph` objects, or lists of triples.

    The options are `convention`, `solver`, `restarts`, `budget`, `seed`, and one of `justinstance`,
    `justattribute` and `justrelation`. `on_error="zero"` scores a broken test graph as empty.
    `fine` adds the fine-grained scores. `explain` is True, or the indices of the pairs to explain;
    with `keep_input`, the result can explain any pair later. `fields` are `::` fields to keep.
    """
    return score_parts(
        make_job(options, on_error, fine, explain, fields),
        graph_items("test_graphs", test_graphs),
        graph_items("gold_graphs", gold_graphs),
        Workers(n_jobs, executor, progress),
        keep_input,
    )


def score_files(test_path: FilePath, gold_path: FilePath, **options: Any) -> SmatchResult:
    """Score two files of graphs, without holding them in memory. The options are `score`'s."""
    return score_systems({"": test_path}, gold_path, **options)[""]


def score_systems(
    test_paths: Mapping[str, FilePath] | Iterable[FilePath],
    gold_path: FilePath,
    *,
    on_error: str = "raise",
    fine: bool = False,
    explain: bool | Iterable[int] = False,
    fields: Iterable[str] = (),
    keep_input: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
    **options: Unpack[Options],
) -> dict[str, SmatchResult]:
    """Score several systems' files, by name, in one pass over the gold file."""
    job, named = make_job(options, on_error, fine, explain, fields), named_paths(test_paths)
    paths = [*named.values(), gold_path]
    files = {str(number): (path, graph_starts) for number, path in enumerate(paths)}
    totals = Totals(job, list(map(source_name, paths)))
    workers = Workers(n_jobs, executor, progress)
    gil_share = 0.9 if explain is True else 0.05
    with closing(file_chunks(files, "graphs", BYTE_SECONDS, scale=4)) as chunks:
        results = _run(job, job.divide(chunks), totals, workers, keep_input, gil_share)
    return dict(zip(named, results, strict=True))


def explain(test_graph: Any, gold_graph: Any, **options: Unpack[Options]) -> Explanation:
    """The best mapping of one pair, and its matched, missing and surplus triples."""
    return score([test_graph], [gold_graph], explain=True, **options).explanations[0]


def make_job(
    options: Options,
    on_error: str = "raise",
    fine: bool = False,
    explain: bool | Iterable[int] = False,
    fields: Iterable[str] = (),
) -> Job:
    settings = make_settings(**options) if options else DEFAULTS
    if fine and settings.triples != "all":
        raise InputError(f"the fine-grained scores need all triples; drop just{settings.triples}")
    if fields != ():
        names = [fields] if isinstance(fields, str) else fields
        fields = tuple([name.removeprefix("::") for name in names])
    on_error = one_of("on_error", on_error, ON_ERROR)
    return Job(settings, on_error, fine, selection(explain), fields)


def score_parts(
    job: Job, test: Part, gold: Part, workers: Workers, keep_input: bool = False
) -> SmatchResult:
    totals = Totals(job, [test.source, gold.source])
    whole = whole_chunk({"test": test, "gold": gold}, "graphs", 0.0)
    if whole.size > 1 or workers.executor is not None or keep_input:
        return _run(job, job.divide([whole]), totals, workers, keep_input)[0]
    totals.add(job.score_chunk(whole))  # fan-out would cost more than the pair does
    return totals.results()[0]


def _run(
    job: Job,
    chunks: Generator[Chunk, None, None],
    totals: Totals,
    workers: Workers,
    keep_input: bool,
    gil_share: float = 0.0,
) -> list[SmatchResult]:
    archive = Archive() if keep_input else None
    chunks = archive.watch(chunks) if archive else chunks
    try:
        fan_out(job.score_chunk, totals.watch(chunks), totals.add, workers, gil_share)
    except InputError as error:
        totals.refuse_broken_graphs(error)
        raise
    return totals.results(archive)
