"""Smatch's results as the lines that its commands print."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from semgauge.report.columns import aligned
from semgauge.smatch import SmatchResult, compute_f


def score_lines(
    result: SmatchResult, *, per_pair: bool, with_pr: bool, decimals: int, isi: bool
) -> Iterator[str]:
    """The original's output. ISI's release calls the corpus score "Document F-score"."""
    if per_pair:
        items = result.item_columns()
        scores = list(
            map(compute_f, items["matched"], items["test_triples"], items["gold_triples"])
        )
    else:
        scores = [(result.precision, result.recall, result.f1)]
    name = "Document F-score" if isi and not per_pair else "F-score"
    for precision, recall, f1 in scores:
        if with_pr:
            yield f"Precision: {precision:.{decimals}f}"
            yield f"Recall: {recall:.{decimals}f}"
        yield f"{name}: {f1:.{decimals}f}"


def fine_lines(result: SmatchResult, decimals: int) -> Iterator[str]:
    """Laid out as amrlib's are."""
    for name, part in {"Smatch": result, **result.fine}.items():
        values = "n/a"
        if part is not None:
            precision, recall, f1 = (f"{value:.{decimals}f}" for value in part.scores.values())
            values = f"P: {precision},  R: {recall},  F: {f1}"
        yield f"{name:<16} -> {values}"


def explanation_lines(result: SmatchResult, *, with_search: bool = False) -> Iterator[str]:
    for index, explanation in result.explanations.items():
        name, sentence = result.ids[index], result.sentences[index]
        yield ""
        yield f"pair {index + 1}" + (f" (::id {name})" if name else "")
        if sentence:
            yield f"sentence: {sentence}"
        yield str(explanation)
        if with_search:
            yield (
                f"search: {explanation.steps} bound steps, {explanation.climbs} climbs; "
                f"at most {explanation.upper_bound} triples can match"
            )


def agreement_lines(
    users: list[str], results: Mapping[tuple[str, str], SmatchResult]
) -> Iterator[str]:
    """The original's table, which has a blank line after each row."""
    cells = {frozenset(pair): f"{result.f1:.2f}" for pair, result in results.items()}
    table = [["", *users]]
    table += [[row, *[cells.get(frozenset((row, user)), "") for user in users]] for row in users]
    return (text for line in aligned(table) for text in (line, ""))


def agreement_detail_lines(
    ids: list[str], results: Mapping[tuple[str, str], SmatchResult]
) -> Iterator[str]:
    for (test, gold), result in results.items():
        for index, name in enumerate(ids):
            yield (
                f"{name}: {test} has {result.test_triples[index]} triples, "
                f"{gold} has {result.gold_triples[index]}, and {result.matched[index]} match"
            )
