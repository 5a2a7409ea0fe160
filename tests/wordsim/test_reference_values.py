"""The public measures, against what the original scripts give."""

import json
import os
import shutil

import numpy as np
import pytest
from scipy.stats import studentized_range

import semgauge
from semgauge import wordsim
from semgauge.wordsim.reading import frame_of_rows, read_frame
from tests.places import DATA, SHARED, needs_data

pytestmark = needs_data
ROOT = DATA / "wordsim"
PUBLISHED = ROOT / "published"


def expected(name):
    return json.loads((ROOT / "expected" / f"{name}.json").read_text())


def assert_close(actual, wanted):
    np.testing.assert_allclose(actual, np.array(wanted, float), rtol=1e-9, atol=1e-9)


def assert_scores(ranking, wanted):
    for name, value in wanted.items():
        assert_close(ranking.scores[name], value[0] if isinstance(value, list) else value)


def assert_curves(curves, wanted):
    assert_close(curves.thresholds, wanted["t"])
    for field in ("precision", "recall", "fmeasure"):
        for kind, curve in getattr(curves, field).items():
            assert_close(curve, np.nan_to_num(np.array(wanted[field][kind], float)))


@pytest.mark.parametrize("path", sorted(ROOT.glob("measures/*")), ids=lambda path: path.name)
def test_scores_and_curves(path):
    wanted, gamma = expected(path.name), 0 if path.name == "wordnet-jcn" else None
    result, finer = (wordsim.score_files(path, it_num=count, gamma=gamma) for count in (20, 100))
    assert list(result.frames) == ["mc", "rg", "wordsim", "bless", "sn"]
    for name, correlation in result.correlations.items():
        assert correlation == pytest.approx(
            [wanted[name][key] for key in correlation._fields], rel=1e-7
        )
    for name, ranking in result.relations.items():
        assert_scores(ranking, wanted[name]["scores"])
        assert_scores(finer.relations[name], wanted[name]["it100"]["scores"])
        assert_curves(ranking.curves, curves := wanted[name]["curves"])
        for kind, counts in ranking.curves.number.items():
            assert counts.tolist() == curves["counts_by_type"].get(kind, curves["number"])


def test_the_authors_figures():
    figures = expected("sample.matlab-figs")
    for name in ("bless", "sn"):
        result = wordsim.score_files(ROOT / "measures" / "sample", it_num=figures[name]["it_num"])
        assert_curves(result.relations[name].curves, figures[name])
    comparison = result.compare_types("bless")
    for boxes, wanted in (
        (result.relation_boxes("bless"), figures["bless"]["boxplot-bin"]),
        (result.relation_boxes("sn"), figures["sn"]["boxplot-bin"]),
        (comparison.boxes, figures["bless"]["boxplot"]),
    ):
        assert boxes.keys() == wanted.keys()
        for kind, box in boxes.items():
            *ends, outliers = wanted[kind].values()
            assert_close([*box[:5], *box.outliers], [*ends, *sorted(outliers)])
    tukey = figures["bless"]["multcompare"]
    assert comparison.means == pytest.approx(dict(zip(tukey["groups"], tukey["mean"], strict=True)))
    # The author's figure has the critical value for infinite degrees of freedom, and not for 1,194.
    exact, limit = studentized_range.isf(0.01, 6, [1194, np.inf])
    assert comparison.half_width * limit / exact == pytest.approx(tukey["half_width"][0], rel=1e-4)
    assert round(comparison.f, 3) == 155.398
    assert result.compare_types("sn") is None


def test_the_originals_report_stands_within_ours(run, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    out = run("wordsim", "measures/sample", "--output-dir", tmp_path)[1]
    ours = iter(out.replace(os.sep, "/").splitlines())
    assert all(
        line in ours for line in (ROOT / "expected/sample.scores.txt").read_text().splitlines()
    )


def test_a_frame_that_matlab_saved():
    folder = SHARED / "cases" / "wordsim" / "mat"
    saved, same = read_frame(folder / "bless-frame.mat"), read_frame(folder / "same-rows.csv")
    assert saved.to_csv() == same.to_csv()


@pytest.mark.parametrize("missing", ["skip", "zero"])
@pytest.mark.parametrize(
    "name", ["SimLex-999.txt", "hyperlex-all.txt", "MEN_dataset_lemma_form.test", "rw.txt"]
)
def test_gensims_figures_from_the_published_files(name, missing):
    wanted = json.loads((PUBLISHED / "gensim.json").read_text())[name]
    result = wordsim.score(PUBLISHED / "minilm24.vec", {"set": PUBLISHED / name}, missing=missing)
    assert result.correlations["set"].scores == pytest.approx(wanted[missing], abs=1e-7)
    assert result.answered_scores["set"] == pytest.approx(wanted["skip"], abs=1e-7)
    assert 100 * (1 - result.coverage["set"]) == pytest.approx(wanted["oov_percent"])
    assert len(result) == wanted["pairs"]


@pytest.mark.parametrize("missing", ["skip", "zero"])
def test_gensims_figures_by_part_of_speech(missing):
    wanted = json.loads((PUBLISHED / "gensim.json").read_text())
    result = wordsim.score(
        PUBLISHED / "minilm24.vec", PUBLISHED / "SimLex-999.txt", missing=missing
    )
    buckets = semgauge.compare(result).buckets["wordsim"]["simlex-999/POS"]
    assert [bucket.estimates["simlex-999/spearman"].score for bucket in buckets] == pytest.approx(
        [wanted[f"SimLex-999.txt POS={tag}"][missing]["spearman"] for tag in "ANV"]
    )


@pytest.mark.parametrize(
    ("name", "columns"), [("scws-51.txt", [2, 4, 8]), ("BLESS-3000.txt", [1, 4, 3])]
)
def test_published_layouts_with_no_header(name, columns):
    lines = (PUBLISHED / name).read_text("utf-8").splitlines()
    rows = [[line.split("\t")[column - 1] for column in columns] for line in lines]
    assert read_frame(PUBLISHED / name, False).rows() == frame_of_rows(rows, name, None).rows()


def test_the_standard_data_sets_by_name(tmp_path):
    shutil.copytree(ROOT / "datasets", tmp_path / "cache" / "sim-eval")
    result = wordsim.score(lambda a, b: len(set(a) & set(b)))
    assert [len(frame.gold) for frame in result.frames.values()] == [30, 65, 353, 26550, 14682]
    assert list(wordsim.score(lambda a, b: len(a), ["WordSim-353", "MC"]).frames) == [
        "wordsim",
        "mc",
    ]
