"""Scores candidates against one another, for minimum Bayes risk decoding."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semgauge.parent import objects
from semgauge.parent.evaluate import evaluate
from semgauge.parent.job import Job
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
from semgauge.run.chunks import SYSTEM, Chunk
from semgauge.run.parallel import Workers, fan_out

PAIR_SECONDS = 4e-7


def pairwise(
    candidates: Iterable[Any],
    table: Any,
    *,
    convention: ConventionName = "kaijuml",
    tokenize: Tokenize = "auto",
    ignore_tokens: Ignored = None,
    lambda_weight: Weight = "default",
    smoothing: float = 1e-5,
    max_order: int = 4,
    entailment_fn: Entailment = None,
    mention_fn: MentionFn | None = None,
    cooccurrence_counts: CountsSource = None,
    n_jobs: int | None = None,
) -> NDArray[np.float64]:
    """Score each candidate with each one as its reference. The options are `score`'s.

    Args:
        candidates: Texts that were written for one table.
        table: That table, or a data set's record of it.

    Returns:
        A matrix of F-scores, with a row for each prediction and a column for each reference.
        Minimum Bayes risk decoding picks the row with the highest mean.

    Raises:
        InputError: If there are no candidates, or the table is empty.

    Examples:
        >>> texts = ["salt is a nice pub", "salt is a pub", "salt is a pub too", "a cafe"]
        >>> matrix = pairwise(texts, {"name": "salt", "type": "pub"})
        >>> texts[matrix.mean(axis=1).argmax()]
        'salt is a pub'
    """
    settings = make_settings(**locals())
    texts = objects.prediction_list(candidates, settings, "candidates")
    count = len(texts)
    whole = objects.gather(settings, texts, texts, [table] * count, None, "single")
    job, batch = Job(settings, objects.read).settled(whole)
    batch = batch or job.batch(whole)
    gold, column = batch.prepare(None), batch.predictions[SYSTEM]
    if settings.convention.lower_case:
        column.lower()  # now, so that the threads find nothing to change
    by_reference = np.empty((count, count))

    def score_references(chunk: Chunk) -> None:
        references = np.arange(chunk.first, chunk.first + chunk.size, dtype=np.int64)
        examples = array("q", references.repeat(count).tobytes())
        rows = evaluate(batch, gold, column, examples, None, array("q", range(count)) * chunk.size)
        by_reference[references] = np.frombuffer(rows[2]).reshape(-1, count)

    chunks = Chunk(0, count, {}, 1.0, count * count * PAIR_SECONDS).divided()
    fan_out(score_references, chunks, lambda _: None, job.workers(Workers(n_jobs)))
    return by_reference.T
