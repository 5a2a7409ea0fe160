"""The awkward inputs of tests/cases/kg, each with the result that its cases.tsv gives."""

import json

import numpy as np
import pytest

from semgauge import InputError, kg
from tests.places import CASES

FOLDER = CASES / "kg"


def score(name, **options):
    return kg.score_files(FOLDER / f"{name}.json", **options)


def by_bucket(analysis, feature, metric="MRR"):
    return {b.key: b.estimates[metric].score for b in analysis.buckets[feature]}


def test_plain_no_train():
    result = score("plain_no_train")
    assert (result.scores["MRR"], result.scores["MR"]) == (0.75, 1.5)
    assert list(result.buckets) == ["true_link", "tail_entity_length", "head_entity_length"]


@pytest.mark.parametrize("name", ["spec_custom_features", "feature_without_analysis"])
def test_declared_features(name):
    assert by_bucket(score(name), "rel_type") == {"p": 1, "q": 0.5}


@pytest.mark.parametrize(
    ("name", "scores"),
    [
        ("missing_rank", {"Hits1": 0, "Hits2": 0.5, "Hits3": 0.5, "MRR@3": 0.25}),
        ("null_rank", {"Hits1": 0.5, "Hits2": 0.5, "Hits3": 0.5, "MRR@3": 0.5}),
    ],
)
def test_only_what_is_known_is_reported(name, scores):
    with pytest.warns(UserWarning, match="Hits5, Hits10, MRR, MR cannot be known: 1 of 2 rows"):
        result = score(name)
    assert result.scores == scores
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["items"]["ranks"][1] is None
    with pytest.raises(InputError, match="MR cannot be known"):
        score(name, metrics=["MR"])


@pytest.mark.parametrize(
    ("name", "gold", "message"),
    [
        ("rank_zero", None, "row 1: true_rank is 0, but ranks are finite and start at 1"),
        ("nan_rank", None, r"row \d: true_rank must be a number, not NaN or Infinity"),
        ("empty", None, "there are no examples"),
        (
            "reordered",
            FOLDER / "reordered.gold.json",
            r"row 1: the gold triple is \('c', 'r2', 'd'\)",
        ),
    ],
)
def test_errors(name, gold, message):
    with pytest.raises(InputError, match=f"{name}.json.*{message}"):
        score(name, gold=gold)


def test_rank_contradicts_list():
    with pytest.warns(UserWarning, match="row 1: true_rank contradicts .* 2 rows") as caught:
        assert score("rank_contradicts_list").scores["MRR"] == 1
    assert len(caught) == 1


def test_head_and_tail():
    assert by_bucket(score("head_and_tail"), "predict") == {"head": 0.25, "tail": 1}


def test_ci_below_zero():
    assert score("ci_below_zero").overall["Hits1"][1:3] == pytest.approx((0.0059, 0.1667), abs=5e-5)


def test_singleton_bucket():
    pair, single = (b.estimates["MRR"] for b in score("singleton_bucket").buckets["true_link"])
    assert (pair.low, pair.high, single.low, single.high) == (0, 1, None, None)


@pytest.mark.parametrize("sort_by", ["key", "performance_value"])
def test_buckets_are_paired_by_identity(sort_by):
    a, b = score("pair_a", sort_by=sort_by), score("pair_b", sort_by=sort_by)
    difference = kg.compare({"a": a, "b": b}).difference
    assert by_bucket(difference, "true_link") == pytest.approx({"r1": 0.95, "r2": -0.4, "r3": 0})
    assert difference.overall.estimates["MRR"].p_value == 1
    for reports in ((a, b), (b, a)):
        flips = kg.RankFlippingMetaAnalysis(*reports).run_meta_analysis("true_link")
        assert flips["MRR"] == {"ranking_same": 1, "ranking_flipped": 1, "ranking_tied": 1}
    table = kg.RankingMetaAnalysis({"b": b, "a": a}).get_ranking_table("MR")
    columns = ["true_link: r1", "true_link: r2", "true_link: r3", "overall"]
    assert table.loc[["a", "b"], columns].to_numpy().tolist() == [[1, 2, 1, 1], [2, 1, 1, 2]]


def test_score_rows():
    case = json.loads((FOLDER / "score_rows.json").read_text())
    with pytest.raises(InputError, match=r"scores\[0\]: a score is NaN"):
        kg.filtered_ranks(case["scores"], case["true_index"])
    ranks = kg.filtered_ranks(case["scores"][1:], case["true_index"][1:])
    assert np.array(ranks[:3]).T.tolist() == [[1, 5, 3], [2, 4, 3]]
