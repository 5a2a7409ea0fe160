"""The result of PARENT."""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress
from operator import floordiv
from typing import Any, NamedTuple

from semgauge._kernels.parent import mean, total_count
from semgauge.parent.bleu import BLEU_COLUMNS, bleu_measure, corpus_bleu
from semgauge.parent.explanation import Explanation
from semgauge.results import lazy
from semgauge.results.result import ExplainedResult, Result, copied

COLUMNS = ("precisions", "recalls", "f_scores")


class GoldFacts(NamedTuple):
    """What a result knows of its examples."""

    unordered_digest: int  # which the order of each one's references does not change
    traits: Sequence[int]  # of each: its entries, its references and their tokens


class ParentResult(ExplainedResult[Explanation]):
    """PARENT's scores for one system.

    Attributes:
        precision: The mean of `precisions`, which has a value for each example.
        recall: The mean of `recalls`.
        f1: The mean of `f_scores`.
        bleu: Corpus BLEU from 0 to 1, if it was asked for.
        subsets: For ToTTo, the results on the examples that are "overlap" and "non-overlap".
        explanations: By index, for the examples that the option `explain` named.
    """

    metric, title, noun, main_score = "parent", "PARENT", "example", "f1"
    guest_scores = ("bleu",)
    score_names = ("precision", "recall", "f1")

    _gold: GoldFacts | None = None
    _empty: Sequence[int] = ()  # the predictions that have no token
    _record_features: Sequence[Mapping[str, Any]] = ()

    @cached_property
    def column_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return (*COLUMNS, *BLEU_COLUMNS)[: len(self._columns)]

    @cached_property
    def subsets(self) -> Mapping[str, ParentResult]:
        names, subsets = [found.get("subset") for found in self._record_features], {}
        for name in ("overlap", "non-overlap"):
            if any(kept := [found == name for found in names]):
                columns = [array(x.typecode, compress(x, kept)) for x in self._columns]
                subsets[name] = ParentResult(self.signature, columns)
        return subsets

    @property
    def scores(self) -> dict[str, float]:
        counts = self._columns[len(COLUMNS) :]
        if not counts or self.is_stored:
            return super().scores
        return super().scores | {"bleu": corpus_bleu(list(map(total_count, counts)))}

    @property
    def precisions(self) -> lazy.NDArray[lazy.float64]:
        return copied(self._columns[0])

    @property
    def recalls(self) -> lazy.NDArray[lazy.float64]:
        return copied(self._columns[1])

    @property
    def f_scores(self) -> lazy.NDArray[lazy.float64]:
        return copied(self._columns[2])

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
        if self._gold is not None:
            whole["features"] = self._example_features(self._gold.traits)
            if "|convention:kaijuml|" in self.signature:  # where no reference wins a tie
                whole["unordered_digest"] = f"{self._gold.unordered_digest % 2**64:016x}"
        if self._empty:
            whole["empty"] = list(self._empty)
        if self.subsets:
            whole["subsets"] = {name: subset.contents() for name, subset in self.subsets.items()}
        if self.explanations:
            whole["explanations"] = [
                {"index": index} | explanation.to_dict()
                for index, explanation in self.explanations.items()
            ]
        return whole

    def measures(self) -> list[lazy.Measure]:
        from semgauge.stats import Measure

        columns = zip(self.score_names, COLUMNS, strict=True)
        means = [Measure(name, self.column(column)[None]) for name, column in columns]
        has_bleu = BLEU_COLUMNS[0] in self.column_names
        return [*means, bleu_measure(list(map(self.column, BLEU_COLUMNS)))] if has_bleu else means

    def has_gold_of(self, other: Result) -> bool:
        if super().has_gold_of(other):
            return True
        ours, theirs = (result.contents().get("unordered_digest") for result in (self, other))
        return ours is not None and ours == theirs

    def label(self, index: int) -> str:
        if not self.can_explain(index):
            return ""
        return " ".join(self.explain(index).tokens) or "(empty)"

    def common_errors(self) -> Mapping[str, lazy.Tally]:
        from semgauge.parent.item_view import count_errors

        return self._tallied(count_errors, 2000)

    def item_view(self, index: int) -> Mapping[str, str]:
        from semgauge.parent.item_view import example_view

        return example_view(self.explain(index)) if self.can_explain(index) else {}

    def _example_features(self, traits: Sequence[int]) -> dict[str, Sequence[Any]]:
        tokens, references = traits[2::3], traits[1::3]
        features: dict[str, Sequence[Any]] = {"table_size": traits[::3]}
        if references[0]:
            if references.count(1) < len(references):
                tokens = array("i", map(floordiv, tokens, references))
            features |= {"reference_length": tokens, "references": references}
        for name in dict.fromkeys(name for found in self._record_features for name in found):
            if any(values := [found.get(name) for found in self._record_features]):
                features[name] = values
        return features
