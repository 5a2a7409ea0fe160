"""Smatch against PyPI's smatch 1.0.4 at its default four restarts, and smatchpp's exact solver."""

import sys
import time
from importlib.util import find_spec
from itertools import chain

import pytest

from semgauge import smatch
from tests import generate
from tests.places import DATA, read_graphs

# Stand-ins where the data is absent: (pairs, nodes, the share of errors or None for unrelated).
SHAPES = {
    "sts": (1380, 7, 0.5),
    "lpp_parser": (400, 9, 0.2),
    "bio_neighbours": (200, 24, None),
    "bio_versions": (772, 22, 0.02),
    "long5": (30, 45, 0.2),
    "long10": (30, 90, 0.2),
    "long20": (30, 180, 0.2),
    "long_bio10": (30, 220, 0.02),
}
TARGETS = {
    "sts": 100,
    "lpp_parser": 200,
    "bio_neighbours": 150,
    "bio_versions": 1000,
    "long10": 2000,
}
# The original takes 4 GB and seconds for each pair of long10, and runs out of memory on long20.
LONG_PAIRS = 3


@pytest.fixture
def graphs(tiny):
    def load(name, most=None):
        if tiny:
            return generate.graph_pairs(8, 5, 0.2)
        if DATA.is_dir():
            sides = [read_graphs(DATA / "amr" / f"{name}.{side}.amr") for side in ("test", "gold")]
        else:
            sides = generate.graph_pairs(*SHAPES[name])
        return [side[:most] for side in sides]

    return load


@pytest.fixture
def original():
    return pytest.importorskip("smatch", reason="the peer is in the `bench` extra")


@pytest.fixture
def against_original(original, ratio, report, graphs, tmp_path):
    def compare(name, target, **options):
        tests, golds = graphs(name, LONG_PAIRS if name == "long10" else None)
        paths = generate.write_graphs(tmp_path, tests, golds)

        def peer():
            with open(paths[0], encoding="utf-8") as test, open(paths[1], encoding="utf-8") as gold:
                return list(original.score_amr_pairs(test, gold))

        seconds, times = ratio(lambda: smatch.score_files(*paths, n_jobs=1, **options), peer, 15, 1)
        report(f"{per_pair(seconds, tests)}, {1 / times:,.0f} x as fast (target: {target:,})")

    return compare


def per_pair(seconds, pairs):
    return f"{seconds / len(pairs) * 1e6:9,.1f} us a pair"


def one_line(graph):
    return " ".join(line.strip() for line in graph.splitlines() if not line.startswith("#"))


def command(paths):
    return [sys.executable, "-m", "semgauge", "smatch", "-f", *paths]


@pytest.mark.parametrize("name", TARGETS)
def test_exact(against_original, name):
    against_original(name, TARGETS[name])


def test_1000_restarts_on_long10(against_original):
    against_original("long10", 50, solver="hillclimb", restarts=1000)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", TARGETS)
def test_beside_smatchpp_ilp(ratio, report, graphs, name):
    smatchpp = pytest.importorskip("smatchpp", reason="the peer is in the `bench` extra")
    from smatchpp import solvers

    measure = smatchpp.Smatchpp(alignmentsolver=solvers.ILP())
    most = LONG_PAIRS if name == "long10" else 50
    tests, golds = (list(map(one_line, side)) for side in graphs(name, most))
    measure.score_pair("(a / b)", "(a / b)")  # loads the solver
    seconds, times = ratio(
        lambda: smatch.score(tests, golds, n_jobs=1),
        lambda: list(map(measure.score_pair, tests, golds)),
        15,
        1,
    )
    report(f"{per_pair(seconds, tests)}, {1 / times:,.0f} x as fast")


def test_get_amr_match(original, ratio, report, graphs):
    tests, golds = (list(map(one_line, side)) for side in graphs("lpp_parser"))

    def peer():
        for pair in zip(tests, golds, strict=True):
            original.get_amr_match(*pair)
            original.match_triple_dict.clear()

    seconds, times = ratio(lambda: list(map(smatch.get_amr_match, tests, golds)), peer, 15, 1)
    report(f"{per_pair(seconds, tests)}, {1 / times:,.0f} x as fast (target: 100)")


def test_command(original, ratio, report, graphs, tmp_path):
    paths = generate.write_graphs(tmp_path, *graphs("lpp_parser"))
    peer = [sys.executable, find_spec("smatch").origin, "-f", *paths]
    seconds, times = ratio(command(paths), peer, 7, 3)
    report(f"{seconds * 1e3:9.1f} ms in all, {1 / times:,.0f} x as fast")


@pytest.mark.parametrize("name", ["long10", "long20", "long_bio10"])
def test_long_graphs(ratio, report, peak_megabytes, graphs, tmp_path, name):
    tests, golds = graphs(name)
    paths = generate.write_graphs(tmp_path, tests, golds)
    seconds, _ = ratio(lambda: smatch.score_files(*paths, n_jobs=1), paths[0].read_bytes)
    peak = peak_megabytes(command(paths))
    report(f"{per_pair(seconds, tests)}; the command takes {peak:.0f} MB (target: under 100)")


@pytest.mark.parametrize("source", ["lpp_versions", "sts", "generated"])
def test_pairwise_on_2000(ratio, report, graphs, tiny, source):
    """Against `score` on the same graphs, each beside its own parse."""
    if source == "generated" or tiny or not DATA.is_dir():
        tests, golds = generate.graph_pairs(8 if tiny else 2000, 9, 0.2)
    else:
        sets = zip(graphs(source), graphs("lpp_parser"), graphs("sts"), strict=True)
        tests, golds = (list(map(one_line, chain(*some)))[:2000] for some in sets)
    seconds, times = ratio(
        lambda: smatch.pairwise(golds, n_jobs=1), lambda: smatch.score(tests, golds, n_jobs=1), 3
    )
    each = (len(golds) + 1) / 2  # pairs aligned for each graph
    report(f"{per_pair(seconds / each, golds)}, {times / each:.2f} x `score` (target: at most 0.5)")


@pytest.mark.parametrize("way", ["fine", "single"])
def test_other_interfaces(ratio, report, graphs, way):
    tests, golds = graphs("lpp_parser")
    work = {
        "fine": lambda: smatch.score(tests, golds, fine=True, n_jobs=1),
        "single": lambda: list(map(smatch.score, tests, golds)),
    }[way]
    seconds, times = ratio(work, lambda: smatch.score(tests, golds, n_jobs=1))
    report(f"{per_pair(seconds, tests)}, {times:.1f} x `score` on lpp_parser")


@pytest.mark.filterwarnings("ignore:.*unproven")
@pytest.mark.parametrize("name", ["long5", "long10", "long20"])
def test_unrelated_long_graphs(benchmark, report, graphs, name):
    tests, golds = graphs(name)
    times, results = [], []

    def score_each():
        for pair in zip(tests, golds[7:] + golds[:7], strict=True):
            start = time.perf_counter()
            results.append(smatch.score(*pair))
            times.append(time.perf_counter() - start)

    benchmark.pedantic(score_each)
    matched, bound = (sum(getattr(r, c)[0] for r in results) for c in ("matched", "upper_bound"))
    report(
        f"{sum(not result.unproven for result in results)} of {len(results)} proven; "
        f"{sum(times) / len(times) * 1e3:.1f} ms a pair, at most {max(times) * 1e3:.0f}; "
        f"the bound is {bound / matched - 1:.2%} above the score"
    )
