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
    assert "Paired test" in out
    assert len([line for line in out.splitlines() if line.startswith("spelling - vectors")]) == 2
    plots = "boxplot-bin boxplot fmeasure multcompare number pr precision recall"
    found = sorted(path.name for path in Path("out/vectors").glob("*.png"))
    assert found == [f"nautical-{plot}.png" for plot in plots.split()]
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
        (["absent"], "cannot read the folder"),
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
