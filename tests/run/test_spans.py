"""Chunks that the workers find for themselves have the same lines as streamed ones."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semgauge import InputError
from semgauge.io.blocks import BOM, split_lines
from semgauge.run import spans
from semgauge.run.chunks import Chunk, Stream, file_chunks

LINES = st.lists(st.text("a é", max_size=12), min_size=3, max_size=3)


@pytest.fixture(autouse=True)
def tiny_pages(monkeypatch):
    monkeypatch.setattr("semgauge.io.blocks.BLOCK_BYTES", 8)
    for name, value in (("PAGE_BYTES", 4), ("STRETCH_PAGES", 8), ("_PAGES_AT_ONCE", 2)):
        monkeypatch.setattr(spans, name, value)


def span_chunks(*paths):
    with ThreadPoolExecutor(2) as executor:
        return spans.span_chunks(dict(enumerate(paths)), 1.0, executor)


def numbered_lines(chunks):
    return [
        (chunk.first + index, role, block.lines[index], line)
        for chunk in map(Chunk.loaded, chunks)
        for index in range(chunk.size)
        for role, block in chunk.parts.items()
        for line in block.cut(index, index + 1).items()
    ]


@given(st.lists(LINES, max_size=30), st.sampled_from(["\n", "\r\n"]), st.booleans(), st.booleans())
def test_spans_equal_streaming(write, rows, end, has_mark, is_ended):
    texts = [end.join([*column, "z"]) + end * is_ended for column in zip(*rows, "abc", strict=True)]
    paths = [write(str(n), BOM * has_mark + text.encode()) for n, text in enumerate(texts)]
    paths.append(paths[0])
    streamed = file_chunks(
        {n: Stream.of(path, split_lines) for n, path in enumerate(paths)}, "lines", 1.0
    )
    assert numbered_lines(span_chunks(*paths)) == numbered_lines(streamed)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("a\nb\n", "a\n"),
        ("a\n \n", "a\nb\n"),
        ("a\nb\n", "a\rb\nc\n"),
        ("a\nb\n", "abcdefg\rb\nc\n"),
        ("a\n", "a" * 100 + "\n"),
        ("a\n", ""),
    ],
)
def test_odd_files_are_left_to_streaming(write, first, second):
    assert span_chunks(write("first", first), write("second", second)) is None


def test_a_file_that_changes_is_an_error(write):
    [chunk] = span_chunks(write("file", "a\nb\nc\n"))
    for text in ("a\n", "abcdef"):
        write("file", text)
        with pytest.raises(InputError, match="changed while it was being read"):
            chunk.loaded()
