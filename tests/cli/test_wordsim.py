import json
import os
import shutil
from pathlib import Path

import pytest

from tests.places import EXAMPLES

FOLDER = EXAMPLES / "wordsim"
VECTORS = "--vectors", FOLDER / "vectors.txt", "--datasets", FOLDER / "datasets"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(FOLDER / "spelling", "spelling")


def test_the_report_is_printed_and_saved(run):
    status, out, err = run("wordsim", "spelling/", "--it-num", 100, "--gamma", 0)
    assert (status, out) == (0, Path("spelling/scores.txt").read_text())
    assert out.splitlines()[3] == "spelling (spelling)"
    assert "spelling/harbour-frame.csv\nPearson correlation = " in out
    assert "has no mc-frame.csv" in err
    assert err.endswith("it_num:100|gamma:0.0\n")


def test_frames_written_from_vectors_score_the_same(run):
    direct = json.loads(run("wordsim", *VECTORS, "--json")[1])
    assert direct == json.loads(run("wordsim", "output/vectors", "--json")[1])
    assert direct["frames"]["nautical"]["coverage"] == 1


def test_several_measures_with_plots(run):
    status, out, _ = run("wordsim", "spelling", *VECTORS, "--plots", "--output-dir", "out")
    assert status == 0
    assert (out.count("Word similarity on"), out.count("0.9058"), "Differences" in out) == (
        1,
        1,
        False,
    )
    assert "Spearman correlation = 0.9057" in Path("out/vectors/scores.txt").read_text()
    plots = "boxplot-bin boxplot fmeasure multcompare number pr precision recall"
    found = sorted(path.name for path in Path("out/vectors").glob("*.png"))
    assert found == ["harbour-scatter.png", *[f"nautical-{plot}.png" for plot in plots.split()]]
    assert Path("out/nautical-pr.png").exists()
    whole = json.loads(run("wordsim", "spelling", *VECTORS, "--json")[1])
    assert (list(whole["systems"]), len(whole["williams"])) == (["spelling", "vectors"], 2)


@pytest.mark.skipif(os.name == "nt", reason="a folder's name cannot hold a backslash")
def test_a_measures_name_stays_text_in_plots(run, write):
    folder = write("$\\bad{$/own-frame.csv", "a;b;syn;1\na;c;random;0\n").parent
    assert run("wordsim", folder, "--plots", "--figure-formats", "svg")[0] == 0
    assert "$\\bad{$ on own" in (folder / "own-pr.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give a folder of frames"),
        (["absent"], "not a folder of frames"),
        (["."], "there is no frame"),
        (VECTORS[:2], "cannot download"),
    ],
)
def test_bad_arguments(run, arguments, message):
    status, out, err = run("wordsim", *arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_vectors_replace_their_own_frames_and_no_others(run):
    before = Path("spelling/harbour-frame.csv").read_bytes()
    status, _, err = run("wordsim", *VECTORS, "--output-dir", "spelling")
    assert (status, "of another measure" in err) == (2, True)
    assert Path("spelling/harbour-frame.csv").read_bytes() == before
    shutil.copytree(FOLDER / "datasets", "both")
    for datasets in ("both", "both", "both/harbour.csv"):
        assert run("wordsim", *VECTORS[:3], datasets, "--output-dir", "both")[0] == 0
    assert [path.name for path in Path("both").glob("*-frame.csv")] == ["harbour-frame.csv"]


@pytest.mark.parametrize("name", ["scores.txt", "harbour-scatter.png"])
def test_someone_elses_file_costs_a_note(run, write, name):
    path = write(f"spelling/{name}", "my notes\n")
    status, out, err = run("wordsim", "spelling", "--plots")
    assert (status, "Spearman" in out, path.read_text()) == (0, True, "my notes\n")
    assert f"{name}: semgauge did not write this file" in err


@pytest.mark.parametrize("name", ["output", "output/vectors/harbour-frame.csv"])
def test_frames_that_cannot_be_saved_cost_a_note(run, write, name):
    path = write(name, "mine\n")
    status, out, err = run("wordsim", *VECTORS)
    assert (status, "Spearman" in out, path.read_text()) == (0, True, "mine\n")
    assert "output" in err


def test_a_second_run_replaces_its_own_report(run):
    run("wordsim", "spelling")
    assert run("wordsim", "spelling", "--gamma=0.3")[1] == Path("spelling/scores.txt").read_text()


@pytest.mark.parametrize(("notes", "is_replaced"), [("", True), ("my notes\n", False)])
def test_an_unlisted_report_is_replaced_unless_it_was_added_to(run, write, notes, is_replaced):
    path = write("out/scores.txt", run("wordsim", "spelling", "--gamma=0.3")[1] + notes)
    out = run("wordsim", "spelling", "--output-dir=out")[1]
    assert (path.read_text() == out) == is_replaced


@pytest.mark.parametrize("name", ["pos", "own/POS"])
def test_buckets_by_a_column(run, write, name):
    rows = "".join(f"a;b;{n};{n};N\nc;d;{n};{-n};V\n" for n in range(4))
    write("m/own-frame.csv", "word1;word2;human;score;POS\n" + rows)
    out = run("wordsim", "m", "--buckets", name, "--output-format=csv")[1]
    cells = [line.split(",") for line in out.splitlines()[1:]]
    assert [(x[1], float(x[3])) for x in cells] == [
        ("N", pytest.approx(1)),
        ("V", pytest.approx(-1)),
    ]


def test_columns_and_missing(run, write):
    write("m/own-frame.csv", "x;0.1;a;b;1\nx;;a;c;2\nx;0.3;b;c;3\nx;0.4;c;d;4\n")
    out = run("wordsim", "m", "--columns=3,4,5,2")[1]
    assert "Spearman correlation = 0.800000" in out
    assert "On the 3 answered pairs: pearson=1.000000, spearman=1.000000" in out
    _, out, err = run("wordsim", "m", "--columns=3,4,5,2", "--missing=skip")
    assert ("Spearman correlation = 1.000000" in out, "missing:skip" in err) == (True, True)
