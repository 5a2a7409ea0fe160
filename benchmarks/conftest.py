"""Times each piece of work in turn with its baseline, and prints the ratios beside the targets."""

import statistics
import subprocess
import sys
import time

import pytest

FINDINGS = pytest.StashKey[list]()
GAPS = pytest.StashKey[list]()
# A process inherits its parent's peak memory, so a small one starts the command.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
"""


def pytest_addoption(parser):
    parser.addoption(
        "--tiny", action="store_true", help="use tiny generated input, to test the code"
    )
    parser.addoption("--release", metavar="FOLDER", help="where an earlier release is installed")
    parser.addoption("--input-seed", type=int, default=0, help="of the grid's generated input")


def pytest_configure(config):
    config.stash[FINDINGS], config.stash[GAPS] = [], []


def pytest_terminal_summary(terminalreporter, config):
    if config.getoption("--tiny"):
        return
    if config.stash[GAPS]:
        terminalreporter.section("the grid, against only parsing its files, the widest gap first")
        for times, seconds, name in sorted(config.stash[GAPS], reverse=True):
            terminalreporter.line(f"{name:<42} {seconds * 1e3:10.2f} ms {times:8.2f} x")
    if config.stash[FINDINGS]:
        terminalreporter.section("figures")
        for name, text in config.stash[FINDINGS]:
            terminalreporter.line(f"{name:<42} {text}")


@pytest.fixture(scope="session")
def tiny(pytestconfig):
    return pytestconfig.getoption("--tiny")


@pytest.fixture
def report(request):
    def add(text):
        request.config.stash[FINDINGS].append((request.node.name.removeprefix("test_"), text))

    return add


@pytest.fixture
def gap(request):
    name = request.node.callspec.id
    return lambda seconds, times: request.config.stash[GAPS].append((times, seconds, name))


@pytest.fixture
def ratio(benchmark):
    """Gives (the work's median seconds, that over the baseline's)."""

    def measure(work, baseline, rounds=7, baseline_rounds=None):
        own_times, baseline_times = [], []

        def run_baseline():
            if len(baseline_times) < (baseline_rounds or rounds):
                baseline_times.append(seconds(baseline))

        benchmark.pedantic(
            lambda: own_times.append(seconds(work)), setup=run_baseline, rounds=rounds
        )
        own = statistics.median(own_times)
        benchmark.extra_info["ratio"] = own / statistics.median(baseline_times)
        return own, benchmark.extra_info["ratio"]

    return measure


@pytest.fixture
def peak_megabytes():
    """Of the largest process that a command starts."""
    pytest.importorskip("resource")
    return lambda command: float(
        subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *command])
    )


def seconds(work):
    """`work` is a function, or a command to run."""
    start = time.perf_counter()
    if callable(work):
        work()
    else:
        subprocess.run(work, check=True, capture_output=True)
    return time.perf_counter() - start
