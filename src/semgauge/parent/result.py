"""The result of PARENT."""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress
from operator import floordiv
from typing import TYPE_CHECKING, Any

from semgauge._kernels.parent import mean
from semgauge.parent.explanation import Explanation
from semgauge.results.result import ExplainedResult, view

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from semgauge.stats import Measure

_SUBSETS: dict[bool | None, str] = {True: "overlap", False: "non-overlap"}


class ParentResult(ExplainedResult[Explanation]):
    """Each example's scores, and their means."""

    metric, title, noun, main_score = "parent", "PARENT", "example", "f1"
    score_names = ("precision", "recall", "f1")
    column_names = ("precisions", "recalls", "f_scores")

    _overlap: Sequence[bool | None] = ()  # ToTTo's `overlap_subset` for each row, or empty
    _traits: array[int] | None = None  # of each example: its entries, references and their tokens

    @cached_property
    def subsets(self) -> Mapping[str, ParentResult]:
        """For ToTTo's files: the results on "overlap" and "non-overlap", if they have examples."""
        subsets = {}
        for wanted, name in _SUBSETS.items():
            if wanted in self._overlap:
                kept = [flag is wanted for flag in self._overlap]
                columns = [array("d", compress(column, kept)) for column in self._columns]
                subsets[name] = ParentResult(self.signature, columns)
        return subsets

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

    def contents(self) -> dict[str, Any]:
        whole = super().contents()
        if (traits := self._traits) is not None:
            tokens, references = traits[2::3], traits[1::3]
            if references.count(1) < len(references):
                tokens = array("i", map(floordiv, tokens, references))
            whole["features"] = {
                "table_size": traits[::3],
                "reference_length": tokens,
                "references": references,
            }
            if self.subsets:
                whole["features"]["subset"] = list(map(_SUBSETS.get, self._overlap))
        if self.subsets:
            whole["subsets"] = {name: subset.contents() for name, subset in self.subsets.items()}
        if self.explanations:
            whole["explanations"] = [
                {"index": index} | explanation.to_dict()
                for index, explanation in self.explanations.items()
            ]
        return whole

    def measures(self) -> list[Measure]:
        from semgauge.stats import Measure

        columns = zip(self.score_names, ParentResult.column_names, strict=True)
        return [Measure(name, self.column(column)[None]) for name, column in columns]

    def item_view(self, index: int) -> Mapping[str, str]:
        from semgauge.parent.item_view import example_view

        return example_view(self.explain(index)) if self.can_explain(index) else {}
