"""The public data sets, against ExplainaBoard's values and known ranks."""

import json
from collections import Counter

import numpy as np
import pytest

from semgauge import InputError, kg
from semgauge.kg.side_files import load_triples
from semgauge.kg.train_counts import TrainCounts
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
    sample = json.loads((ROOT / "explainaboard-samples" / "with_custom_feature.json").read_bytes())
    sample["examples"] *= 500  # MR has an interval only for so many
    ours = kg.score(sample).to_report()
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


@pytest.mark.parametrize("ties", ["realistic", "optimistic", "pessimistic"])
def test_pykeens_figures_for_umls(ties):
    folder = ROOT / "umls"
    theirs = json.loads((folder / "distmult.pykeen.json").read_text())
    names = [key.rpartition(".")[2] for key in theirs if key.startswith(f"both.{ties}")]
    options = {"dataset": folder, "ties": ties, "metrics": {name: name for name in names}}
    head, tail = (folder / f"distmult.{side}.npy" for side in ("head", "tail"))
    results = {
        "head": kg.score_files(head, predict="head", **options),
        "tail": kg.score_files(tail, **options),
        "both": kg.score_files(tail, head_outputs=head, **options),
    }
    for side, result in results.items():
        expected = {name: theirs[f"{side}.{ties}.{name}"] for name in names}
        assert result.scores == pytest.approx(expected, rel=1e-6)
    macro = kg.score_files(tail, head_outputs=head, dataset=folder, macro=True).macro_mrr
    assert round(macro, 6) == 0.581684


def test_ogbs_figures():
    theirs = np.load(ROOT / "published" / "ogb_sampled.npz")
    ranks = kg.sampled_ranks(theirs["y_pred_pos"], theirs["y_pred_neg"])
    assert 1 / ranks.realistic == pytest.approx(theirs["mrr_list"])
    result = kg.score_ranks(ranks)
    assert round(result.mrr, 6) == 0.633446
    for k in (1, 3, 10):
        assert result.scores[f"Hits{k}"] == pytest.approx(theirs[f"hits_at_{k}_list"].mean())


@pytest.mark.parametrize(
    ("ties", "expected"),
    [(None, [0.461, 0.426, 0.480, 0.549]), ("realistic", [0.459, 0.420, 0.477, 0.549])],
)
def test_anyburls_and_safrans_figures(ties, expected):
    path, metrics = ROOT / "published" / "anyburl-wn18rr-500.txt", ["MRR", "H@1", "H@3", "H@10"]
    result = kg.score_files(path, metrics=metrics, ties=ties)
    assert [round(score, 3) for score in result.scores.values()] == expected
    assert ties or round(result.scores["MRR@10"], 6) == 0.461125


def test_the_interval_of_both_sides_is_over_triples():
    mrr = kg.score_files(ROOT / "published" / "wn18rr_rule_both_sides.jsonl").overall["MRR"]
    assert mrr[:3] == pytest.approx((0.370127, 0.354, 0.387), abs=1e-3)


def test_icews14_is_filtered_by_time():
    path = ROOT / "published" / "icews14-test-1500.txt"
    facts = np.loadtxt(path, int)[:, :4]
    ranks = kg.Ranker(path).add(np.zeros((len(facts), 7128), np.float32), facts)
    answers = Counter((head, link, time) for head, link, _, time in set(map(tuple, facts)))
    assert ranks.candidates.tolist() == [7129 - answers[h, r, time] for h, r, _, time in facts]


@pytest.mark.parametrize("name", ["nations", "umls", "codex-s", "fb15k-237"])
def test_the_order_of_real_columns_is_judged_rightly(name):
    triples = load_triples("test", ROOT / name / "test.tsv")
    names = np.array(triples.names)[triples.ids]
    ids = np.empty(names.shape, int)
    for columns in (slice(0, 3, 2), slice(1, 2)):
        ids[:, columns].flat = np.unique(names[:, columns], return_inverse=True)[1].ravel()
    for rows in (names, ids):
        for count in (20, 50, 200, None):
            assert len(load_triples("test", rows[:count]).ids) == len(rows[:count])
        for order in ([0, 2, 1], [1, 0, 2]):
            with pytest.raises(InputError, match="the relations seem to be"):
                load_triples("test", rows[:, order])
