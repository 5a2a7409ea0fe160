"""PARENT's functions for scoring whole systems."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from semgauge.io.inputs import FilePath
from semgauge.io.names import named_paths
from semgauge.options import selection
from semgauge.parent import objects
from semgauge.parent.explanation import Explanation
from semgauge.parent.files import FileOptions, Files
from semgauge.parent.formats import FormatName
from semgauge.parent.job import Job
from semgauge.parent.objects import Layout
from semgauge.parent.result import ParentResult
from semgauge.parent.settings import (
    ConventionName,
    CountsSource,
    Entailment,
    Ignored,
    MentionFn,
    Tokenize,
    Weight,
    make_settings,
)
from semgauge.run.driver import run_job
from semgauge.run.parallel import Executor, Workers
from semgauge.run.progress import ProgressStyle


def score(
    predictions: Iterable[Any],
    references: Iterable[Any] | None,
    tables: Iterable[Any],
    *,
    references_layout: Layout | None = None,
    precision_tables: Iterable[Any] | None = None,
    convention: ConventionName = "kaijuml",
    tokenize: Tokenize = "auto",
    ignore_tokens: Ignored = None,
    bleu: bool = False,
    lambda_weight: Weight = "default",
    smoothing: float = 1e-5,
    max_order: int = 4,
    entailment_fn: Entailment = None,
    mention_fn: MentionFn | None = None,
    cooccurrence_counts: CountsSource = None,
    explain: bool | Iterable[int] = False,
    keep_input: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
) -> ParentResult:
    """Score predictions that are in memory.

    Args:
        predictions: A text for each example: a string, or a list of tokens or of token ids. Of a
            list of chat messages, the assistant's last one counts.
        references: A text or a list of texts for each example, or a list for each reference
            position. None takes them from `tables`, if those are a data set's records.
        tables: For each example, a mapping from attribute to value, a list of (attribute, value)
            or (head, relation, tail) entries, or a record of E2E, WebNLG, DART, WikiBio or ToTTo.
        references_layout: Which of the three layouts `references` has, where its shape cannot tell.
        precision_tables: Other tables to support the prediction's words. `tables` then only say
            what it should cover.
        convention: Whose script to agree with.
        tokenize: How to split text. "auto" leaves prepared text alone and tokenises raw text.
            A function gets a text and returns its tokens.
        ignore_tokens: Tokens to drop, such as padding. An array of ids needs this, if only as `[]`.
        bleu: Add corpus BLEU on the same tokens.
        lambda_weight: The table's weight in recall, from 0 to 1. "heuristic" or None sets it for
            each example, as the paper does. The default is the convention's.
        smoothing: What a precision or recall of 0 is replaced with.
        max_order: The longest n-grams to count.
        entailment_fn: How far the table supports an n-gram: by "overlap" (the default), by
            "cooccurrence", or by your own function of the n-gram and the table.
        mention_fn: Your own function of an entry and a text, for how far the text covers it.
        cooccurrence_counts: The counts for "cooccurrence", as a mapping or a JSON file.
        explain: True, or the indices of the examples to put in the result's `explanations`.
        keep_input: Let the result explain any example later, as the page needs.
        n_jobs: The most workers to use. By default, one for each core.
        executor: A `concurrent.futures.Executor` to do the work, such as a Dask client's.
        progress: Draw a progress bar once the job has taken a second.

    Returns:
        The mean precision, recall and F, and each example's.

    Raises:
        InputError: If the lists differ in length, or an example lacks a table or a reference.

    Examples:
        >>> table = {"name": "salt cellar", "type": "cafe"}
        >>> round(score(["salt cellar is a pub"], ["salt cellar is a cafe"], [table]).f1, 3)
        0.633
    """
    settings = make_settings(**locals())
    whole = objects.gather(
        settings, predictions, references, tables, precision_tables, references_layout
    )
    job, batch = Job(settings, objects.read).settled(whole)
    if batch and explain is False and not keep_input and n_jobs is None and executor is None:
        return job.result(job.score_chunk(whole, batch), 0, None)
    workers = job.workers(Workers(n_jobs, executor, progress))
    return run_job(job, whole, workers, selection(explain), keep_input)[0]


def score_files(
    predictions: FilePath,
    references: FilePath | Sequence[FilePath] | None,
    tables: FilePath,
    *,
    format: FormatName | None = None,
    precision_tables: FilePath | None = None,
    language: str | None = None,
    reference_separator: str | None = None,
    prediction_key: str | None = None,
    convention: ConventionName = "kaijuml",
    tokenize: Tokenize = "auto",
    ignore_tokens: Ignored = None,
    bleu: bool = False,
    lambda_weight: Weight = "default",
    smoothing: float = 1e-5,
    max_order: int = 4,
    entailment_fn: Entailment = None,
    mention_fn: MentionFn | None = None,
    cooccurrence_counts: CountsSource = None,
    explain: bool | Iterable[int] = False,
    keep_input: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
    comparable: bool = True,
) -> ParentResult:
    """Score a file of predictions. Other arguments than these are as for `score`.

    Args:
        predictions: A file with a text on each line, or JSON, JSON Lines or E2E's TSV.
        references: One or more files with a reference on each line, or None if `tables` has them.
        tables: A file with a table on each line, or a data set's file as it is published.
        format: The format of `tables`, if it should not be told from the file.
        precision_tables: A file of other tables to support the prediction's words.
        language: Which references to take from XML that has them in several languages.
        reference_separator: What separates several references on a line; "" for nothing.
        prediction_key: The key or column that holds the prediction.
        comparable: False skips the gold digest and the bucket features, which only comparisons
            need and which take some 2% of the time.

    Returns:
        The mean precision, recall and F, and each example's.

    Raises:
        InputError: If a file cannot be read or has a fault, or the files differ in length.

    Examples:
        >>> files = "examples/parent/raw/{}".format
        >>> round(score_files(files("fluent.txt"), None, files("test.xml")).f1, 3)
        0.87
    """
    arguments: dict[str, Any] = locals() | {"predictions": {"": predictions}}
    return score_systems(**arguments)[""]


def score_systems(
    predictions: Mapping[str, FilePath] | Iterable[FilePath],
    references: FilePath | Sequence[FilePath] | None,
    tables: FilePath,
    *,
    format: FormatName | None = None,
    precision_tables: FilePath | None = None,
    language: str | None = None,
    reference_separator: str | None = None,
    prediction_key: str | None = None,
    convention: ConventionName = "kaijuml",
    tokenize: Tokenize = "auto",
    ignore_tokens: Ignored = None,
    bleu: bool = False,
    lambda_weight: Weight = "default",
    smoothing: float = 1e-5,
    max_order: int = 4,
    entailment_fn: Entailment = None,
    mention_fn: MentionFn | None = None,
    cooccurrence_counts: CountsSource = None,
    explain: bool | Iterable[int] = False,
    keep_input: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
    comparable: bool = True,
) -> dict[str, ParentResult]:
    """Score several systems in one pass over the gold data. The options are `score_files`'s.

    Args:
        predictions: A file for each system: a list, or a mapping from the systems' names.

    Returns:
        Each system's result by name, ready for `semgauge.compare`.

    Raises:
        InputError: As `score_files` does.

    Examples:
        >>> files = "examples/parent/raw/{}".format
        >>> list(score_systems([files("fluent.txt"), files("chat.jsonl")], None, files("test.xml")))
        ['fluent', 'chat']
    """
    settings, named = make_settings(**locals()), named_paths(predictions)
    options = FileOptions(format, language, reference_separator, prediction_key)
    with Files(options, convention) as files:
        reader = files.open_gold(references, tables, precision_tables)
        files.open_predictions(named.values())
        job, chunks = Job(settings, reader.read, comparable).settled_on(files.chunks())
        results = run_job(
            job,
            chunks,
            job.workers(Workers(n_jobs, executor, progress)),
            selection(explain),
            keep_input,
            0.0 if settings.counts else files.gil_share,  # counts are too large to send around
            files.split_by_offset,
        )
    return dict(zip(named, results, strict=True))


def explain(
    prediction: Any,
    references: Any,
    table: Any,
    *,
    precision_table: Any = None,
    convention: ConventionName = "kaijuml",
    tokenize: Tokenize = "auto",
    ignore_tokens: Ignored = None,
    lambda_weight: Weight = "default",
    smoothing: float = 1e-5,
    max_order: int = 4,
    entailment_fn: Entailment = None,
    mention_fn: MentionFn | None = None,
    cooccurrence_counts: CountsSource = None,
) -> Explanation:
    """Say why one example gets its score. The options are `score`'s.

    Args:
        prediction: A text.
        references: A text or a list of texts, or None if `table` is a record that has them.
        table: The example's table.
        precision_table: Another table to support the prediction's words.

    Returns:
        The scores, the unsupported words, and how far each entry is covered.

    Raises:
        InputError: If the table is empty, or there is no reference.

    Examples:
        >>> explain("salt is a pub", "salt is a cafe", {"name": "salt"}).unsupported_tokens
        ['pub']
    """
    settings = make_settings(**locals())
    lists: list[Any] = [None if x is None else [x] for x in (references, table, precision_table)]
    whole = objects.gather(settings, [prediction], *lists)
    job, _ = Job(settings, objects.read).settled(whole)
    return run_job(job, whole, Workers(), [0])[0].explanations[0]
