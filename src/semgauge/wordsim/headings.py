"""Tells the titles and the header of a table of word pairs from its rows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from semgauge.io.delimited import (
    MISSING,
    SAMPLE_ROWS,
    Row,
    Table,
    matching_places,
    plain_name,
    to_number,
    width,
)
from semgauge.wordsim.frame import TYPE_NUMBERS

_WORDS = (  # what the two words' columns may be called, with the surest names first
    ("target|(word|term|w) ?1|word ?a", "relatum|(word|term|w) ?2|word ?b"),
    ("concept", "relatum"),
    (
        "(concept|lemma|verb|noun) ?[1a]|first( word)?",
        "(concept|lemma|verb|noun) ?[2b]|second( word)?",
    ),
    ("(phrase|text|sent(ence)?) ?[1a]", "(phrase|text|sent(ence)?) ?[2b]"),
)
GOLD_WORD = re.compile(
    r"\b(sim|judg|relatedness|av(g|erage)\b"
    r"|(type|rel|relation|score|human|gold|mean|label|rating|value)s?\b)"
)


@lru_cache(1024)
def is_gold(cell: str) -> bool:
    """Whether it is a number or a type."""
    text = cell.lower()
    is_number = text not in MISSING and to_number(text) is not None
    return is_number or text in TYPE_NUMBERS or text == "?"


def is_pair(cells: Row) -> bool:
    return sum(map(bool, cells)) >= 3 and any(map(is_gold, cells))


def named_words(header: Row) -> list[list[int]]:
    """The places that the header calls the first word, and the second; nothing if it lacks one."""
    return next(filter(all, (matching_places(header, names) for names in _WORDS)), [])


def below_headings(table: Table, names: Sequence[str] = ()) -> Table:
    """The header is the line that names the words, or else the fullest above the first pair.

    `names` are patterns for the columns that the user asked for.
    """
    top = list(takewhile(_is_heading, table.rows[:SAMPLE_ROWS]))
    for row, cells in enumerate(table.rows[: len(top) + 1]):  # it may number the raters' columns
        if all(matching_places(cells, names)) if names else named_words(cells):
            table = table.below(row)
            if table.rows and not any(table.rows[0][:2]) and _is_heading(table.rows[0]):  # units
                table = table.only(line > table.lines[0] for line in table.lines)
            return table
    while 0 < len(top) < len(table.rows) and _lacks_gold(table, len(top) - 1):
        top.pop()
    if top:
        row = max(reversed(range(len(top))), key=lambda row: sum(map(bool, top[row])))
        table, last = table.below(row), table.lines[len(top) - 1]
        table = table.only(line > last for line in table.lines)
    return table if len(table.header) >= 3 else table._replace(header=(), header_line=None)


def _is_heading(row: Row) -> bool:
    cells = row[_margin(row) : width(row)]
    if len(cells) == 1:  # perhaps a pair with another separator
        cells = re.split("[;,\t]", cells[0])[:3]
    is_by_pandas = list(cells) == list(map(str, range(len(cells))))
    return is_by_pandas or not (is_pair(cells) or any(map(is_gold, cells[2:])))


def _lacks_gold(table: Table, row: int) -> bool:
    """Whether what passed for a heading, just above the first pair, is a pair with a bad gold."""
    cells, below = table.rows[row : row + 2]
    start = _margin(below)
    is_in_line = table.lines[row] + 1 == table.lines[row + 1] and _margin(cells) == start
    if not is_in_line or len(cells) < start + 3 or not cells[start + 1]:
        return False
    golds = [x.lower() for x, y in zip(cells, below, strict=False) if is_gold(y)]
    is_short = all(cell.lower() in MISSING for cell in cells[start + 3 :])
    is_named = any(GOLD_WORD.search(plain_name(cell)) or cell == "2" for cell in cells[start + 2 :])
    return not is_named and (is_short or MISSING.issuperset(golds))


def _margin(row: Row) -> int:
    return next((place for place, cell in enumerate(row) if cell), 0)
