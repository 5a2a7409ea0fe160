"""Keeps a job's input, so that any item can be explained once the scores show which ones matter."""

from bisect import bisect_right
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from operator import attrgetter
from typing import Any, NamedTuple

from semgauge.errors import InputError
from semgauge.run.chunks import Chunk

# A chunk of one system -> its `columns`, and its `explanations` of all the items
Explain = Callable[[Chunk], Any]

_ITEMS_AT_ONCE = 200  # an explanation takes some 20 KB


class Archive:
    """Of a plain file it keeps only where each item lies."""

    def __init__(self) -> None:
        self._chunks: list[Chunk] = []

    def watch(self, chunks: Generator[Chunk, None, None]) -> Generator[Chunk, None, None]:
        with closing(chunks):
            for chunk in chunks:
                self._chunks.append(chunk.by_reference())
                yield chunk

    def items(self, start: int, stop: int, system: int) -> Iterator[Chunk]:
        """With that system's outputs alone."""
        while start < stop:
            chunk = self._chunks[bisect_right(self._chunks, start, key=attrgetter("first")) - 1]
            end = min(stop, start + _ITEMS_AT_ONCE, chunk.first + chunk.size)
            yield chunk.of_system(system).cut(start - chunk.first, end - chunk.first)
            start = end


class KeptInput(NamedTuple):
    archive: Archive
    explain: Explain
    system: int

    def explanations(self, columns: Sequence[Any], start: int, stop: int) -> Iterator[Any]:
        """Of these items, which are scored again, and must give the `columns` as they did."""
        for chunk in self.archive.items(start, stop, self.system):
            scored, part = None, slice(chunk.first, chunk.first + chunk.size)
            with suppress(InputError):  # it was read without a fault before
                scored = self.explain(chunk.loaded())
            if scored is None or list(scored.columns) != [column[part] for column in columns]:
                raise InputError(f"the input of item {start + 1} has changed since it was scored")
            yield from scored.explanations.values()
