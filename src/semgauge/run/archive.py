"""Keeps a job's input, so that any item can be explained once the scores show which ones matter."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Generator
from contextlib import closing
from operator import attrgetter
from typing import Any, NamedTuple

from semgauge.run.chunks import Chunk

# (a chunk of one item, a system's number) -> the item's row, and its explanation
Explain = Callable[[Chunk, int], tuple[list[Any], Any]]


class Archive:
    """Of a plain file it keeps only where each item lies."""

    def __init__(self) -> None:
        self._chunks: list[Chunk] = []

    def watch(self, chunks: Generator[Chunk, None, None]) -> Generator[Chunk, None, None]:
        with closing(chunks):
            for chunk in chunks:
                self._chunks.append(chunk.by_reference())
                yield chunk

    def item(self, index: int) -> Chunk:
        chunk = self._chunks[bisect_right(self._chunks, index, key=attrgetter("first")) - 1]
        return chunk.cut(index - chunk.first, index - chunk.first + 1).loaded()


class KeptInput(NamedTuple):
    archive: Archive
    explain: Explain
    system: int
