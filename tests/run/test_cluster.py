"""A Dask cluster on this machine gives the scores of a local run."""

import json
import logging
import os
import signal
import socket
import sys
from types import SimpleNamespace

import pytest

from semgauge import InputError, SemgaugeError, parent, smatch
from semgauge.run import cluster, parallel
from tests.commands import SYSTEMS, command
from tests.generate import graph_pairs, parent_examples, write_graphs, write_parent_files
from tests.places import EXAMPLES

RAW = EXAMPLES / "parent" / "raw"
distributed = pytest.importorskip("distributed")
# Dask's own warnings, and what a killed worker leaves behind, are not ours to fail on.
pytestmark = [pytest.mark.cluster, pytest.mark.filterwarnings("ignore")]


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, **options) as local,
        distributed.Client(local, set_as_default=False) as connection,
    ):
        yield connection


class Watched:
    """The cluster's executor, which calls a function before each task."""

    def __init__(self, client, before):
        self.executor, self.before, self.futures = client.get_executor(), before, []

    def submit(self, task):
        self.before(self.futures)
        self.futures.append(self.executor.submit(task))
        return self.futures[-1]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setattr("semgauge.io.blocks.BLOCK_BYTES", 50_000)
    graphs = write_graphs(tmp_path, *graph_pairs(600, 25, 0.5))
    return graphs, write_parent_files(tmp_path, *parent_examples(3000, references=2))


def test_every_interface(client, files):
    workers = {"executor": client.get_executor()}
    graphs, examples = graph_pairs(40, 9, 0.3), parent_examples(40)
    counts = {"entailment_fn": "cooccurrence", "cooccurrence_counts": {"a": 2, "a|||b": 1}}
    for score, arguments, options in [
        (smatch.score_files, files[0], {"fine": True, "explain": [5]}),
        (parent.score_files, files[1], {"explain": [5]}),
        (parent.score_files, (RAW / "chat.jsonl", None, RAW / "test.xml"), {"bleu": True}),
        (smatch.score, graphs, {}),
        (parent.score, examples, counts),
    ]:
        expected = score(*arguments, **options).to_dict()
        assert score(*arguments, **options, **workers).to_dict() == expected
    assert (smatch.pairwise(graphs[0], **workers) == smatch.pairwise(graphs[0])).all()
    with pytest.raises(InputError, match=r"tables\[1\]: the table has no entry"):
        parent.score(["a", "b"], ["a", "b"], [{"k": "a"}, {}], **workers)
    assert parallel.Workers(None, **workers).capacity() >= 4


@pytest.mark.parametrize("name", ["smatch", "parent", "smatch-table"])
def test_the_commands(run, client, name):
    table = name, "--fd", EXAMPLES / "amr" / "annotators", "-f", "s1", "s2"
    arguments = [*(command(name, *SYSTEMS[name]) if name in SYSTEMS else table), "--json"]
    before = len(client.cluster.scheduler.transition_log)
    status, out, _ = run(*arguments, "--scheduler", client.scheduler.address)
    assert (status, json.loads(out)) == (0, json.loads(run(*arguments)[1]))
    assert len(client.cluster.scheduler.transition_log) > before


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be removed")
def test_workers_need_no_files_and_few_tasks_are_in_flight(client, files):
    predictions, references, tables = files[1]
    expected, waiting = parent.score_files(*files[1]).to_dict(), []

    def before(futures):
        waiting.append(sum(not future.done() for future in futures))
        for path in (predictions, *references, tables):
            path.unlink(missing_ok=True)

    executor = Watched(client, before)
    assert parent.score_files(*files[1], executor=executor, n_jobs=1).to_dict() == expected
    assert len(waiting) > parallel.TASKS_PER_WORKER >= max(waiting)


def test_a_worker_is_killed_in_the_middle(client, files):
    options = {"solver": "hillclimb", "restarts": 200}
    victim = next(iter(client.run(os.getpid).values()))

    def before(futures):
        if len(futures) == 9:
            os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))

    executor = Watched(client, before)
    result = smatch.score_files(*files[0], executor=executor, n_jobs=2, **options)
    assert len(executor.futures) > 10
    assert result.to_dict() == smatch.score_files(*files[0], **options).to_dict()
    client.wait_for_workers(2)
    assert victim not in client.run(os.getpid).values()


def test_a_task_that_the_cluster_gives_up_is_our_error(client):
    def give_up(*_):
        raise distributed.KilledWorker("task", SimpleNamespace(address="a worker"), 3)

    with pytest.raises(SemgaugeError, match="the workers gave up the job"):
        smatch.score("(a / b)", "(a / b)", executor=Watched(client, give_up))


def test_a_scheduler_that_is_not_there(run, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        status, _, err = run(*command("smatch", SYSTEMS["smatch"][0]), "--scheduler", address)
    assert (status, f"cannot reach the scheduler {address}" in err) == (2, True)
