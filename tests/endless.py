"""Jobs that would keep a kernel busy for minutes: python -m tests.endless JOB WAY FOLDER.

Each function prepares its input, and returns the call to make.
"""

import os
import sys
from functools import partial
from pathlib import Path

from semgauge.run import parallel, pools
from tests.generate import graph_pairs, write_graphs, write_lines


def smatch_search(folder):
    from semgauge import smatch

    paths = write_graphs(folder, *graph_pairs(40, 600, None))  # so that some tasks wait
    return partial(smatch.score_files, *paths, budget=2**31 - 1)


def smatch_command(folder):
    from semgauge import cli

    paths = map(str, write_graphs(folder, *graph_pairs(4, 150, None)))
    arguments = ["smatch", "--solver=hillclimb", "-r", "999999999", "-f", *paths]
    return lambda n_jobs: sys.exit(cli.main([*arguments, f"--n_jobs={n_jobs}"]))


def smatch_pairwise(_folder):
    from semgauge import smatch

    return partial(
        smatch.pairwise, graph_pairs(4, 150, None)[0], solver="hillclimb", restarts=10**9
    )


def _parent(folder, text, value, **options):
    from semgauge import parent

    texts = write_lines(folder / "texts", [text] * 3)
    tables = write_lines(folder / "tables", [f"key|||{value}"] * 3)
    return partial(parent.score_files, texts, [texts] * 10, tables, format="google", **options)


def parent_subsequences(folder):
    return _parent(folder, "a b " * 99_000, "b a " * 499_000)


def parent_orders(folder):
    return _parent(folder, "a b " * 99_000, "a", max_order=10**6)


def parent_cooccurrence(folder):
    words = [f"w{number}" for number in range(100_000)]
    counts = dict.fromkeys([*words, *(f"{word}|||a" for word in words)], 1)
    options = {"entailment_fn": "cooccurrence", "cooccurrence_counts": counts}
    return _parent(folder, "a " * 199_000, " ".join(words), **options)


def kg_ranks(_folder):
    import numpy as np

    from semgauge import kg

    scores = np.broadcast_to(np.zeros(10**6, np.float32), (10**6, 10**6))
    return partial(kg.filtered_ranks, scores, np.zeros(10**6, np.int64))


def wordsim_vectors(folder):
    from semgauge import wordsim

    pairs = write_lines(folder / "pairs.csv", ["a;b;1", "a;c;2", "b;c;3"])
    return lambda n_jobs: wordsim.score("-", pairs)


if __name__ == "__main__":
    name, way, folder = sys.argv[1:]
    parallel.THREAD_SECONDS = parallel.PROCESS_SECONDS = 1e-9
    pools.process_start_seconds = lambda: float("inf") if way == "threads" else 0
    pools._can_fork = lambda: way == "forks"
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    job = globals()[name](Path(folder))
    try:
        print("ready", flush=True)
        job(n_jobs=1 if way == "inline" else 2)
    except KeyboardInterrupt:
        sys.exit(130)
