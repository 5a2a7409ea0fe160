"""The awkward cases, and the public data sets against optima from an integer solver."""

import json

import numpy as np
import pytest

from semgauge import smatch
from tests.places import CASES, DATA, needs_data, read_tsv

AMR = DATA / "amr"
SENTENCE_SETS = ["sts", "lpp_parser", "lpp_versions", "bio_versions", "bio_neighbours"]
LONG_SETS = ["long5", "long10", "long20", "long_bio10"]
COLUMNS = {
    "standard": ("matched", "test", "gold"),
    "smatch-1.0.4": ("v104_matched", "v104_test", "v104_gold"),
    "isi": ("isi_matched", "test", "gold"),
}


def score(name, **options):
    return smatch.score_files(AMR / f"{name}.test.amr", AMR / f"{name}.gold.amr", **options)


def expected(name, column):
    return [int(row[column]) for row in read_tsv(AMR / f"{name}.expected.tsv")]


@pytest.mark.parametrize("solver", ["exact", "hillclimb"])
@pytest.mark.parametrize("case", read_tsv(CASES / "amr" / "cases.tsv"), ids=lambda c: c["name"])
def test_cases(case, solver, run):
    test, gold = (CASES / "amr" / f"{case['name']}.{side}.amr" for side in ("test", "gold"))
    status, out, err = run("smatch", "--json", "--solver", solver, "-f", test, gold)
    if case["right"] == "error":
        assert (status, out) == (2, "")
        assert f"{test}, line 1: " in err or f"{test} has 1, but {gold} has 2" in err
    else:
        items = json.loads(out)["items"]
        counts = [items[name][0] for name in ("matched", "test_triples", "gold_triples")]
        assert ",".join(map(str, counts)) == case["right"]


@needs_data
@pytest.mark.parametrize(
    ("name", "convention"),
    [(name, convention) for name in SENTENCE_SETS for convention in COLUMNS]
    + [(name, convention) for name in LONG_SETS for convention in ("standard", "smatch-1.0.4")],
)
def test_every_pair_is_proven_and_right(name, convention):
    result = score(name, convention=convention)
    assert result.unproven == 0
    counts = result.matched, result.test_triples, result.gold_triples
    assert [column.tolist() for column in counts] == [
        expected(name, c) for c in COLUMNS[convention]
    ]


@needs_data
def test_the_climb_is_no_worse_than_the_originals():
    shortfalls = np.concatenate(
        [
            expected(name, "matched") - score(name, solver="hillclimb").matched
            for name in ("lpp_parser", "sts", "bio_versions", "bio_neighbours", "long10")
        ]
    )
    assert shortfalls.min() == 0
    assert shortfalls.sum() <= 367


@needs_data
def test_the_originals_sample(run):
    sample = "smatch", "-f", AMR / "test_input1.txt", AMR / "test_input2.txt"
    assert run(*sample, "--pr")[1] == "Precision: 0.83\nRecall: 0.86\nF-score: 0.85\n"
    assert run(*sample, "--convention", "isi")[1] == "Document F-score: 0.81\n"
