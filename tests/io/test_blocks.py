"""Reading text as people save it."""

import bz2
import gzip
import io
import os
import pickle
import re
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semgauge import InputError, kg, parent, smatch, wordsim
from semgauge.io import blocks
from semgauge.io.blocks import read_blocks, read_text, split_filled_lines, split_lines

texts = st.lists(st.sampled_from(["a", "é", " ", "\n", "\r", "\r\n", "\x0b", "\u2028"])).map(
    "".join
)


def numbered_lines(path, split=split_lines):
    return [
        (number, line.decode())
        for block in read_blocks(path, split)
        for number, line in zip(block.lines, block.items(), strict=False)
    ]


@given(texts, st.booleans(), st.booleans())
def test_a_lone_cr_ends_a_line_only_in_a_file_with_no_lf(write, tiny_blocks, text, bom, zipped):
    data = text.encode("utf-8-sig" if bom else "utf-8")
    path = write("lines.GZ", gzip.compress(data)) if zipped else write("lines", data)
    if "\n" in text:
        text = re.sub("\r+", " ", re.sub("\r+(\n|\\Z)", "\n", text))
    expected = [line.removesuffix("\n") + "\n" for line in io.StringIO(text, newline=None)]
    assert numbered_lines(path) == list(enumerate(expected, 1))
    while expected and expected[-1].encode().isspace():
        expected.pop()
    assert numbered_lines(path, split_filled_lines) == list(enumerate(expected, 1))


@given(texts, st.booleans())
def test_any_part_of_a_block_reaches_a_process_whole(write, tiny_blocks, text, bom):
    path = write("lines", text.encode("utf-8-sig" if bom else "utf-8"))
    for block in read_blocks(path, split_lines):
        part = block.cut(len(block) // 2, len(block))
        for sent in (part, part.by_reference()):
            received = pickle.loads(pickle.dumps(sent)).loaded()
            assert (list(received.items()), received.lines) == (list(part.items()), part.lines)


def test_a_file_that_shrinks_is_noticed(write, tiny_blocks):
    [block] = read_blocks(write("lines", "one\ntwo\n"), split_lines)
    write("lines", "one\n")
    with pytest.raises(InputError, match="changed while it was being read"):
        block.by_reference().loaded()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe(tmp_path, tiny_blocks):
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=pipe.write_text, args=("line\n" * 50,))
    writer.start()
    assert read_text(pipe) == "line\n" * 50
    writer.join()


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (b"fine\n" * 9 + "café".encode("latin-1"), 10),
        (b"fine\n\xe2\x80\n", 2),
        ("one\ntwo".encode("utf-16"), 1),
        ("one\ntwo".encode("utf-16-le"), 1),
    ],
)
def test_other_encodings_are_named(write, tiny_blocks, data, line):
    with pytest.raises(InputError, match=f"text, line {line}: .* save the file as UTF-8"):
        read_text(write("text", data))


def test_unreadable_files_are_named(write, tmp_path):
    whole = gzip.compress(b"line\n" * 99)
    cut, damaged = write("cut.gz", whole[:-9]), write("damaged.gz", whole[:10] + b"\xff" * 20)
    for path in (tmp_path / "absent", tmp_path, write("plain.gz", "text"), cut, damaged):
        with pytest.raises(InputError, match=f"{re.escape(str(path))}: cannot read the file"):
            read_text(path)


def test_an_endless_line_is_refused(write, tiny_blocks, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_ITEM_BYTES", 1000)
    assert len(read_text(write("text", "short\n" + "x" * 999))) == 1006
    with pytest.raises(InputError, match=r"line 2: .* past the limit"):
        read_text(write("text", "short\n" + "x" * 9999))


@pytest.mark.parametrize(
    ("data", "advice"),
    [(gzip.compress(b"a"), "ends in .gz"), (bz2.compress(b"a"), "unpack"), (b"\x93NUMPY", ".npy")],
)
def test_other_formats_are_named(write, data, advice):
    with pytest.raises(InputError, match=advice):
        blocks.read_whole(write("input", data))


@pytest.mark.parametrize(
    "call",
    [
        lambda: smatch.score_files(["(a / b)"], ["(a / b)"]),
        lambda: parent.score_files(["a"], ["a"], [{"k": "a"}]),
        lambda: kg.score_files([{"true_rank": 1}]),
        lambda: wordsim.score_files([]),
    ],
)
def test_data_in_place_of_a_path_is_refused(call):
    with pytest.raises(InputError, match="expected the path of a file"):
        call()


def test_a_closed_standard_input_is_refused(monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    with pytest.raises(InputError, match="standard input: it is closed"):
        blocks.read_whole("-")


def test_a_file_named_with_a_dash_is_not_called_standard_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"^-: cannot read"):
        blocks.read_whole(Path("-"))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_fault_in_json_has_its_line_whatever_the_line_ends(write, end):
    with pytest.raises(InputError, match="line 3: this is not valid JSON"):
        kg.score_files(write("rows.json", end.join(["[", "{},", "oops]"])))


def test_a_file_that_is_replaced_by_one_as_long_is_noticed(write, tiny_blocks):
    [block] = read_blocks(path := write("lines", "one\ntwo\n"), split_lines)
    write("other", "two\none\n").replace(path)
    with pytest.raises(InputError, match="the file changed"):
        block.by_reference().loaded()


def test_a_file_that_is_rewritten_while_it_is_streamed_is_noticed(write, tiny_blocks):
    blocks = read_blocks(write("lines", "a line\n" * 9), split_lines)
    next(blocks)
    write("lines", "another\n" * 9)
    with pytest.raises(InputError, match="the file changed"):
        list(blocks)
