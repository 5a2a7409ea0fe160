"""Start-up, a second core, the serial share, and ten times the input."""

import subprocess
import sys

import pytest

from benchmarks.test_grid import WORKLOADS
from tests.commands import SYSTEMS, command
from tests.places import EXAMPLES

SEMGAUGE = [sys.executable, "-m", "semgauge"]
# The coordinating process's own processor time, and its wall time, once it has started up.
TIMED_RUN = """
import sys, time
import concurrent.futures.process, msgspec
import semgauge.cli.parent, semgauge.cli.smatch, semgauge.run.spans
own, wall = time.process_time(), time.perf_counter()
status = semgauge.cli.main(sys.argv[1:])
print(time.process_time() - own, time.perf_counter() - wall)
sys.exit(status)
"""


@pytest.fixture
def make(tmp_path, tiny, monkeypatch, request):
    """A workload's command, on so many items, so many times over."""
    monkeypatch.chdir(tmp_path)

    def make_command(name, times, count=None):
        usual, write = WORKLOADS[name]
        (folder := tmp_path / str(times)).mkdir()
        seed = request.config.getoption("--input-seed")
        return write(folder, *(3, 1) if tiny else (count or usual, times), seed).command

    yield make_command
    for path in tmp_path.glob("*/*.*"):  # they are large
        path.unlink()


@pytest.mark.parametrize("name", ["smatch", "parent"])
def test_three_items(ratio, report, name):
    folder = EXAMPLES / "parent"
    files = "-p", folder / "predictions.txt", "-r", folder / "references0.txt"
    arguments = command(name, SYSTEMS[name][0])
    if name == "parent":
        arguments = [name, *files, "-t", folder / "tables.jl"]
    seconds, times = ratio([*SEMGAUGE, *arguments], [sys.executable, "-c", "import numpy"], 21)
    report(f"{seconds * 1e3:7.1f} ms, {times:.2f} x importing numpy (target: at most 1.3)")


def test_help(ratio, report):
    seconds, times = ratio([*SEMGAUGE, "--help"], [sys.executable, "-c", "pass"], 21)
    report(f"{seconds * 1e3:7.1f} ms, {times:.2f} x an empty program (target: at most 3)")


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("smatch", 700),
        ("smatch-long", 360),
        ("smatch-fine", 160),
        ("parent", 80),
        ("parent-references", 200),
        ("parent-crlf", 80),
        ("parent-gz", 40),
    ],
)
def test_two_cores(ratio, report, make, name, times):
    work = [*SEMGAUGE, *make(name, times)]
    seconds, share = ratio([*work, "--n_jobs=2"], [*work, "--n_jobs=1"], 7)
    report(f"{seconds:7.2f} s, {1 / share:.2f} x as fast as on one core (target: 1.8)")


@pytest.mark.parametrize(
    ("name", "count", "times"), [("parent", 72_831, 10), ("smatch", 2000, 400)]
)
def test_serial_share(benchmark, report, make, name, count, times):
    work = [sys.executable, "-c", TIMED_RUN, *make(name, times, count)]

    def timed(cores):
        output = subprocess.run([*work, f"--n_jobs={cores}"], capture_output=True, check=True)
        return list(map(float, output.stdout.split()[-2:]))

    serial, _ = benchmark.pedantic(timed, [2])
    _, whole = timed(1)
    share, target = serial / whole, 3 if name == "parent" else 4
    report(
        f"{serial:7.3f} s of {whole:.2f}: {share:.1%} (target: under {target}%); "
        f"on 32 cores an estimated {1 / (share + (1 - share) / 32):.0f} x one"
    )


@pytest.mark.parametrize("name", ["smatch", "smatch-table", "parent", "kg", "wordsim"])
def test_ten_times_the_input(ratio, report, peak_megabytes, make, name):
    count = {"parent": 72_831, "smatch": 20_000}.get(name)
    usual, large = ([*SEMGAUGE, *make(name, times, count), "--n_jobs=1"] for times in (1, 10))
    seconds, times = ratio(large, usual, 3)
    before, after = peak_megabytes(usual), peak_megabytes(large)
    each = (after - before) * 1e6 / (9 * (count or WORKLOADS[name][0]))
    report(
        f"{seconds:7.2f} s, {times:.1f} x the usual (target: at most 11); "
        f"{before:.0f} to {after:.0f} MB, {each:.0f} bytes an item"
    )
