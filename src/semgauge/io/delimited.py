"""The one reader of delimited tables, however a person or a spreadsheet has saved them."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate, compress, count, islice, repeat
from operator import itemgetter
from typing import NamedTuple
from unicodedata import is_normalized, normalize

from semgauge._kernels.lines import with_line_feeds
from semgauge.errors import InputError
from semgauge.io.inputs import past_limit

MAX_LINES = 100_000_000
MAX_LINE_BYTES = 1 << 20
SAMPLE_ROWS = 50
FAILED_FORMULAS = {"#n/a", "#name?", "#div/0!", "#null!", "#num!", "#ref!", "#value!"}
MISSING = {"", "na", "n/a", "nan", "none", "null", *FAILED_FORMULAS}  # in lower case

Row = Sequence[str]


class Table(NamedTuple):
    """The filled rows below any title and header. Cells are unquoted, stripped and in NFC."""

    source: str
    rows: Sequence[Row]
    lines: Sequence[int]  # on which each row starts
    delimiter: str = "\t"
    header: Row = ()  # up to its last name
    header_line: int | None = None
    places: tuple[int, ...] = ()  # of the wanted columns, if a header names them

    def error(self, row: int, cause: str) -> InputError:
        return InputError(cause, self.source, self.lines[row])

    def only(self, is_kept: Iterable[bool]) -> Table:
        kept = list(is_kept)
        rows, lines = list(compress(self.rows, kept)), list(compress(self.lines, kept))
        return self._replace(rows=rows, lines=lines)

    def below(self, row: int) -> Table:
        """With this row as the header, less its repeats in joined files."""
        header = self.rows[row]
        table = self.only(i > row and cells != header for i, cells in enumerate(self.rows))
        return table._replace(header=header[: width(header)], header_line=self.lines[row])

    def place(self, column: str | int) -> int:
        """Of a column that the user gave by its name, or by its number from 1."""
        if str(column).strip().isdecimal() and int(column) > 0:
            return int(column) - 1
        wanted = [re.escape(plain_name(str(column)))]
        if places := named_places(self.header, wanted, self.source, self.header_line):
            return places[0]
        known = (
            f"the header has {', '.join(self.header[:20])}" if self.header else "it has no header"
        )
        raise InputError(f"there is no column {column!r}; {known}", self.source, self.header_line)

    def column(self, place: int) -> list[str]:
        try:
            return list(map(itemgetter(place), self.rows))
        except IndexError:
            row = next(row for row, cells in enumerate(self.rows) if len(cells) <= place)
            cause = f"expected {place + 1} fields, but found {len(self.rows[row])}"
            raise self.error(row, cause) from None

    def numbers(self, place: int, noun: str) -> list[float]:
        """NaN for a missing value. The decimal mark may be a comma, if it is so throughout."""
        texts = self.column(place)
        with suppress(ValueError):
            return [float(text) if text else math.nan for text in texts]
        numbers, has_points = [], "." in "".join(texts)
        for row, text in enumerate(texts):
            if (number := to_number(text)) is None:
                raise self.error(row, f"expected {noun}, but found {text!r}")
            if has_points and "," in text:
                cause = f"{text!r} has a comma where other rows have a point; use one decimal mark"
                raise self.error(row, cause)
            numbers.append(number)
        return numbers

    def check_width(self, most: int) -> None:
        """A surplus cell means that a separator was meant as text, and has shifted the rest."""
        has_longer = max(map(len, self.rows), default=0) > most
        for row, cells in enumerate(self.rows if has_longer else ()):
            if any(cells[most:]):
                cause = f"expected {most} fields, but found {width(cells)}"
                raise self.error(row, f"{cause}; quote any field with {self.delimiter!r}")


def read_table(
    data: bytes,
    source: str,
    wanted: Sequence[str] = (),
    delimiters: str = "\t;,",
    *,
    is_row: Callable[[Row], bool] = lambda cells: len(cells) > 1,
    multiline: bool = False,
) -> Table:
    """`data` is UTF-8, and `wanted` has a pattern for the `plain_name` of each needed column.

    The header is the first row that names them all. The separator is the first that gives such a
    header, or else by which most lines pass `is_row`. `multiline` lets cells span lines.
    """
    text = checked_lines(data, source).decode().replace("\ufeff", "") + "\n"
    top = [line[0] for line in islice(re.finditer(r"(?m)^.*[^\s,;].*", text), SAMPLE_ROWS)]

    def fit(delimiter: str) -> tuple[bool, int]:
        sample = [split_row(line, delimiter) for line in top]
        has_header = bool(wanted) and any(all(matching_places(cells, wanted)) for cells in sample)
        return has_header, min(sum(map(is_row, sample)), len(top) // 2 + 1)

    table = _split(text, source, max(delimiters, key=fit), multiline)
    for row, cells in enumerate(table.rows[:SAMPLE_ROWS] if wanted else ()):
        if places := named_places(cells, wanted, source, table.lines[row]):
            if any(sum(map(bool, above)) >= max(len(wanted), 3) for above in table.rows[:row]):
                cause = "this is a header, but lines above it look like rows; remove them, or it"
                raise table.error(row, cause)
            table = table.below(row)._replace(places=places)
            table.check_width(len(table.header))
            break
    return table


def checked_lines(data: bytes, source: str, first_line: int = 1) -> bytes:
    """With LF for line ends. The limits are checked before any line becomes a Python object."""
    data, start = with_line_feeds(data), 0
    while len(data) - start > MAX_LINE_BYTES:  # a stride of the limit at a time
        if (end := data.rfind(b"\n", start, start + MAX_LINE_BYTES + 1)) < 0:
            line = data.count(b"\n", 0, start) + first_line
            raise past_limit("the line", MAX_LINE_BYTES, "bytes", source, line)
        start = end + 1
    if len(data) > MAX_LINES and data.count(b"\n") > MAX_LINES:
        raise past_limit("the file", MAX_LINES, "lines", source)
    return data


def split_row(line: str, delimiter: str, multiline: bool = False) -> Row:
    """Quotes count only where they are well formed, since a name may have a stray one."""
    if '"' in line:
        found = _patterns(delimiter, multiline)[0].findall(line.strip("\n \ufeff") + "\n")
        cells = [quoted.replace('""', '"') or bare for quoted, bare in found]
    else:
        cells = line.split(delimiter if delimiter != " " else None)
    # Tuples, since the garbage collector would go over lists again and again.
    return tuple(map(str.strip if line.isascii() else clean, cells))


def clean(text: str) -> str:
    """In NFC, less padding and the byte order marks that joining files leaves."""
    return normalize("NFC", text.replace("\ufeff", "").strip())


def to_number(text: str) -> float | None:
    """NaN for a missing value, and None for what is no number."""
    try:
        return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return math.nan if text.lower() in MISSING else None


def width(cells: Row) -> int:
    """Less the empty cells with which a spreadsheet pads a row."""
    return max(compress(range(1, len(cells) + 1), cells), default=0)


def plain_name(heading: str) -> str:
    """In lower case, with spaces for underscores, and with no "#" before it."""
    return clean(heading.lower().replace("_", " ").lstrip("# "))


def named_places(
    header: Row, wanted: Sequence[str], source: str | None = None, line: int | None = None
) -> tuple[int, ...]:
    """The place of each wanted column, if the header names them all."""
    found = matching_places(header, wanted)
    if not all(found):
        return ()
    for first, *others in found:
        if others:
            cause = f"either {header[first]!r} or {header[others[0]]!r} could be meant"
            raise InputError(f"{cause}; rename or remove one of these columns", source, line)
    return tuple(places[0] for places in found)


def matching_places(header: Row, wanted: Sequence[str]) -> list[list[int]]:
    """For each pattern, the columns whose `plain_name` it matches."""
    names = list(map(plain_name, header))
    return [[i for i, name in enumerate(names) if re.fullmatch(x, name)] for x in wanted]


def _split(text: str, source: str, delimiter: str, multiline: bool) -> Table:
    if multiline and '"' in text:
        records = [record[0] for record in _patterns(delimiter, True)[1].finditer(text)]
        lines: Iterable[int] = accumulate((record.count("\n") for record in records), initial=1)
    else:
        records, lines = text.split("\n"), count(1)
    cells = "\n" + text.replace(delimiter, "\n")
    is_plain = cells.replace("\n", "").isprintable() and is_normalized("NFC", text)
    if is_plain and delimiter != " " and not any(x in cells for x in ('"', " \n", "\n ")):
        rows: list[Row] = list(map(tuple, map(str.split, records, repeat(delimiter))))
    else:
        rows = [split_row(record, delimiter, multiline) for record in records]
    kept = list(map(any, rows))
    table = Table(source, list(compress(rows, kept)), list(compress(lines, kept)), delimiter)
    if delimiter in ";," and '"' in text:  # between tabs, text is often saved with no quoting
        for row, record in enumerate(compress(records, kept)):
            if record.count('"') == 1 and any(cell[:1] == '"' for cell in table.rows[row]):
                raise table.error(row, "a quote is not closed")
    return table


@cache
def _patterns(delimiter: str, multiline: bool) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Of a cell with what ends it, and of a row. Only running text has tabs within quotes."""
    inside = '[^"\t]*' if delimiter == "\t" and not multiline else '[^"]*'
    cell = f'(?: *"({inside}(?:""{inside})*)" *|([^{delimiter}\n]*))'
    gap = " +" if delimiter == " " else delimiter
    return re.compile(f"{cell}(?:{gap}|\n)"), re.compile(f"(?:{cell}(?:{gap}|(?=\n)))+?\n")
