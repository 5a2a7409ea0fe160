"""Runs the kernel on a prepared batch: plainly, with users' functions, or for an explanation."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from semgauge._kernels.parent import Column, Gold, Kernel
from semgauge.errors import InputError
from semgauge.parent.batch import Batch
from semgauge.parent.explanation import Explanation, build_explanation
from semgauge.parent.settings import EntailmentFn, Entry, MentionFn, Tokens
from semgauge.run.pools import poll

if TYPE_CHECKING:
    from semgauge.results.result import Columns


def evaluate(
    batch: Batch,
    gold: Gold,
    predictions: Column,
    examples: array[int] | None = None,
    trace: Callable[..., None] | None = None,
    texts: array[int] | None = None,
) -> Columns:
    """Columns of precision, recall and F, and of any counts for BLEU.

    Item i is prediction texts[i] against example examples[i]. By default either is i.
    """
    settings = batch.settings
    if settings.convention.lower_case:
        predictions.lower()
    kernel = Kernel(
        gold,
        -1 if settings.lambda_weight is None else settings.lambda_weight,
        settings.smoothing,
        settings.max_order,
        settings.convention.best_reference,
        settings.bleu,
        None if settings.counts is None else settings.counts.kernel,
        poll,
    )
    kernel.trace = trace
    if settings.has_functions:
        _hook_functions(kernel, batch, gold, predictions, examples, texts)
    return kernel.score(predictions, examples, texts)


def explain_example(batch: Batch, gold: Gold, prediction: Column, example: int) -> Explanation:
    """`prediction` holds one text."""
    events: list[tuple[Any, ...]] = []
    index = array("q", [example])
    rows = evaluate(batch, gold, prediction, index, lambda *event: events.append(event))
    return build_explanation(
        [column[0] for column in rows[:3]],
        events,
        prediction.tokens(0),
        gold.references(example),
        batch.tables.entries(example),
    )


def _hook_functions(
    kernel: Kernel,
    batch: Batch,
    gold: Gold,
    predictions: Column,
    examples: array[int] | None,
    texts: array[int] | None,
) -> None:
    @lru_cache(1)
    def spelled(item: int) -> tuple[list[Tokens], list[Entry], list[Entry]]:
        example = item if examples is None else examples[item]
        entries = batch.tables.entries(example)
        entailing = batch.precision_tables.entries(example) if batch.precision_tables else entries
        prediction = predictions.tokens(item if texts is None else texts[item])
        return [prediction, *gold.references(example)], entries, entailing

    def weigh(item: int, order: int) -> list[float]:
        spellings, _, table = spelled(item)
        return _ngram_weights(spellings, order, table, entailment_fn)

    def mention(item: int, text: int) -> list[float]:
        spellings, entries, _ = spelled(item)
        return [_probability("mention_fn", mention_fn(entry, spellings[text])) for entry in entries]

    if batch.settings.entailment_fn is not None:
        entailment_fn: EntailmentFn = batch.settings.entailment_fn
        kernel.weigh = weigh
    if batch.settings.mention_fn is not None:
        mention_fn: MentionFn = batch.settings.mention_fn
        kernel.mention = mention


def _ngram_weights(
    texts: list[Tokens], order: int, table: list[Entry], entailment_fn: EntailmentFn
) -> list[float]:
    """A weight for each token position. The function, perhaps a model, sees each n-gram once."""
    known: dict[tuple[str, ...], float] = {}
    weights = []
    for text in texts:
        for ngram in zip(*[text[start:] for start in range(order)], strict=False):
            if ngram not in known:
                known[ngram] = _probability("entailment_fn", entailment_fn(ngram, table))
            weights.append(known[ngram])
        weights += [0.0] * min(order - 1, len(text))
    return weights


def _probability(name: str, value: Any) -> float:
    # The margin lets a rounding error pass.
    if not hasattr(value, "__float__") or not 0 <= value <= 1 + 1e-6:
        raise InputError(f"{name} must return a number from 0 to 1, but returned {value!r}")
    return min(float(value), 1.0)
