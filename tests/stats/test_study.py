"""Many systems at once, and one answer whoever asks."""

import numpy as np
import pytest

import semgauge
from semgauge import InputError, kg, wordsim
from semgauge.stats import Confidence, Measure, ScoredSet, buckets_of
from semgauge.stats.study import Study
from tests.commands import SYSTEMS
from tests.places import EXAMPLES


def scored(values, name="", units=None, features=None):
    measure = Measure.mean(f"{name}f", values)._replace(units=units)
    makers = {key: lambda x=x: buckets_of(x) for key, x in (features or {}).items()}
    return ScoredSet(name, "item", "", [measure], measure.name, "f", values, str, makers)


def study(**systems):
    return Study(systems, Confidence(), None, {}, None)


def test_rank_ranges_say_who_is_tied():
    gains = {"low": 0, "top": 0.4, "middle": 0.2, "tied": 0.4, "silent": np.nan}
    rng = np.random.default_rng(0)
    found = study(**{name: [scored(rng.random(200) + gain)] for name, gain in gains.items()})
    ranges = {"low": (4, 4), "top": (1, 2), "middle": (3, 3), "tied": (1, 2)}
    assert found.rank_ranges("f") == ranges
    assert found.all_pairs("f")["low", "top"][:4] == found.differences["top"]["f"][:4]
    assert found.worst_items("silent") == found.changed_items("silent") == []


def test_equal_systems_are_rarely_told_apart():
    draws = np.random.default_rng(0).random((100, 8, 30))
    studies = (study(**{str(s): [scored(x)] for s, x in enumerate(some)}) for some in draws)
    assert sum(set(x.rank_ranges("f").values()) != {(1, 8)} for x in studies) <= 8


def test_systems_that_share_no_answer_cannot_be_gated():
    early = np.where(np.arange(40) < 20, np.linspace(0, 1, 40), np.nan)
    with pytest.raises(InputError, match="cannot test new against old"):
        _ = study(old=[scored(early)], new=[scored(early[::-1])]).regressions
    [(system, _, found)] = study(old=[scored(early)], new=[scored(early * np.nan)]).regressions
    assert (system, found.verdict) == ("new", "worse")


def test_a_system_without_units_takes_anothers():
    values = np.tile(np.random.default_rng(0).random(20), 2)
    found = study(old=[scored(values)], new=[scored(values, units=np.arange(40) % 20)])
    assert found.estimates["old"] == found.estimates["new"]
    assert found.estimates["old"] != study(old=[scored(values)]).estimates["old"]


def test_each_set_of_items_has_its_own_buckets():
    def sets(gain):
        values = np.linspace(0, 0.5, 40) + gain * (np.arange(40) < 20)
        return [scored(values, name, None, {f"{name}half": "a" * 20 + "b" * 20}) for name in "xy"]

    found = study(old=sets(0), new=sets(0.1))
    assert found.bucket_scores == {"xhalf": "xf", "yhalf": "yf"}
    assert [x.p_value < 0.05 for x in found.bucket_differences["new"]["yhalf"]] == [True, False]
    assert [row.feature for row in found.ranking.rows] == ["xhalf"] * 2 + ["yhalf"] * 2 + [None]


def test_a_feature_goes_by_its_name_without_the_data_sets():
    sets = [scored(np.arange(4.0), name, None, {f"{name}/POS": "aabb"}) for name in "xy"]
    for asked, meant in {"pos": ["x/POS", "y/POS"], "y/POS": ["y/POS"]}.items():
        assert list(Study({"a": sets}, Confidence(), None, {}, [asked]).buckets["a"]) == meant


def test_link_predictions_report_has_the_figures_of_compare():
    results = dict(zip("ab", map(kg.score_files, SYSTEMS["kg"]), strict=True))
    comparison, report = semgauge.compare(results), kg.compare(results).difference
    assert comparison.estimates == {name: result.overall for name, result in results.items()}
    for name, found in comparison.differences["b"].items():
        turned = [None if x is None else -x for x in (found.difference, found.high, found.low)]
        assert report.overall.estimates[name] == pytest.approx((*turned, found.p_value))
    for feature, buckets in comparison.buckets["a"].items():
        own = results["a"].buckets[feature]
        assert [x.estimates["MRR"] for x in buckets] == [x.estimates["MRR"] for x in own]


def test_word_similaritys_tests_are_those_of_compare():
    measures = {"a": SYSTEMS["wordsim"][1], "b": lambda x, y: len(set(x) & set(y))}
    datasets = EXAMPLES / "wordsim" / "datasets"
    results = {name: wordsim.score(measure, datasets) for name, measure in measures.items()}
    differences = semgauge.compare(results).differences["b"]
    for test in wordsim.compare(results):
        found = differences[f"{test.frame}/{test.correlation}"]
        assert (test.difference, test.p_value) == pytest.approx((-found.difference, found.p_value))
