"""Word similarity: frames against importing scipy.special, and vectors against gensim."""

import re
import sys

import numpy as np
import pytest
from scipy.stats import spearmanr

from semgauge.wordsim.data_sets import read_data_sets
from tests import generate
from tests.places import DATA

SIX_TYPES = ("hyper", "coord", "attri", "mero", "event", "random", "random", "random")
SHAPES = {
    "mc": (30, 30, None),
    "rg": (65, 65, None),
    "wordsim": (353, 353, None),
    "bless": (26_550, 200, SIX_TYPES),
    "sn": (14_682, 462, ("coord", "random")),
}


@pytest.fixture(scope="module")
def folders(tmp_path_factory, tiny):
    """(a measure's frames, the data sets)"""
    if not tiny and DATA.is_dir():
        return DATA / "wordsim" / "measures" / "sample", DATA / "wordsim" / "datasets"
    folder = tmp_path_factory.mktemp("wordsim")
    for name, (rows, targets, types) in SHAPES.items():
        pairs = list(generate.word_pairs(*(30, 5) if tiny else (rows, targets), types))
        generate.write_frame(folder / "measure" / f"{name}-frame.csv", pairs)
        generate.write_frame(folder / "datasets" / f"{name}.csv", (pair[:3] for pair in pairs))
    return folder / "measure", folder / "datasets"


@pytest.fixture
def command(tmp_path):
    return [sys.executable, "-m", "semgauge", "wordsim", "--output-dir", tmp_path / "out"]


def reported_spearman(tmp_path):
    """On WordSim353, as the last run saved it."""
    text = (tmp_path / "out" / "scores.txt").read_text()
    return float(re.search(r"wordsim-frame.*\n.*\nSpearman correlation = (\S+)", text)[1])


def check_frames(tmp_path, folder):
    columns = np.loadtxt(folder / "wordsim-frame.csv", delimiter=";", usecols=(2, 3))
    assert reported_spearman(tmp_path) == pytest.approx(spearmanr(columns)[0], abs=1e-6)


def test_frames(ratio, report, command, folders, tmp_path):
    seconds, times = ratio(
        [*command, folders[0]], [sys.executable, "-c", "import scipy.special"], 15
    )
    check_frames(tmp_path, folders[0])
    report(f"{seconds * 1e3:7.1f} ms, {times:.2f} x importing scipy.special (target: at most 1.5)")


def test_1000_thresholds(ratio, report, command, folders, tmp_path):
    seconds, times = ratio([*command, folders[0], "--it-num=1000"], [*command, folders[0]], 15)
    check_frames(tmp_path, folders[0])
    report(f"{seconds * 1e3:7.1f} ms, {times:.2f} x 20 thresholds (target: at most 1.1)")


def test_vectors(ratio, report, peak_megabytes, command, folders, tmp_path, tiny):
    models = pytest.importorskip("gensim.models", reason="the peer is in the `bench` extra")
    frames = read_data_sets(folders[1])
    words = sorted({word for frame in frames.values() for word in frame.words if " " not in word})
    words += [f"filler{i}" for i in range(0 if tiny else 100_000 - len(words))]
    rng, vectors = np.random.default_rng(0), tmp_path / "vectors.txt"
    row = " ".join(["%.6f"] * 300)
    lines = (f"{word} {row % tuple(rng.normal(0, 0.3, 300))}" for word in rng.permutation(words))
    generate.write_lines(vectors, [f"{len(words)} 300", *lines])
    pairs = ("\t".join(map(str, pair)) for pair in frames["wordsim"].rows())
    pairs_file = generate.write_lines(tmp_path / "pairs.tsv", pairs)

    answers = []

    def peer():
        keyed = models.KeyedVectors.load_word2vec_format(vectors)
        answers.append(keyed.evaluate_word_pairs(pairs_file, case_insensitive=False)[1][0])

    ours = [*command, "--vectors", vectors, "--datasets", folders[1]]
    seconds, times = ratio(ours, peer, 7, 2)
    assert reported_spearman(tmp_path) == pytest.approx(answers[0], abs=1e-4)
    report(
        f"{seconds * 1e3:7.1f} ms, {1 / times:.0f} x as fast as gensim (target: 30), "
        f"in {peak_megabytes(ours):.0f} MB (target: under 150)"
    )
