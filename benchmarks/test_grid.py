"""Every workload, through every interface, at three sizes, against only parsing its files."""

import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from benchmarks import parse_files, workloads, workloads_graphs, workloads_links

pytestmark = pytest.mark.filterwarnings("ignore:.*(skipping|unproven|cannot be known)")
WORKLOADS = workloads.WORKLOADS | workloads_graphs.WORKLOADS | workloads_links.WORKLOADS
SIZES = ("tiny", "usual", "large")
SINGLE_CALLS = 200


@pytest.fixture(
    scope="module", params=[(name, size) for name in WORKLOADS for size in SIZES], ids="-".join
)
def case(request, tmp_path_factory, tiny):
    """(the workload, its size, its number of distinct items, its folder)"""
    name, size = request.param
    count, make = WORKLOADS[name]
    if tiny and size != "tiny":
        pytest.skip("--tiny")
    count, folder = 3 if size == "tiny" else count, tmp_path_factory.mktemp(name)
    seed = request.config.getoption("--input-seed")
    yield make(folder, count, 10 if size == "large" else 1, seed), size, count, folder
    shutil.rmtree(folder)


@pytest.mark.parametrize("interface", ["command", "files", "memory", "single"])
def test_grid(case, interface, ratio, gap, monkeypatch):
    workload, size, count, folder = case
    work = getattr(workload, interface)
    if work is None or (interface == "single" and size != "usual"):
        pytest.skip("it has no such interface")
    monkeypatch.chdir(folder)
    floor, share = partial(parse_files.parse, workload.paths), 1.0
    if interface == "command":
        work = partial(
            _run, [sys.executable, "-m", "semgauge", *work, "--n_jobs=1"], workload.piped
        )
        floor = [sys.executable, parse_files.__file__, *workload.paths]
    elif interface == "single":
        indices = range(min(count, SINGLE_CALLS))
        work, share = lambda: list(map(workload.single, indices)), len(indices) / count
    else:
        work = partial(work, n_jobs=1)
    if interface != "command" and size != "large":
        _check(workload, interface, work())  # which imports what it needs, too
    seconds, times = ratio(work, floor, 3 if size == "large" else 5)
    gap(seconds, times / share)


def _check(workload, interface, result):
    """The files and the objects in memory are the same input, and must get the same scores."""
    if interface == "memory" and workload.files and hasattr(result, "scores"):
        assert result.scores == pytest.approx(workload.files().scores, abs=1e-5, nan_ok=True)


def _run(command, piped):
    data = piped and Path(piped).read_bytes()
    subprocess.run(command, input=data, check=True, capture_output=True)
