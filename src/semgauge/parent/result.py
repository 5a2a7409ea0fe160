"""The result of PARENT."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from semgauge.parent.explanation import Explanation
from semgauge.result import Result

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class ParentResult(Result):
    """Each example's scores, and their means."""

    metric = "parent"
    row_names = ("precisions", "recalls", "f_scores")

    precisions: NDArray[np.float64]
    recalls: NDArray[np.float64]
    f_scores: NDArray[np.float64]
    #: For ToTTo's files: the results on "overlap" and "non-overlap", if they have examples.
    subsets: Mapping[str, ParentResult] = field(default_factory=dict)
    #: By index, for the examples that `explain` asked for.
    explanations: Mapping[int, Explanation] = field(default_factory=dict)

    @property
    def precision(self) -> float:
        return mean(self.precisions)

    @property
    def recall(self) -> float:
        return mean(self.recalls)

    @property
    def f1(self) -> float:
        return mean(self.f_scores)

    def to_dict(self) -> dict[str, Any]:
        whole = super().to_dict()
        if self.subsets:
            whole["subsets"] = {name: subset.to_dict() for name, subset in self.subsets.items()}
        if self.explanations:
            whole["explanations"] = [
                {"index": index} | explanation.to_dict()
                for index, explanation in self.explanations.items()
            ]
        return whole


def mean(values: NDArray[np.float64]) -> float:
    # ndarray.mean takes longer than scoring an example does.
    return float(np.add.reduce(values)) / len(values)


def make_result(
    signature: str,
    rows: NDArray[np.float64],
    overlap: list[bool | None],
    explanations: Mapping[int, Explanation],
) -> ParentResult:
    subsets = {}
    for name, wanted in (("overlap", True), ("non-overlap", False)):
        if wanted in overlap:
            subsets[name] = make_result(signature, rows[:, [x is wanted for x in overlap]], [], {})
    return ParentResult(signature, rows[0], rows[1], rows[2], subsets, explanations)
