"""Reads a file of users' own scores: a delimited table of system, item and the scores."""

from __future__ import annotations

import csv
import io
import re
import sys
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np

from semgauge.errors import InputError
from semgauge.io.delimited import MISSING, Table, read_table
from semgauge.results.score_input import EXPECTED, KEY_COLUMNS, ScoreLists, from_rows, other_columns

_NUMBER_LIKE = re.compile(r"\W*\d[\W\deE]*")  # so that "85%" is refused, and not taken for text
_PIECE_BYTES = 1 << 16


def read_scores(data: bytes, source: str) -> ScoreLists:
    """A column whose first values are mostly not numbers is the items' text."""
    systems: list[str] = []
    items: list[str] = []
    lines = array("q")
    numbers: dict[int, array[float]] = defaultdict(lambda: array("d"))  # by the column's place
    texts: dict[int, list[str]] = {}
    for table in _tables(data, source):
        for place in other_columns(table.header, table.places):
            if place not in texts and _is_text(table, place) and np.isnan(numbers[place]).all():
                texts[place] = [""] * len(numbers.pop(place))
            if place in texts:
                texts[place] += table.column(place)
            else:
                noun = f"a number under {table.header[place]!r}"
                numbers[place].fromlist(table.numbers(place, noun))
        systems += map(sys.intern, table.column(table.places[0]))
        items += map(sys.intern, table.column(table.places[1]))
        lines.extend(table.lines)
    scores = [(table.header[place], np.asarray(column)) for place, column in numbers.items()]

    def error(row: int, cause: str) -> InputError:
        return InputError(cause, source, lines[row])

    return from_rows(systems, items, scores, list(texts.values()), source, error)


def _tables(data: bytes, source: str) -> Iterator[Table]:
    """Some rows at a time, each filled to the header's width: all cells would take much memory."""
    header, delimiters, shift = io.StringIO(), "\t;,", 0
    for piece in _pieces(data):
        text = header.getvalue().encode() + piece
        try:
            table = read_table(text, source, KEY_COLUMNS, delimiters, multiline=True)
        except InputError as error:
            raise InputError(error.cause, source, error.line and error.line + shift) from None
        if not table.places:
            raise InputError(f"{EXPECTED}, or else what --json prints", source)
        rows, width = table.rows, len(table.header)
        if min(map(len, rows), default=width) < width:
            rows = [(*row, *[""] * (width - len(row))) for row in rows]
        yield table._replace(rows=rows, lines=[line + shift for line in table.lines])
        header, delimiters = io.StringIO(), table.delimiter
        csv.writer(header, delimiter=delimiters, lineterminator="\n").writerow(table.header)
        shift += text.count(b"\n") - header.getvalue().count("\n")


def _pieces(data: bytes) -> Iterator[bytes]:
    """Each ends with a line, and never within quotes."""
    start, stop, quotes = 0, 0, 0
    while end := data.find(b"\n", max(stop, start + _PIECE_BYTES)) + 1:
        stop, quotes = end, quotes + data.count(b'"', stop, end)
        if quotes % 2 == 0:
            yield data[start:stop]
            start = stop
    yield data[start:]


def _is_text(table: Table, place: int) -> bool:
    cells = (row[place] for row in table.rows)
    known = set(islice((cell for cell in cells if cell.lower() not in MISSING), 200))
    return 2 * sum(bool(_NUMBER_LIKE.fullmatch(cell)) for cell in known) < len(known)
