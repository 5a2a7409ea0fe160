"""Workers find the items of a file just where one reader from its start does."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from semgauge import InputError, smatch
from semgauge.io.blocks import read_blocks, split_lines
from semgauge.run import record_spans
from semgauge.smatch.formats import split_by_graphs, split_by_headers

PIECES = ["# ::id 1\n", "# é\n", "(a / b)\n", "(a / b\n  :r (c / d))\n", "(a :r\n", "\n", "Done.\n"]


@pytest.fixture(autouse=True)
def tiny_stretches(monkeypatch):
    monkeypatch.setattr(record_spans, "STRETCH_BYTES", 50)
    monkeypatch.setattr(record_spans, "MARGIN_BYTES", 120)


def surveyed(split, *paths):
    with ThreadPoolExecutor(2) as executor:
        return record_spans.surveyed_streams([(path, split) for path in paths], executor)


def numbered(blocks):
    return [x for block in blocks for x in zip(block.loaded().items(), block.lines, strict=False)]


@pytest.mark.parametrize("split", [split_by_graphs, split_by_headers, split_lines])
def test_items_and_lines_are_those_of_one_reader(write, split):
    rng, used = random.Random(0), 0
    for _ in range(150):
        text = rng.choice(["", "\ufeff"]) + "".join(rng.choices(PIECES, k=rng.randrange(1, 70)))
        path = write("graphs", text + rng.choice(["", "(z / z)"]))
        if streams := surveyed(split, path):
            assert numbered(streams[0].blocks) == numbered(read_blocks(path, split))
            used += 1
    assert used > 75


@pytest.mark.parametrize("other", ["(a / b)\n", "(a / b)\r\n" * 2, f"(a / {'b' * 500})\n" * 2])
def test_odd_files_are_left_to_the_reader(write, other):
    assert surveyed(split_by_graphs, write("one", "(a / b)\n" * 2), write("other", other)) is None


def test_a_job_gives_the_same_scores_and_errors(write, monkeypatch):
    for name in ("THREAD_SECONDS", "OFFSET_SECONDS"):
        monkeypatch.setattr(f"semgauge.run.parallel.{name}", 1e-9)
    monkeypatch.setattr("semgauge.io.blocks.BLOCK_BYTES", 16)
    records = [f"# ::id {n}\n(a / b\n  :r {n})" for n in range(60)]
    gold = write("gold", "\n\n".join(records))
    test = write("test", "\n\n".join(records).replace(":r 50", ":r"))
    alone, shared = (smatch.score_files(test, gold, on_error="zero", n_jobs=n) for n in (1, 2))
    assert shared.to_dict() == alone.to_dict()
    with pytest.raises(InputError, match=r"line 203: .*graph 51"):
        smatch.score_files(test, gold, n_jobs=2)
