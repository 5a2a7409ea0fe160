"""Cuts plain files of lines into chunks that the coordinating process never reads.

The workers first count the lines of each page, side by side. From the counts follows where any line
lies, to within a page, and each worker then reads its own chunks.
"""

from __future__ import annotations

import os
from array import array
from bisect import bisect_left
from collections.abc import Generator, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

from semgauge._kernels.lines import count_lines, line_starts, shifted, with_line_feeds
from semgauge.io import blocks
from semgauge.io.blocks import BOM, Block
from semgauge.io.inputs import FilePath, Origin, shareable_path, stamp_of
from semgauge.run.chunks import Chunk

if TYPE_CHECKING:
    from concurrent.futures import Executor

PAGE_BYTES = 1 << 12
STRETCH_PAGES = 1 << 13  # that one task counts
_PAGES_AT_ONCE = 64


class Span(NamedTuple):
    """Lines of a file. They start at line end number `skipped` after the origin."""

    source: str
    origin: Origin
    size: int  # in bytes from the origin: enough to hold them
    skipped: int
    lines: range  # their numbers from 1, and that of the next

    def loaded(self) -> Block:
        data = self.origin.read(self.size, self.source)
        data = with_line_feeds(data if self.origin.offset else data.removeprefix(BOM))
        stop = self.skipped + len(self.lines)
        if len(starts := line_starts(data)) < stop:  # the file's last line has no end
            starts = line_starts(data := data + b"\n")
        return Block(self.source, data, starts[self.skipped : stop], self.lines)


class _Survey(NamedTuple):
    source: str
    start: Origin
    size: int
    ends: array[int]  # how many lines end before each page, and before the end of the last
    lines: int

    def span(self, start: int, stop: int) -> Span:
        page = max(bisect_left(self.ends, start) - 1, 0)
        size = min(bisect_left(self.ends, stop) * PAGE_BYTES, self.size) - page * PAGE_BYTES
        origin = self.start._replace(offset=page * PAGE_BYTES)
        return Span(self.source, origin, size, start - self.ends[page], range(start + 1, stop + 2))


def span_chunks(
    files: Mapping[str, FilePath], byte_seconds: float, executor: Executor
) -> Generator[Chunk, None, None] | None:
    """None unless all are plain files of equally many lines, the first ending in a filled one.

    Whatever is odd about a file is left to `file_chunks`, which knows the rules and the messages.
    """
    sources = [os.fspath(path) for path in files.values()]
    paths = [path for path in map(shareable_path, sources) if path]
    if len(paths) < len(sources):
        return None
    starts = [Origin(path, stamp_of(path), 0) for path in paths]
    stretches = [
        start._replace(offset=offset)
        for start in starts
        for offset in range(0, start.stamp[1], STRETCH_PAGES * PAGE_BYTES)
    ]
    ends = {path: array("q", [0]) for path in paths}
    stretches = list(dict.fromkeys(stretches))  # a file may serve twice
    with closing(executor.map(_count, stretches)) as counts:  # type: ignore[type-var]
        for (path, _, _), more in zip(stretches, counts, strict=True):
            if more is None:
                return None
            ends[path] += shifted(more, ends[path][-1])
    surveys: list[_Survey] = []
    for source, start in zip(sources, starts, strict=True):
        path, (_, size, _), _ = start
        tail = start._replace(offset=max(size - PAGE_BYTES, 0)).read(PAGE_BYTES, source)
        if not surveys and not tail.removesuffix(b"\n").rpartition(b"\n")[2].strip():
            return None
        surveys.append(_Survey(source, start, size, ends[path], ends[path][-1] + (tail[-1] != 10)))
    if len({survey.lines for survey in surveys}) > 1:
        return None
    return _chunks(dict(zip(files, surveys, strict=True)), byte_seconds)


def _count(stretch: Origin) -> array[int] | None:
    """The line ends up to each page's end; None for a lone CR, or a line that may be too long."""
    ends, size = array("q"), _PAGES_AT_ONCE * PAGE_BYTES
    buffer = bytearray(size + 1)  # with the byte that follows a CR at its end
    with stretch.opened(stretch.path) as file:
        for offset in range(stretch.offset, stretch.offset + STRETCH_PAGES * PAGE_BYTES, size):
            file.seek(offset)
            if not (filled := file.readinto(buffer)):
                return ends
            if not count_lines(buffer, min(filled, size), filled, PAGE_BYTES, ends):
                return None
    return ends if ends[-1] else None


def _chunks(surveys: Mapping[str, _Survey], byte_seconds: float) -> Generator[Chunk, None, None]:
    total = sum(survey.size for survey in surveys.values())
    lines, first = next(iter(surveys.values())).lines, 0
    wanted = max(4 * blocks.BLOCK_BYTES, 8 * PAGE_BYTES * len(surveys))
    usual = step = max(lines * wanted // total, 1)
    while first < lines:
        stop = min(first + step, lines)
        spans = {role: survey.span(first, stop) for role, survey in surveys.items()}
        size = sum([span.size for span in spans.values()])
        if size > 4 * wanted and step > 1:  # the lines are longer here
            step //= 2
            continue
        yield Chunk(first, stop - first, spans, size / total, size * byte_seconds)  # type: ignore[arg-type]
        first, step = stop, min(2 * step, usual)
