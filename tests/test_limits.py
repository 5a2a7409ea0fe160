"""Input past a limit is refused with our own error, in bounded time and memory."""

import gzip
import os
import random
import struct
import subprocess
import sys
import zlib

import pytest

from semgauge import InputError, kg, parent, smatch
from semgauge.io import blocks
from semgauge.kg.side_files import load_labels, load_names, load_triples
from semgauge.wordsim.reading import read_frame
from semgauge.wordsim.vector_files import read_vectors
from tests.places import EXAMPLES

needs_cap = pytest.mark.skipif(
    sys.platform != "linux" or "asan" in os.environ.get("LD_PRELOAD", ""),
    reason="needs a cap on the address space",
)

# Each line of output is a call's error. The limit on whole files is lowered, to be reached quickly.
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
from semgauge.io import blocks
from semgauge import InputError, kg, parent, smatch, wordsim
from semgauge.kg import side_files
from semgauge.wordsim import reading
blocks.MAX_WHOLE_BYTES = reading.MAX_BYTES = 1 << 25
path, *calls = sys.argv[1:]
texts, tables = "parent/predictions.txt", "parent/tables.jl"
for call in calls:
    try:
        print(eval(call))
    except InputError as error:
        print(repr(str(error)))
"""
JSON_READERS = [
    "parent.score_files(texts, texts, path, n_jobs=1)",
    "parent.score_files(texts, None, path, format='totto', n_jobs=1)",
    "parent.Scorer([], [], entailment_fn='cooccurrence', cooccurrence_counts=path)",
    "kg.score_files(path)",
    "kg.score([], system_details=path)",
    "side_files.load_triples('train', path)",
    "side_files.load_labels(path)",
    "side_files.load_type_levels(path)",
    "side_files.load_names('entities', path)",
]
READERS = [
    *JSON_READERS,
    "smatch.score_files(path, 'amr/gold.amr', n_jobs=1)",
    "blocks.read_text(path)",
    "parent.score_files(path, texts, tables, n_jobs=1)",
    "wordsim.score(lambda a, b: 1, path)",
    "wordsim.score(path, 'wordsim/datasets')",
]


def capped(path, *calls):
    done = subprocess.run(
        [sys.executable, "-W", "ignore", "-c", CAPPED, path, *calls],
        cwd=EXAMPLES,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


@needs_cap
@pytest.mark.parametrize("unit", [b"a ", b"\n"], ids=["one line", "blank lines"])
def test_a_gigabyte_through_every_reader(write, unit):
    path = write("bomb.gz", gzip.compress(unit * (2**20 // len(unit))) * 1024)
    *errors, of_vectors = capped(path, *READERS)
    assert [error for error in errors if "past the limit" not in error] == []
    assert "up to 100,000 numbers" in of_vectors


@needs_cap
def test_deep_json_through_every_reader(write):
    path = write("deep.json", '{"a":' * 200_000 + "1" + "}" * 200_000 + "\n")
    errors = capped(path, *JSON_READERS)
    assert [error for error in errors if "deep.json" not in error] == []


@needs_cap
def test_200_000_nested_nodes(write):
    nested = "".join(f"(v{i} / c :r\n " for i in range(200_000)) + "(z / z)" + ")" * 200_000
    [error] = capped(write("deep.amr", nested), "smatch.score_files(path, path, n_jobs=1)")
    assert "past the limit of" in error


@needs_cap
@pytest.mark.parametrize(("role", "fine"), [(":ARG0", False), (":ARG0", True), (":r{}", True)])
def test_ten_thousand_edges_with_one_role(write, role, fine):
    """Without its labels, a graph with many roles has only one."""
    edges = "".join(f" {role.format(i)} v{i}" for i in range(100))
    graph = "(r / root" + "".join(f" :op (v{i} / a{edges})" for i in range(100)) + ")"
    call = f"smatch.score_files(path, path, fine={fine}, n_jobs=1).f1"
    assert capped(write("crowded.amr", graph), call) == ["1.0"]


def test_the_budget_counts_the_work_of_long_steps():
    def tree(seed):
        rng = random.Random(seed)
        nodes = [(i, ":instance", "c") for i in range(1500)]
        return nodes + [(rng.randrange(i), ":ARG0", i) for i in range(1, 1500)]

    with pytest.warns(UserWarning, match="unproven"):
        result = smatch.score([tree(1)], [tree(2)], budget=10_000, restarts=0, explain=True)
    assert result.explanations[0].steps < 1000
    assert 1500 < result.matched[0] < result.upper_bound[0] <= 3000


def test_a_file_that_is_too_large_is_not_read(tmp_path):
    with open(path := tmp_path / "sparse.json", "wb") as file:
        file.truncate(blocks.MAX_WHOLE_BYTES + 1)
    with pytest.raises(InputError, match="the file is past the limit of 2,048 MB"):
        kg.score_files(path)


@pytest.mark.parametrize(
    ("limit", "read", "text"),
    [
        ("io.json_input.MAX_COMMAS", kg.score_files, "[" + "0, " * 9 + "0]"),
        ("io.delimited.MAX_LINES", lambda path: load_triples("train", path), "a b c\n" * 9),
        ("io.delimited.MAX_LINE_BYTES", lambda path: load_triples("train", path), "aa bb ccc"),
        ("io.delimited.MAX_LINES", load_labels, "a\tb\r" * 9),
        (
            "io.delimited.MAX_LINE_BYTES",
            lambda path: load_names("entities", path),
            "a\n123456789\n",
        ),
        ("wordsim.reading.MAX_LINES", read_frame, "a;b;1;1\n" * 9),
        ("io.delimited.MAX_LINE_BYTES", read_frame, "a;b;1;1\na;b;1;1.5"),
        ("wordsim.vector_files.MAX_LINES", lambda path: read_vectors(path, ["a"]), "a 1\n" * 9),
        (
            "wordsim.vector_files.MAX_NUMBERS",
            lambda path: read_vectors(path, ["a"]),
            "a" + " 1" * 9,
        ),
    ],
)
def test_one_past_a_limit(write, monkeypatch, limit, read, text):
    monkeypatch.setattr(f"semgauge.{limit}", 8)
    with pytest.raises(InputError, match="past the limit of 8 "):
        read(write("file", text))
    monkeypatch.setattr(f"semgauge.{limit}", 9)
    if "COMMAS" not in limit:
        read(write("file", text))


def test_a_long_row_of_vectors(write):
    with pytest.raises(InputError, match="line 2: a row is past the limit of 8 MB"):
        read_vectors(write("vectors.gz", gzip.compress(b"a 1\nb" + b" 1" * 2**24, 1)), ["a"])


@pytest.mark.parametrize(
    ("text", "copies", "value", "message"),
    [
        (200_000, 1, 1, None),
        (1, 1000, 1, None),
        (1, 1, 1_000_000, None),
        (200_001, 1, 1, r"predictions\[0\]: .* 200,001 tokens, past the limit"),
        (201, 1000, 1, r"references\[0\]: .* 201,000 tokens, past the limit"),
        (1, 1001, 1, r"references\[0\]: .* 1,001 references, past the limit"),
        (1, 1, 1_000_001, r"tables\[0\]: .* 1,000,001 tokens, past the limit"),
    ],
)
def test_the_size_of_a_parent_example(text, copies, value, message):
    example = ["a " * text], [["a " * text] * copies], [{"k": "a " * value}]
    if message is None:
        assert parent.score(*example).f1 > 0
    else:
        with pytest.raises(InputError, match=message):
            parent.score(*example)


def mat_element(kind, content):
    return struct.pack("<II", kind, len(content)) + content


@needs_cap
def test_mat_files_that_are_deep_or_unpack_to_much(write):
    def cells(columns, name):
        flags, shape = struct.pack("<II", 1, 0), struct.pack("<II", 1, columns)
        return mat_element(6, flags) + mat_element(5, shape) + mat_element(1, name)

    header, level = b"MATLAB".ljust(124) + b"\0\1IM", cells(1, b"")
    sizes = range(100_000 * (len(level) + 8), 0, -len(level) - 8)
    nest = b"".join(struct.pack("<II", 14, size) + level for size in sizes) + mat_element(14, b"")
    frame = cells(4, b"FRAME") + bytes(3) + nest + 3 * mat_element(14, b"")
    [error] = capped(write("deep.mat", header + mat_element(14, frame)), READERS[-2])
    assert "each a text or a number" in error
    bomb = write("bomb.mat", header + mat_element(15, zlib.compress(bytes(2**26 + 1), 1)))
    with pytest.raises(InputError, match="the unpacked file is past the limit of 64 MB"):
        read_frame(bomb)


@pytest.mark.parametrize("place", [0, 1])
def test_a_long_line_of_text_is_named(write, place):
    paths = [write("texts", "a\na\n")] * 2
    paths[place] = write("long", "a\n" + "a " * 200_001)
    with pytest.raises(InputError, match=r"long, line 2: .* past the limit"):
        parent.score_files(*paths, write("tables", '{"k": "a"}\n' * 2))


@pytest.mark.parametrize("shape", [(10**9, 10**9), (10**30, 2), "(" * 4000, "{[]: 1}"], ids=len)
def test_a_matrix_with_a_false_header(write, shape):
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}}}".encode()
    path = write("scores.npy", b"\x93NUMPY\2\0" + struct.pack("<I", len(header)) + header)
    with pytest.raises(InputError, match="cannot read an array"):
        kg.score_files(path, write("gold", "a r b"), entities=["a", "b"])
