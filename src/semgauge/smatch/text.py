"""Smatch's results as the lines that its commands print."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from semgauge.report.columns import aligned
from semgauge.smatch import SmatchResult, compute_f


def score_lines(
    result: SmatchResult, *, per_pair: bool, with_pr: bool, decimals: int, isi: bool
) -> Iterator[str]:
    """The original's output, and docSmatch's for a document's parts.

    ISI's release calls the corpus score "Document F-score".
    """
    name = "Document F-score" if isi and not per_pair else "F-score"
    names = ["Precision", "Recall", name] if with_pr else [name]
    sections: dict[str, SmatchResult | None] = {"Overall Score:": result}
    sections |= {f"{name.title()} Score": part for name, part in result.parts.items()}
    for heading, part in sections.items():
        if result.parts:
            yield heading
        for scores in _scores(result, part, per_pair):
            texts = [f"{score:.{decimals}f}" for score in scores] if scores else ["n/a"] * 3
            yield from map("{}: {}".format, names, texts[-len(names) :])
    if "macro_f1" in (scores_by_name := result.scores):
        yield f"Macro F-score: {scores_by_name['macro_f1']:.{decimals}f}"
        if "ill_formed" in scores_by_name:
            yield f"Ill-formed: {scores_by_name['ill_formed']:.{decimals}f}"
    if result.repaired:
        yield f"Repaired: {len(result.repaired)}"
    if result.skipped:
        yield f"Skipped: {len(result.skipped)}"


def _scores(
    whole: SmatchResult, part: SmatchResult | None, per_pair: bool
) -> list[tuple[float, float, float] | None]:
    """None where a pair is left out, or a part has nothing to score."""
    if part is None:
        return [None] * (len(whole) if per_pair else 1)
    if not per_pair:
        return [(part.precision, part.recall, part.f1)]
    items, skipped = part.item_columns(), set(whole.skipped)
    rows = zip(items["matched"], items["test_triples"], items["gold_triples"], strict=True)
    return [
        compute_f(*row) if any(row) or (part is whole and index not in skipped) else None
        for index, row in enumerate(rows)
    ]


def fault_lines(result: SmatchResult) -> Iterator[str]:
    """Which pairs had a graph that was broken, and what became of them."""
    count = result.graph_count
    for indices, text in (
        (result.broken, f"{count} test graphs are broken, and were scored as having no triples"),
        (result.repaired, f"{count} test graphs were repaired"),
        (
            result.skipped,
            f"{count + len(result.skipped)} gold graphs are broken, and were left out",
        ),
    ):
        if numbers := [str(index + 1) for index in dict.fromkeys(indices)]:
            where = " in document" * ("|document:" in result.signature)
            listed = ", ".join(numbers[:10]) + ", ..." * (len(numbers) > 10)
            yield f"{len(indices)} of {text}:{where} {listed}"


def fine_lines(result: SmatchResult, decimals: int) -> Iterator[str]:
    """Laid out as amrlib's are."""
    for name, part in {"Smatch": result, **result.fine}.items():
        values = "n/a"
        if part is not None:
            precision, recall, f1 = (
                f"{x:.{decimals}f}" for x in (part.precision, part.recall, part.f1)
            )
            values = f"P: {precision},  R: {recall},  F: {f1}"
        yield f"{name:<16} -> {values}"


def explanation_lines(result: SmatchResult, *, with_search: bool = False) -> Iterator[str]:
    for index, explanation in result.each_explanation():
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
