"""Pairs of systems' real per-item results, from which the calibration draws its test sets."""

import gzip
import json
from functools import cache

import numpy as np

from semgauge import stats, wordsim
from semgauge.kg.metrics import Ranked
from semgauge.parent.bleu import bleu_measure
from semgauge.stats import Measure
from semgauge.wordsim.correlation import answered
from semgauge.wordsim.frame import Settings
from semgauge.wordsim.relations import target_measures
from tests.places import DATA, reference_files


def table(path, columns):
    return np.loadtxt(DATA / path, skiprows=1, usecols=range(columns)).T


def smatch_pairs():
    """The second system matches the same shares of triples as the first, in another order."""
    for name in ("lpp_parser", "lpp_versions", "bio_versions", "sts"):
        matched, test, gold = table(f"amr/{name}.expected.tsv", 3)
        most = np.minimum(test, gold)
        other = np.round(most * np.random.default_rng(0).permutation(matched / most))
        rows = [np.array([2 * found, test + gold]) for found in (matched, other)]
        yield f"smatch {name} f1", [Measure("", x, combine=lambda m: m[0] / m[1]) for x in rows]


def parent_pairs():
    for name, systems in {"e2e": ("tgen", "slug"), "webnlg2017": ("t5_large", "bart_base")}.items():
        tables = [table(f"parent/{name}/expected.{system}.tsv", 3) for system in systems]
        for row, score in enumerate(("precision", "recall", "f1")):
            yield f"parent {name} {score}", [Measure("", x[row][None]) for x in tables]
        counts = [bleu_counts(DATA / "parent" / name, system) for system in systems]
        yield f"parent {name} bleu", list(map(bleu_measure, counts))


def bleu_counts(folder, system):
    from sacrebleu import BLEU

    paths = [folder / f"predictions.{system}.txt", *reference_files(folder)]
    scorer, rows = BLEU(tokenize="none", effective_order=True), []
    for text, *references in zip(*[p.read_text("utf-8").splitlines() for p in paths], strict=True):
        found = scorer.sentence_score(text, list(filter(None, references)))
        rows.append([*found.counts, *found.totals, found.sys_len, found.ref_len])
    return np.array(rows, float).T


def kg_rows(path):
    with (gzip.open if path.endswith(".gz") else open)(DATA / "kg" / path) as file:
        return list(map(json.loads, file)) if path.endswith(".jsonl") else json.load(file)


def kg_ranks(path):
    return np.array([row["true_rank"] for row in kg_rows(path)], float)


def kg_pairs():
    both = kg_ranks("published/wn18rr_rule_both_sides.jsonl").reshape(2, -1)
    # A second rule, which on every third triple does as the first does on another one.
    other = np.where(np.arange(both.shape[1]) % 3, both, np.roll(both, 1000, axis=1))
    sets = {
        "fb15k-237": [kg_ranks(f"fb15k-237/{name}.json.gz") for name in ("transe", "distmult")],
        "codex-s": [kg_ranks(f"codex-s/{name}.json") for name in ("freq", "distmult")],
        "wn18rr": [both.ravel(), other.ravel()],
    }
    for name, systems in sets.items():
        units = np.tile(np.arange(both.shape[1]), 2) if name == "wn18rr" else None
        for metric in ("Hits1", "Hits10", "MRR", "MR", "GMR"):
            pair = [Ranked(ranks, None, None, units, None).measure("", metric) for ranks in systems]
            yield f"kg {name} {metric}", pair

    # A macro average is true to the relations that are drawn: it should give their mean scores.
    rows = kg_rows("fb15k-237/transe.json.gz")
    codes = stats.Feature.of(row["gold_predicate"] for row in rows).codes
    values = [1 / ranks for ranks in sets["fb15k-237"]]
    values += [(np.bincount(codes, x) / np.bincount(codes))[codes] for x in values]
    macros = [stats.mean_over_groups(Measure.mean("", x), codes, "") for x in values]
    yield "kg fb15k-237 macro MRR", macros


def wordsim_pairs():
    names = "sample", "corpus-context-window", "wordnet-jcn", "corpus-syn-context"
    frames = [wordsim.score_files(DATA / "wordsim/measures" / name).frames for name in names]
    for numbers in ((0, 1), (0, 3), (2, 3)):
        pair = [frames[number]["wordsim"] for number in numbers]
        title = f"wordsim {names[numbers[0]]}, {names[numbers[1]]}"
        human = pair[0].gold[pair[0].sorted_rows()]
        scores = [answered(frame)[frame.sorted_rows()] for frame in pair]
        gaps = np.random.default_rng(0).random((2, len(human))) < 0.2
        lowest = [np.where(gap, x.min(), x) for gap, x in zip(gaps, scores, strict=True)]
        for correlation in (stats.pearson, stats.spearman):
            for kind, systems in {"": scores, " 20% unanswered": lowest}.items():
                measures = [correlation("", human, x / x.std()) for x in systems]
                yield f"{title} {correlation.__name__}{kind}", measures
    measures = [
        target_measures(some["bless"], Settings(20, None, "lowest"))[1] for some in frames[:2]
    ]
    for pair in zip(*measures, strict=True):
        yield f"wordsim bless {pair[0].name}", pair


MAKERS = {"smatch": smatch_pairs, "parent": parent_pairs, "kg": kg_pairs, "wordsim": wordsim_pairs}


@cache
def populations(metric):
    """By name: two systems' measures, and then any that give their expected scores."""
    return dict(MAKERS[metric]())
