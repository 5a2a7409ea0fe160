"""Tables for a two-column paper. They need the package booktabs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from semgauge.report.cells import Cell, Score
from semgauge.report.grid import Grid, parts

# In points. Widths are estimated for ACL's style, of 11 points, and so hold for smaller ones too.
_COLUMN, _PAGE = 219, 455
_NORMAL, _SMALL, _SCRIPT = 11, 9, 8
_LONGEST_TEXT = 72

_ESCAPES = {character: f"\\{character}" for character in "&%$#_{}"} | {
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
    "\N{RIGHTWARDS ARROW}": r"$\rightarrow$",
    "\N{HORIZONTAL ELLIPSIS}": r"\dots{}",
}
_SIGNS = {sign: f"${sign}$" for sign in "-+<"} | {
    "\N{LESS-THAN OR EQUAL TO}": r"$\leq$",
    "\N{EN DASH}": "--",
    "\N{PLUS-MINUS SIGN}": r"$\pm$",
}
_MARKS = {"better": r"\rlap{$^{\uparrow}$}", "worse": r"\rlap{$^{\downarrow}$}"}
_SMALL_START = r"{\noindent\footnotesize\setlength{\tabcolsep}{3pt}%"
_SHRINKING = [
    r"\providecommand{\resizebox}[3]{#3}% with graphicx, it shrinks if it must",
    r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
]


def latex_lines(layouts: Sequence[Sequence[Grid]]) -> Iterator[str]:
    """The first of these layouts that fits a column, or else the page, in the largest type."""
    layouts = [[grid.with_texts_of(_LONGEST_TEXT) for grid in grids] for grids in layouts]
    if len(layouts[0]) == 1 and _width(layouts[0][0], size=_NORMAL) <= _COLUMN:
        yield from _tabular(layouts[0][0], is_stacked=False)
        return
    room, grids, is_stacked = next(
        (
            (room, grids, is_stacked)
            for room in (_COLUMN, _PAGE)
            for grids in layouts
            for is_stacked in (False, True)
            if all(_width(grid, is_stacked) <= room for grid in grids)
        ),
        (_PAGE, layouts[0], True),
    )
    if room == _PAGE:
        yield "% This is wider than one of two columns, so put it in a table*."
    width_of = partial(_width, is_stacked=is_stacked)
    blocks = [block for grid in grids for block in grid.fitted(room, width_of, _LONGEST_TEXT)]
    for number, block in enumerate(blocks):
        *lines, end = _tabular(block, is_stacked)
        yield from [r"\par\medskip"] * (number > 0)
        yield from [_SMALL_START, *_SHRINKING * (room == _PAGE), *lines]
        yield end + "}" * (1 + (room == _PAGE))


def _width(grid: Grid, is_stacked: bool = False, size: int = _SMALL) -> float:
    def points(text: str, size: int) -> float:
        narrow = sum(map(text.count, ".,[] il"))
        wide = sum(x.isupper() or x in "+-mw" for x in text)
        return size * (0.52 * len(text) - 0.23 * narrow + 0.22 * wide)

    total, gap = 0.0, 12 if size == _NORMAL else 6
    for column in grid.columns:
        heading, *cells = map(parts, column)
        number = max((points(x[0], size) + 5 * bool(x[1]) for x in cells), default=0)
        interval = max((points(x[2], _SCRIPT) for x in cells), default=0)
        both = max(number, interval) if is_stacked else number + interval + 4 * bool(interval)
        total += max(both, points(heading[0], size)) + gap
    return total


def _tabular(grid: Grid, is_stacked: bool) -> list[str]:
    """An interval has a column of its own, or stands below its score. Marks take no room."""
    layout, headings, spans = "", [], []
    columns: list[list[str]] = []
    below: list[list[str]] = []
    for place, (heading, *cells) in enumerate(grid.columns):
        intervals = [(x := parts(cell)[2]) and rf"{{\scriptsize {_signed(x)}}}" for cell in cells]
        is_double = any(intervals) and not is_stacked
        has_marks = any(parts(cell)[1] for cell in cells)
        columns += [list(map(_cell, cells)), *[intervals] * is_double]
        below.append(intervals)
        headings.append(_spanning(_cell(heading), 2) if is_double else _cell(heading))
        spans += [grid.spans[place] if grid.spans else ""] * (1 + is_double)
        if is_double:
            layout += r"r@{\hspace{.7em}}r" if has_marks else r"r@{\ }r"
        else:
            layout += "l" if place < grid.names else "r"
    body = []
    for number, row in enumerate(zip(*columns, strict=True)):
        if is_stacked and any(intervals := [column[number] for column in below]):
            body += [_row(row) + "[-2pt]", _row(intervals) + "[2pt]"]
        else:
            body.append(_row(row))
    top = [rf"\begin{{tabular}}{{{layout}}}", r"\toprule", *_span_lines(spans), _row(headings)]
    return [*top, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]


def _span_lines(spans: list[str]) -> list[str]:
    cells, rules, start = [], "", 1
    for text, run in groupby(spans):
        count = len(list(run))
        cells += [_spanning(_cell(text), count)] if text else [""] * count
        rules += rf"\cmidrule(lr){{{start}-{start + count - 1}}}" * bool(text)
        start += count
    return [_row(cells), rules] if rules else []


def _spanning(text: str, count: int) -> str:
    return rf"\multicolumn{{{count}}}{{c}}{{{text}}}"


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return re.sub("-(?=-)", "-{}", cell.translate(str.maketrans(_ESCAPES)))
    number = _signed(parts(cell)[0])
    if not isinstance(cell, Score):
        return number
    mark = _MARKS.get(cell.verdict or "", "")
    return rf"\textbf{{{number}}}{mark}" if cell.is_best else number + mark


def _signed(number: str) -> str:
    return number.translate(str.maketrans(_SIGNS))
