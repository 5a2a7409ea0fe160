"""Users' own scores, groups of runs, and the leaderboard."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import semgauge
from semgauge import InputError, kg, parent, smatch, wordsim
from tests.commands import LIGHTHOUSES, SYSTEMS
from tests.places import EXAMPLES

RNG = np.random.default_rng(0)
HARD = RNG.normal(size=200)
SHIFTS = {"low": 0, "best": 2, "mid": 1, "twin": 2}
SCORES = {
    name: {"x": HARD + shift + RNG.normal(size=200), "cost": RNG.random(200) * 50 - 9 * shift}
    for name, shift in SHIFTS.items()
}
FRAME = pd.concat(
    pd.DataFrame({"system": name, "item": range(1, 201), **some}) for name, some in SCORES.items()
)


@pytest.fixture(scope="module")
def results():
    gold = LIGHTHOUSES / "references.txt", LIGHTHOUSES / "tables.jl"
    return parent.score_systems([*SYSTEMS["parent"], *sorted(LIGHTHOUSES.glob("sampled*"))], *gold)


def test_the_leaderboard_says_who_is_tied_for_first():
    comparison = semgauge.compare(SCORES)
    board = comparison.table("leaderboard").to_pandas()
    assert set(board["system"][:2]) == {"best", "twin"}
    assert board[["rank best", "rank worst"]].values.tolist() == [[1, 2], [1, 2], [3, 3], [4, 4]]
    assert board["x"].tolist() == pytest.approx(sorted(FRAME.groupby("system").x.mean())[::-1])
    assert repr(comparison).startswith("Scores on 200 items, ranked by x")
    assert len(comparison.table("pairs").rows) == 6
    assert comparison.to_dict() == pickle.loads(pickle.dumps(comparison)).to_dict()


def test_lower_can_be_better():
    comparison = semgauge.compare(SCORES, score="Cost", lower_is_better="COST")
    assert comparison.table("leaderboard").rows[-1][1] == "low"
    assert comparison.differences["best"]["cost"].verdict == "better"
    assert comparison.worst_items("low")[0].number == SCORES["low"]["cost"].argmax()


@pytest.mark.parametrize(
    "given",
    [
        FRAME,
        pd.concat([FRAME[:200], FRAME[200:].sample(frac=1, random_state=0)]),
        FRAME.set_index(["system", "item"]),
        FRAME.convert_dtypes().assign(text="some words"),
        {name: rows.set_index("item")[["x", "cost"]] for name, rows in FRAME.groupby("system")},
        {name: {x: dict(enumerate(v)) for x, v in some.items()} for name, some in SCORES.items()},
        {name: {x: iter(v) for x, v in some.items()} for name, some in SCORES.items()},
    ],
)
def test_every_form_gives_the_same(given):
    assert semgauge.compare(given).estimates == semgauge.compare(SCORES).estimates


def test_systems_are_tested_on_the_items_that_both_have():
    scores = {"a": {"x": [1, 2, 3, None, 100]}, "b": {"x": [2, 3, 4, 50, np.nan]}}
    comparison = semgauge.compare(scores)
    found = comparison.differences["b"]["x"]
    assert (comparison.estimates["a"]["x"].score, found.difference, found.items) == (26.5, 1, 3)


def test_tiny_scores_keep_their_intervals_and_their_digits():
    losses = RNG.random(40) * 1e-5
    comparison = semgauge.compare({"a": {"loss": losses}})
    expected = stats.t.interval(0.95, 39, losses.mean(), stats.sem(losses))
    assert comparison.estimates["a"]["loss"][1:3] == pytest.approx(expected, rel=0.05)
    assert f" {losses.mean():.8f} " in repr(comparison)


def test_percent_is_for_scores_between_minus_one_and_one():
    scores = {"a": {"cosine": [-0.5, 1.0000001], "edits": [0, 0.5], "count": [-2, 3]}}
    [row] = semgauge.compare(scores).table(percent=True, intervals=False).to_dict()["rows"]
    assert row[1:] == pytest.approx([25, 25, 0.5], rel=1e-5)


def test_correlations_are_scipys():
    [row] = semgauge.compare(SCORES).table("correlations").to_pandas().to_dict("records")
    for level, rows in (("item", FRAME), ("system", FRAME.groupby("system").mean())):
        assert row[f"{level} Pearson"] == pytest.approx(stats.pearsonr(rows.x, rows.cost)[0])
        assert row[f"{level} Spearman"] == pytest.approx(stats.spearmanr(rows.x, rows.cost)[0])


@pytest.mark.parametrize("start", [0, 1])
def test_own_scores_meet_the_metrics_items(results, start):
    own = {
        name: {"copy": {i + start: result.f_scores[i] for i in range(87, -1, -3)}}
        for name, result in results.items()
    }
    comparison = semgauge.compare(results, own_scores=own)
    rows = comparison.table("correlations").to_pandas().set_index(["score", "with"])
    assert rows.loc[("f1", "copy"), "item Pearson"] == pytest.approx(1)
    assert "copy: on 30 items" in comparison.table("leaderboard").note
    assert "How the scores agree" in comparison.to_html()


def test_buckets_count_only_the_items_that_have_the_score(results):
    own = {name: {"rating": dict.fromkeys(range(1, 31), 3)} for name in results}
    halves = {"half": ["a", "b"] * 45}
    comparison = semgauge.compare(
        results, own_scores=own, score="rating", features=halves, buckets=[]
    )
    for kind in ("buckets", "ranking"):
        assert [row[2] for row in comparison.table(kind).rows[:2]] == [15, 15]


def test_own_scores_stand_beside_every_metric():
    graphs = smatch.score_files(SYSTEMS["smatch"][0], EXAMPLES / "amr" / "gold.amr")
    by_id = dict(zip(graphs.ids[::-1], graphs.f_scores[::-1], strict=True))
    comparison = semgauge.compare({"a": graphs}, own_scores={"a": {"copy": by_id}})
    assert comparison.table("correlations").rows[2][3].value == pytest.approx(1)
    ranks = kg.score_files(SYSTEMS["kg"][0])
    words = wordsim.score(SYSTEMS["wordsim"][1], EXAMPLES / "wordsim" / "datasets")
    for result in (ranks, words):
        own = {name: {"mine": range(size, size + 60)} for size, name in enumerate("abcde")}
        runs = dict.fromkeys(own, result)
        comparison = semgauge.compare(runs, own_scores=own, groups={"ab": ["a", "b"]})
        assert comparison.estimates["ab"]["mine"].score == 30
        assert comparison.main_scores == semgauge.compare(result).main_scores
        assert "How the scores agree" in comparison.to_html()


def test_a_group_has_the_mean_and_the_deviation_of_its_runs(results):
    comparison = semgauge.compare(results, groups={"sampled": "sampled_*"})
    assert comparison.systems == ["terse", "chatty", "sampled"]
    runs = [results[name].f1 for name in comparison.runs["sampled"]]
    row = comparison.to_pandas().loc["sampled"]
    assert [row["runs"], row["f1"], row["f1 sd"]] == pytest.approx(
        [3, np.mean(runs), np.std(runs, ddof=1)]
    )


def test_own_scores_are_stored_and_found_in_any_order(write):
    old = semgauge.compare(FRAME[::-1], lower_is_better=["cost"]).results["low"]
    saved = semgauge.load(write("old.json", json.dumps(old.to_dict())))
    new = semgauge.compare(FRAME, lower_is_better=["cost"]).results["low"]
    semgauge.check_baseline(saved, new)
    comparison = semgauge.compare({"old": saved, "new": new})
    assert comparison.changed_items("new") == []
    assert not comparison.measures["cost"].higher_is_better
    with pytest.raises(InputError, match="lower_is_better cost against none"):
        semgauge.check_baseline(saved, semgauge.compare(FRAME).results["low"])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "at least one system"),
        ({"a": [1, 2]}, "expected a result"),
        ({"a": {"x": 0.5}}, r"results\['a'\]\['x'\]: expected a number for each item"),
        ({"a": {"x": "123"}}, "expected a finite number"),
        ({"a": {"x": [1, np.inf]}}, "expected a finite number"),
        ({"a": {"x": [1, 2]}, "b": {"x": [1]}}, "each of 2 items, but there are 1"),
        ({"a": {"x": [1]}, "b": {"x": {1: 1}}}, "all scores by item, or all as lists"),
        ({"a": {"x": FRAME.x.iloc[:9]}, "b": {"x": FRAME.x.iloc[8::-1]}}, "in different orders"),
        (pd.concat([FRAME, FRAME]).assign(system=range(1600)), "more than 1,000 systems"),
        (FRAME.drop(columns="item"), "expected the columns system and item"),
        (FRAME.astype(str), "has numbers as text"),
        (pd.concat([FRAME, FRAME[:1]]), "row 801: low has the item '1' twice"),
    ],
)
def test_bad_scores(given, message):
    with pytest.raises(InputError, match=message):
        semgauge.compare(given)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"own_scores": {"Terse": {"x": {1: 1}}}}, "no result named Terse; the systems are"),
        ({"own_scores": {"terse": {"f1": {1: 1}}}}, "PARENT has a score named 'f1' too"),
        ({"own_scores": {"terse": {"x": {91: 1}}}}, "a number from 1 to 90"),
        ({"own_scores": {"terse": {"x": {"1": 1, "01": 2}}}}, "given twice"),
        ({"own_scores": {"terse": {"x": {1: 1}}}, "lower_is_better": ["y"]}, "must be one of x"),
        ({"lower_is_better": ["f1"]}, "is for your own scores"),
        ({"own_scores": {"terse": {"x": {1: 1}}}, "lower_is_better": {"x": False}}, "a list of"),
        ({"groups": ["terse", "chatty"]}, "expected runs by the name of their group"),
        ({"groups": {"g": []}}, "expected runs by the name of their group"),
        ({"groups": {"g": "nothing*"}}, "has no run 'nothing"),
        ({"groups": {"g": "s*", "h": "*_1"}}, "sampled_1 is in two groups"),
        ({"groups": {"terse": "s*"}}, "names a group, and a system"),
    ],
)
def test_bad_options(results, options, message):
    with pytest.raises(InputError, match=message):
        semgauge.compare(results, **options)


def test_an_ending_that_all_names_share_may_be_left_out(results):
    named = {f"{name}_out": result for name, result in results.items()}
    comparison = semgauge.compare(named, own_scores={"terse": {"x": {1: 7}}})
    assert comparison.estimates["terse_out"]["x"].score == 7
