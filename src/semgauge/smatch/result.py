"""The result of Smatch."""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import fsum
from operator import ne
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from semgauge._kernels.solver import total
from semgauge.errors import warn
from semgauge.results import lazy
from semgauge.results.result import ExplainedResult, copied, view
from semgauge.smatch.explanation import Explanation
from semgauge.smatch.fields import Sides, of_pairs

if TYPE_CHECKING:
    from semgauge.results.result import Columns

_FAULTY = "broken", "repaired", "skipped"  # the attributes that list pairs


def compute_f(match_num: int, test_num: int, gold_num: int) -> tuple[float, float, float]:
    """Turn counts of triples into scores, as the original's function of this name does.

    Args:
        match_num: The number of matched triples.
        test_num: The number of test triples.
        gold_num: The number of gold triples.

    Returns:
        (precision, recall, F). All three are 0 if any count is.

    Examples:
        >>> compute_f(3, 4, 4)
        (0.75, 0.75, 0.75)
    """
    if not (match_num and test_num and gold_num):
        return 0.0, 0.0, 0.0
    precision, recall = match_num / test_num, match_num / gold_num
    # 2m / (t + g) can differ in the last bit, and then round otherwise than the original prints.
    return precision, recall, 2 * precision * recall / (precision + recall)


def f_scores(columns: Columns) -> lazy.NDArray[lazy.float64]:
    matched, test, gold, _ = map(view, columns)
    scores: lazy.NDArray[lazy.float64] = 2 * matched / (test + gold).clip(1)
    return scores


def count_unproven(columns: Columns) -> int:
    matched, _, _, upper_bound = columns
    return 0 if matched == upper_bound else sum(map(ne, matched, upper_bound))


def warn_unproven(unproven: int, pairs: int, consequence: str) -> None:
    advice = "a larger budget may prove them"
    warn(f"{unproven} of {pairs} pairs are unproven, so {consequence}; {advice}")


class SmatchResult(ExplainedResult[Explanation]):
    """Each pair's counts of triples, and the scores of their sums."""

    metric, title, noun = "smatch", "Smatch", "pair"
    score_names = ("precision", "recall", "f1")
    column_names = ("matched", "test_triples", "gold_triples", "upper_bound")

    # In a UMR document these three have the document's index once for each such sentence.
    #: The indices of the test graphs that `on_error="zero"` scored as empty.
    broken: tuple[int, ...] = ()
    #: The indices of the test graphs that `repair` made sound.
    repaired: tuple[int, ...] = ()
    #: The indices of the pairs that `skip_broken_gold` left out. All their counts are 0.
    skipped: tuple[int, ...] = ()
    #: The fine-grained scores by name; None where neither side has anything to score.
    fine: Mapping[str, SmatchResult | None] = MappingProxyType({})
    #: The scores of a document's parts by name: "coref", and for UMR also "sentence", "temporal"
    #: and "modal". A part is None where neither side has anything to score.
    parts: Mapping[str, SmatchResult | None] = MappingProxyType({})
    _has_macro = _has_ill_formed = False
    _graphs: Any = None  # an array of the graphs that each pair has scored, unless each has one
    _traits: Sequence[int] | None = None  # of each gold graph: its nodes and its reentrancies
    _packed: Mapping[str, Sides] = MappingProxyType({"id": ([], []), "snt": ([], [])})
    _asked_fields: tuple[str, ...] = ()

    @classmethod
    def restored(cls, contents: dict[str, Any]) -> SmatchResult:
        result, items = super().restored(contents), contents["items"]
        vars(result).update(
            {name: tuple(contents.get(name, ())) for name in _FAULTY},
            _graphs=array("q", items["graphs"]) if "graphs" in items else None,
        )
        return result

    @cached_property
    def _counts(self) -> Columns:
        """The four columns of `column_names`, without the further ones of a stored result."""
        if not self.is_stored:
            return self._columns
        return [array("q", self.item_columns()[name]) for name in SmatchResult.column_names]

    @cached_property
    def ids(self) -> tuple[str | None, ...]:
        """Each pair's `::id`: the gold graph's, else the test graph's, else None."""
        return of_pairs(self._packed["id"])

    @cached_property
    def sentences(self) -> tuple[str | None, ...]:
        """Each pair's `::snt`: the gold graph's, else the test graph's, else None."""
        return of_pairs(self._packed["snt"])

    @cached_property
    def fields(self) -> Mapping[str, tuple[str | None, ...]]:
        """By name, each pair's value of the fields that the option `fields` asked for."""
        return {name: of_pairs(self._packed[name]) for name in self._asked_fields}

    @property
    def matched(self) -> lazy.NDArray[lazy.int64]:
        """For each pair, how many triples match."""
        return copied(self._counts[0])

    @property
    def test_triples(self) -> lazy.NDArray[lazy.int64]:
        """For each pair, the test graph's triples."""
        return copied(self._counts[1])

    @property
    def gold_triples(self) -> lazy.NDArray[lazy.int64]:
        """For each pair, the gold graph's triples."""
        return copied(self._counts[2])

    @property
    def upper_bound(self) -> lazy.NDArray[lazy.int64]:
        """For each pair, the most triples that could match. If that is `matched`, it is proven."""
        return copied(self._counts[3])

    @property
    def f_scores(self) -> lazy.NDArray[lazy.float64]:
        """Each pair's F; NaN for a pair that is left out."""
        scores = f_scores(self._counts)
        if self._graphs is not None:
            scores[view(self._graphs) == 0] = float("nan")
        return scores

    @property
    def scores(self) -> dict[str, float]:
        """`precision`, `recall` and `f1`, and `macro_f1` and `ill_formed` if they apply."""
        scores = super().scores
        if self._has_macro:
            scores["macro_f1"] = self.macro_f1
        if self._has_ill_formed:
            scores["ill_formed"] = self.ill_formed
        return scores

    @property
    def macro_f1(self) -> float:
        """The mean of the pairs' F-scores."""
        pairs = zip(*self._counts[:3], strict=True)
        whole = fsum([2 * matched / (test + gold) for matched, test, gold in pairs if matched])
        return whole / (len(self) - (self._graphs.count(0) if self._graphs else 0))

    @property
    def ill_formed(self) -> float:
        """The share of the test graphs that are broken."""
        return len(self.broken) / self.graph_count

    @property
    def graph_count(self) -> int:
        """The test graphs that were scored. In a UMR document each sentence has one."""
        return total(self._graphs) if self._graphs else len(self)

    @property
    def precision(self) -> float:
        """The share of all test triples that match."""
        return self._corpus_scores[0]

    @property
    def recall(self) -> float:
        """The share of all gold triples that match."""
        return self._corpus_scores[1]

    @property
    def f1(self) -> float:
        """The Smatch score: the harmonic mean of `precision` and `recall`."""
        return self._corpus_scores[2]

    @property
    def f1_upper_bound(self) -> float:
        """The most that `f1` could be. The two are equal if every pair is proven."""
        _, test, gold, upper_bound = map(total, self._counts)
        return compute_f(upper_bound, test, gold)[2]

    @property
    def unproven(self) -> int:
        """How many pairs might have a better mapping."""
        return count_unproven(self._counts)

    @cached_property
    def _corpus_scores(self) -> tuple[float, float, float]:
        matched, test, gold, _ = self._counts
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
        if self._graphs is not None:
            whole["items"]["graphs"] = self._graphs
        for name in _FAULTY:
            if indices := getattr(self, name):
                whole[name] = list(indices)
        for key, parts in (("fine", self.fine), ("parts", self.parts)):
            if parts:
                whole[key] = {name: part and part.contents() for name, part in parts.items()}
        if self.explanations:
            whole["explanations"] = [
                {"index": index} | explanation._asdict()
                for index, explanation in self.explanations.items()
            ]
        return whole

    def scored_sets(self) -> list[lazy.ScoredSet]:
        from semgauge.smatch.scored_sets import scored_sets

        return scored_sets(self.contents(), self.label)

    def label(self, index: int) -> str:
        from semgauge.smatch.item_view import concepts

        items = self.contents()["items"] if self.is_stored else {}
        columns = [items.get("ids", self.ids), items.get("sentences", self.sentences)]
        text = ": ".join(str(column[index]) for column in columns if column and column[index])
        return concepts(self.explain(index)) if not text and self.can_explain(index) else text

    def common_errors(self) -> Mapping[str, lazy.Tally]:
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
