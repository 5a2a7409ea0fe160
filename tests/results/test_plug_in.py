"""Metrics that are defined outside the package."""

import inspect
import json
import pickle
import typing

import numpy as np
import pytest

import semgauge
from semgauge import InputError, kg, wordsim
from semgauge.results.result import RESULT_TYPES, ExplainedResult, Result
from tests.commands import SYSTEMS
from tests.places import EXAMPLES


class Accuracy(Result):
    metric = "accuracy"

    def item_view(self, index):
        return {"<i>": f"<u>{self.column('correct')[index]}"}


class Lenient(Result):
    """It has gained two settings, and knows its items in any order by their ids."""

    metric = "lenient"

    def scoring_settings(self):
        return {"case": "kept"} | super().scoring_settings() | {"extra": None}

    def aligned(self, reference):
        order = np.argsort(self.column("id"))[np.argsort(np.argsort(reference.column("id")))]
        items = {name: self.column(name)[order] for name in self.column_names}
        return self.restored(self.contents() | {"items": items})

    def has_gold_of(self, other):
        return np.array_equal(self.column("id"), other.column("id"))


def accuracy(correct, **more):
    return Accuracy.from_columns({"correct": correct}, gold=range(len(correct)), **more)


def lenient(ids, **settings):
    return Lenient.from_columns({"score": np.sqrt(ids), "id": ids}, gold=ids, settings=settings)


def test_a_name_is_enough_for_all_of_a_comparison(write):
    more = {
        "features": {"half": np.repeat(["a", "b"], 20)},
        "texts": map("text {}".format, range(40)),
    }
    old, new = accuracy([1] * 40, **more), accuracy([0] * 20 + [1] * 20)
    saved = semgauge.load(write("old.json", json.dumps(old.to_dict())))
    assert (saved.correct, new.correct, saved.to_dict()) == (1, 0.5, old.to_dict())
    for first in (old, saved, pickle.loads(pickle.dumps(saved))):
        second = Accuracy.restored(new.to_dict()) if first.is_stored else new
        comparison = semgauge.compare({"old": first, "new": second})
        assert [regression[:2] for regression in comparison.regressions] == [("new", "correct")]
        assert [x.estimates["correct"].score for x in comparison.buckets["new"]["half"]] == [0, 1]
        assert "text 0" in comparison.table("changes").to_text()
        assert "&lt;u&gt;0.0" in (page := comparison.to_html())
        assert "<u>" not in page


def test_an_unknown_metric_says_what_to_import(write, monkeypatch):
    document = accuracy([1, 0]).to_dict()
    monkeypatch.delitem(RESULT_TYPES, "accuracy")
    with pytest.raises(InputError, match=r"run `from \S*test_plug_in import Accuracy`"):
        semgauge.load(write("a.json", json.dumps(document)))
    with pytest.raises(InputError, match="define or import its class Accuracy"):
        semgauge.load(write("a.json", json.dumps(document | {"class": "__main__.Accuracy"})))


def test_a_metric_says_which_baselines_fit(write):
    old = semgauge.load(write("old.json", json.dumps(lenient([3, 1, 2]).to_dict())))
    semgauge.check_baseline(old, new := lenient([1, 2, 3], case="kept", extra="yes"))
    assert semgauge.compare({"old": old, "new": new}).changed_items("new") == []
    with pytest.raises(InputError, match="case kept against lower"):
        semgauge.check_baseline(old, lenient([1, 2, 3], case="lower"))
    with pytest.raises(InputError, match="other gold data"):
        semgauge.check_baseline(old, lenient([1, 2, 4]))


@pytest.mark.parametrize(
    ("correct", "more", "message"),
    [
        ([], {}, "at least one column and one item"),
        ([1, "x"], {}, "expected a number for each item"),
        ([1, float("inf")], {}, "item 2 is inf"),
        ([1, 0], {"texts": ["a"]}, "texts has 1"),
        ([1, 0], {"features": {"f": [1, 2, 3]}}, "'f' has 3"),
    ],
)
def test_bad_columns_are_refused(correct, more, message):
    with pytest.raises(InputError, match=message):
        accuracy(correct, **more)


def test_scores_are_attributes():
    ranks = kg.score_files(SYSTEMS["kg"][0])
    assert ranks.MRR == ranks.mrr == ranks.scores["MRR"]
    assert "hits10" in dir(ranks)
    words = wordsim.score(SYSTEMS["wordsim"][1], EXAMPLES / "wordsim" / "datasets")
    assert words.spearman == words.harbour_spearman == words.scores["harbour/spearman"]
    assert not hasattr(Accuracy.from_columns({"a/x": [1], "b/x": [0]}, gold="g"), "x")


@pytest.mark.parametrize("name", ["compare", "load", "check_baseline"])
def test_the_annotations_can_be_read(name):
    assert "return" in typing.get_type_hints(getattr(semgauge, name))


@pytest.mark.parametrize("kind", [Result, ExplainedResult, semgauge.Comparison])
def test_so_can_those_of_methods(kind):
    typing.get_type_hints(kind)
    methods = [x for name, x in inspect.getmembers(kind, inspect.isroutine) if name[0] != "_"]
    assert all("return" in typing.get_type_hints(x) for x in methods if callable(x))


def test_a_ratio_leaves_out_items_with_no_number():
    assert semgauge.Measure.ratio("", [1, float("nan"), 2], [4, 9, 8]).score == 0.25


def test_a_metric_cannot_take_the_name_of_ours():
    with pytest.raises(semgauge.InputError, match="has a metric named 'parent'"):
        type("Mine", (semgauge.Result,), {"metric": "parent"})
