"""Cells in the rows and columns in which they are shown, and ways to fit them into a width."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from semgauge.report.cells import Cell, Score, number_text
from semgauge.report.text import shortened, width

_SHORTEST_TEXT, _LONGEST_HEADING = 12, 40

Width = Callable[["Grid"], float]


class Grid(NamedTuple):
    columns: Sequence[Sequence[Cell]]  # each with its heading first
    names: int  # the leading columns that name a row
    #: For each column, the heading above it and its neighbours, or "".
    spans: Sequence[str] = ()

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        return list(zip(*self.columns, strict=True))

    def only(self, start: int, stop: int) -> Grid:
        """The names, and these other columns."""
        kept = [*range(self.names), *range(start, min(stop, len(self.columns)))]
        spans = [self.spans[place] for place in kept] if self.spans else ()
        return Grid([self.columns[place] for place in kept], self.names, spans)

    def with_texts_of(self, most: int) -> Grid:
        def cut(cell: Cell, most: int) -> Cell:
            return shortened(cell, most) if isinstance(cell, str) else cell

        heading = min(most, _LONGEST_HEADING)
        columns = [[cut(x[0], heading), *[cut(cell, most) for cell in x[1:]]] for x in self.columns]
        return self._replace(columns=columns)

    def fitted(self, room: float, width_of: Width, longest: int) -> Iterator[Grid]:
        """Texts are cut down to `longest`, and the columns go on in further grids.

        Texts are cut further if that spares a grid, or if there would be no room for numbers.
        """
        grid = self.with_texts_of(longest)
        for most in range(longest - 4, _SHORTEST_TEXT - 1, -4):
            if width_of(grid) <= room:
                break
            shorter = self.with_texts_of(most)
            spares_one = width_of(self.with_texts_of(_LONGEST_HEADING)) <= room
            if spares_one or width_of(grid.only(self.names, self.names + 1)) > room * 0.8:
                grid = shorter
        start = self.names
        for stop in range(start + 1, len(self.columns)):
            if width_of(grid.only(start, stop + 1)) > room:
                yield grid.only(start, stop)
                start = stop
        yield grid.only(start, len(self.columns))


def parts(cell: Cell) -> tuple[str, str, str]:
    """Its text or number, its mark, and its deviation and interval."""
    if isinstance(cell, Score):
        return cell.number, cell.mark, cell.spread
    return cell if isinstance(cell, str) else number_text(cell), "", ""


def text_lines(grid: Grid) -> list[str]:
    """Numbers, marks and intervals each line up."""
    columns = [_text_column(x, place < grid.names) for place, x in enumerate(grid.columns)]
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]


def text_width(grid: Grid) -> int:
    return max(map(width, text_lines(grid)))


def _text_column(column: Sequence[Cell], is_name: bool) -> list[str]:
    heading, *cells = map(parts, column)
    number, mark, interval = (max((width(x[i]) for x in cells), default=0) for i in range(3))
    if is_name:
        room = max(number, width(heading[0]))
        return [text + " " * (room - width(text)) for text, _, _ in (heading, *cells)]
    texts = [heading[0] + " " * (0 if interval else mark)]
    texts += [f"{a}{b:{mark or ''}}{c:>{interval + 1 if interval else ''}}" for a, b, c in cells]
    room = max(map(width, texts)) + 1
    return [" " * (room - width(text)) + text for text in texts]
