"""Link prediction at FB15k-237's size, against only loading its input."""

import gzip
import sys
from functools import partial

import numpy as np
import pytest
from scipy import sparse

from semgauge import kg
from semgauge.kg.triples import GOLD_KEYS
from tests import generate
from tests.places import DATA

ROWS, ENTITIES = 20_466, 14_541
FREEBASE = DATA / "kg" / "fb15k-237"


@pytest.fixture(scope="module")
def output(tmp_path_factory, tiny):
    path = tmp_path_factory.mktemp("kg") / "output.json"
    if tiny or not FREEBASE.is_dir():
        return generate.write_rows(path, generate.link_prediction(50 if tiny else ROWS))
    path.write_bytes(gzip.decompress((FREEBASE / "distmult.json.gz").read_bytes()))
    return path


@pytest.fixture(scope="module")
def side_files(output, tiny):
    """The flags for train triples and, with the real data, labels."""
    train = output.with_name("train.tsv")
    if tiny or not FREEBASE.is_dir():
        rows = generate.link_prediction(50 if tiny else 272_115)
        generate.write_lines(train, ("\t".join(list(row.values())[:3]) for row in rows))
        return ["--train", train]
    labels = output.with_name("labels.json")
    for path, name in ((train, "train.tsv.gz"), (labels, "entity2wikidata.json.gz")):
        path.write_bytes(gzip.decompress((FREEBASE / name).read_bytes()))
    return ["--train", train, "--labels", labels]


def command(path, *flags):
    return [sys.executable, "-m", "semgauge", "kg", "--system-outputs", path, *flags]


def loading(path):
    return [sys.executable, "-c", f"import json, numpy; json.load(open({str(path)!r}))"]


@pytest.mark.parametrize("inputs", ["alone", "with train"])
def test_kg_command(ratio, report, output, side_files, inputs):
    flags = side_files if inputs == "with train" else []
    seconds, times = ratio(command(output, "--no-figures", *flags), loading(output), 15)
    target = "" if flags else " (target: at most 1.5)"
    report(f"{seconds * 1e3:7.1f} ms, {times:.2f} x loading the output{target}")


@pytest.mark.parametrize("inputs", ["alone", "with train"])
def test_kg_figures(ratio, report, output, side_files, tmp_path, inputs):
    work = command(
        output, "--output-dir", tmp_path, *(side_files if inputs == "with train" else [])
    )
    seconds, times = ratio(work, [sys.executable, "-c", "import matplotlib.pyplot"])
    report(f"{seconds * 1e3:7.1f} ms, {times:.2f} x importing pyplot (target: at most 3)")


@pytest.mark.parametrize("cores", [1, 2])
def test_filtered_ranks(ratio, report, tiny, cores):
    rng, (rows, columns) = np.random.default_rng(0), (9, 300) if tiny else (ROWS, ENTITIES)
    scores, targets = rng.random((rows, columns), np.float32), rng.integers(columns, size=rows)
    places = rng.integers([[rows], [columns]], size=(2, 230 * rows))  # as many as FB15k-237 has
    known = sparse.csr_matrix((np.ones(places.shape[1], bool), places), (rows, columns))
    seconds, times = ratio(
        lambda: kg.filtered_ranks(scores, targets, known, n_jobs=cores), scores.max
    )
    target = " (target: at most 1.2)" if cores == 2 else ""
    report(f"{seconds * 1e3:7.1f} ms, {times:.2f} x scores.max(){target}")


def test_a_million_rows(ratio, report, peak_megabytes, tmp_path, tiny):
    large, small = (
        generate.write_rows(
            tmp_path / f"{rows}.json", generate.link_prediction(50 if tiny else rows)
        )
        for rows in (1_000_000, 100_000)
    )
    seconds, times = ratio(command(large, "--no-figures"), command(small, "--no-figures"), 3)
    peak = peak_megabytes(command(large, "--no-figures"))
    report(f"{seconds:7.1f} s, {times:.1f} x 100,000 rows, in {peak:.0f} MB (target: under 1,000)")


def test_half_precision(ratio, report, tiny):
    rng, (rows, columns) = np.random.default_rng(0), (9, 300) if tiny else (ROWS // 2, ENTITIES)
    halves = rng.standard_normal((rows, columns), np.float32).astype(np.float16)
    singles, targets = halves.astype(np.float32), rng.integers(columns, size=rows)
    works = [partial(kg.filtered_ranks, scores, targets) for scores in (halves, singles)]
    assert np.array_equal(works[0](), works[1]())
    seconds, times = ratio(*works)
    report(f"{seconds * 1e3:7.1f} ms, {times:.2f} x float32 (target: at most 2)")


@pytest.mark.parametrize("form", ["ids", "text", "objects", "tuples"])
def test_train_in_memory(ratio, report, tmp_path, tiny, form):
    sizes = [ENTITIES, 237, ENTITIES]
    triples = np.random.default_rng(0).integers(sizes, size=(500 if tiny else 1_000_000, 3))
    if form != "ids":
        triples = np.char.add(["/m/0", "/relation/", "/m/0"], triples.astype("U5"))
    path = tmp_path / "train.tsv"
    generate.write_lines(path, map("\t".join, triples.astype(str).tolist()))
    rows = [dict(zip(GOLD_KEYS, row, strict=True), true_rank=1) for row in triples[:100].tolist()]
    if form in ("objects", "tuples"):
        triples = (
            triples.astype(object) if form == "objects" else list(map(tuple, triples.tolist()))
        )
    works = [partial(kg.score, rows, train=train) for train in (triples, path)]
    assert works[0]().to_dict() == works[1]().to_dict()
    seconds, times = ratio(*works)
    report(f"{seconds * 1e3:7.1f} ms, {times:.2f} x from a file (target: at most 1)")
