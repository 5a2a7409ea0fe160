"""The result of Smatch."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from semgauge.result import Result
from semgauge.smatch.explanation import Explanation

if TYPE_CHECKING:
    from numpy.typing import NDArray


def compute_f(match_num: int, test_num: int, gold_num: int) -> tuple[float, float, float]:
    """(precision, recall, F) from the numbers of matched, test and gold triples."""
    if not (match_num and test_num and gold_num):
        return 0.0, 0.0, 0.0
    precision, recall = match_num / test_num, match_num / gold_num
    # 2m / (t + g) can differ in the last bit, and then round otherwise than the original prints.
    return precision, recall, 2 * precision * recall / (precision + recall)


def f_scores(
    matched: NDArray[np.int64], test: NDArray[np.int64], gold: NDArray[np.int64]
) -> NDArray[np.float64]:
    return 2 * matched / np.maximum(test + gold, 1)


@dataclass(frozen=True, eq=False, repr=False)
class SmatchResult(Result):
    """Each pair's counts of triples, and the scores of their sums."""

    metric = "smatch"
    row_names = ("matched", "test_triples", "gold_triples", "upper_bound")

    matched: NDArray[np.int64]
    test_triples: NDArray[np.int64]
    gold_triples: NDArray[np.int64]
    #: No mapping matches more. Where this equals `matched`, the pair is proven.
    upper_bound: NDArray[np.int64]
    #: The `::id` and `::snt` of each pair: the gold graph's, else the test graph's, else None.
    ids: tuple[str | None, ...] = ()
    sentences: tuple[str | None, ...] = ()
    #: The indices of the test graphs that `on_error="zero"` scored as empty.
    broken: tuple[int, ...] = ()
    #: The fine-grained scores by name; None where neither side has anything to score.
    fine: Mapping[str, SmatchResult | None] = field(default_factory=dict)
    #: By index, for the pairs that `explain` asked for.
    explanations: Mapping[int, Explanation] = field(default_factory=dict)

    @property
    def precision(self) -> float:
        return self._corpus(self.matched)[0]

    @property
    def recall(self) -> float:
        return self._corpus(self.matched)[1]

    @property
    def f1(self) -> float:
        return self._corpus(self.matched)[2]

    @property
    def f1_upper_bound(self) -> float:
        return self._corpus(self.upper_bound)[2]

    @property
    def f_scores(self) -> NDArray[np.float64]:
        """Each pair's F."""
        return f_scores(self.matched, self.test_triples, self.gold_triples)

    @property
    def unproven(self) -> int:
        """How many pairs might have a better mapping."""
        return int(np.count_nonzero(self.upper_bound != self.matched))

    def _corpus(self, matched: NDArray[np.int64]) -> tuple[float, float, float]:
        total = np.add.reduce
        return compute_f(
            int(total(matched)), int(total(self.test_triples)), int(total(self.gold_triples))
        )

    def to_dict(self) -> dict[str, Any]:
        whole = super().to_dict() | {
            "unproven": self.unproven,
            "f1_upper_bound": self.f1_upper_bound,
        }
        for name, values in (("ids", self.ids), ("sentences", self.sentences)):
            if any(values):
                whole["items"][name] = list(values)
        if self.broken:
            whole["broken"] = list(self.broken)
        if self.fine:
            whole["fine"] = {name: part and part.to_dict() for name, part in self.fine.items()}
        if self.explanations:
            whole["explanations"] = [
                {"index": index} | explanation._asdict()
                for index, explanation in self.explanations.items()
            ]
        return whole
