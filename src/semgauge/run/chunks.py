"""Cuts parallel inputs, from files or from memory, into chunks of the same items."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import ExitStack, closing
from typing import Any, NamedTuple, cast

from semgauge.errors import InputError
from semgauge.io.blocks import Block, Splitter, read_blocks
from semgauge.io.inputs import FilePath, source_name

SYSTEM = "system"  # starts the role of each input that is a system's output
CHUNK_BYTES = 3 << 19
MIN_CHUNK_SECONDS = 0.002
MAX_CHUNK_SECONDS = 0.02


class Items:
    """Consecutive items of a list that the caller passed as the argument `source`."""

    __slots__ = ("first", "source", "values")

    def __init__(self, source: str, values: list[Any], first: int = 0) -> None:
        self.source = source
        self.values = values
        self.first = first

    def __len__(self) -> int:
        return len(self.values)

    def cut(self, start: int, stop: int) -> "Items":
        return Items(self.source, self.values[start:stop], self.first + start)

    def error(self, index: int, cause: str, line_within: int = 0) -> InputError:
        line = line_within + 1 if line_within else None
        return InputError(cause, f"{self.source}[{self.first + index}]", line)


Part = Block | Items


class Chunk(NamedTuple):
    first: int  # the index of its first item in the job
    size: int
    parts: Mapping[str, Part]  # the same items of each input, by the input's role
    share: float  # of the whole job, roughly
    seconds: float  # on one core, roughly
    check_only: bool = False  # the job has failed, and only looks for further faults
    explained: Sequence[int] = ()  # the indices in the job of its items that are to be explained

    def of_system(self, system: int) -> "Chunk":
        """Less the other systems' parts."""
        others = [role for role in self.parts if role.startswith(SYSTEM)]
        del others[system]
        return self._replace(parts={r: p for r, p in self.parts.items() if r not in others})

    def by_reference(self) -> "Chunk":
        """Less the data that another process can read for itself."""
        return self._changed("by_reference")

    def loaded(self) -> "Chunk":
        return self._changed("loaded")

    def _changed(self, method: str) -> "Chunk":
        parts = {
            role: getattr(part, method)() if hasattr(part, method) else part
            for role, part in self.parts.items()
        }
        return self._replace(parts=parts)

    def held_bytes(self) -> int:
        return sum(part.held_bytes() for part in self.parts.values() if isinstance(part, Block))

    def cut(self, start: int, stop: int) -> "Chunk":
        parts = {role: part.cut(start, stop) for role, part in self.parts.items()}
        fraction = (stop - start) / self.size
        return Chunk(
            self.first + start, stop - start, parts, self.share * fraction, self.seconds * fraction
        )

    def divided(self) -> "Generator[Chunk, None, None]":
        """Equal pieces: short enough to share out evenly, and long enough to be worth a task."""
        target = max(MIN_CHUNK_SECONDS, min(self.seconds / self.share / 256, MAX_CHUNK_SECONDS))
        count = max(1, min(round(self.seconds / target), self.size))
        for piece in range(count):
            yield self.cut(self.size * piece // count, self.size * (piece + 1) // count)


def as_list(name: str, values: Any) -> list[Any]:
    """The items of any ordered collection: a list, a tuple, an array, a column, a generator."""
    if type(values) is list:
        return values
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise InputError(f"expected a list, but found a {type(values).__name__}", name)
    if hasattr(values, "columns"):  # iterating it would give the names of its columns
        raise InputError("expected a list, but found a data frame; pass a column or its rows", name)
    return list(values.tolist() if hasattr(values, "tolist") else values)


def whole_chunk(parts: Mapping[str, Part], noun: str, item_seconds: float) -> Chunk:
    """Inputs of equal length, as one chunk."""
    sizes = set(map(len, parts.values()))
    size = sizes.pop()
    if sizes or not size:
        check_counts([(part.source, len(part)) for part in parts.values()], noun)
    return Chunk(0, size, parts, 1.0, size * item_seconds)


def counted_chunks(count: int, step: int, item_seconds: float) -> Generator[Chunk, None, None]:
    """`step` items at a time, for work that finds them by their indices."""
    for first in range(0, count, step):
        size = min(step, count - first)
        yield Chunk(first, size, {}, size / count, size * item_seconds)


class Stream(NamedTuple):
    """An input's items, as they are read."""

    source: str
    blocks: Generator[Block, None, None]

    @classmethod
    def of(cls, path: FilePath, split: "Splitter", scale: int = 1) -> "Stream":
        return cls(source_name(path), read_blocks(path, split, scale=scale))


def file_chunks(
    files: Mapping[str, Stream], noun: str, byte_seconds: float, scale: int = 1
) -> Generator[Chunk, None, None]:
    """Read files side by side, and then check that they all ended together.

    `scale` makes the chunks larger, for work that keeps little of them in the cache.
    """
    with ExitStack() as stack:
        cursors = [_Cursor(stack.enter_context(closing(file.blocks))) for file in files.values()]
        first = 0
        while size := min([cursor.available() for cursor in cursors]):
            # With many files, a block of each would make a chunk too large for the cache.
            pieces = 1 + sum([cursor.bytes_for(size) for cursor in cursors]) // (
                scale * CHUNK_BYTES
            )
            size = max(size // pieces, 1)
            parts = [cursor.take(size) for cursor in cursors]
            seconds = byte_seconds * sum(part.size for part in parts)
            share = parts[0].share * parts[0].size
            yield Chunk(first, size, dict(zip(files, parts, strict=True)), share, seconds)
            first += size
        counts = [
            (file.source, first + cursor.count_rest())
            for file, cursor in zip(files.values(), cursors, strict=True)
        ]
    check_counts(counts, noun)


def check_counts(counts: list[tuple[str, int]], noun: str) -> None:
    """Refuse inputs of unequal length, or with no items."""
    source, expected = counts[0]
    others = [f"{other} has {count}" for other, count in counts if count != expected]
    if others:
        raise InputError(
            f"unequal numbers of {noun}: {source} has {expected}, but {', '.join(others[:3])}"
        )
    if not expected:
        raise InputError(f"there are no {noun}", source)


class _Cursor:
    """A place in a stream of blocks."""

    def __init__(self, blocks: Iterator[Block]) -> None:
        self._blocks = blocks
        self._block: Block | None = None
        self._taken = self._size = 0

    def available(self) -> int:
        """The items left in the current block, or in the next one; 0 at the end."""
        if self._taken == self._size:
            self._block = next(self._blocks, None)
            self._taken, self._size = 0, len(self._block or ())
        return self._size - self._taken

    def bytes_for(self, count: int) -> int:
        starts = cast(Block, self._block).starts
        return starts[self._taken + count] - starts[self._taken]

    def take(self, count: int) -> Block:
        self._taken += count
        return cast(Block, self._block).cut(self._taken - count, self._taken)

    def count_rest(self) -> int:
        """The items that are left, less the blank ones at the end."""
        seen = count = 0
        while size := self.available():
            if filled := self.take(size).count_to_last_filled():
                count = seen + filled
            seen += size
        return count
