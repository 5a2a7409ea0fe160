"""Smatch's public functions for aligned test and gold graphs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any

from semgauge._kernels.smatch.records import graph_starts
from semgauge.errors import InputError
from semgauge.io.inputs import FilePath, source_name
from semgauge.io.names import named_paths
from semgauge.options import one_of, selection
from semgauge.run.chunks import MIN_CHUNK_SECONDS, SYSTEM, Part, Stream, file_chunks, whole_chunk
from semgauge.run.driver import run_job
from semgauge.run.parallel import Workers
from semgauge.run.progress import ProgressStyle
from semgauge.smatch.explanation import Explanation
from semgauge.smatch.job import BYTE_SECONDS, Job
from semgauge.smatch.reading import graph_items
from semgauge.smatch.result import SmatchResult
from semgauge.smatch.settings import DEFAULTS, Options, make_settings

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
    test, gold = graph_items("test_graphs", test_graphs), graph_items("gold_graphs", gold_graphs)
    job = make_job(options, [test.source, gold.source], on_error, fine, fields)
    return score_parts(job, test, gold, Workers(n_jobs, executor, progress), explain, keep_input)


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
    named = named_paths(test_paths)
    paths = [*named.values(), gold_path]
    job = make_job(options, list(map(source_name, paths)), on_error, fine, fields)
    roles = [*[f"{SYSTEM} {number}" for number in range(len(named))], "gold"]
    files = {
        role: Stream.of(path, graph_starts, 4) for role, path in zip(roles, paths, strict=True)
    }
    workers = Workers(n_jobs, executor, progress)
    gil_share = 0.9 if explain is True else 0.05
    with closing(file_chunks(files, "graphs", BYTE_SECONDS, scale=4)) as chunks:
        pieces = (piece for chunk in chunks for piece in job.costed(chunk).divided())
        results = run_job(job, pieces, workers, selection(explain), keep_input, gil_share)
    return dict(zip(named, results, strict=True))


def explain(test_graph: Any, gold_graph: Any, **options: Unpack[Options]) -> Explanation:
    """The best mapping of one pair, and its matched, missing and surplus triples."""
    return score([test_graph], [gold_graph], explain=True, **options).explanations[0]


def make_job(
    options: Options,
    sources: list[str],
    on_error: str = "raise",
    fine: bool = False,
    fields: Iterable[str] = (),
) -> Job:
    settings = make_settings(**options) if options else DEFAULTS
    if fine and settings.triples != "all":
        raise InputError(f"the fine-grained scores need all triples; drop just{settings.triples}")
    if fields != ():
        names = [fields] if isinstance(fields, str) else fields
        fields = tuple([name.removeprefix("::") for name in names])
    on_error = one_of("on_error", on_error, ON_ERROR)
    return Job(settings, on_error, fine, fields, sources)


def score_parts(
    job: Job,
    test: Part,
    gold: Part,
    workers: Workers,
    explain: bool | Iterable[int] = False,
    keep_input: bool = False,
) -> SmatchResult:
    whole = whole_chunk({SYSTEM: test, "gold": gold}, "graphs", MIN_CHUNK_SECONDS)
    whole = job.costed(whole) if whole.size > 1 else whole
    return run_job(job, whole, workers, selection(explain), keep_input)[0]
