"""The result of PARENT."""

from __future__ import annotations

from array import array
from collections.abc import Mapping
from itertools import compress
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from semgauge._kernels.parent.score import mean
from semgauge.parent.explanation import Explanation
from semgauge.result import Result, view

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from semgauge.result import Columns


class ParentResult(Result):
    """Each example's scores, and their means."""

    metric = "parent"
    column_names = ("precisions", "recalls", "f_scores")

    #: For ToTTo's files: the results on "overlap" and "non-overlap", if they have examples.
    subsets: Mapping[str, ParentResult] = MappingProxyType({})
    #: By index, for the examples that `explain` asked for.
    explanations: Mapping[int, Explanation] = MappingProxyType({})

    @property
    def precisions(self) -> NDArray[np.float64]:
        return view(self._columns[0])

    @property
    def recalls(self) -> NDArray[np.float64]:
        return view(self._columns[1])

    @property
    def f_scores(self) -> NDArray[np.float64]:
        return view(self._columns[2])

    @property
    def precision(self) -> float:
        return mean(self._columns[0])

    @property
    def recall(self) -> float:
        return mean(self._columns[1])

    @property
    def f1(self) -> float:
        return mean(self._columns[2])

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


def overlap_subsets(
    signature: str, columns: Columns, overlap: list[bool | None]
) -> dict[str, ParentResult]:
    """`overlap` has ToTTo's `overlap_subset` for each row, or is empty."""
    subsets = {}
    for name, wanted in (("overlap", True), ("non-overlap", False)):
        if wanted in overlap:
            kept = [flag is wanted for flag in overlap]
            subsets[name] = ParentResult(
                signature, [array("d", compress(c, kept)) for c in columns]
            )
    return subsets
