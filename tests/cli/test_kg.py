import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

from semgauge.report.bucket_figures import wrapped
from tests.generate import link_prediction, write_rows
from tests.places import CASES, EXAMPLES

FIRST, SECOND = (EXAMPLES / "kg" / f"{name}.json" for name in ("frequency", "neighbours"))
KG = "kg", "--no-figures", "--system-outputs"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def overall(report, metric):
    return report["results"]["overall"]["example"][metric]["values"]


def figures(folder):
    return sorted(path.name for path in Path(folder).glob("[!.]*"))


def test_explainaboards_flags(run, write):
    status, out, err = run(
        *(*KG, FIRST, "--task", "kg-link-tail-prediction", "--custom-dataset-paths", FIRST),
        *("--metrics", "Hits4", "MRR", "--confidence-alpha", 0.1, "--sub-dataset", "origin"),
        *("--system-details", write("details", '{"lr": 0.1}'), "--report-json", "new/report.json"),
        *("--output-dir", "out", "--num-buckets", "true_link=1"),
    )
    report = json.loads(out)
    assert status == 0
    assert (report["system_name"], report["system_details"]) == ("frequency", {"lr": 0.1})
    assert overall(report, "Hits4")["score_ci"]["alpha"] == 0.1
    assert len(report["results"]["analyses"][0]["details"]["bucket_performances"]) == 2
    assert (
        Path("new/report.json").read_text() == Path("out/reports/frequency.json").read_text() == out
    )
    assert err.startswith("60 examples")


def test_the_flags_of_explainaboards_examples(run):
    names = "HitsConfig", "MeanRankConfig", "MeanReciprocalRankConfig"
    out = run(
        *(*KG, FIRST, "--skip-failed-analyses", "--no-use-cache", "--conf-value", 0.1),
        *("--output-file-type", "json", "--custom-dataset-file-type", "json", "--language", "de"),
        *("--metrics", *names),
    )[1]
    report, usual = json.loads(out), json.loads(run(*KG, FIRST, "--confidence-alpha", 0.1)[1])
    assert (report["source_language"], report["target_language"]) == ("de", "de")
    assert [overall(report, x) for x in names] == [
        overall(usual, x) for x in ("Hits5", "MR", "MRR")
    ]


def test_two_outputs_give_their_difference(run):
    _, out, err = run(*KG, FIRST, SECOND)
    report = json.loads(out)
    first, second = (
        overall(own, "MRR")["score"]["value"] for own in report["system_reports"].values()
    )
    assert overall(report, "MRR")["score"]["value"] == pytest.approx(first - second)
    assert overall(report, "MRR")["p_value"]["value"] < 0.01
    assert report["direction"] == "frequency less neighbours"
    assert "Differences from frequency" in err


def test_more_outputs_give_a_ranking(run):
    Path("other").mkdir()
    _, out, err = run(*KG, FIRST, SECOND, shutil.copy(SECOND, "other"), "--buckets")
    report = json.loads(out)
    assert list(report["system_reports"]) == ["kg_frequency", "kg_neighbours", "other_neighbours"]
    assert report["ranking"][-1]["MR_model_ranking"] == [2, 0, 0]
    assert "Places by MRR" in err


def test_a_matrix_of_scores(run, write):
    for name, text in {
        "train": "a r b",
        "valid": "a r c",
        "test": "a r d",
        "entities": "a\nb\nc\nd",
    }.items():
        write(f"data/{name}.txt", text)
    np.save("scores.npy", [[1.0, 2, 2, 1]])
    assert json.loads(run(*KG, "scores.npy", "--dataset", "data", "--json")[1])["items"] == {
        "ranks": [1.5],
        "candidates": [2],
    }
    files = "--custom-dataset-paths", "data/test.txt", "--train", "data/train.txt"
    assert "need --entities" in run(*KG, "scores.npy", *files)[2]
    _, out, err = run(
        *KG, "scores.npy", *files, "--entities", "data/entities.txt", "--ties", "optimistic"
    )
    assert overall(json.loads(out), "MR")["score"]["value"] == 2
    assert "not filtered by any valid triples" in err
    bare = *KG, "scores.npy", *files[:2], "--entities", "data/entities.txt"
    status, _, err = run(*bare)
    assert (status, "--unfiltered" in err) == (2, True)
    assert overall(json.loads(run(*bare, "--unfiltered")[1]), "MR")["score"]["value"] == 3.5
    status, _, err = run(*KG, "scores.npy", "--dataset", "data", "--report-json", "scores.npy")
    assert (status, "would overwrite" in err) == (2, True)


def test_reports_replace_only_our_own_files(run, write):
    mine = write("out/reports/frequency.json", "mine")
    for path in (SECOND, FIRST):
        status, _, err = run(*KG, path, "--output-dir", "out")
    assert (status, mine.read_text()) == (0, "mine")
    assert "did not write this file" in err
    assert figures("out/reports") == ["frequency.json", "neighbours.json"]


def test_a_system_that_is_named_twice_keeps_its_own_gold(run):
    paths = FIRST, FIRST, SECOND
    out = run(*KG, *paths, "--custom-dataset-paths", *paths, "--score", "H@10", "--json")[1]
    assert list(json.loads(out)["systems"]) == ["frequency", "neighbours"]


def test_a_second_run_replaces_our_figures_and_only_those(run, write):
    run("kg", "--system-outputs", FIRST, "--features", "gold_tail")
    assert "gold_tail.png" in figures("output/figures/frequency")
    write("output/figures/frequency/mine.png", "")
    run("kg", "--system-outputs", FIRST, "--figure-formats", "pdf")
    expected = ["head_entity_length.pdf", "mine.png", "tail_entity_length.pdf", "true_link.pdf"]
    assert figures("output/figures/frequency") == expected


def test_users_text_stays_text_in_figures(run, tmp_path):
    name, value = "../$x_1$ <b>", r"costs $5 or $\bad{"
    rows = [
        row | {name: value if i else "\x1b[2J\0"}
        for i, row in enumerate(link_prediction(201, 50, 30))
    ]
    paths = [write_rows(tmp_path / f"{stem}.json", rows) for stem in ("$a$", "_b")]
    assert (
        run("kg", "--system-outputs", *paths, "--features", name, "--figure-formats", "svg")[0] == 0
    )
    [path] = Path("output/figures").glob("*_vs_*/*x_1*")
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    texts = {
        node.text.strip() for node in ElementTree.parse(path, parser).iter(ElementTree.Comment)
    }
    assert {value, "[2J", "$a$", "_b", "200"} <= texts


@pytest.mark.parametrize("case", ["singleton_bucket", None])
def test_nothing_is_cut_off_at_a_figures_edge(run, tmp_path, case):
    path = CASES / "kg" / f"{case}.json"
    if case is None:
        path = write_rows(tmp_path / "long.json", link_prediction(300, 50, 40))
    assert run("kg", "--system-outputs", path)[0] == 0
    image = imread(f"output/figures/{path.stem}/true_link.png")
    assert image.min() == 0
    assert image[[0, -1]].min() == image[:, [0, -1]].min() == 1


def test_long_labels_wrap_and_keep_their_ends():
    assert (
        wrapped("/award/award_category/nominees./award/award_nomination/nominated_for").count("\n")
        == 1
    )
    lines = wrapped("start" + "x" * 999 + "end").split("\n")
    assert (len(lines), lines[0][:5], lines[-1][-3:]) == (3, "start", "end")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--custom-dataset-paths", FIRST, FIRST], "one for each"),
        (["--num-buckets", "3", "4"], "FEATURE=N"),
        (["--figure-metrics", "Hits4"], "figure-metrics"),
        (["--report-json", "copy.json"], "would overwrite this input"),
        (["--dataset", "fb15k_237"], "cannot download"),
    ],
)
def test_bad_flags(run, flags, message):
    status, out, err = run(*KG, shutil.copy(FIRST, "copy.json"), *flags)
    assert (status, out) == (2, "")
    assert message in err


def test_a_data_sets_files_are_not_overwritten(run):
    shutil.copytree(EXAMPLES / "kg", "data")
    for path in ("data/train.tsv", shutil.copy("data/train.tsv", "data/valid.tsv")):
        assert "would overwrite" in run(*KG, FIRST, "--dataset", "data", "--report-json", path)[2]


def test_predict_is_the_side_of_rows_that_name_none(run, write):
    row = {"gold_head": "h", "gold_predicate": "r", "gold_tail": "t", "predictions": ["h", "t"]}
    out = run(*KG, write("rows.jsonl", json.dumps(row)), "--predict", "head")[1]
    assert overall(json.loads(out), "MR")["score"]["value"] == 1
