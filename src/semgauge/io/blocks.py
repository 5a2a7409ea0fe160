"""Reads a text file as blocks of whole items, such as lines or graphs."""

from __future__ import annotations

import os
from array import array
from bisect import bisect_left
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from semgauge._kernels.lines import is_ascii, line_starts, shifted, slices, with_line_feeds
from semgauge.errors import InputError
from semgauge.io.inputs import (
    FilePath,
    Origin,
    check_unchanged,
    guarded_read,
    join_within,
    open_input,
    past_limit,
    read_bytes,
    regular_size,
    shareable_path,
    source_name,
    stamp_of,
)

if TYPE_CHECKING:
    Offsets = array[int]
else:
    Offsets = array  # which takes no type argument before Python 3.12
# (data, its first line, is it the file's last?) -> the offset and the line of each whole item, and
# of the place after the last.
Splitter = Callable[[bytes, int, bool], tuple[Offsets, Sequence[int]]]

BLOCK_BYTES = 1 << 19
MAX_ITEM_BYTES = 1 << 26
MAX_WHOLE_BYTES = 1 << 31
MAX_LINES = 1_000_000_000
BOM = b"\xef\xbb\xbf"
_WORTH_REOPENING = 1 << 13  # bytes
_PIPE_BYTES = 1 << 26
_MAX_TEXT_BYTES = 1 << 22
_BZ2_XZ_ZSTD = b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"
# By how they start. To save these as UTF-8 would be bad advice.
_OTHER_FORMATS: dict[bytes | tuple[bytes, ...], str] = {
    b"\x1f\x8b": "this is gzip, which is read only from a file whose name ends in .gz",
    _BZ2_XZ_ZSTD: "this is compressed, and only .gz is read; unpack it",
    b"PK\3\4": "this is a zip archive or a workbook; unpack it, or save it as text",
    b"\x93NUMPY": "this is an array, which is read only from a plain file whose name ends in .npy",
}


class Block:
    """Consecutive items of a file: item i is data[starts[i] : starts[i + 1]], at line lines[i]."""

    __slots__ = ("_data", "_is_checked", "lines", "origin", "share", "source", "starts")

    def __init__(
        self,
        source: str,
        data: bytes,
        starts: Offsets,
        lines: Sequence[int],
        origin: Origin | None = None,
        share: float = 0.0,
    ) -> None:
        self.source = source
        self._data = data
        self._is_checked = False
        self.starts = starts
        self.lines = lines
        self.origin = origin
        self.share = share  # of the file, for each byte

    @classmethod
    def of(cls, source: str, items: Sequence[tuple[bytes, int]], share: float = 1.0) -> Block:
        """Items that a reader has made of this share of a file, each with the line it came from."""
        texts, lines = zip(*items, strict=True)
        starts = array("q", accumulate([len(text) + 1 for text in texts], initial=0))
        data = b"\n".join([*texts, b""])
        return cls(source, data, starts, array("q", [*lines, 0]), None, share / len(data))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __reduce__(self) -> tuple[Any, ...]:
        start, stop = self.starts[0], self.starts[-1]
        origin = self.origin and self.origin._replace(offset=self.origin.offset + start)
        starts = shifted(self.starts, -start)
        return Block, (self.source, self._data[start:stop], starts, self.lines, origin)

    @property
    def size(self) -> int:
        return self.starts[-1] - self.starts[0]

    def cut(self, start: int, stop: int) -> Block:
        kept = slice(start, stop + 1)
        return Block(
            self.source, self._data, self.starts[kept], self.lines[kept], self.origin, self.share
        )

    def by_reference(self) -> Block:
        """The block without its data, for a process that reads the file faster than a pipe."""
        if self.origin is None or self.size < _WORTH_REOPENING:
            return self
        return Block(self.source, b"", self.starts, self.lines, self.origin)

    def loaded(self) -> Block:
        """The block with its data again."""
        if self._data or self.origin is None:
            return self
        start = self.starts[0]
        data = self.origin._replace(offset=self.origin.offset + start).read(self.size, self.source)
        data = data.ljust(self.size, b"\n")  # the file's last line may have no end
        return Block(self.source, data, shifted(self.starts, -start), self.lines)

    def held_bytes(self) -> int:
        return self.size if self._data else 0

    def error(self, index: int, cause: str, line_within: int = 0) -> InputError:
        return InputError(cause, self.source, self.lines[index] + line_within)

    def items(self) -> Iterator[bytes]:
        return slices(self.read(), self.starts)

    def count_to_last_filled(self) -> int:
        """The number of items, less the blank ones at the end."""
        start, stop = self.starts[0], self.starts[-1]
        return bisect_left(self.starts, start + len(self.read()[start:stop].rstrip()))

    def read(self) -> bytes:
        """The data that `starts` points into, checked to be UTF-8."""
        data, start, stop = self._data, self.starts[0], self.starts[-1]
        if self._is_checked:
            return data
        if len(data) < stop:
            raise ValueError("the block is not loaded")
        fault = data.find(b"\0", start, stop)  # the mark of UTF-16, and of binary files
        try:
            if not is_ascii(data, start, stop):
                str(memoryview(data)[start : stop if fault < 0 else fault], "utf-8")
        except UnicodeDecodeError as error:
            fault = start + error.start
        if fault >= 0:
            cause = f"byte 0x{data[fault]:02x} is not UTF-8 text; save the file as UTF-8"
            if self.lines[0] == 1:
                cause = next((x for y, x in _OTHER_FORMATS.items() if data.startswith(y)), cause)
            raise self.error(0, cause, data.count(b"\n", start, fault))
        self._is_checked = True
        return data


def split_lines(data: bytes, first_line: int, _is_last: bool) -> tuple[Offsets, range]:
    starts = line_starts(data)
    return starts, range(first_line, first_line + len(starts))


def split_filled_lines(data: bytes, first_line: int, is_last: bool) -> tuple[Offsets, range]:
    """Lines, less the blank ones at the end of the file."""
    starts, lines = split_lines(data, first_line, is_last)
    if len(starts) > 1 and data[starts[-2] : starts[-1]].isspace():
        kept = bisect_left(starts, len(data[: starts[-1]].rstrip())) + 1
        return starts[:kept], lines[:kept]
    return starts, lines


class _LineEnds:
    """Turns them into LF, piece by piece. A lone CR ends a line only in a file that has no LF."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._has_line_feeds: bool | None = None
        self._held = bytearray()  # until it is known what its CRs are

    def changed(self, piece: bytes, is_last: bool) -> bytes:
        if b"\n" in piece:
            if self._has_line_feeds is False:
                raise past_limit("the first line", MAX_ITEM_BYTES, "bytes", self._source, 1)
            self._has_line_feeds = True
        if not self._held and b"\r" not in piece:
            return piece
        self._held += piece
        if is_last and self._has_line_feeds and self._held.endswith(b"\r"):
            self._held += b"\n"
        if self._has_line_feeds is None:
            if not is_last and len(self._held) <= MAX_ITEM_BYTES:
                return b""
            self._has_line_feeds = False
        data, may_start_crlf = bytes(self._held), self._has_line_feeds and piece.endswith(b"\r")
        self._held = bytearray(b"\r" if may_start_crlf else b"")
        return with_line_feeds(data, self._has_line_feeds)


def read_blocks(
    path: FilePath, split: Splitter, max_lines: int = MAX_LINES, scale: int = 1
) -> Generator[Block, None, None]:
    """Stream an input. A byte order mark is dropped, and line ends become LF."""
    source = source_name(path)
    with open_input(path) as (file, raw):
        size = 0 if path == "-" else regular_size(raw)
        shared_path = shareable_path(os.fspath(path)) if size >= _WORTH_REOPENING else None
        stamp = stamp_of(raw) if size else None
        rest, offset, line, taken, line_ends = b"", 0, 1, 0, _LineEnds(source)
        read = guarded_read(file, source)
        while True:
            # Doubling keeps the time for a long item linear.
            wanted = max(scale * BLOCK_BYTES, min(len(rest), MAX_ITEM_BYTES - len(rest)))
            fresh = read(wanted)
            is_last = len(fresh) < wanted
            if stamp:
                check_unchanged(raw, stamp, source)
            if not taken and fresh.startswith(BOM):
                fresh, offset = fresh[len(BOM) :], len(BOM)
            taken += len(fresh)
            if (changed := line_ends.changed(fresh, is_last)) is not fresh:
                shared_path = None
            data = rest + changed
            if is_last and data and not data.endswith(b"\n"):
                data, shared_path = data + b"\n", None
            starts, lines = split(data, line, is_last)
            stop = starts[-1]
            if (starts[1] if stop else len(data)) > MAX_ITEM_BYTES:
                raise past_limit("the item here", MAX_ITEM_BYTES, "bytes", source, line)
            if lines[-1] - 1 > max_lines:
                raise past_limit("the file", max_lines, "lines", source)
            if stop:
                origin = Origin(shared_path, stamp, offset) if shared_path and stamp else None
                # Of a pipe we know only that more is coming; of a .gz file, the ratio so far.
                expected = taken * size / raw.tell() if size else max(2 * taken, _PIPE_BYTES)
                total = offset + stop if is_last else max(expected, taken + 1)
                yield Block(source, data, starts, lines, origin, 1 / total)
            if is_last:
                return
            rest, offset, line = data[stop:], offset + stop, lines[-1]


def peeked(
    blocks: Generator[Block, None, None],
) -> tuple[Block | None, Generator[Block, None, None]]:
    """The first block if there is one, and all of them still to be read."""
    first = next(blocks, None)

    def again() -> Generator[Block, None, None]:
        with closing(blocks):
            yield from filter(None, [first])
            yield from blocks

    return first, again()


def read_whole(path: FilePath, limit: int | None = None) -> bytes:
    """A file that has to be parsed in one piece, checked to be UTF-8, less any byte order mark."""
    return checked_text(read_bytes(path, limit or MAX_WHOLE_BYTES), source_name(path))


def checked_text(data: bytes, source: str) -> bytes:
    data = data.removeprefix(BOM)
    return Block(source, data, array("q", [0, len(data)]), [1]).read()


def join_blocks(blocks: Iterable[Block], limit: int, source: str) -> bytes:
    return join_within((b.read()[b.starts[0] : b.starts[-1]] for b in blocks), limit, source)


def read_text(path: FilePath, limit: int = _MAX_TEXT_BYTES) -> str:
    """The whole of a small file."""
    with closing(read_blocks(path, split_lines)) as blocks:
        return join_blocks(blocks, limit, source_name(path)).decode()
