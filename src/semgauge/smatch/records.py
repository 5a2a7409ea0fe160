"""Graphs that were loaded into memory, each with the place where it was written."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from semgauge.errors import InputError
from semgauge.io.blocks import Block
from semgauge.run.chunks import Items


class Place(NamedTuple):
    """Where a graph was written, and the fields that its format gives outside its text."""

    source: str
    line: int | None
    id: str | None = None
    snt: str | None = None
    keeps_lines: bool = True  # the lines of the graph's text are lines of the source


class Records(Items):
    """Items that need not be consecutive in their source, nor have the same source."""

    __slots__ = ("places",)

    def __init__(self, source: str, values: list[Any], places: list[Place]) -> None:
        super().__init__(source, values)
        self.places = places

    @classmethod
    def of(cls, part: Block | Items) -> Records:
        if isinstance(part, Records):
            return part
        if isinstance(part, Block):
            places = [Place(part.source, line) for line in part.lines[:-1]]
            return cls(part.source, list(map(bytes.decode, part.items())), places)
        places = [Place(f"{part.source}[{index}]", None) for index in range(len(part))]
        return cls(part.source, part.values, places)

    @classmethod
    def joined(cls, source: str, parts: Iterable[Block | Items]) -> Records:
        whole = cls(source, [], [])
        for records in map(cls.of, parts):
            whole.values += records.values
            whole.places += records.places
        return whole

    def cut(self, start: int, stop: int) -> Records:
        return Records(self.source, self.values[start:stop], self.places[start:stop])

    def error(self, index: int, cause: str, line_within: int = 0) -> InputError:
        place = self.places[index]
        line = place.line
        if line_within and place.keeps_lines:
            line = (line or 1) + line_within
        return InputError(cause, place.source, line)
