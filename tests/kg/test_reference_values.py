"""The public data sets, against ExplainaBoard's values and known ranks."""

import json
from collections import Counter

import numpy as np
import pytest

from semgauge import kg
from semgauge.kg.features import TrainCounts
from semgauge.kg.side_files import load_triples
from tests.places import DATA, needs_data

pytestmark = [needs_data, pytest.mark.filterwarnings("ignore:.*(contradicts|cannot be known)")]
ROOT = DATA / "kg"
EXPECTED = [path for path in sorted(ROOT.glob("expected/*.json")) if "report" not in path.name]
OUTPUTS = [p for p in sorted(ROOT.glob("explainaboard-samples/*.json")) if p.stem != "data_mini"]


@pytest.mark.parametrize("path", EXPECTED, ids=lambda path: path.stem)
def test_scores_and_buckets(path):
    folder, system = path.stem.split(".")
    options = {"dataset": ROOT / folder}
    if folder == "explainaboard-samples":
        options = {"labels": ROOT / "fb15k-237" / "entity2wikidata.json.gz"}
    result = kg.score_files(next((ROOT / folder).glob(f"{system}.json*")), **options)
    expected = json.loads(path.read_text("utf-8"))
    assert len(result) == expected["overall"]["n"]
    assert result.scores == pytest.approx(expected["overall"]["metrics"], rel=1e-12)
    for feature, buckets in expected["buckets"].items():
        ours = {bucket.key: bucket for bucket in result.buckets[feature]}
        assert feature == "true_link" or len(ours) == len(buckets)
        for bucket in buckets:
            own = ours[bucket.get("name") or tuple(bucket["interval"])]
            assert own.size == bucket["n"]
            scores = {name: estimate.score for name, estimate in own.estimates.items()}
            assert scores == pytest.approx(bucket["metrics"], rel=1e-12)
    assert {sum(b.size for b in buckets) for buckets in result.buckets.values()} == {len(result)}


@pytest.mark.parametrize("path", OUTPUTS, ids=lambda path: path.stem)
def test_each_of_explainaboards_samples_gets_a_report(path, run):
    status, out, _ = run(
        "kg", "--system-outputs", path, "--custom-dataset-paths", path, "--no-figures"
    )
    report = json.loads(out)["results"]
    assert status == 0
    assert report["overall"]["example"]["Hits1"]["values"]["score"]["value"] == 0.5
    assert ("rel_type" in [a["name"] for a in report["analyses"]]) == ("no-user" not in path.stem)


def test_the_report_has_every_key_of_explainaboards():
    def paths(value, path=()):
        if isinstance(value, list):
            return {found for item in value for found in paths(item, path)}
        if not isinstance(value, dict) or path[-1:] == ("features",):
            return {path}
        return {found for key, item in value.items() for found in paths(item, (*path, key))}

    theirs = json.loads((ROOT / "expected" / "explainaboard.report.json").read_text("utf-8"))
    ours = kg.score_files(ROOT / "explainaboard-samples" / "with_custom_feature.json").to_report()
    assert paths(theirs) - paths(ours) == set()


def test_relation_categories_of_fb15k_237():
    counts = TrainCounts(load_triples("train", ROOT / "fb15k-237" / "train.tsv.gz"))
    found = Counter(counts.categories.tolist())
    assert [found[name] for name in ("1-1", "1-N", "N-1", "N-N")] == [17, 26, 86, 108]


def assert_tie_ranks(ranks, name):
    expected = np.loadtxt(ROOT / "expected" / f"{name}.tie_ranks.tsv", int, skiprows=1)
    assert (expected == np.array([ranks.optimistic, ranks.pessimistic, ranks.candidates]).T).all()


@pytest.mark.parametrize("system", ["freq", "distmult", "transe"])
def test_ranks_of_nations(system):
    folder = ROOT / "nations"
    splits = [folder / f"{name}.tsv" for name in ("train", "valid", "test")]
    ranks = kg.Ranker(*splits, entities=folder / "entities.txt").add(
        np.load(folder / f"{system}.scores.npy"), splits[2]
    )
    assert_tie_ranks(ranks, f"nations.{system}")
    result = kg.score_files(folder / f"{system}.scores.npy", dataset=folder)
    assert (result.ranks == ranks.realistic).all()


@pytest.mark.parametrize("name", ["codex-s", "fb15k-237"])
def test_ranks_by_frequency_in_batches(name):
    splits = [
        load_triples("", next((ROOT / name).glob(f"{s}.tsv*"))) for s in ("train", "valid", "test")
    ]
    spelled = [np.array(split.names, object)[split.ids] for split in splits]
    entities = sorted({name for split in spelled for name in split[:, ::2].ravel()})
    relations = sorted(set(spelled[0][:, 1]))
    numbers = {name: i for names in (entities, relations) for i, name in enumerate(names)}
    train, valid, test = (np.vectorize(numbers.get)(split) for split in spelled)
    frequencies = np.zeros((len(relations), len(entities)), np.float32)
    np.add.at(frequencies, (train[:, 1], train[:, 2]), 1)
    ranker = kg.Ranker(train, valid, test)
    for batch in np.array_split(test, 20):
        ranker.add(frequencies[batch[:, 1]], batch)
    assert_tie_ranks(ranker.ranks, f"{name}.freq")
    if name == "fb15k-237":
        scores = ranker.score().scores
        assert (round(scores["MRR"], 6), round(scores["MR"], 4)) == (0.330514, 882.7175)
        assert (
            round(scores["AMRI"], 6) == round(ranker.ranks.adjusted_mean_rank_index, 6) == 0.878413
        )
