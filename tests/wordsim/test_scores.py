"""Correlations, relation ranking and tests, against their definitions and scipy."""

import json
import math
import pickle
from collections import Counter
from fractions import Fraction
from itertools import groupby, permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import semgauge
from semgauge import InputError, wordsim
from semgauge.wordsim.reading import frame_of_rows
from semgauge.wordsim.williams import _shared_rows
from tests.generate import word_pairs, write_frame

pytestmark = pytest.mark.filterwarnings("ignore:.*skipping")
SCORES = st.sampled_from([math.nan, 0, 0.5, 0.5, 1, -1, -0.2])
relation_rows = st.lists(
    st.tuples(
        st.sampled_from("ab"),
        st.sampled_from("xYzé"),
        st.sampled_from(["syn", "mero", "random"]),
        SCORES,
    ),
    min_size=1,
    max_size=40,
)


@pytest.fixture
def score(tmp_path):
    def score_rows(rows, folder="measure", **options):
        path = write_frame(tmp_path / folder / "own-frame.csv", rows)
        return wordsim.score_files(path.parent, **options)

    return score_rows


def by_target(rows):
    def place(row):
        return row[0], math.inf if math.isnan(row[3]) else -row[3], row[1]

    return [list(some) for _, some in groupby(sorted(rows, key=place), lambda row: row[0])]


def retrieved_types(rows, threshold, gamma):
    return [
        kind
        for ranked in by_target(rows)
        for rank, (_, _, kind, score) in enumerate(ranked)
        if not math.isnan(score)
        and (
            rank == 0
            or (
                rank < math.floor(Fraction(threshold * len(ranked)) + Fraction(1, 2))
                and (score != 0 if gamma is None else score > gamma)
            )
        )
    ]


@given(relation_rows, st.sampled_from([1, 7, 20, 100]), st.sampled_from([None, 0, 0.5, -0.5]))
@pytest.mark.filterwarnings("ignore:.*no pair has an answer")
def test_retrieval_follows_its_definition(score, rows, it_num, gamma):
    ranking = score(rows, it_num=it_num, gamma=gamma).relations["own"]
    real = sum(row[2] != "random" for row in rows)
    for i in range(it_num):
        types = retrieved_types(rows, 1 / it_num * i, gamma)
        counts = {kind: curve[i] for kind, curve in ranking.curves.number.items()}
        assert counts == {row[2]: types.count(row[2]) for row in rows} | {"all": len(types)}
        hits = len(types) - types.count("random")
        assert ranking.curves.precision["all"][i] == hits / max(len(types), 1)
        assert not real or ranking.curves.recall["all"][i] == hits / real
    assert ranking.scores["Number(20)"] == len(retrieved_types(rows, 0.2, gamma))


@given(relation_rows.map(lambda rows: rows[:7]))
@pytest.mark.filterwarnings("ignore:.*no pair has an answer")
def test_average_precision_is_the_mean_over_the_orders_of_ties(score, rows):
    def average_precision(order):
        places = [place for place, row in enumerate(order, 1) if row[2] != "random"]
        return np.mean([found / place for found, place in enumerate(places, 1)])

    means = []
    for ranked in by_target(rows):
        if any(row[2] != "random" for row in ranked):
            ties = [
                list(permutations(tie))
                for _, tie in groupby(ranked, lambda row: str(float(row[3])))
            ]
            means.append(np.mean([average_precision(sum(parts, ())) for parts in product(*ties)]))
    actual = score(rows).scores["own/AveragePrecision"]
    assert actual == pytest.approx(np.mean(means)) if means else math.isnan(actual)


@pytest.mark.parametrize("size", [3, 30, 400])
def test_correlations_equal_scipys_and_keep_negative_scores(score, size):
    rows = list(word_pairs(size, size, None))
    human, scores = zip(*[row[2:] for row in rows], strict=True)
    expected = [*stats.pearsonr(human, scores), *stats.spearmanr(human, scores)]
    assert score(rows).correlations["own"] == pytest.approx(expected, rel=1e-7, abs=1e-100)


@pytest.mark.parametrize(
    ("given_scores", "meaning", "coverage"),
    [
        (["", "NaN", 2, 5], [0, 0, 2, 5], 0.5),
        (["", -3, 2, 5], [-3, -3, 2, 5], 0.75),
        (["-inf", "Inf", 2, 5], [2, 5, 2, 5], 1),
        ([1e308, -1e308, 0, 0], [1, -1, 0, 0], 1),
    ],
)
def test_missing_and_infinite_scores(score, given_scores, meaning, coverage):
    result = score([("a", "b", human, x) for human, x in enumerate(given_scores)])
    assert result.scores["own/pearson"] == pytest.approx(stats.pearsonr(range(4), meaning)[0])
    assert result.coverage == {"own": coverage}


def test_a_constant_measure_has_no_correlation(score):
    assert np.isnan(score([("a", "b", human, 0.1) for human in range(5)]).correlations["own"]).all()


def test_anova_and_tukey_equal_scipys(score):
    rng, types = np.random.default_rng(0), ["hyper", "mero", "random"]
    best = rng.normal([[0.6], [0.5], [0]], 0.5, (3, 40))
    rows = [
        (f"t{t}", "r", types[k], x - less) for (k, t), x in np.ndenumerate(best) for less in (0, 1)
    ]
    comparison, z_scores = score(rows).compare_types("own"), stats.zscore(best, ddof=1)
    assert (comparison.f, comparison.p_value) == pytest.approx(tuple(stats.f_oneway(*z_scores)))
    interval = stats.tukey_hsd(*z_scores).confidence_interval(0.99)
    assert 4 * comparison.half_width == pytest.approx(interval.high[0, 1] - interval.low[0, 1])


def test_measures_are_compared_on_the_same_pairs_in_any_order(score):
    rows = list(word_pairs(60, 60, None))
    noisy = [(*row[:3], row[3] + noise) for row, noise in zip(rows, np.sin(range(60)), strict=True)]
    good = score(rows, "good")
    tests = wordsim.compare({"good": good, "noisy": score(noisy, "noisy")})
    assert tests == wordsim.compare({"good": good, "noisy": score(noisy[::-1], "turned")})
    assert [(test.pairs, test.t > 0, test.p_value < 0.05) for test in tests] == [
        (60, True, True)
    ] * 2
    assert wordsim.compare({"a": good, "b": score(rows[:50], "short")})[0][4:] == (50, 0, 0, 1)
    with pytest.raises(InputError, match="share only 0 pairs"):
        wordsim.compare({"a": good, "b": score(word_pairs(9, 9, None, seed=1), "other")})


rated_rows = st.lists(st.tuples(*map(st.sampled_from, ("abc", "bd", (0, 1.5)))), min_size=1)


@given(rated_rows, rated_rows)
def test_shared_rows_count_as_often_as_both_have_them(first, second):
    in_first, in_second = _shared_rows(*[frame_of_rows(x, "", [1, 2, 3]) for x in (first, second)])
    shared = sorted((Counter(first) & Counter(second)).elements())
    assert [first[row] for row in in_first] == [second[row] for row in in_second] == shared
    assert len({*in_first}) == len({*in_second}) == len(shared)


def test_results_pickle(score):
    result = score(word_pairs(200, 5))
    assert str(pickle.loads(pickle.dumps(result)).to_dict()) == str(result.to_dict())


@pytest.mark.parametrize("option", [{"it_num": 0}, {"it_num": 10**9}, {"gamma": math.nan}])
def test_bad_options(score, option):
    with pytest.raises(InputError, match=next(iter(option))):
        score(word_pairs(9, 2), **option)


@given(relation_rows, st.sampled_from([None, -0.5]))
@pytest.mark.filterwarnings("ignore:.*no pair has an answer")
def test_unanswered_relations_count_as_zero_or_not_at_all(score, rows, gamma):
    zeroed = [(*row[:3], np.nan_to_num(row[3])) for row in rows]
    assert str(score(rows, missing="zero", gamma=gamma).scores) == str(
        score(zeroed, gamma=gamma).scores
    )
    skipping = score(rows, missing="skip", gamma=gamma)
    if kept := [row for row in rows if not math.isnan(row[3])]:
        assert skipping.scores == pytest.approx(score(kept, gamma=gamma).scores, nan_ok=True)
    else:
        assert math.isnan(skipping.AveragePrecision)


@pytest.mark.parametrize(
    ("missing", "human", "meaning"),
    [
        ("lowest", [0, 1, 2, 3], [-3, 5, -3, 2]),
        ("zero", [0, 1, 2, 3], [-3, 5, 0, 2]),
        ("skip", [0, 1, 3], [-3, 5, 2]),
    ],
)
def test_each_rule_for_unanswered_pairs(score, missing, human, meaning):
    result = score([("a", "b", *pair) for pair in enumerate([-3, 5, "", 2])], missing=missing)
    expected = [*stats.pearsonr(human, meaning), *stats.spearmanr(human, meaning)]
    assert result.correlations["own"] == pytest.approx(expected)
    assert result.answered_scores["own"]["spearman"] == pytest.approx(0.5)
    assert "own/coverage" in result.table().to_text()


@pytest.mark.parametrize("missing", ["lowest", "skip"])
@pytest.mark.parametrize(
    ("types", "name"), [(None, "spearman"), (("syn", "random"), "AveragePrecision")]
)
def test_answered_scores_are_tested_on_the_pairs_that_both_answered(score, types, name, missing):
    rows = list(word_pairs(300, 20, types))
    gaps = [(*row[:3], row[3] if number % 3 else "") for number, row in enumerate(rows)]
    results = {
        "all": score(rows, "all", missing=missing),
        "some": score(gaps[::-1], "some", missing=missing),
    }
    comparison = semgauge.compare(results)
    shown = f"own/{name}" if missing == "skip" else f"own/{name}_answered"
    for system, result in results.items():
        estimates = comparison.estimates[system]
        assert estimates["own/coverage"].score == pytest.approx(result.coverage["own"])
        assert estimates[shown].score == pytest.approx(result.answered_scores["own"][name])
    found = comparison.differences["some"][shown]
    assert (found.difference, found.p_value) == (0, 1)
    assert bool(comparison.regressions) == (missing == "lowest")
    assert "own/coverage" not in semgauge.compare(results["all"]).measures
    if not types:
        assert wordsim.compare(results)[1].pairs == (200 if missing == "skip" else 300)


@pytest.mark.parametrize("types", [None, ("syn", "random")])
@pytest.mark.filterwarnings("ignore:.*no pair has an answer")
def test_a_measure_with_no_answers_can_be_compared(score, types):
    rows = list(word_pairs(40, 4, types))
    none = score([(*row[:3], "") for row in rows], "none", missing="skip")
    comparison = semgauge.compare({"all": score(rows, missing="skip"), "none": none})
    assert "own/coverage" in comparison.to_html()
    assert [system for system, *_ in comparison.regressions] == ["none"]


def test_a_stored_result_keeps_its_rule_and_its_features(write):
    rows = [{"w1": "a", "w2": "b" * n, "score": n, "POS": "NV"[n % 2]} for n in range(1, 13)]
    lengths = {"b" * n: n % 7 for n in range(3, 13)}
    result = wordsim.score(lambda a, b: lengths[b], rows, missing="skip")
    stored = semgauge.load(write("old.json", json.dumps(result.to_dict())))
    fresh, old = (semgauge.compare(x).table("buckets").to_text() for x in (result, stored))
    assert (fresh, "pairs/POS" in old) == (old, True)
    with pytest.raises(InputError, match="missing skip against lowest"):
        semgauge.check_baseline(stored, wordsim.score(lambda a, b: lengths[b], rows))


@pytest.mark.parametrize("size", [3, 4, 12, 400, 20_000])
@pytest.mark.parametrize("signal", [0, 0.05, 1, 1000])
def test_p_values_equal_scipys(size, signal):
    human, noise = np.random.default_rng(size).normal(size=(2, size))
    scores = signal * human + noise
    pairs = [(f"w{row}", "x", value) for row, value in enumerate(human)]
    [found] = wordsim.score(lambda word, _: scores[int(word[1:])], pairs).correlations.values()
    assert found.pearson_p == pytest.approx(stats.pearsonr(human, scores)[1], 1e-5, 1e-300)


def test_every_table_of_scores_shows_coverage():
    rows = [{"w1": "x" * n, "w2": "y", "POS": "NV"[n % 2], "score": n} for n in range(1, 9)]
    measures = {str(n): lambda a, _, n=n: None if len(a) == n else len(a) for n in (8, 6, 4, 2)}
    results = wordsim.score_systems(measures, {"one": rows, "two": rows})
    comparison = semgauge.compare({"8": results["8"]}, buckets=["pos"])
    found = comparison.table("buckets", intervals=False).to_dict()["rows"]
    assert [row[1:] for row in found[:3]] == [
        ["N", 4, pytest.approx(-0.2)],
        ["N: coverage", 4, 0.75],
        ["N: spearman_answered", 4, pytest.approx(1)],
    ]
    header = semgauge.compare(results).table("leaderboard").header
    assert {"two/coverage", "two/spearman_answered"} <= set(header)
