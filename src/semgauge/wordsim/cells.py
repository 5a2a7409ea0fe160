"""Finds the rows of word pairs in a file, however a person or a spreadsheet has saved it."""

from __future__ import annotations

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile
from operator import itemgetter
from typing import Any, NamedTuple

from semgauge.errors import InputError
from semgauge.io.blocks import read_whole
from semgauge.io.inputs import FilePath, source_name
from semgauge.io.short_lines import short_lines
from semgauge.wordsim.frame import RANDOM, TYPES
from semgauge.wordsim.matlab import read_mat

MAX_BYTES = 1 << 28
MAX_LINES = 5_000_000
MAX_LINE_BYTES = 50_000
LEFT_OUT = -1
TYPE_NUMBERS = {name: number for number, name in enumerate(TYPES)}
TYPE_NUMBERS |= {"random-n": RANDOM, "random-v": RANDOM, "random-j": RANDOM, "?": LEFT_OUT}
_NO_ANSWER = ("", "na", "n/a", "#n/a", "null", "none")
_HEADING = re.compile(
    r"\b(sim|judg|relatedness|av(g|erage)\b"
    r"|(type|rel|relation|score|human|gold|mean|label|rating|value)s?\b)"
)
_COLUMN_NAMES = [
    re.compile(names, re.IGNORECASE)
    for names in (
        r"target|(word|term|w)[ _]?1|word[ _]?a",
        r"relatum|(word|term|w)[ _]?2|word[ _]?b",
        r"type|rel|relation|label|rating|judge?ment|(human|gold).*",
        r"score|sim|similarity|simlex\d*|cosine|prediction",
    )
]
# Of a column of numbers that tells about the ratings, and is not one.
_ABOUT_RATINGS = re.compile(
    r"\b(sd|std|stdev|dev|deviation|var|variance|n|num|count|judges|raters)\b"
)
_SAMPLE_ROWS = 50

Row = Sequence[str]


class Cells(NamedTuple):
    """Columns of text: target, relatum, type or human score, and for a frame the score."""

    source: str
    columns: list[list[str]]
    lines: Sequence[int]

    def error(self, row: int, cause: str) -> InputError:
        return InputError(cause, self.source, self.lines[row])


def to_number(text: str) -> float | None:
    """NaN for no answer, and None for what is no number."""
    text = text.strip()
    if text.lower() in _NO_ANSWER:
        return math.nan
    try:
        return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None


def read_cells(path: FilePath, is_frame: bool) -> Cells:
    """A data set has no scores, and may have other columns around its third field."""
    source = source_name(path)
    if source.lower().removesuffix(".gz").endswith(".mat"):
        return _select(source, read_mat(path), is_frame)
    data = short_lines(read_whole(path, MAX_BYTES), source, MAX_LINES, MAX_LINE_BYTES)

    def reader(delimiter: str) -> Any:
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8")
        return csv.reader(text, delimiter=delimiter, skipinitialspace=True)

    def likeness(delimiter: str) -> int:
        sample = _without_index(list(islice(reader(delimiter), _SAMPLE_ROWS)))
        return sum(
            _has_gold(_unpadded(row), is_frame) or bool(_named_places(row, is_frame))
            for row in sample
        )

    try:
        lines = reader(max(";\t, ", key=likeness))
        rows = list(map(tuple, lines))  # the garbage collector would go over lists again and again
    except csv.Error as error:
        raise InputError(
            f"cannot read the rows, perhaps for an unclosed quote: {error}", source
        ) from None
    if lines.line_num != len(rows):
        line = next(n for n, row in enumerate(rows, 1) if any("\n" in cell for cell in row))
        raise InputError("a quote is not closed on its line", source, line)
    return _select(source, rows, is_frame)


def _is_number(text: str) -> bool:
    number = to_number(text)
    return number is not None and not math.isnan(number)


def _unpadded(row: Row) -> Row:
    filled = [place for place, cell in enumerate(row) if cell.strip()]
    return row[filled[0] : filled[-1] + 1] if filled else []


def _margin(row: Row) -> int:
    return row.index(_unpadded(row)[0])


def _is_gold(cell: str) -> bool:
    return cell.strip().lower() in TYPE_NUMBERS or _is_number(cell)


def _has_gold(row: Row, is_frame: bool) -> bool:
    return any(map(_is_gold, row[2:3] if is_frame else row[2:]))


def _is_heading(row: Row) -> bool:
    """Tell a title or a header from a first row, even a malformed one."""
    if list(row) == list(map(str, range(len(row)))):  # blank, or pandas' default names of columns
        return True
    if len(row) == 1:  # perhaps a row with another separator
        return not _has_gold(re.split(r"[;,\t]", row[0]), True)
    if _has_gold(row, False) or (len(row) > 3 and to_number(row[3]) is not None and row[3].strip()):
        return False
    if len(row) == 3 and not any(" " in cell.strip() for cell in row):
        return _is_gold_heading(row[2:])
    return True


def _lacks_gold(row: Row, below: Row) -> bool:
    """Whether what passed for a heading, just above the first row, is a pair with a bad gold."""
    cells = [cell.strip() for cell in _unpadded(row)]
    if len(row) < 3 or len(cells) not in (2, 3) or cells == ["0", "1", "2"]:
        return False
    if _margin(row) != _margin(below):  # such as a row of units
        return False
    return not (_COLUMN_NAMES[1].fullmatch(cells[1]) or _is_gold_heading(cells[2:]))


def _is_gold_heading(cells: Row) -> bool:
    return any(_HEADING.search(cell.lower().replace("_", " ")) for cell in cells)


def _is_about_ratings(heading: str) -> bool:
    return bool(_ABOUT_RATINGS.search(heading.lower().replace("_", " ")))


def _named_places(row: Row, is_frame: bool) -> list[int]:
    """The columns that we need, if this is a header that names each of them once."""
    found = [
        [place for place, cell in enumerate(row) if name.fullmatch(cell.strip())]
        for name in _COLUMN_NAMES
    ]
    found[2] = [place for place in found[2] if not _is_about_ratings(row[place])]
    if not is_frame:  # a data set's scores are the human ones
        found[2:] = [found[2] + found[3]]
    return [places[0] for places in found] if all(len(places) == 1 for places in found) else []


def _by_header(source: str, rows: Sequence[Row], is_frame: bool) -> Sequence[Row]:
    """If a header names the columns: just those, in our order, and with the headings blank."""
    titles = takewhile(lambda row: not _has_gold(_unpadded(row), False), rows[:_SAMPLE_ROWS])
    top = rows[: len(list(titles)) + 1]  # a header may number the raters' columns
    header = next((row for row in top if _named_places(row, is_frame)), [])
    if (places := _named_places(header, is_frame)) == list(range(len(header))):
        return rows  # there is none, or nothing to do
    number = rows.index(header) + 1
    width = max(place for place, cell in enumerate(header) if cell.strip()) + 1
    picked: list[Row] = [[]] * number
    for line, row in enumerate(rows[number:], number + 1):
        if "".join(row[width:]).strip():
            raise InputError("the row has more fields than the header", source, line)
        picked.append(tuple([row[place] for place in places if place < len(row)]))
    return picked


def _without_index(rows: Sequence[Row]) -> Sequence[Row]:
    """Less a first column of ids, or of the rows' numbers, which pandas saves with no name."""
    sample = [row for row in rows[:_SAMPLE_ROWS] if len(row) > 3 and row[0].strip().isdecimal()]
    before_words = sum(not _is_number(row[1]) and not _is_gold(row[2]) for row in sample)
    has_ids = 2 * before_words > sum(_has_gold(row, False) for row in rows[:_SAMPLE_ROWS]) > 0
    if not has_ids and len(rows) > 1 and len(rows[0]) > 3 and not rows[0][0] and all(rows[0][1:]):
        has_ids = all(row[0].isdecimal() for row in rows[1:] if row)
    return [row[1:] for row in rows] if has_ids else rows


def _gold_place(source: str, headings: Sequence[Row], rows: Sequence[Row], margin: int) -> int:
    """In a data set: of the columns that mostly have numbers or types, the first that may be it."""
    sample = [row for row in rows[:_SAMPLE_ROWS] if _unpadded(row)]
    places = [
        place
        for place in range(margin + 2, max(map(len, sample)))
        if 2 * sum(any(map(_is_gold, row[place : place + 1])) for row in sample) >= len(sample)
    ]
    if len(places) < 2:
        return places[0] if places else margin + 2
    for line, header in enumerate(headings, 1):
        names = {place: header[place] for place in places if place < len(header) and header[place]}
        if len(names) < 2:
            continue
        for place, name in names.items():
            if _is_gold_heading([name]) and not _is_about_ratings(name):
                return place
        cause = f"any of {', '.join(list(names.values())[:5])} could be the human score"
        raise InputError(f"{cause}; name that column 'score'", source, line)
    return places[0]


def _select(source: str, rows: Sequence[Row], is_frame: bool) -> Cells:
    rows = _without_index(_by_header(source, rows, is_frame))
    first = next((n for n, row in enumerate(rows) if not _is_heading(_unpadded(row))), None)
    if first is None:
        expected = "target;relatum;type or human score" + ";score" * is_frame
        raise InputError(f"there are no rows of {expected}", source)
    if first and _lacks_gold(rows[first - 1], rows[first]):
        first -= 1
    lines: Sequence[int] = range(first + 1, len(rows) + 1)
    headings, rows = rows[:first], rows[first:]
    margin = _margin(rows[0])
    places = [margin, margin + 1]
    if is_frame:
        places += [margin + 2, margin + 3]
    else:
        places.append(_gold_place(source, headings, rows, margin))
    least = most = places[-1] + 1
    if not is_frame:
        sizes = Counter(len(filled) for row in rows[:_SAMPLE_ROWS] if (filled := _unpadded(row)))
        most = max(least, margin + sizes.most_common(1)[0][0])
    if margin or set(map(len, rows)) != {least} or not all(map(itemgetter(0), rows)):
        kept = [number for number, row in enumerate(rows) if "".join(row).strip()]
        rows, lines = [rows[number] for number in kept], [lines[number] for number in kept]
        for line, row in zip(lines, rows, strict=True):
            if len(row) < least or "".join([*row[:margin], *row[most:]]).strip():
                cause = f"expected {most - margin} fields, but found {len(_unpadded(row))}"
                raise InputError(cause, source, line)
        if not is_frame and not first and all(_is_split_number(row[least - 1 :]) for row in rows):
            cause = "the scores seem to be cut at a decimal comma; use points, or add a header"
            raise InputError(cause, source, lines[0])
    return Cells(source, [list(map(itemgetter(place), rows)) for place in places], lines)


def _is_split_number(cells: Row) -> bool:
    return len(cells) == 2 and all(map(str.isdecimal, cells))
