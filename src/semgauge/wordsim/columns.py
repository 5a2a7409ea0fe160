"""Finds which columns of a table have the two words, the gold and a measure's score."""

from __future__ import annotations

import re
from collections import Counter
from itertools import takewhile

from semgauge.errors import InputError
from semgauge.io import delimited
from semgauge.io.delimited import MISSING, SAMPLE_ROWS, Row, Table, named_places, width
from semgauge.wordsim.frame import RANDOM, TYPES

TYPE_NUMBERS = {name: number for number, name in enumerate(TYPES)}
TYPE_NUMBERS |= {"random-n": RANDOM, "random-v": RANDOM, "random-j": RANDOM}
_WORDS = "target|(word|term|w) ?1|word ?a", "relatum|(word|term|w) ?2|word ?b"
_HUMAN = r"type|rel|relation|label|rating|judge?ment|(human|gold)(?!.*\b(sd|std|var)).*"
_SCORE = r"score|sim|similarity|simlex\d*|cosine|prediction"
_GOLD_NAME = re.compile(
    r"\b(sim|judg|relatedness|av(g|erage)\b"
    r"|(type|rel|relation|score|human|gold|mean|label|rating|value)s?\b)"
)
_ABOUT_RATINGS = re.compile(r"\b(sd|std(ev)?|dev(iation)?|var(iance)?|n|num|count|judges|raters)\b")


def is_pair(cells: Row) -> bool:
    return sum(map(bool, cells)) >= 3 and any(map(_is_gold, cells))


def find_columns(table: Table, is_frame: bool) -> tuple[Table, tuple[int, ...]]:
    """The rows below any headings, and the places of the words, the gold and a frame's score."""
    table = _below_headings(table)
    if not table.rows:
        expected = "target;relatum;type or human score" + ";score" * is_frame
        raise InputError(f"there are no rows of {expected}", table.source)
    sample = table.rows[:SAMPLE_ROWS]
    golds = [
        place
        for place in range(max(map(len, sample)))
        if 2 * sum(any(map(_is_gold, row[place : place + 1])) for row in sample) >= len(sample)
    ]
    first = min(map(_margin, sample))
    if first in golds and not {first + 1, first + 2} & {*golds}:  # ids, or the rows' numbers
        first += 1
        if table.header and len(table.header) < min(map(width, sample)):  # R gives them no heading
            table = table._replace(header=("", *table.header))
    words = named_places(table.header, _WORDS, table.source, table.header_line)
    if is_frame:
        places = words and named_places(table.header, (*_WORDS, _HUMAN, _SCORE), table.source)
        table.check_width(len(table.header) if places else first + 4)
        return table, places or tuple(range(first, first + 4))
    words = words or (first, first + 1)
    golds = [
        x for x in golds if x not in words and (x > first or _is_gold_name(_heading(table, x)))
    ]
    gold = _gold_place(table, golds) if golds else max(words) + 1
    usual = Counter(map(width, sample)).most_common(1)[0][0]
    table.check_width(max(len(table.header) or usual, gold + 1))
    if not table.header and all(_is_split_number(row[gold:]) for row in table.rows):
        cause = "the scores seem to be cut at a decimal comma; use points, or add a header"
        raise table.error(0, cause)
    return table, (*words, gold)


def _below_headings(table: Table) -> Table:
    """The header is the line that names the words, or else the fullest above the first pair."""
    top = list(takewhile(_is_heading, table.rows[:SAMPLE_ROWS]))
    for row, cells in enumerate(table.rows[: len(top) + 1]):  # it may number the raters' columns
        if named_places(cells, _WORDS, table.source, table.lines[row]):
            table = table.below(row)
            return table.only(any(x[:2]) or any(map(_is_gold, x)) for x in table.rows)  # no units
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
    return is_by_pandas or not any(map(_is_gold, cells[2:]))


def _lacks_gold(table: Table, row: int) -> bool:
    """Whether what passed for a heading, just above the first pair, is a pair with a bad gold."""
    cells, start = table.rows[row], _margin(table.rows[row + 1])
    is_in_line = table.lines[row] + 1 == table.lines[row + 1] and _margin(cells) == start
    is_short = len(cells) > start + 2 and all(x.lower() in MISSING for x in cells[start + 3 :])
    if not (is_in_line and is_short and cells[start + 1]):
        return False
    return cells[start + 2] != "2" and not _is_gold_name(cells[start + 2])


def _gold_place(table: Table, places: list[int]) -> int:
    if len(places) == 1 or not table.header:
        return places[0]
    for place in places:
        if _is_gold_name(name := _heading(table, place)) and not _ABOUT_RATINGS.search(name):
            return place
    cause = f"any of {', '.join(_heading(table, x) for x in places[:5])} could be the human score"
    raise InputError(f"{cause}; name that column 'score'", table.source, table.header_line)


def _heading(table: Table, place: int) -> str:
    return delimited.plain_name("".join(table.header[place : place + 1]))


def _margin(row: Row) -> int:
    return next((place for place, cell in enumerate(row) if cell), 0)


def _is_gold(cell: str) -> bool:
    text = cell.lower()
    is_number = text not in MISSING and delimited.to_number(text) is not None
    return is_number or text in TYPE_NUMBERS or text == "?"


def _is_gold_name(heading: str) -> bool:
    return bool(_GOLD_NAME.search(delimited.plain_name(heading)))


def _is_split_number(cells: Row) -> bool:
    return len(cells) == 2 and all(map(str.isdecimal, cells))
