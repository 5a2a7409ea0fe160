"""The result of Smatch."""

from __future__ import annotations

from array import array
from collections.abc import Mapping
from functools import cached_property
from operator import ne
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from semgauge._kernels.solver import total
from semgauge.results.result import ExplainedResult, view
from semgauge.smatch.explanation import Explanation
from semgauge.smatch.fields import unpack

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from semgauge.report.subject import Tally
    from semgauge.results.result import Columns
    from semgauge.stats import ScoredSet


def compute_f(match_num: int, test_num: int, gold_num: int) -> tuple[float, float, float]:
    """Turn counts of triples into scores, as the original's function of this name does.

    Args:
        match_num: The number of matched triples.
        test_num: The number of test triples.
        gold_num: The number of gold triples.

    Returns:
        (precision, recall, F). All three are 0 if any count is.

    Example:
        >>> compute_f(3, 4, 4)
        (0.75, 0.75, 0.75)
    """
    if not (match_num and test_num and gold_num):
        return 0.0, 0.0, 0.0
    precision, recall = match_num / test_num, match_num / gold_num
    # 2m / (t + g) can differ in the last bit, and then round otherwise than the original prints.
    return precision, recall, 2 * precision * recall / (precision + recall)


def f_scores(columns: Columns) -> NDArray[np.float64]:
    matched, test, gold, _ = map(view, columns)
    scores: NDArray[np.float64] = 2 * matched / (test + gold).clip(1)
    return scores


def count_unproven(columns: Columns) -> int:
    matched, _, _, upper_bound = columns
    return 0 if matched == upper_bound else sum(map(ne, matched, upper_bound))


class SmatchResult(ExplainedResult[Explanation]):
    """Each pair's counts of triples, and the scores of their sums."""

    metric, title, noun = "smatch", "Smatch", "pair"
    score_names = ("precision", "recall", "f1")
    column_names = ("matched", "test_triples", "gold_triples", "upper_bound")

    #: The indices of the test graphs that `on_error="zero"` scored as empty.
    broken: tuple[int, ...] = ()
    #: The fine-grained scores by name; None where neither side has anything to score.
    fine: Mapping[str, SmatchResult | None] = MappingProxyType({})
    _traits: array[int] | None = None  # of each gold graph: its nodes and its reentrancies
    _packed: Mapping[str, list[str]] = MappingProxyType({})
    _asked_fields: tuple[str, ...] = ()

    @cached_property
    def ids(self) -> tuple[str | None, ...]:
        """Each pair's `::id`: the gold graph's, else the test graph's, else None."""
        return unpack(self._packed.get("id", ()))

    @cached_property
    def sentences(self) -> tuple[str | None, ...]:
        """Likewise each pair's `::snt`."""
        return unpack(self._packed.get("snt", ()))

    @cached_property
    def fields(self) -> Mapping[str, tuple[str | None, ...]]:
        """Likewise by name, the fields that the option `fields` asked for."""
        return {name: unpack(self._packed[name]) for name in self._asked_fields}

    @property
    def matched(self) -> NDArray[np.int64]:
        return view(self._columns[0])

    @property
    def test_triples(self) -> NDArray[np.int64]:
        return view(self._columns[1])

    @property
    def gold_triples(self) -> NDArray[np.int64]:
        return view(self._columns[2])

    @property
    def upper_bound(self) -> NDArray[np.int64]:
        """No mapping matches more. Where this equals `matched`, the pair is proven."""
        return view(self._columns[3])

    @property
    def f_scores(self) -> NDArray[np.float64]:
        """Each pair's F."""
        return f_scores(self._columns)

    @property
    def precision(self) -> float:
        return self._corpus_scores[0]

    @property
    def recall(self) -> float:
        return self._corpus_scores[1]

    @property
    def f1(self) -> float:
        return self._corpus_scores[2]

    @property
    def f1_upper_bound(self) -> float:
        _, test, gold, upper_bound = map(total, self._columns)
        return compute_f(upper_bound, test, gold)[2]

    @property
    def unproven(self) -> int:
        """How many pairs might have a better mapping."""
        return count_unproven(self._columns)

    @cached_property
    def _corpus_scores(self) -> tuple[float, float, float]:
        matched, test, gold, _ = self._columns
        return compute_f(total(matched), total(test), total(gold))

    def contents(self) -> dict[str, Any]:
        whole = super().contents()
        whole.update(unproven=self.unproven, f1_upper_bound=self.f1_upper_bound)
        for name, values in (("ids", self.ids), ("sentences", self.sentences)):
            if any(values):
                whole["items"][name] = values
        if (traits := self._traits) is not None:
            whole["features"] = {"graph_size": traits[::2], "reentrancies": traits[1::2]}
            whole["features"] |= {f"::{name}": values for name, values in self.fields.items()}
        if self.broken:
            whole["broken"] = list(self.broken)
        if self.fine:
            whole["fine"] = {name: part and part.contents() for name, part in self.fine.items()}
        if self.explanations:
            whole["explanations"] = [
                {"index": index} | explanation._asdict()
                for index, explanation in self.explanations.items()
            ]
        return whole

    def scored_sets(self) -> list[ScoredSet]:
        from semgauge.smatch.samples import samples

        return samples(self.contents(), self.label)

    def label(self, index: int) -> str:
        from semgauge.smatch.item_view import concepts

        items = self.contents()["items"] if self.is_stored else {}
        columns = [items.get("ids", self.ids), items.get("sentences", self.sentences)]
        text = ": ".join(str(column[index]) for column in columns if column and column[index])
        return concepts(self.explain(index)) if not text and self.can_explain(index) else text

    def common_errors(self) -> Mapping[str, Tally]:
        from semgauge.smatch.item_view import count_errors

        # Each pair is aligned again, so the larger the graphs, the fewer are looked at.
        most = 50_000 * len(self) // max(int(self.column("gold_triples").sum()), 1)
        return self._tallied(count_errors, min(max(most, 1), 2000))

    def item_view(self, index: int) -> Mapping[str, str]:
        from semgauge.smatch.item_view import pair_view

        return pair_view(self.explain(index)) if self.can_explain(index) else {}

    def scoring_settings(self) -> dict[str, str | None]:
        settings = super().scoring_settings()
        is_proven = settings.get("solver") == "exact" and not self.contents()["unproven"]
        return settings | {"seed": None} if is_proven else settings
