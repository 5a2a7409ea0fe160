"""PARENT's results as the lines that each convention's script prints."""

from __future__ import annotations

from collections.abc import Iterator

from semgauge.parent import ParentResult


def score_lines(result: ParentResult, convention: str) -> Iterator[str]:
    if convention == "kaijuml":
        yield f"PARENT-precision: - - - {round(result.precision, 3)}"
        yield f"PARENT-recall:  - - - - {round(result.recall, 3)}"
        yield f"PARENT-fscore:  - - - - {round(result.f1, 3)}"
        if "bleu" in result.scores:
            yield f"BLEU: - - - - - - - - - {round(result.bleu, 3)}"
    elif convention == "google":
        yield _one_line(result, 1, 4)
    else:
        subsets = {f"{name} subset": subset for name, subset in result.subsets.items()}
        for name, part in {"overall": result, **subsets}.items():
            yield f"Computing PARENT ({name})"
            yield f"Evaluated {len(part)} examples."
            yield _one_line(part, 100, 2)


def explanation_lines(result: ParentResult) -> Iterator[str]:
    for index, explanation in result.each_explanation():
        yield ""
        yield f"example {index + 1}"
        yield str(explanation)


def _one_line(result: ParentResult, scale: int, decimals: int) -> str:
    names = {"precision": "Precision", "recall": "Recall", "f1": "F-score", "bleu": "BLEU"}
    return " ".join(f"{names[x]} = {scale * y:.{decimals}f}" for x, y in result.scores.items())
