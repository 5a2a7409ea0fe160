"""A table, in every format."""

from __future__ import annotations

import csv
import html
import io
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal

from semgauge.io.plain import data_frame
from semgauge.report.cells import Cell, Score, plain_columns
from semgauge.report.grid import Grid, parts, text_lines, text_width
from semgauge.report.latex import latex_lines
from semgauge.report.text import one_line, width

LINE_WIDTH = 120
_LONGEST_TEXT = 88


@dataclass(frozen=True)
class Table:
    """A table of results. It prints as text, and shows as a table in a notebook."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    names: int = 1  # the leading columns that name a row
    note: str = ""
    #: When it is shown with rows and columns swapped. As data it never is.
    turn: Literal["never", "if wide", "always"] = "never"
    #: For each column, the metric that LaTeX names above it, since there the title is a comment.
    spans: Sequence[str] = ()

    def __repr__(self) -> str:
        return self.to_text()

    def to_text(self) -> str:
        """Lines of at most 120 columns. Long texts are cut, and a wide table goes on below."""
        blocks = [
            "\n".join(text_lines(block))
            for grid in self._grids()
            for block in grid.fitted(LINE_WIDTH, text_width, _LONGEST_TEXT)
        ]
        return "\n".join([*_wrapped(self.title), "\n\n".join(blocks), *_wrapped(self.note)])

    def to_markdown(self) -> str:
        """A pipe table. A mark stands before its number, so that the digits line up."""

        def show(cell: Cell) -> str:
            number, mark, interval = parts(cell)
            if isinstance(cell, str):
                return _markdown(cell)
            number = f"**{number}**" if isinstance(cell, Score) and cell.is_best else number
            return f"{mark}{number} {interval}".rstrip().replace("<", "&lt;")

        blocks = [f"**{_markdown(self.title)}**"]
        for grid in self._grids():
            header, *rows = (list(map(show, row)) for row in grid.rows)
            rule = ["---" if place < grid.names else "--:" for place in range(len(header))]
            blocks.append("\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows)))
        return "\n\n".join(filter(None, [*blocks, _markdown(self.note)]))

    def to_latex(self) -> str:
        """A tabular for the booktabs package, with the title and the note as comments.

        It is laid out to fit one of a paper's two columns if it can, and else the page.
        """
        comments = [f"% {one_line(text)}" for text in (self.title, self.note) if text]
        return "\n".join([*comments, *latex_lines(self._layouts())])

    def to_html(self) -> str:
        """A `<table>`, or several, with the title as the caption."""
        caption = f"<caption>{html.escape(one_line(self.title))}</caption>\n"
        tables = [
            f'<table class="tex2jax_ignore mathjax_ignore">{caption * (number == 0)}'
            f"{_html_rows(grid)}</table>"
            for number, grid in enumerate(self._grids())
        ]
        note = self.note and f"<p><small>{html.escape(one_line(self.note))}</small></p>"
        return "\n".join(tables) + note

    _repr_html_ = to_html

    def to_csv(self) -> str:
        """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
        data = self.to_dict()
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows(
            [re.sub(r"^(?= *[-=+@])", "'", one_line(x)) if isinstance(x, str) else x for x in row]
            for row in (data["columns"], *data["rows"])
        )
        return text.getvalue().removesuffix("\n")

    def to_dict(self) -> dict[str, Any]:
        """The `title`, the `note`, the names of the `columns`, and the `rows` as plain values."""
        columns = [
            column
            for place, name in enumerate(self.header)
            for column in plain_columns(name, [row[place] for row in self.rows])
        ]
        names, values = zip(*columns, strict=True)
        rows = list(map(list, zip(*values, strict=True)))
        return {"title": self.title, "note": self.note, "columns": list(names), "rows": rows}

    def to_json(self) -> str:
        """`to_dict()` as JSON."""
        import msgspec

        return msgspec.json.encode(self.to_dict()).decode()

    def to_pandas(self) -> Any:
        """A DataFrame of the columns of `to_dict()`."""
        data = self.to_dict()
        return data_frame(data["rows"], columns=data["columns"])

    def _grids(self) -> list[Grid]:
        first, *others = self._layouts()
        return others[0] if others and text_width(first[0]) > LINE_WIDTH else first

    def _layouts(self) -> list[list[Grid]]:
        """The ways to show it, the best first."""
        upright = Grid(list(zip(self.header, *self.rows, strict=True)), self.names, self.spans)
        if self.turn == "never" or not self.rows:
            return [[upright]]
        if self.names == 1:
            corner = self.spans[-1] if self.spans else ""
            turned = [Grid([[corner, *self.header[1:]], *self.rows], 1)]
        else:  # a grid for each value of the first column, such as each feature
            turned = []
            for name, run in groupby(self.rows, itemgetter(0)):
                columns = [row[1:] for row in run]
                spans = ["", *[self.spans[-1]] * len(columns)] if self.spans else ()
                turned.append(Grid([[name, *self.header[2:]], *columns], 1, spans))
        return [turned] if self.turn == "always" else [[upright], turned]


def _wrapped(text: str) -> list[str]:
    text = one_line(text)
    return textwrap.wrap(text, LINE_WIDTH // (2 if width(text) > len(text) else 1))


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$@]|(?<=\w):(?=//)|(?<=www)\.", r"\\\g<0>", one_line(text))


def _html_rows(grid: Grid) -> str:
    """Styles are inline, since a notebook has none of ours."""
    columns = []
    for place, column in enumerate(grid.columns):
        has_marks, cells = any(parts(cell)[1] for cell in column), []
        room = max(len(parts(cell)[2]) for cell in column)
        for row, cell in enumerate(column):
            text, mark, interval = (html.escape(one_line(part)) for part in parts(cell))
            text = f"<b>{text}</b>" if isinstance(cell, Score) and cell.is_best else text
            if has_marks:
                kind = cell.verdict if isinstance(cell, Score) and mark else "same"
                text += f'<span class="{kind}" style="display:inline-block;width:1em">{mark}</span>'
            if room:
                style = f"display:inline-block;min-width:{0.85 * room:.1f}ch;font-weight:400"
                text += f' <small style="{style}">{interval}</small>'
            tag, side = "td" if row else "th", "left" if place < grid.names else "right"
            cells.append(f'<{tag} style="text-align:{side}">{text}</{tag}>')
        columns.append(cells)
    header, *body = (f"<tr>{''.join(row)}</tr>\n" for row in zip(*columns, strict=True))
    return f"<thead>{header}</thead><tbody>{''.join(body)}</tbody>"
