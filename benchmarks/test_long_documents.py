"""Smatch on documents of hundreds to tens of thousands of nodes, with no bound to sentences."""

import sys
import time

import pytest

from semgauge import smatch
from tests import generate
from tests.places import DATA, read_tsv
from tests.smatch.joining import joined, reference_document, reference_sentences

pytestmark = pytest.mark.filterwarnings("ignore:.*unproven")
DOCUMENTS = range(7)  # the rows of documents.tsv


@pytest.fixture
def timed(benchmark, tmp_path):
    """Gives (the result, its seconds, the command that does the same) for a pair on one core."""

    def measure(test, gold, **options):
        paths = generate.write_graphs(tmp_path, [test], [gold])
        start = time.perf_counter()
        result = benchmark.pedantic(lambda: smatch.score_files(*paths, n_jobs=1, **options))
        seconds = time.perf_counter() - start
        return result, seconds, [sys.executable, "-m", "semgauge", "smatch", "-f", *paths]

    return measure


@pytest.fixture
def document(tiny):
    """Gives (test, gold, the best count known, a name)."""

    def load(number):
        if tiny:
            return *map(joined, generate.graph_pairs(4, 5, 0.2)), 1, "tiny"
        if not DATA.is_dir():
            pytest.skip("the reference data is not here")
        row = read_tsv(DATA / "amr" / "documents.tsv")[number]
        name = f"{row['set']}, {int(row['nodes']):,} nodes, {row['order']}"
        return *reference_document(row), int(row["best_known"]), name

    return load


def counts(result, seconds):
    [matched], [bound] = result.matched, result.upper_bound
    return f"{matched:,} matched, the bound {bound / matched - 1:.2%} above; {seconds:.2f} s"


@pytest.mark.parametrize("number", DOCUMENTS)
def test_default(timed, document, report, peak_megabytes, number):
    test, gold, best_known, name = document(number)
    result, seconds, command = timed(test, gold)
    assert 0.998 * best_known <= result.matched <= result.upper_bound >= best_known
    report(
        f"{name}: {counts(result, seconds)}; {result.matched[0] / best_known:.2%} of the best "
        f"known (target: 99.8%); {peak_megabytes(command):.0f} MB (target: 200)"
    )


@pytest.mark.parametrize("number", DOCUMENTS)
def test_ten_times_the_budget(timed, document, report, number):
    test, gold, best_known, name = document(number)
    result, seconds, _ = timed(test, gold, budget=400_000)
    assert 0.998 * best_known <= result.matched <= result.upper_bound >= best_known
    report(f"{name}: {counts(result, seconds)}")


@pytest.mark.parametrize("options", [{}, {"solver": "hillclimb"}, {"fine": True}], ids=str)
def test_20_000_nodes(timed, report, peak_megabytes, tiny, options):
    if tiny or not DATA.is_dir():
        tests, golds = generate.graph_pairs(4 if tiny else 2250, 9, 0.25)
    else:
        tests, golds = (6 * side for side in reference_sentences("lpp_parser"))
    result, seconds, command = timed(joined(tests[::-1]), joined(golds), **options)
    assert result.matched >= smatch.score(tests, golds).matched.sum() - len(tests)
    memory = "" if options else f" (target: 30); {peak_megabytes(command):.0f} MB (target: 1,000)"
    report(f"F {result.f1:.3f}, {counts(result, seconds)}{memory}")
