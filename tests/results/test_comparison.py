"""`semgauge.compare`, on the results of each metric."""

import json
import pickle

import numpy as np
import pandas as pd
import penman
import pytest
from scipy import stats

import semgauge
from semgauge import InputError, kg, parent, smatch, wordsim
from semgauge.stats import buckets_of
from semgauge.stats.buckets import label, numbers_or_names
from tests import generate
from tests.commands import SYSTEMS
from tests.places import EXAMPLES


@pytest.fixture(scope="module")
def graphs():
    """(three systems, gold): the second is better than the first, and the third is the first."""
    tests, golds = generate.graph_pairs(120, 9, 0.4)
    better = [
        gold if index % 3 else test
        for index, (test, gold) in enumerate(zip(tests, golds, strict=True))
    ]
    return {"old": tests, "new": better, "copy": tests}, golds


@pytest.fixture(scope="module")
def results(graphs):
    systems, golds = graphs
    return {name: smatch.score(tests, golds, fine=True) for name, tests in systems.items()}


def two_systems(metric):
    first, second = SYSTEMS[metric]
    if metric == "smatch":
        return smatch.score_systems([first, second], EXAMPLES / "amr" / "gold.amr")
    if metric == "parent":
        gold = first.with_name("references.txt"), first.with_name("tables.jl")
        return parent.score_systems([first, second], *gold)
    if metric == "kg":
        return {"a": kg.score_files(first), "b": kg.score_files(second)}
    with pytest.warns(UserWarning, match="skipping"):
        frames = wordsim.score_files(first)
    return {"a": frames, "b": wordsim.score(second, EXAMPLES / "wordsim" / "datasets")}


@pytest.mark.parametrize("metric", SYSTEMS)
def test_estimates_are_the_results_own_scores(metric):
    results = two_systems(metric)
    comparison = semgauge.compare(results)
    first, second = results
    for name, result in results.items():
        assert len(comparison.estimates[name]) >= 3
        for score, (value, low, high, _) in comparison.estimates[name].items():
            assert value == pytest.approx(result.scores[score], abs=1e-12)
            assert (score, low) == ("MR", None) or low <= value <= high
        assert len(result.to_pandas()) == len(result)
        assert result.signature in result._repr_html_()
    for score, found in comparison.differences[second].items():
        gap = results[second].scores[score] - results[first].scores[score]
        assert found.difference == pytest.approx(gap, abs=1e-12)
    assert comparison.to_pandas().index.tolist() == [first, second]
    assert comparison._repr_html_().count("<table") == 2
    assert comparison.to_dict() == pickle.loads(pickle.dumps(comparison)).to_dict()


def test_a_single_result_prints_its_intervals(results):
    comparison = semgauge.compare(results["old"])
    assert repr(comparison) == comparison.table().to_text()
    assert comparison._repr_html_() == comparison.table().to_html()


def test_too_few_resamples_get_a_warning(results):
    with pytest.warns(UserWarning, match="take at least 800"):
        semgauge.compare(results, resamples=100, confidence_alpha=0.005)


def test_where_there_is_nothing_to_match_there_is_no_score(tmp_path):
    golds = ["(a / b :polarity -)", "(a / b)", "(a / b)"] + ["(a / b :mod (c / d))"] * 60
    result = smatch.score(golds, golds, fine=True)
    comparison = semgauge.compare({"a": result, "b": result}, score="Negations")
    assert comparison.estimates["a"]["Negations"][:3] == (1, None, None)
    some, none = (x.estimates["Negations"] for x in comparison.buckets["a"]["graph_size"])
    assert (some[:3], np.isnan(none.score), none.low) == ((1, None, None), True, None)
    assert [x.p_value for x in comparison.bucket_differences["b"]["graph_size"]] == [1, 1]
    assert "nan" not in comparison.to_html().lower()
    empty = smatch.score("(a / b)", "(a / b)", justrelation=True)
    (tmp_path / "empty.json").write_text(json.dumps(empty.to_dict()))
    assert semgauge.load(tmp_path / "empty.json").scores["f1"] == 0


def test_lists_of_different_depths_are_compared_down_to_the_shortest():
    def result(depth):
        gold = {"gold_head": "h", "gold_predicate": "r"}
        listed = list("abcdefgh"[:depth])
        return kg.score([gold | {"gold_tail": t, "predictions": listed} for t in "abdh"])

    with pytest.warns(UserWarning, match="cannot be known"):
        comparison = semgauge.compare({"all": result(8), "five": result(5), "two": result(2)})
    assert comparison.main_scores == ["MRR@2"]
    assert [found["MRR@2"].score for found in comparison.estimates.values()] == [0.375] * 3
    table = comparison.table()
    assert not table.rows[0][table.header.index("MRR")].is_best  # it has no rival


def test_verdicts_and_holms_correction(results):
    comparison = semgauge.compare(results)
    new, copy = (comparison.differences[name]["f1"] for name in ("new", "copy"))
    assert (new.verdict, new.p_value, new.is_bound) == ("better", 2 * new.p_permutation, True)
    assert (copy.verdict, copy.difference, copy.p_value) == ("same", 0, 1)
    assert comparison.estimates["old"]["SRL"].score == pytest.approx(results["old"].fine["SRL"].f1)
    assert comparison.regressions == []
    backwards = semgauge.compare({"new": results["new"], "old": results["old"]}, test="bootstrap")
    [(system, score, found)] = backwards.regressions
    assert (system, score, found.p_value) == ("old", "f1", found.p_bootstrap)


def test_a_lower_mean_rank_is_better():
    comparison = semgauge.compare(two_systems("kg"), score="mr")
    found = comparison.differences["b"]["MR"]
    assert (found.difference < 0, found.verdict) == (True, "better")
    assert comparison.table("ranking").rows[-1] == ["overall", "MR", 60, 2, 1]


def test_buckets_recompute_the_corpus_score(graphs, results):
    systems, golds = graphs
    comparison = semgauge.compare(results, features=pd.DataFrame({"half": ["a"] * 60 + ["b"] * 60}))
    assert list(comparison.buckets["old"]) == ["graph_size", "reentrancies", "half"]
    first, _ = comparison.buckets["old"]["half"]
    alone = smatch.score(systems["old"][:60], golds[:60])
    assert (first.size, first.estimates["f1"].score) == (60, pytest.approx(alone.f1))
    assert comparison.rank_flips["new"]["half"]["ranking_same"] == 2
    assert comparison.rank_flips["copy"]["half"]["ranking_tied"] == 2


def test_one_small_bucket_stands_out_among_many():
    def result(worst):
        rows = [
            {"gold_head": "h", "gold_predicate": f"r{i // 40}", "gold_tail": "t"}
            | {"true_rank": worst if i < 40 else 1}
            for i in range(4800)
        ]
        return kg.score(rows)

    table = semgauge.compare({"a": result(1), "b": result(100)}, buckets="true_link").table(
        "buckets"
    )
    assert [row[1] for row in table.rows if row[-1].verdict == "worse"] == ["r0"]


def test_features_of_graphs():
    golds = [
        "# ::snt a b c ::genre news\n(a / x :mod (b / y) :ARG0-of (c / z))",
        "(a / x :ARG0 (b / y) :ARG1 (c / z :ARG0 b :ARG1 a :quant 2) :time (d / w))",
    ]
    result = smatch.score(golds, golds, fields="genre", justinstance=True)
    features = {"graph_size": [3, 4], "reentrancies": [0, 2], "::genre": ["news", None]}
    assert result.to_dict()["features"] == features
    buckets = semgauge.compare(result).buckets["smatch"]
    assert [bucket.label for bucket in buckets["sentence_length"]] == ["3", "unknown"]
    assert [bucket.label for bucket in buckets["::genre"]] == ["news", "unknown"]
    with pytest.raises(InputError, match="no graph has the field ::type"):
        smatch.score(golds, golds, fields=["::type"])


@pytest.mark.parametrize("convention", ["kaijuml", "totto"])
def test_features_of_examples(convention):
    gold = [["a b c", "a b c d e f"], ["a", ""]], [{"k": "a", "l": "b", "m": ""}, {"k": "a"}]
    options = {"convention": convention, "references_layout": "per_example"}
    features = {"table_size": [2, 1], "reference_length": [4, 1], "references": [2, 1]}
    assert parent.score(["a", "b"], *gold, **options).to_dict()["features"] == features
    backwards = parent.Scorer(*gold, **options).score(["a", "b"], [1, 0]).to_dict()["features"]
    assert backwards == {name: values[::-1] for name, values in features.items()}


def test_fields_of_objects_may_be_anything():
    graphs = [penman.decode("(a / b)") for _ in range(3)]
    graphs[0].metadata.update(id=7, snt="two\nlines")
    graphs[2].metadata.update(snt="one")
    result = smatch.score(graphs, graphs)
    assert (result.ids, result.sentences) == (("7", None, None), ("two lines", None, "one"))


def test_own_features_of_any_kind():
    def labels(values):
        return buckets_of(values).keys

    assert labels(np.array([1.5, np.nan, 1.5])) == [(1.5, 1.5), "unknown"]
    assert labels([True, False, ""]) == ["False", "True", "unknown"]
    assert labels([0] * 20 + [1] * 80) == [(0, 0), (1, 1)]
    assert labels(numbers_or_names(["1.1", "1.10", "None"])) == ["1.1", "1.10", "unknown"]
    assert labels(numbers_or_names([*"12345678", "NA"]))[-2:] == [(7, 8), "unknown"]
    assert label((1000000.25, 1000000.5)) == "1000000.25 to 1000000.5"
    assert labels(["(5, 10]", "(10, 20]", "(0, 5]"]) == ["(0, 5]", "(5, 10]", "(10, 20]"]
    skewed = np.repeat(range(3, 9), [26, 32, 26, 66, 220, 260])
    assert labels(skewed) == [(3, 5), (6, 6), (7, 7), (8, 8)]
    assert labels(range(100)) == [(0, 24), (25, 49), (50, 74), (75, 99)]
    assert labels([None, None]) == ["unknown"]
    assert len(labels(list(map(str, range(500))))) == 51


def test_the_gold_digest_knows_content_and_not_layout():
    def digest(*golds):
        return smatch.score(["(a / b)"] * len(golds), golds).gold_digest

    one, two = "(a / go :ARG0 (b / boy) :quant 2)", "(a / an-unusually-long-concept)"
    same = digest(one, two)
    assert digest("# ::id 1\n(x / GO\n :ARG0 (y / boy) :quant 2)", penman.decode(two)) == same
    changes = [("go", "run"), ("ARG0", "ARG1"), ("ARG0", "ARG0-of"), ("2", "3")]
    others = [digest(one.replace(*change), two) for change in changes]
    assert len({same, *others, digest(two, one), digest(one, two.replace("long", "lung"))}) == 7

    def digest(references, table):
        return parent.score(["a"], [references], [table]).gold_digest

    golds = [
        (["a b c"], {"k": "a b"}),
        (["a c b"], {"k": "a b"}),
        (["a b d"], {"k": "a b"}),
        (["a b", "c d"], {"k": "a b"}),
        (["a b c"], {"k": "b a"}),
        (["a b c"], {"k": "a", "l": "b"}),
    ]
    assert len({digest(*gold) for gold in golds}) == len(golds)
    assert digest([["a", "b", "c"]], [("k", ["a", "b"])]) == digest(*golds[0])


def test_what_cannot_be_compared(graphs, results):
    systems, golds = graphs
    old = results["old"]
    for other, message in [
        (smatch.score(systems["old"][1:], golds[1:]), "old has 120, but other has 119"),
        (smatch.score(systems["old"], golds[::-1]), "different gold data"),
        (parent.score(["a"], ["a"], [{"k": "a"}]), "different metrics"),
        (smatch.score(golds, golds, convention="isi"), "convention standard against isi"),
        (0.5, "expected a result"),
    ]:
        with pytest.raises(InputError, match=message):
            semgauge.compare({"old": old, "other": other})
    for options, message in [
        ({"score": "bleu"}, "score must be one of precision, recall, f1"),
        ({"buckets": ["size"]}, "must be one of graph_size"),
        ({"features": {"x": [1, 2]}}, "has 120, but the feature 'x' has 2"),
        ({"features": [1, 2]}, "expected a mapping or a data frame"),
        ({"resamples": 5}, "resamples must be"),
    ]:
        with pytest.raises(InputError, match=message):
            semgauge.compare(results, **options)
    with pytest.warns(UserWarning, match="part SRL against Concepts"):
        semgauge.compare({"old": old.fine["SRL"], "other": old.fine["Concepts"]})
    with pytest.warns(UserWarning, match="solver exact against hillclimb"):
        semgauge.compare({"old": old, "other": smatch.score(golds, golds, solver="hillclimb")})


def test_several_systems_score_as_each_does_alone(graphs, tmp_path):
    systems, golds = graphs
    paths = {name: generate.write_lines(tmp_path / name, tests) for name, tests in systems.items()}
    gold, options = generate.write_lines(tmp_path / "gold", golds), {"fine": True, "explain": [7]}
    together = smatch.score_systems(paths, gold, keep_input=True, **options)
    for name, result in together.items():
        assert result.to_dict() == smatch.score_files(paths[name], gold, **options).to_dict()
        assert result.explain(99) == smatch.explain(systems[name][99], golds[99])
    for change in ((b"ARG", b"ARK"), (b"\n", b"\r\n")):
        paths["new"].write_bytes(paths["new"].read_bytes().replace(*change))
        with pytest.raises(InputError, match="input of item 2 has changed"):
            together["new"].explain(1)
    with pytest.raises(InputError, match="keep_input"):
        smatch.score(golds, golds).explain(0)


def frames(tmp_path, name, rows):
    generate.write_frame(tmp_path / name / "own-frame.csv", rows)
    with pytest.warns(UserWarning, match="skipping"):
        return wordsim.score_files(tmp_path / name)


def test_correlations_are_recomputed_as_scipy_does(tmp_path):
    rows = list(generate.word_pairs(150, 150, None))
    result = frames(tmp_path, "a", rows)
    estimates = semgauge.compare(result, resamples=10_000).estimates["wordsim"]
    columns = np.array([row[2:] for row in rows]).T

    def pearson(x, y, axis):
        x, y = (stats.zscore(values, axis) for values in (x, y))
        return (x * y).mean(axis)

    def spearman(x, y, axis):
        return pearson(stats.rankdata(x, axis=axis), stats.rankdata(y, axis=axis), axis)

    for score in (pearson, spearman):
        expected = stats.bootstrap(columns, score, paired=True, method="percentile", random_state=0)
        ends = estimates[f"own/{score.__name__}"][1:3]
        assert ends == pytest.approx(expected.confidence_interval, abs=0.02)


def test_the_items_of_relation_ranking_are_targets(tmp_path):
    rows = list(generate.word_pairs(40, 2))
    alone = [frames(tmp_path, str(at), rows[at : at + 20]).scores for at in (0, 20)]
    both = frames(tmp_path, "both", rows)
    for measure in both.scored_sets()[0].measures:
        expected = [some[measure.name] for some in (*alone, both.scores)]
        assert [*measure.item_scores, measure.score] == pytest.approx(expected)


def test_frames_are_paired_in_any_order_and_on_any_scale(tmp_path):
    rows = list(generate.word_pairs(60, 60, None))
    other = [(*row[:3], 100 * row[3] + 7) for row in reversed(rows)]
    results = {"a": frames(tmp_path, "a", rows), "b": frames(tmp_path, "b", other)}
    assert semgauge.compare(results, score="Pearson").main_scores == ["own/pearson"]
    for found in semgauge.compare(results).differences["b"].values():
        assert (found.difference, *found[3:5]) == pytest.approx((0, 1, 1), abs=1e-9)
    with pytest.warns(UserWarning, match="do not have quite the same gold rows"):
        comparison = semgauge.compare(results | {"b": frames(tmp_path, "c", rows[1:])})
    assert (comparison.differences, len(comparison.estimates["b"])) == ({"b": {}}, 2)
    assert "<table" in comparison.to_html()
    with pytest.raises(InputError, match="cannot test b against a by own/spearman"):
        _ = comparison.regressions


def test_a_later_systems_further_data_set_is_no_main_score(tmp_path):
    rows = list(generate.word_pairs(60, 60, None))
    generate.write_frame(tmp_path / "b" / "more-frame.csv", rows)
    results = {name: frames(tmp_path, name, rows) for name in "ab"}
    with pytest.warns(UserWarning, match="not have quite the same gold rows"):
        comparison = semgauge.compare(results)
    assert (comparison.main_scores, comparison.regressions) == (["own/spearman"], [])


def test_a_score_that_is_no_longer_defined_has_fallen(tmp_path):
    rows = list(generate.word_pairs(60, 60, None))
    good, dead = frames(tmp_path, "a", rows), frames(tmp_path, "b", [(*x[:3], 0) for x in rows])
    comparison = semgauge.compare({"good": good, "dead": dead})
    assert [found[:2] for found in comparison.regressions] == [("dead", "own/spearman")]
    assert "NaN" not in json.dumps([dead.to_dict(), comparison.to_dict()])
    assert semgauge.compare({"dead": dead, "good": good}).regressions == []


def test_one_item_is_counted_in_the_singular():
    assert smatch.score(["(a / b)"], ["(a / b)"]).table().title == "1 item"
