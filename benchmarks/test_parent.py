"""PARENT on a test set of WikiBio's size, against only parsing its files."""

import gc
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest

from semgauge import parent
from tests import generate
from tests.parent import twin
from tests.places import SHARED

WIKIBIO_ROWS = 72_831
READ_TEXTS = """
import os, sys
os.environ["RAYON_NUM_THREADS"] = "1"
texts, golds = (open(x, encoding="utf-8").read().lower().split("\\n")[:-1] for x in sys.argv[1:])
"""
BLEU_PEERS = {
    "sacrebleu": "import sacrebleu; print(sacrebleu.corpus_bleu(texts, [golds]).score / 100)",
    "bleuscore": "import bleuscore; print(bleuscore.compute([[x] for x in golds], texts)['bleu'])",
}


class Corpus(NamedTuple):
    files: tuple
    google_files: tuple
    predictions: list
    references: list  # a list for each example
    tables: list
    baseline: list
    f1: float  # which every interface must give


def make_corpus(folder, examples):
    tool = SHARED / "tools" / "read_only.py"
    baseline = [
        sys.executable,
        tool if tool.exists() else Path(__file__).with_name("parse_files.py"),
    ]
    files = generate.write_parent_files(folder, *examples)
    google_files = generate.write_google_files(folder, *examples)
    scorer = parent.Scorer(*examples[1:])
    for index in range(0, len(scorer), 1 + len(scorer) // 20):
        right = twin.score(*[side[index] for side in examples])[2]
        assert scorer.score([examples[0][index]], index).f1 == pytest.approx(right, abs=1e-12)
    f1 = scorer.score(examples[0]).f1
    gc.freeze()  # or the collector's walks over these lists would be timed too
    return Corpus(files, google_files, *examples, [*baseline, folder], f1)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, tiny):
    folder = tmp_path_factory.mktemp("wikibio")
    builder = SHARED / "tools" / "make_wikibio_size.py"
    if tiny or not builder.exists():
        examples = generate.parent_examples(50 if tiny else WIKIBIO_ROWS)
    else:
        subprocess.run([sys.executable, builder, folder], check=True)
        examples = [
            list(map(parse, (folder / name).read_text("utf-8").split("\n")[:-1]))
            for name, parse in (
                ("predictions.txt", str.split),
                ("references.txt", lambda line: [line.split()]),
                ("tables.jl", json.loads),
            )
        ]
    return make_corpus(folder, examples)


@pytest.fixture
def compare(ratio, report, corpus):
    def against_parsing(work, target=None, baseline=None, rounds=7):
        seconds, times = ratio(work, baseline or corpus.baseline, rounds)
        goal = f" (target: at most {target})" if target else ""
        report(f"{seconds * 1e3:7.1f} ms, {times:.2f} x parsing{goal}")

    return against_parsing


def command(files, *flags):
    predictions, references, tables = files
    arguments = "-p", predictions, "-r", *references, "-t", tables, *flags
    return [sys.executable, "-m", "semgauge", "parent", *arguments]


@pytest.mark.parametrize(("cores", "target"), [(1, 0.55), (2, 0.36)], ids=["1 core", "2 cores"])
def test_command(compare, corpus, cores, target):
    work = command(corpus.files, f"--n_jobs={cores}")
    assert subprocess.check_output(work, text=True).split()[-1] == str(round(corpus.f1, 3))
    compare(work, target, rounds=15)


@pytest.fixture(scope="module")
def raw_files(corpus):
    """With predictions as a model writes them, so that all three sides go through 13a."""
    texts = [re.sub(r" ([,.])", r"\1", " ".join(x)).capitalize() for x in corpus.predictions]
    return generate.write_lines(corpus.files[0].with_name("raw.txt"), texts), *corpus.files[1:]


def test_raw_text(compare, raw_files):
    assert parent.score_files(*raw_files).signature.endswith("tokenize:13a")
    compare(command(raw_files, "--n_jobs=1"), 1.0, rounds=15)


def test_what_bleu_adds(ratio, report, raw_files):
    plain = command(raw_files, "--n_jobs=1")
    seconds, times = ratio([*plain, "--bleu"], plain, 15)
    report(f"{seconds * 1e3:7.1f} ms, {times:.2f} x the run without it (target: at most 1.2)")


@pytest.mark.parametrize("peer", BLEU_PEERS)
def test_bleu(ratio, report, raw_files, peer):
    pytest.importorskip(peer)
    predictions, [references], _ = raw_files
    other = [sys.executable, "-c", READ_TEXTS + BLEU_PEERS[peer], predictions, references]
    theirs = float(subprocess.check_output(other))
    assert parent.score_files(*raw_files, bleu=True).bleu == pytest.approx(theirs, abs=1e-6)
    seconds, times = ratio(command(raw_files, "--n_jobs=1", "--bleu"), other, 5, 1)
    goal = " (target: 30)" * (peer == "sacrebleu")
    report(f"{seconds * 1e3:7.1f} ms with PARENT, {1 / times:.1f} x as fast as its BLEU{goal}")


def test_command_memory(report, peak_megabytes, corpus):
    peak = max(peak_megabytes(command(corpus.files, f"--n_jobs={cores}")) for cores in (1, 2))
    report(f"{peak:7.0f} MB in the largest process (target: at most 100)")


def test_command_google(compare, corpus):
    compare(command(corpus.google_files, "--convention=google", "--n_jobs=1"), 1.0)


def test_explaining_everything(report, peak_megabytes, corpus):
    peak = peak_megabytes(command(corpus.files, "--explain"))
    report(f"{peak:7.0f} MB (target: under 200)")


def test_files(compare, corpus):
    assert parent.score_files(*corpus.files).f1 == corpus.f1
    compare(lambda: parent.score_files(*corpus.files, n_jobs=1))


def test_token_lists(compare, corpus):
    assert parent.parent(*corpus[2:5])[2] == corpus.f1
    compare(
        lambda: parent.parent(corpus.predictions, corpus.references, corpus.tables, n_jobs=1), 0.5
    )


def test_prepared_scorer(compare, corpus):
    scorer = parent.Scorer(corpus.references, corpus.tables)
    compare(lambda: scorer.score(corpus.predictions, n_jobs=1), 0.2)


def test_a_call_per_example(compare, corpus):
    calls = [
        ([prediction], references, [table])
        for prediction, references, table in zip(*corpus[2:5], strict=True)
    ]
    compare(lambda: [parent.parent(*call) for call in calls], 3, rounds=3)


def test_a_prepared_call_per_example(compare, corpus):
    scorer, numbered = parent.Scorer(corpus.references, corpus.tables), list(enumerate(corpus[2]))
    compare(lambda: [scorer.score([text], index).f1 for index, text in numbered], 3, rounds=3)


def test_cooccurrence(compare, corpus):
    counts = Counter()
    for [reference], table in zip(corpus.references[:700], corpus.tables, strict=False):
        known = {token for _, value in table for token in value}
        counts.update([*known, *[f"{b}|||{x}" for b in known for x in set(reference)]])
    scorer = parent.Scorer(
        corpus.references, corpus.tables, entailment_fn="cooccurrence", cooccurrence_counts=counts
    )
    compare(lambda: scorer.score(corpus.predictions, n_jobs=1), rounds=3)


@pytest.mark.parametrize(
    ("rows", "shape"),
    [
        pytest.param(WIKIBIO_ROWS, {"alphabet": generate.CYRILLIC}, id="cyrillic"),
        pytest.param(5000, {"length": 1000, "entries": 200}, id="long texts"),
    ],
)
def test_other_shapes(ratio, report, tmp_path, tiny, rows, shape):
    other = make_corpus(tmp_path, generate.parent_examples(5 if tiny else rows, **shape))
    seconds, times = ratio(command(other.files, "--n_jobs=1"), other.baseline, 3)
    report(f"{seconds * 1e3:7.1f} ms, {times:.2f} x parsing")


def test_45_references(ratio, report, tiny):
    """The prediction's and the table's work is done once, so this costs less than 45 times one."""
    predictions, references, tables = generate.parent_examples(5 if tiny else 4000, references=45)
    many, one = parent.Scorer(references, tables), parent.Scorer([r[0] for r in references], tables)
    seconds, times = ratio(
        lambda: many.score(predictions, n_jobs=1), lambda: one.score(predictions, n_jobs=1)
    )
    report(f"{seconds * 1e3:7.1f} ms, {times:.1f} x one reference")
