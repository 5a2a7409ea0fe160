"""KaijuML's function, with its signature."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from semgauge._kernels.parent import mean
from semgauge.parent import objects
from semgauge.parent.evaluate import evaluate
from semgauge.parent.job import Job, reference_locator
from semgauge.parent.objects import Layout
from semgauge.parent.settings import Entailment, Ignored, MentionFn, Tokenize, Weight, make_settings
from semgauge.run.chunks import SYSTEM
from semgauge.run.driver import run_job
from semgauge.run.parallel import Workers
from semgauge.run.progress import ProgressStyle


def parent(
    predictions: Iterable[Any],
    references: Iterable[Any],
    tables: Iterable[Any],
    lambda_weight: Weight = 0.5,
    smoothing: float = 1e-5,
    max_order: int = 4,
    entailment_fn: Entailment = None,
    mention_fn: MentionFn | None = None,
    avg_results: bool = True,
    n_jobs: int = -1,
    use_tqdm: ProgressStyle = True,
    *,
    references_layout: Layout | None = None,
    tokenize: Tokenize = "auto",
    ignore_tokens: Ignored = None,
) -> tuple[Any, Any, Any]:
    """Score as KaijuML's `parent` function does. Other arguments than these are as for `score`.

    Args:
        avg_results: Return the means, and not a list with a value for each example.
        use_tqdm: Draw a progress bar once the job has taken a second.

    Returns:
        The precision, the recall and F.

    Raises:
        InputError: As `score` does.

    Examples:
        >>> parent([["a", "pub"]], [["a", "pub"]], [[(["type"], ["pub"])]], max_order=2)[:2]
        (1.0, 1.0)
    """
    numbers = lambda_weight, smoothing, max_order
    settings = make_settings(
        "kaijuml", *numbers, tokenize, ignore_tokens, False, entailment_fn, mention_fn
    )
    whole = objects.gather(settings, predictions, references, tables, None, references_layout)
    job, batch = Job(settings, objects.read, False).settled(whole)
    if batch:
        gold = batch.prepare(reference_locator(whole.parts))
        scores = evaluate(batch, gold, batch.predictions[SYSTEM])
    else:
        [result] = run_job(job, whole, job.workers(Workers(n_jobs, None, use_tqdm)))
        scores = list(result.item_columns().values())
    if avg_results:
        return mean(scores[0]), mean(scores[1]), mean(scores[2])
    return scores[0].tolist(), scores[1].tolist(), scores[2].tolist()
