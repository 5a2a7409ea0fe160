"""The same scores and errors from any workers."""

import io
import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from semgauge import InputError, parent, smatch
from semgauge.run import parallel, pools, progress
from semgauge.run.chunks import Chunk
from tests.generate import graph_pairs, parent_examples, write_graphs, write_parent_files

WAYS = ["threads", "processes", "given threads", "given processes"]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    graphs, examples = graph_pairs(300, 25, 0.5), parent_examples(2500, references=2)
    return graphs, write_graphs(folder, *graphs), examples, write_parent_files(folder, *examples)


@pytest.fixture(params=WAYS)
def workers(request, monkeypatch):
    """Keyword arguments that send even a small job, in many chunks, to each kind of worker."""
    monkeypatch.setattr("semgauge.io.blocks.BLOCK_BYTES", 20_000)
    monkeypatch.setattr(parallel, "PROCESS_SECONDS", 1e-9)
    monkeypatch.setattr(parallel, "OFFSET_SECONDS", 0)
    monkeypatch.setattr(
        pools, "process_start_seconds", lambda: 0 if request.param == "processes" else 99
    )
    executor = nullcontext()
    if request.param == "given threads":
        executor = ThreadPoolExecutor(3)
    elif request.param == "given processes":
        executor = ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))
    with executor as given:
        yield {"n_jobs": 3, "executor": given}


def test_scores_do_not_depend_on_the_workers(inputs, workers):
    graphs, graph_paths, examples, example_paths = inputs
    options = {"solver": "hillclimb", "fine": True, "explain": [0, 299]}
    alone = smatch.score(*graphs, n_jobs=1, **options).to_dict()
    assert smatch.score(*graphs, **options, **workers).to_dict() == alone
    assert smatch.score_files(*graph_paths, **options, **workers).to_dict() == alone
    matrix = smatch.pairwise(graphs[0][:25], n_jobs=1)
    assert (smatch.pairwise(graphs[0][:25], **workers) == matrix).all()
    alone = parent.score(*examples, n_jobs=1, explain=[2499]).to_dict()
    assert parent.score(*examples, explain=[2499], **workers).to_dict() == alone
    assert parent.score_files(*example_paths, explain=[2499], **workers).to_dict() == alone


def test_the_first_fault_is_reported_whoever_finds_it(inputs, workers, write):
    predictions, references, tables = inputs[3]
    lines = tables.read_text().splitlines()
    lines[2400] = lines[2300] = "[]"
    with pytest.raises(InputError, match=r"faulty, line 2301: the table has no entry") as caught:
        parent.score_files(
            predictions, references, write("faulty", "\n".join(lines[:-1])), **workers
        )
    assert caught.value.line == 2301


def test_a_given_executor_is_used_for_the_smallest_job():
    with ThreadPoolExecutor(1) as executor:
        pass
    with pytest.raises(RuntimeError, match="after shutdown"):
        smatch.score("(a / b)", "(a / b)", executor=executor)
    with pytest.raises(RuntimeError, match="after shutdown"):
        parent.score(["a"], ["a"], [{"k": "a"}], executor=executor)


def test_work_in_flight_is_bounded():
    made, ahead = [], []

    def chunks():
        for first in range(500):
            made.append(first)
            yield Chunk(first, 1, {}, 1 / 500, 1.0)

    def collect(first):
        ahead.append(made[-1] - first)

    parallel.fan_out(lambda chunk: chunk.first, chunks(), collect, parallel.Workers(2))
    assert len(ahead) == 500
    assert max(ahead) == 2 * parallel.TASKS_PER_WORKER


@pytest.mark.parametrize(
    ("style", "is_terminal", "shown"),
    [(True, True, True), (True, False, False), ("classic", False, True), (False, True, False)],
)
def test_progress_shows_on_a_terminal_for_long_work(inputs, monkeypatch, style, is_terminal, shown):
    monkeypatch.setattr(sys, "stderr", screen := io.StringIO())
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    parent.score(*inputs[2], progress=style)
    assert ("/2500" in screen.getvalue()) == shown


UNGUARDED_SCRIPT = """
import multiprocessing, sys, threading, time
from semgauge.run import parallel
from semgauge.run import pools
from semgauge import parent

def score():
    print(parent.score_files(*sys.argv[2:], n_jobs=2).f1, flush=True)

parallel.PROCESS_SECONDS = 1e-9
parent.files.Files.gil_share = 1e9
if sys.argv[1] == "daemon":
    process = multiprocessing.get_context("fork").Process(target=score, daemon=True)
    process.start()
    process.join()
else:
    multiprocessing.set_start_method("spawn")
    if sys.argv[1] == "threaded":
        threading.Thread(target=time.sleep, args=(99,), daemon=True).start()
    score()
    assert ("loky" in sys.modules) == (sys.argv[1] == "threaded")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("setting", ["plain", "threaded", "daemon"])
def test_a_script_with_no_main_guard(inputs, write, setting):
    predictions, references, tables = inputs[3]
    script = write("script.py", UNGUARDED_SCRIPT)
    command = [sys.executable, script, setting, predictions, references[0], tables]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    assert float(done.stdout) == parent.score_files(predictions, references[0], tables).f1
