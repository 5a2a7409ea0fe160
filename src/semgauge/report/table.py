"""A table, in every format."""

from __future__ import annotations

import csv
import html
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from semgauge.io.plain import data_frame
from semgauge.report.cells import Cell, Score, number_text, plain_columns
from semgauge.report.columns import aligned
from semgauge.report.text import one_line

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after the end of a row or a rule, these would start its argument
    "]": "{]}",
    "*": "{*}",
    '"': r"\texttt{\char34}",  # these two would become curly quotes
    "`": r"\`{}",
}
_LATEX_MARKS = {"better": r"$^{\uparrow}$", "worse": r"$^{\downarrow}$"}


@dataclass(frozen=True)
class Table:
    """It prints as text, and shows as a table in a notebook."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    names: int = 1  # the leading columns that name a row
    note: str = ""
    turned: bool = False  # shown with rows and columns swapped, for its width; never so as data

    def __repr__(self) -> str:
        return self.to_text()

    def to_text(self) -> str:
        has_marks = any(isinstance(x, Score) and x.mark for row in self.rows for x in row)

        def score(cell: Score) -> str:
            return f"{cell.number}{cell.mark:{int(has_marks)}} {cell.interval}".removesuffix(" ")

        lines = aligned(self._shown(str, score if has_marks else _plain_score), self.names)
        return "\n".join(
            filter(None, [one_line(self.title), *map(str.rstrip, lines), one_line(self.note)])
        )

    def to_markdown(self) -> str:
        def score(cell: Score) -> str:
            number = f"**{cell.number}**" if cell.is_best else cell.number
            return f"{number}{cell.mark} {cell.interval}".rstrip()

        header, *rows = self._shown(_markdown, score, lambda text: text.replace("<", "&lt;"))
        rule = ["---" if place < self.names else "--:" for place in range(len(header))]
        grid = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        title, note = (_markdown(one_line(text)) for text in (self.title, self.note))
        return "\n\n".join(filter(None, [f"**{title}**", grid, note]))

    def to_latex(self) -> str:
        """A tabular for the booktabs package, with the title and the note as comments."""

        def number(text: str) -> str:
            return re.sub("[-+<]", r"$\g<0>$", text)

        def score(cell: Score) -> str:
            text = rf"\textbf{{{number(cell.number)}}}" if cell.is_best else number(cell.number)
            interval = cell.interval and rf" {{\scriptsize {number(cell.interval)}}}"
            return text + _LATEX_MARKS.get(cell.verdict or "", "") + interval

        header, *rows = self._shown(_latex, score, number)
        layout = "l" * self.names + "r" * (len(header) - self.names)
        top, *body = (" & ".join(row) + r" \\" for row in (header, *rows))
        comments = [f"% {one_line(text)}" for text in (self.title, self.note) if text]
        lines = [rf"\begin{{tabular}}{{{layout}}}", r"\toprule", top, r"\midrule", *body]
        return "\n".join([*comments, *lines, r"\bottomrule", r"\end{tabular}"])

    def to_html(self) -> str:
        def score(cell: Score) -> str:
            text = f"<b>{cell.number}</b>" if cell.is_best else cell.number
            mark = cell.mark and f'<span class="{cell.verdict}">{cell.mark}</span>'
            return text + mark + (cell.interval and f" <small>{cell.interval}</small>")

        def line(tag: str, row: list[str]) -> str:
            sides = ["left"] * self.names + ["right"] * (len(row) - self.names)
            pairs = zip(sides, row, strict=True)
            cells = (f'<{tag} style="text-align:{side}">{x}</{tag}>' for side, x in pairs)
            return f"<tr>{''.join(cells)}</tr>"

        header, *rows = self._shown(_html, score, html.escape)
        body = "\n".join(line("td", row) for row in rows)
        note = self.note and f"<p><small>{_html(self.note)}</small></p>"
        return (
            f'<table class="tex2jax_ignore mathjax_ignore"><caption>{_html(self.title)}</caption>\n'
            f"<thead>{line('th', header)}</thead>\n<tbody>{body}</tbody></table>{note}"
        )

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
        columns = [
            column
            for place, name in enumerate(self.header)
            for column in plain_columns(name, [row[place] for row in self.rows])
        ]
        names, values = zip(*columns, strict=True)
        rows = list(map(list, zip(*values, strict=True)))
        return {"title": self.title, "note": self.note, "columns": list(names), "rows": rows}

    def to_json(self) -> str:
        import msgspec

        return msgspec.json.encode(self.to_dict()).decode()

    def to_pandas(self) -> Any:
        data = self.to_dict()
        return data_frame(data["rows"], columns=data["columns"])

    def _shown(
        self,
        text: Callable[[str], str],
        score: Callable[[Score], str],
        number: Callable[[str], str] = str,
    ) -> list[list[str]]:
        def show(cell: Cell) -> str:
            if isinstance(cell, str):
                return text(one_line(cell))
            return score(cell) if isinstance(cell, Score) else number(number_text(cell))

        rows = [list(map(show, row)) for row in (self.header, *self.rows)]
        if self.turned:
            rows[0][0] = ""
            return list(map(list, zip(*rows, strict=True)))
        return rows


def _plain_score(cell: Score) -> str:
    return f"{cell.number} {cell.interval}".rstrip()


def _latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(str.maketrans(_LATEX)))


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$@]|(?<=\w):(?=//)|(?<=www)\.", r"\\\g<0>", text)


def _html(text: str) -> str:
    return html.escape(one_line(text))
