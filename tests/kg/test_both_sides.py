"""Heads and tails together, averages over relations, bare ranks, and baselines."""

import json
import unicodedata

import numpy as np
import pytest

import semgauge
from semgauge import InputError, kg
from semgauge.kg.queries import Queries
from tests.generate import link_prediction, write_rows
from tests.kg.rows import make_rows

TRIPLES = [("a", "r", "b"), ("a", "r", "c"), ("b", "s", "c")]


@pytest.fixture
def folder(tmp_path):
    """A data set, with a system's scores for each side."""
    rng = np.random.default_rng(0)
    triples = np.unique(rng.integers([30, 4, 30], size=(400, 3)), axis=0)
    parts = dict(
        zip(("test", "valid", "train"), np.split(rng.permutation(triples), [40, 80]), strict=True)
    )
    for name, part in parts.items():
        np.savetxt(tmp_path / f"{name}.tsv", part, "e%d\tr%d\te%d")
    np.savetxt(tmp_path / "entities.txt", range(30), "e%d")
    for side in ("head", "tail"):
        np.save(tmp_path / f"{side}.npy", rng.random((40, 30)))
    return tmp_path


def stored(result, write):
    return semgauge.load(write("stored.json", json.dumps(result.to_dict())))


def test_both_sides_of_a_matrix(folder, run):
    head, tail = (
        kg.score_files(folder / f"{x}.npy", dataset=folder, predict=x) for x in ("head", "tail")
    )
    both = kg.score_files(folder / "tail.npy", head_outputs=folder / "head.npy", dataset=folder)
    assert both.ranks.tolist() == [*tail.ranks, *head.ranks]
    assert ["|sides:head|" in head.signature, "|sides:head+tail|" in both.signature] == [True] * 2
    table = both.category_table()
    assert table.header == [
        "category",
        "triples",
        "head MRR",
        "head Hits10",
        "tail MRR",
        "tail Hits10",
    ]
    [(category, size, *scores)] = table.to_dict()["rows"]
    assert (category, size) == ("N-N", 40)
    assert scores == pytest.approx([head.mrr, head.hits_at_10, tail.mrr, tail.hits10])
    with pytest.raises(InputError, match="needs both sides"):
        tail.category_table()
    outputs = "--system-outputs", folder / "tail.npy", "--head-outputs", folder / "head.npy"
    err = run("kg", "--no-figures", *outputs, "--dataset", folder)[2]
    assert err.startswith("80 examples, both sides")
    assert table.to_text() in err


def test_both_sides_of_rows(tmp_path):
    def rows(name, triples=TRIPLES, **columns):
        return write_rows(tmp_path / name, make_rows(triples, **columns))

    tails, heads = rows("t", true_rank=[1, 2, 3]), rows("h", TRIPLES[::-1], true_rank=[4, 5, 6])
    [result] = kg.score_systems({"x": tails}, head_outputs={"x": heads}).values()
    assert [bucket.estimates["MR"].score for bucket in result.buckets["predict"]] == [5, 2]
    twice = rows("both", TRIPLES * 2, true_rank=[1] * 6, predict=["head"] * 3 + ["tail"] * 3)
    assert len(kg.score_files(twice, tails)) == 6
    for wrong, message in [
        (tails, "must predict the tails"),
        (rows("fewer", TRIPLES[:2]), "the same gold triples"),
        (rows("tails", predict=["tail"] * 3), "row 1: this file is given for the heads"),
    ]:
        with pytest.raises(InputError, match=message):
            kg.score_files(tails, head_outputs=wrong)
    with pytest.raises(InputError, match="head outputs for each system"):
        kg.score_systems([tails, twice], head_outputs=heads)


def test_the_sides_of_a_triple_are_one_unit_and_its_repeats_are_not():
    units = Queries(np.array([7, 9, 7, 7, 9, 7]), np.array([2, 2, 2, 0, 0, 0]), None).units()
    assert units.tolist() == [0, 1, 2, 0, 1, 2]


def test_a_side_that_repeats_the_other_narrows_no_interval(write):
    tails = list(link_prediction(200, 50, 5))
    one, both = (
        kg.score(tails),
        kg.score(tails + [row | {"predict": "head", "predictions": None} for row in tails]),
    )
    bare = kg.score_ranks(one.ranks, one.ranks)
    loaded = semgauge.compare(stored(both, write)).estimates["kg"]
    for estimates in (both.overall, bare.overall, loaded):
        for name in ("MRR", "Hits3"):
            assert estimates[name][:3] == pytest.approx(one.overall[name][:3], abs=0.003)


def test_macro_averages_and_the_geometric_mean(write):
    result = kg.score(
        make_rows(TRIPLES, true_rank=[1, 2, 4]), metrics=["mrr", "H@1", "GMR"], macro=True
    )
    expected = {"MRR": 1.75 / 3, "Hits1": 1 / 3, "GMR": 2, "macro_MRR": 0.5, "macro_Hits1": 0.25}
    assert result.scores == pytest.approx(expected)
    assert result.macro_mrr == result.macro_MRR == 0.5
    estimates = semgauge.compare(stored(result, write)).estimates["kg"]
    assert {name: x.score for name, x in estimates.items()} == pytest.approx(expected)


@pytest.mark.parametrize("name", ["hits_at_10", "H@10", "Hits@10", "hit@10", "hits10"])
def test_spellings(name):
    assert kg.score_ranks([10, 11], metrics=name).scores == {"Hits10": 0.5}


def test_bare_ranks_are_compared_by_position(write):
    first, second = (kg.score_ranks(np.arange(50) % most + 1) for most in (3, 30))
    comparison = semgauge.compare({"first": stored(first, write), "second": second})
    assert comparison.differences["second"]["MRR"].verdict == "worse"
    assert "first" in comparison.to_html()
    assert list(second.to_pandas()["ranks"]) == list(second.ranks)
    with pytest.raises(InputError, match="unequal numbers"):
        semgauge.compare({"first": first, "short": kg.score_ranks([1, 2])})


@pytest.mark.parametrize(
    ("ranks", "message"),
    [
        ([1, 0], r"ranks\[1\]: the rank is 0"),
        ([0.5], "start at 1"),
        ([np.nan], "finite"),
        ([], "a list of numbers"),
        ([[1, 2]], "a list of numbers"),
    ],
)
def test_bad_bare_ranks(ranks, message):
    with pytest.raises(InputError, match=message):
        kg.score_ranks(ranks)


def test_a_baseline_serves_however_the_known_triples_were_given(folder, write):
    path, files = folder / "tail.npy", {x: folder / f"{x}.tsv" for x in ("train", "valid")}
    by_folder = kg.score_files(path, dataset=folder)
    by_files = kg.score_files(path, folder / "test.tsv", entities=folder / "entities.txt", **files)
    assert by_files.signature == by_folder.signature
    earlier = by_folder.to_dict() | {
        "signature": "semgauge:0.1.0|metric:kg|ranks:realistic|known_triples:1"
    }
    del earlier["queries"]
    semgauge.check_baseline(semgauge.load(write("old.json", json.dumps(earlier))), by_files)
    with pytest.raises(InputError, match="candidates left by known_triples"):
        semgauge.check_baseline(by_folder, kg.score_files(path, dataset=folder, unfiltered=True))


def test_a_baseline_serves_with_its_batches_in_another_order(write):
    rng = np.random.default_rng(0)
    triples, scores = rng.integers([20, 3, 20], size=(60, 3)), rng.random((20, 20))

    def result(batches):
        ranker = kg.Ranker([[0, 3, 1]], triples)
        for rows, side in batches:
            ranker.add(scores[triples[rows, 2 if side == "head" else 0]], triples[rows], side)
        return ranker.score(macro=True)

    batches = [(slice(i, i + 20), side) for i in (0, 20, 40) for side in ("head", "tail")]
    baseline, fresh = stored(result(batches), write), result(batches[::-1])
    semgauge.check_baseline(baseline, fresh)
    differences = semgauge.compare({"old": baseline, "new": fresh}).differences["new"]
    assert {(round(x.difference, 12), x.p_value) for x in differences.values()} == {(0, 1)}
    with pytest.raises(InputError):
        semgauge.check_baseline(baseline, result(batches[1:] + batches[1:2]))


def test_a_digest_of_names_that_were_not_in_nfc_is_still_accepted(write):
    rows = make_rows([(unicodedata.normalize("NFD", "Île"), "r", "b")])
    earlier = kg.score(rows).to_dict() | {"gold_digest": "073c0e73d93d4e1f"}
    del earlier["queries"]
    semgauge.check_baseline(semgauge.load(write("old.json", json.dumps(earlier))), kg.score(rows))


def test_the_report_pairs_examples_that_come_in_another_order():
    first, second = (list(link_prediction(300, 40, 5, skill)) for skill in (0.3, 0.6))
    rows = {tuple(x.values())[:3]: (x, y) for x, y in zip(first, second, strict=True)}.values()
    first, second = map(list, zip(*rows, strict=True))
    a, b, turned = (kg.score(x, macro=True) for x in (first, second, second[::-1]))
    expected, found = (kg.compare({"a": a, "b": x}) for x in (b, turned))
    assert found.difference.to_dict() == expected.difference.to_dict()
    assert found.rank_flips == expected.rank_flips


def test_gold_and_known_triples_may_be_in_memory(folder):
    parts = {
        name: [tuple(line.split()) for line in (folder / f"{name}.tsv").read_text().splitlines()]
        for name in ("train", "valid", "test")
    }
    options = {"train": set(parts["train"]), "valid": parts["valid"]}
    options["entities"] = folder / "entities.txt"
    expected = kg.score_files(folder / "tail.npy", dataset=folder).scores
    assert kg.score_files(folder / "tail.npy", parts["test"], **options).scores == expected
    assert (
        kg.score_systems([folder / "tail.npy"], parts["test"], **options)["tail"].scores == expected
    )
