"""Interrupts, lost processes, full disks, closed pipes, and callers in several threads."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
import pytest

from semgauge import SemgaugeError, kg, parent, smatch, wordsim
from tests import generate
from tests.places import EXAMPLES, ROOT

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
WAYS = ["inline", "threads", "forks", "loky"]
ENDLESS_JOBS = [
    *[("smatch_search", way) for way in WAYS],
    *[("parent_subsequences", way) for way in WAYS],
    # How a stop reaches a worker does not depend on the kernel.
    ("smatch_command", "inline"),
    ("smatch_command", "forks"),
    ("smatch_pairwise", "threads"),
    ("parent_orders", "inline"),
    ("parent_cooccurrence", "inline"),
    ("kg_ranks", "inline"),
    ("kg_ranks", "threads"),
    ("wordsim_vectors", "inline"),
]
STOP_SECONDS = 10  # room for a busy machine, and far less than any of those kernels would take

COMMANDS = {
    "smatch": ["-f", EXAMPLES / "amr/test.amr", EXAMPLES / "amr/gold.amr"],
    "smatch-table": ["--fd", EXAMPLES / "amr/annotators", "-f", "s1"],
    "parent": [
        *("-p", EXAMPLES / "parent/predictions.txt", "-r", EXAMPLES / "parent/references0.txt"),
        *("-t", EXAMPLES / "parent/tables.jl"),
    ],
    "kg": ["--system-outputs", EXAMPLES / "kg/frequency.json", "--no-figures"],
    "wordsim": [
        *("--vectors", EXAMPLES / "wordsim/vectors.txt"),
        *("--datasets", EXAMPLES / "wordsim/datasets"),
    ],
}


def session_members(leader):
    """The live processes of a session, with the CPU seconds that each has used."""
    members = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if int(fields[3]) == leader and fields[0] != "Z":
            members[int(path.parent.name)] = int(fields[11]) / os.sysconf("SC_CLK_TCK")
    return members


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def cpu_seconds(job):
    assert job.poll() is None, job.stderr.read()
    return sum(session_members(job.pid).values())


def end_session(job):
    with suppress(ProcessLookupError):
        os.killpg(job.pid, signal.SIGKILL)


@pytest.fixture
def endless(tmp_path):
    """Starts a job of tests/endless.py, and returns it once it is well into its kernel."""
    with ExitStack() as stack:
        # A shell starts background jobs with SIGINT ignored, and children would inherit that.
        earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
        stack.callback(signal.signal, signal.SIGINT, earlier)

        def start_process(*command, **options):
            options |= {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            job = stack.enter_context(subprocess.Popen(command, start_new_session=True, **options))
            stack.callback(end_session, job)
            return job

        def start(name, way):
            vectors = start_process("yes", "word 0.5 0.25").stdout
            command = sys.executable, "-m", "tests.endless", name, way, tmp_path
            job = start_process(*command, stdin=vectors, cwd=ROOT)
            assert job.stdout.readline() == "ready\n", job.stderr.read()
            # Each process that loky spawns takes about as long to start as this one did.
            enough = cpu_seconds(job) * (6 if way == "loky" else 1) + 0.4
            wait_until(lambda: cpu_seconds(job) > enough)
            has_threads = len(os.listdir(f"/proc/{job.pid}/task")) > 1
            has_processes = len(session_members(job.pid)) > 1
            assert (has_threads, has_processes) == (way != "inline", way in ("forks", "loky"))
            return job

        yield start


@linux_only
def test_ctrl_c_cannot_reach_a_spawned_worker_while_it_starts(monkeypatch):
    from semgauge.run import pools

    monkeypatch.setattr(pools, "_can_fork", lambda: False)
    with pools.process_pool(1) as pool:
        assert signal.SIGINT in pool.submit(signal.pthread_sigmask, signal.SIG_BLOCK, []).result()
        assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])


@linux_only
@pytest.mark.parametrize(("name", "way"), ENDLESS_JOBS)
def test_ctrl_c_stops_each_long_kernel(endless, name, way):
    job = endless(name, way)
    os.killpg(job.pid, signal.SIGINT)
    _, err = job.communicate(timeout=STOP_SECONDS)
    assert (job.returncode, err) == (130, "")
    wait_until(lambda: not session_members(job.pid))


@linux_only
@pytest.mark.parametrize("way", ["forks", "loky"])
def test_a_killed_worker_ends_the_job_and_the_other_workers(endless, way):
    job = endless("parent_subsequences", way)
    # Under the sanitizers, one of loky's trackers can have used more time than any worker.
    workers = {
        pid: seconds
        for pid, seconds in session_members(job.pid).items()
        if pid != job.pid and b"resource_tracker" not in Path(f"/proc/{pid}/cmdline").read_bytes()
    }
    os.kill(max(workers, key=workers.get), signal.SIGKILL)
    _, err = job.communicate(timeout=STOP_SECONDS)
    assert "SemgaugeError: a worker died" in err
    wait_until(lambda: not session_members(job.pid))


@linux_only
def test_a_killed_worker_is_the_commands_error(endless):
    job = endless("smatch_command", "forks")
    os.kill(max(session_members(job.pid).keys() - {job.pid}), signal.SIGKILL)
    _, err = job.communicate(timeout=STOP_SECONDS)
    assert (job.returncode, "a worker died" in err) == (2, True)
    assert not session_members(job.pid)


@linux_only
@pytest.mark.parametrize("way", ["forks", "loky"])
def test_workers_end_with_a_killed_caller(endless, way):
    job = endless("parent_subsequences", way)
    job.kill()
    job.wait()
    job.communicate(timeout=STOP_SECONDS)  # the workers hold its pipes open
    wait_until(lambda: not session_members(job.pid))


def test_a_dead_worker_of_a_given_executor_is_an_error():
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, os._exit, (1,)) as executor:
        with pytest.raises(SemgaugeError, match="a worker died"):
            smatch.score("(a / b)", "(a / b)", executor=executor)
        with pytest.raises(SemgaugeError, match="a worker died"):  # it is broken by now
            parent.score(["a"], ["a"], [{"k": "a"}], executor=executor)


@contextmanager
def files_of_at_most(size):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def contents(folder):
    """Hidden files, which are lists of the others or drafts, count by their names alone."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path: b"" if path.name.startswith(".") else path.read_bytes() for path in files}


@pytest.mark.parametrize(
    ("name", "flags", "change", "wanted"),
    [
        ("parent", ["--avg_results", "--dest", "scores.json"], [], 2),
        ("kg", ["--report-json", "report.json"], [], 2),
        ("wordsim", ["--plots"], ["--it-num", "7"], 0),  # files that the user did not name
    ],
)
def test_earlier_files_stay_whole_when_the_disk_fills(
    run, tmp_path, monkeypatch, name, flags, change, wanted
):
    monkeypatch.chdir(tmp_path)
    assert run(name, *COMMANDS[name], *flags)[0] == 0
    before = contents(tmp_path)
    with files_of_at_most(min(filter(None, map(len, before.values()))) // 2):
        status, _, err = run(name, *COMMANDS[name], *flags, *change)
    assert (status, ": cannot write the file: File too large" in err) == (wanted, True)
    assert contents(tmp_path) == before


@linux_only
def test_a_full_device_as_the_output_file(run):
    status, _, err = run("parent", *COMMANDS["parent"], "--dest", "/dev/full")
    assert status == 2
    assert err.endswith("/dev/full: cannot write the file: No space left on device\n")
    assert Path("/dev/full").is_char_device()


def print_to(stdout, name, *flags, **options):
    command = sys.executable, "-m", "semgauge", name, *COMMANDS[name], *flags
    done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, **options)
    return done.returncode, done.stderr


@linux_only
@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_on_a_full_disk_and_a_closed_pipe(tmp_path, name):
    with open("/dev/full", "w") as full:
        status, err = print_to(full, name, cwd=tmp_path)
    assert status == 2
    assert err.endswith(f"{name}: error: cannot write the output: No space left on device\n")
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        status, err = print_to(pipe, name, "--json", cwd=tmp_path)
    assert (status, "Error" in err) == (141, False)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_is_cut_short_is_an_error(tmp_path, unbuffered):
    env = os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"}
    with open(tmp_path / "out", "w") as out, files_of_at_most(100):
        status, err = print_to(out, "smatch", "--json", env=env)
    assert status == 2
    assert err.endswith("cannot write the output: File too large\n")


def smatch_call(seed, _folder):
    graphs = generate.graph_pairs(60, 25, 0.5, seed)
    return lambda: smatch.score(*graphs, fine=True, explain=[0], n_jobs=2).to_dict()


def parent_call(seed, folder):
    paths = generate.write_parent_files(folder, *generate.parent_examples(400, 2, seed=seed))
    return lambda: parent.score_files(*paths, explain=[0], n_jobs=2).to_dict()


def kg_call(seed, _folder):
    rows = list(generate.link_prediction(500, seed=seed))
    scores = np.random.default_rng(seed).random((200, 2000))
    return lambda: (kg.score(rows).to_dict(), kg.filtered_ranks(scores, range(200))[0].tolist())


def wordsim_call(seed, folder):
    vectors = np.random.default_rng(seed).random((300, 20)).tolist()
    lines = (" ".join([f"w{row}", *map(str, vector)]) for row, vector in enumerate(vectors))
    path = generate.write_lines(folder / "vectors.txt", lines)
    pairs = generate.word_pairs(2000, 50, words=300, seed=seed)
    data_set = generate.write_frame(folder / "pairs.csv", (pair[:3] for pair in pairs))
    return lambda: wordsim.score(path, data_set).to_dict()


@pytest.mark.parametrize("prepare", [smatch_call, parent_call, kg_call, wordsim_call])
def test_calls_from_several_threads_at_once(tmp_path_factory, request, prepare):
    """Two threads share each input, and the others have different ones."""
    calls = [prepare(seed, tmp_path_factory.mktemp("input")) for seed in range(3)]
    alone = [repr(call()) for call in calls]  # as text, in which NaN equals NaN
    assert len(set(alone)) == len(calls)
    together = threading.Barrier(2 * len(calls), timeout=60)

    def repeat(call):
        together.wait()
        return {repr(call()) for _ in range(3)}

    interval = sys.getswitchinterval()
    request.addfinalizer(lambda: sys.setswitchinterval(interval))
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(together.parties) as callers:
        assert list(callers.map(repeat, 2 * calls)) == [{result} for result in 2 * alone]
