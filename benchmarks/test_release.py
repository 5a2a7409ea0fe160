"""The present code against an earlier release, on the same input in the same run.

`--release FOLDER` names where that is installed; docs/performance.md says how. Both run in this
environment, so that they differ in nothing else.
"""

import os
import statistics
import subprocess
import sys

import pytest

from benchmarks.test_grid import WORKLOADS
from tests.places import DATA

# Each prints its answer, and then the least seconds of a call.
TIMER = """
import sys, timeit, warnings
warnings.simplefilter("ignore")
{setup}
print(round({call}, 9), min(timeit.repeat(lambda: {call}, number={number}, repeat=15)) / {number})
"""
GRAPHS = """
from semgauge import smatch
a, b = (open(path, encoding="utf-8").read().split("\\n\\n")[7] for path in sys.argv[1:])
"""
TEXTS = """
from semgauge import parent
from tests.generate import parent_examples
texts, references, tables = parent_examples(5000)
one, scorer = (texts[:1], references[:1], tables[:1]), parent.Scorer(references, tables)
"""
FILES = "from semgauge import smatch", "smatch.score_files(*sys.argv[1:], n_jobs=1).f1", 1
CALLS = {
    **{x: (x, *FILES) for x in ("sts", "lpp_parser", "bio_neighbours", "bio_versions", "long20")},
    "one pair": ("lpp_parser", GRAPHS, "smatch.score(a, b).f1", 200),
    "get_amr_match": ("lpp_parser", GRAPHS, "smatch.get_amr_match(a, b)[0]", 200),
    "token lists": (None, TEXTS, "parent.parent(texts, references, tables, n_jobs=1)[2]", 1),
    "a scorer": (None, TEXTS, "scorer.score(texts, n_jobs=1).f1", 1),
    "one example": (None, TEXTS, "parent.parent(*one)[2]", 200),
    "one example, by a scorer": (None, TEXTS, "scorer.score(one[0], 0).f1", 200),
}


@pytest.fixture
def environments(pytestconfig):
    """(the present one, the release's)"""
    if not (folder := pytestconfig.getoption("--release")):
        pytest.skip("give --release FOLDER")
    return os.environ, os.environ | {"PYTHONPATH": os.path.abspath(folder)}


@pytest.mark.parametrize(
    ("name", "count"),
    [
        *[(name, 3) for name in ("smatch", "parent", "kg", "wordsim")],
        *[("smatch", 100_000), ("smatch-long", 1000), ("parent", 72_831)],
        *[("parent-google", 72_831), ("kg", 20_000), ("wordsim", 40_000)],
    ],
)
def test_command(ratio, report, environments, tmp_path, name, count):
    some = min(count, WORKLOADS[name][0])
    arguments = WORKLOADS[name][1](tmp_path, some, round(count / some), 0).command
    command = [sys.executable, "-m", "semgauge", *arguments, "--n_jobs=1"]
    runs = [
        lambda env=env: subprocess.check_output(
            command, cwd=tmp_path, env=env, stderr=subprocess.DEVNULL
        )
        for env in environments
    ]
    if name.startswith(("smatch", "parent")):  # the others print intervals, which have changed
        assert runs[0]() == runs[1]()
    seconds, times = ratio(*runs, 21 if count == 3 else 7)
    report(f"{seconds * 1e3:7.1f} ms, {times:.2f} x the release's time")


@pytest.mark.parametrize("name", CALLS)
def test_call(benchmark, report, environments, name):
    graphs, setup, call, number = CALLS[name]
    if graphs and not DATA.is_dir():
        pytest.skip("the reference data is not here")
    paths = [DATA / "amr" / f"{graphs}.{side}.amr" for side in ("test", "gold")] if graphs else []
    command = [sys.executable, "-c", TIMER.format(setup=setup, call=call, number=number), *paths]

    def both():
        outputs = [subprocess.check_output(command, env=env).split() for env in environments]
        (answer, now), (earlier_answer, then) = outputs
        assert answer == earlier_answer
        return float(now), float(now) / float(then)

    rounds = benchmark.pedantic(lambda: [both() for _ in range(3)])
    seconds, times = map(statistics.median, zip(*rounds, strict=True))
    report(f"{seconds * 1e6:9.1f} µs, {times:.2f} x the release's time")
