"""Stored results. The files under stored/ are as released versions wrote them: never edit them."""

import json

import pytest

import semgauge
from semgauge import InputError, kg, wordsim
from semgauge.results.result import make_signature
from tests.commands import SYSTEMS, command
from tests.places import EXAMPLES, ROOT

VERSION_1 = ROOT / "tests" / "stored" / "version1"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("metric", SYSTEMS)
def test_version_1_opens_whole_and_serves_as_a_baseline(run, metric):
    path = VERSION_1 / f"{metric}.json"
    assert semgauge.load(path).to_dict() == json.loads(path.read_bytes())
    status, out, _ = run(*command(metric, SYSTEMS[metric][0]), "--baseline", path, "--json")
    [differences] = json.loads(out)["comparison"]["differences"].values()
    assert status == 0
    assert [found["difference"] for found in differences.values()] == pytest.approx(
        [0] * len(differences), abs=1e-12
    )


@pytest.mark.parametrize("metric", SYSTEMS)
def test_stored_results_compare_as_fresh_ones(run, write, metric):
    out = run(*command(metric, *SYSTEMS[metric]), "--json")[1]
    whole, path = json.loads(out), write("both.json", out)
    loaded = semgauge.compare({name: semgauge.load(path, name) for name in whole["systems"]})
    assert loaded.to_dict()["differences"] == whole["comparison"]["differences"]
    assert "<h2>The worst items" in loaded.to_html()
    with pytest.raises(InputError, match=r"both\.json: name one of its systems; it holds"):
        semgauge.load(path)


def test_what_json_cannot_hold_survives(write):
    rows = [
        {"gold_head": "a", "gold_predicate": "r", "gold_tail": tail, "predictions": ["x", "y"]}
        for tail in "xyz"
    ]
    with pytest.warns(UserWarning, match="cannot be known"):
        ranks = kg.score(rows)
    write("m/own-frame.csv", "a;b;1;-inf\na;c;2;\na;d;3;0.5\na;e;4;inf\na;f;5;0.7\n")
    with pytest.warns(UserWarning, match="skipping"):
        frames = wordsim.score_files("m")
    for result in (ranks, frames):
        saved = semgauge.load(write("saved.json", json.dumps(result.to_dict(), allow_nan=False)))
        semgauge.check_baseline(saved, result)
        estimates = semgauge.compare({"old": saved, "new": result}).estimates
        assert estimates["old"] == estimates["new"]


def test_the_order_of_keys_and_of_data_sets_does_not_matter(write):
    vectors, sets = SYSTEMS["wordsim"][1], sorted((EXAMPLES / "wordsim" / "datasets").iterdir())
    backwards = wordsim.score(vectors, sets[::-1])
    saved = semgauge.load(write("saved.json", json.dumps(backwards.to_dict(), sort_keys=True)))
    semgauge.check_baseline(saved, result := wordsim.score(vectors, sets))
    estimates = semgauge.compare({"old": saved, "new": result}).estimates
    assert estimates["old"] == estimates["new"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x: x.update(format_version=2), "format version 2 needs a later semgauge"),
        (lambda x: x.pop("format_version"), "there is no format_version"),
        (lambda x: x.update(metric="os"), "the metric 'os' is not known"),
        (lambda x: x.pop("gold_digest"), "it lacks 'gold_digest'"),
        (lambda x: x["items"]["matched"].pop(), "columns differ in length"),
        (lambda x: x["items"].update(matched=[7, None, 9]), "do not give its precision"),
        (lambda x: x["items"].update(matched=["a"] * 3), "damaged"),
        (lambda x: x["scores"].update(f1=0.99), "do not give its f1"),
        (lambda x: x.update(items=[]), "damaged"),
    ],
)
def test_a_damaged_file_is_refused(write, change, message):
    document = json.loads((VERSION_1 / "smatch.json").read_bytes())
    document["signature"] = make_signature("smatch", {})
    change(document)
    with pytest.raises(InputError, match=rf"old\.json: .*{message}"):
        semgauge.load(write("old.json", json.dumps(document)))


@pytest.mark.parametrize("text", ["", "F-score: 0.87\n", "[" * 200_000], ids=len)
def test_what_is_no_json_is_refused(write, text):
    with pytest.raises(InputError, match=r"not valid JSON|nested too deeply"):
        semgauge.load(write("old.json", text))
