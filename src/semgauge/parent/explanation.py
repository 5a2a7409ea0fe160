"""Why an example got its score."""

from collections import defaultdict
from typing import Any, NamedTuple

from semgauge.parent.settings import Entry, Tokens


class EntryCover(NamedTuple):
    """A table entry, as two or three token lists, and how far the prediction covers it."""

    entry: Entry
    cover: float


class ReferenceScores(NamedTuple):
    """The prediction against one reference. The lists by order stop at the longest text."""

    tokens: Tokens
    order_precisions: list[float]
    order_recalls: list[float]
    reference_recall: float
    lambda_weight: float
    precision: float
    recall: float
    f1: float


class Explanation(NamedTuple):
    """Why an example got its scores. It prints as a few lines of text.

    Attributes:
        tokens: The prediction's tokens.
        unsupported: The positions of those that neither the table nor a reference supports.
        table_recall: The mean of the entries' covers.
        entries: Each table `entry`, with its `cover` by the prediction, from 0 to 1.
        references: The prediction's scores against each reference, overall and by order.
    """

    precision: float
    recall: float
    f1: float
    tokens: Tokens
    unsupported: list[int]
    table_recall: float
    entries: list[EntryCover]
    references: list[ReferenceScores]

    @property
    def unsupported_tokens(self) -> Tokens:
        return [self.tokens[position] for position in self.unsupported]

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {
            "entries": [entry._asdict() for entry in self.entries],
            "references": [reference._asdict() for reference in self.references],
        }

    def __str__(self) -> str:
        lines = [
            f"precision {self.precision:.4f}  recall {self.recall:.4f}  F {self.f1:.4f}",
            f"prediction:  {' '.join(self.tokens)}",
            f"unsupported: {' '.join(self.unsupported_tokens) or '(none)'}",
            f"table recall {self.table_recall:.4f}",
        ]
        lines += [
            f"  {cover:.2f}  {' | '.join(map(' '.join, entry))}" for entry, cover in self.entries
        ]
        for number, scores in enumerate(self.references, 1):
            lines += [
                f"reference {number}: {' '.join(scores.tokens)}",
                f"  precision by order  {_decimals(scores.order_precisions)}",
                f"  recall by order     {_decimals(scores.order_recalls)}",
                f"  precision {scores.precision:.4f}  recall {scores.recall:.4f}"
                f"  F {scores.f1:.4f}  lambda {scores.lambda_weight:.2f}",
            ]
        return "\n".join(lines)


def build_explanation(
    scores: list[float],
    events: list[tuple[Any, ...]],
    tokens: Tokens,
    references: list[Tokens],
    entries: list[Entry],
) -> Explanation:
    """Put together what the kernel traced while it scored one example."""
    traced = defaultdict(list)
    for kind, *values in events:
        traced[kind].append(values)
    [[token_weights]] = traced["tokens"]
    [[table_recall, covers]] = traced["table"]
    referenced = {token for reference in references for token in reference}
    by_reference = []
    for index, (reference, totals) in enumerate(zip(references, traced["reference"], strict=True)):
        _, precisions, recalls = zip(*traced["order"][index :: len(references)], strict=True)
        by_reference.append(ReferenceScores(reference, list(precisions), list(recalls), *totals))
    precision, recall, f1 = scores
    return Explanation(
        precision,
        recall,
        f1,
        tokens,
        [i for i, token in enumerate(tokens) if not token_weights[i] and token not in referenced],
        table_recall,
        [EntryCover(entry, cover) for entry, cover in zip(entries, covers, strict=True)],
        [scores for scores in by_reference if scores.tokens],  # the table alone has an empty one
    )


def _decimals(values: list[float]) -> str:
    return "  ".join(f"{value:.4f}" for value in values)
