"""PARENT's public functions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from semgauge._kernels.parent import mean
from semgauge.io.inputs import FilePath
from semgauge.io.names import named_paths
from semgauge.options import one_of, selection
from semgauge.parent import files, objects
from semgauge.parent.evaluate import evaluate
from semgauge.parent.explanation import Explanation
from semgauge.parent.job import Job
from semgauge.parent.result import ParentResult
from semgauge.parent.settings import EntailmentFn, MentionFn, Options, Weight, make_settings
from semgauge.run.chunks import MIN_CHUNK_SECONDS, SYSTEM, Chunk
from semgauge.run.driver import run_job
from semgauge.run.parallel import Workers
from semgauge.run.progress import ProgressStyle

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import Unpack


def score(
    predictions: Iterable[Any],
    references: Iterable[Any],
    tables: Iterable[Any],
    *,
    references_layout: str | None = None,
    precision_tables: Iterable[Any] | None = None,
    explain: bool | Iterable[int] = False,
    keep_input: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
    **options: Unpack[Options],
) -> ParentResult:
    """Score predictions that are in memory. A text is a string or a list of tokens.

    `references` has a text per example ("single"), a list of texts per example ("per_example") or
    a list per reference position ("per_position"); `references_layout` can state which. A table is
    a list of (attribute, value) or (head, relation, tail) entries, or a mapping. If there are
    `precision_tables`, they entail the n-grams, and `tables` are only to be covered.

    The options are `convention`, `lambda_weight`, `smoothing`, `max_order`, `entailment_fn`,
    `mention_fn` and `cooccurrence_counts`. `explain` is True, or the indices to explain; with
    `keep_input`, the result can explain any example later.
    """
    job = Job(make_settings(**options), objects.read, precision_tables is not None)
    whole = objects.gather(predictions, references, tables, precision_tables, references_layout)
    workers = job.workers(Workers(n_jobs, executor, progress))
    return run_job(job, whole, workers, selection(explain), keep_input)[0]


def score_files(
    predictions: FilePath,
    references: FilePath | Sequence[FilePath] | None,
    tables: FilePath,
    **options: Any,
) -> ParentResult:
    """Score files that have an example on each line, without holding them in memory.

    `format` is "kaijuml", "google" or "totto", by default the convention's own. ToTTo's JSON Lines
    are given as `tables`, with None for `references`. The other options are `score`'s.
    """
    return score_systems({"": predictions}, references, tables, **options)[""]


def score_systems(
    predictions: Mapping[str, FilePath] | Iterable[FilePath],
    references: FilePath | Sequence[FilePath] | None,
    tables: FilePath,
    *,
    format: str | None = None,
    precision_tables: FilePath | None = None,
    explain: bool | Iterable[int] = False,
    keep_input: bool = False,
    comparable: bool = True,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
    **options: Unpack[Options],
) -> dict[str, ParentResult]:
    """Score several systems' files, by name, in one pass over the references and tables.

    `comparable=False` saves the digest and the features that a comparison needs, some 2% of a run.
    """
    settings, named = make_settings(**options), named_paths(predictions)
    file_format = one_of("format", format or settings.convention.name, files.FORMATS)
    has_two = precision_tables is not None or file_format == "totto"
    job = Job(settings, partial(files.read, file_format), has_two, comparable)
    paths = files.by_role(file_format, named.values(), references, tables, precision_tables)
    gil_share = 0.9 if settings.convention.totto_tokens else partial(files.gil_share, file_format)
    if settings.counts is not None:  # too large to send to a process with each chunk
        gil_share = 0.0
    spans = partial(files.spans, file_format, paths)
    workers = job.workers(Workers(n_jobs, executor, progress))
    chunks = files.chunks(file_format, paths)
    results = run_job(job, chunks, workers, selection(explain), keep_input, gil_share, spans)
    return dict(zip(named, results, strict=True))


def explain(
    prediction: Any,
    references: Any,
    table: Any,
    *,
    precision_table: Any = None,
    **options: Unpack[Options],
) -> Explanation:
    """Explain one example. `references` is a text or a list of texts."""
    precision_tables = None if precision_table is None else [precision_table]
    return score(
        [prediction],
        [references],
        [table],
        precision_tables=precision_tables,
        explain=True,
        **options,
    ).explanations[0]


def parent(
    predictions: Iterable[Any],
    references: Iterable[Any],
    tables: Iterable[Any],
    lambda_weight: Weight = 0.5,
    smoothing: float = 1e-5,
    max_order: int = 4,
    entailment_fn: EntailmentFn | None = None,
    mention_fn: MentionFn | None = None,
    avg_results: bool = True,
    n_jobs: int = -1,
    use_tqdm: ProgressStyle = True,
    *,
    references_layout: str | None = None,
) -> tuple[Any, Any, Any]:
    """KaijuML's function: (precision, recall, F), as means or, without `avg_results`, as lists."""
    settings = make_settings(
        "kaijuml", lambda_weight, smoothing, max_order, entailment_fn, mention_fn
    )
    whole = objects.gather(predictions, references, tables, None, references_layout)
    job = Job(settings, objects.read, False, False)
    if _is_small(whole):
        batch, gold = job.prepare(whole)
        scores = evaluate(batch, gold, batch.predictions[SYSTEM])
    else:
        [result] = run_job(job, whole, job.workers(Workers(n_jobs, None, use_tqdm)))
        scores = list(result.item_columns().values())
    if avg_results:
        return mean(scores[0]), mean(scores[1]), mean(scores[2])
    return scores[0].tolist(), scores[1].tolist(), scores[2].tolist()


def _is_small(whole: Chunk) -> bool:
    """Fan-out would cost more than a few examples do."""
    return whole.seconds < MIN_CHUNK_SECONDS
