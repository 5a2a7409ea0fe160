"""Every example of the public data sets, against what the three original scripts give."""

import json

import pytest

from semgauge import parent
from tests.parent.rows import assert_close, expected_rows, rows
from tests.places import DATA, needs_data, read_tsv, reference_files

pytestmark = needs_data
ROOT = DATA / "parent"
WEIGHTS = {"heuristic": None, "lambda0.5": 0.5, "cooccurrence_heuristic": None}


def files(pattern):
    paths = sorted(ROOT.glob(pattern))
    return pytest.mark.parametrize("path", paths, ids=[str(p.relative_to(ROOT)) for p in paths])


def score_kaijuml(folder, system, tables="tables.jl", **options):
    predictions = folder / f"predictions.{system}.txt"
    return parent.score_files(predictions, reference_files(folder), folder / tables, **options)


def score_google(folder, system, weight, cooccurrence):
    google = folder / "google"
    options = {}
    if cooccurrence:
        counts = google / "cooccurrence_counts.json"
        options = {"entailment_fn": "cooccurrence", "cooccurrence_counts": counts}
    return parent.score_files(
        folder / f"predictions.{system}.txt",
        google / "references.tsv",
        google / "tables.tsv",
        convention="google",
        lambda_weight=weight,
        **options,
    )


def score_totto(weight):
    raw = ROOT / "totto" / "raw"
    return parent.score_files(
        raw / "output_sample.txt",
        None,
        raw / "dev_sample.jsonl",
        convention="totto",
        lambda_weight=weight,
    )


@files("*/expected.*.tsv")
def test_kaijuml(path):
    assert_close(rows(score_kaijuml(path.parent, path.name.split(".")[1])), expected_rows(path))


@files("*/expected.*.tsv")
def test_kaijuml_in_memory_and_prepared(path):
    def lines(file):
        return file.read_text("utf-8").split("\n")[:-1]

    folder = path.parent
    predictions = lines(folder / f"predictions.{path.name.split('.')[1]}.txt")
    references = [[line.split() for line in lines(file)] for file in reference_files(folder)]
    tables = list(map(json.loads, lines(folder / "tables.jl")))
    scores = parent.parent([p.split() for p in predictions], references, tables, avg_results=False)
    assert_close(scores, expected_rows(path).T)
    scorer = parent.Scorer.from_files(reference_files(folder), folder / "tables.jl")
    assert_close(rows(scorer.score(predictions)), expected_rows(path))


@files("*/options/expected.*.tsv")
def test_options(path):
    result = score_kaijuml(
        path.parent.parent, path.name.split(".")[1], lambda_weight=0.8, smoothing=0.001, max_order=2
    )
    assert_close(rows(result), expected_rows(path))


def test_attributes_as_strings():
    result = score_kaijuml(ROOT / "wikibio", "synthetic_noisy", "tables.strattr.jl")
    assert_close(rows(result), expected_rows(ROOT / "wikibio" / "expected.synthetic_noisy.tsv"))


@files("*/google/expected.*.tsv")
def test_google(path):
    _, system, variant = path.stem.split(".", 2)
    result = score_google(path.parent.parent, system, WEIGHTS[variant], "cooccurrence" in variant)
    assert_close(rows(result), expected_rows(path))


@files("totto/official/expected.*.tsv")
def test_totto(path):
    weight = WEIGHTS[path.name.removeprefix("expected.sample.").removesuffix(".x100.tsv")]
    assert_close(100 * rows(score_totto(weight)), expected_rows(path))
    prepared = parent.score_files(
        path.parent / "predictions",
        sorted(path.parent.glob("references-multi*")),
        path.parent / "tables_parent_recall_format",
        precision_tables=path.parent / "tables_parent_precision_format",
        convention="totto",
        format="google",
        lambda_weight=weight,
    )
    assert_close(100 * rows(prepared), expected_rows(path))


def test_totto_subsets():
    subsets = score_totto(None).subsets
    assert {
        name: [round(100 * x, 2) for x in s.scores.values()] for name, s in subsets.items()
    } == {
        "overlap": [71.40, 31.35, 41.34],
        "non-overlap": [83.17, 62.56, 71.35],
    }


def test_corpus_values():
    for row in read_tsv(ROOT / "corpus_values.tsv"):
        folder, system, other = ROOT / row["dataset"], row["system"], row["other"]
        weight = None if row["lambda"] == "None" else float(row["lambda"])
        if row["tool"] == "kaijuml":
            options = {} if other == "-" else {"smoothing": 0.001, "max_order": 2}
            result = score_kaijuml(folder, system, lambda_weight=weight, **options)
        elif row["tool"] == "google":
            result = score_google(folder, system, weight, other == "cooccurrence")
        else:
            result = score_totto(weight)
        scale = 100 if row["tool"] == "totto_x100" else 1
        assert_close(
            [scale * value for value in result.scores.values()],
            [float(row[name]) for name in ("precision", "recall", "f")],
        )
