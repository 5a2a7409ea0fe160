"""Finds the rows of word pairs in a file, however a person or a spreadsheet has saved it."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Sequence
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from semgauge.blocks import FilePath, read_whole, source_name
from semgauge.errors import InputError
from semgauge.wordsim.frame import RANDOM, TYPES

LEFT_OUT = -1
TYPE_NUMBERS = {name: number for number, name in enumerate(TYPES)}
TYPE_NUMBERS |= {"random-n": RANDOM, "random-v": RANDOM, "random-j": RANDOM, "?": LEFT_OUT}
_NO_ANSWER = ("", "na", "n/a", "#n/a", "null", "none")
_HEADINGS = ("type", "rel", "score", "sim", "human", "gold", "mean", "label", "rating", "judg")
_SAMPLE_ROWS = 50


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
    if source.lower().endswith(".mat"):
        return _select(source, _read_mat(path), is_frame)
    text = read_whole(path).decode()

    def reader(delimiter: str) -> Any:
        return csv.reader(io.StringIO(text, None), delimiter=delimiter, skipinitialspace=True)

    def likeness(delimiter: str) -> int:
        sample = islice(reader(delimiter), _SAMPLE_ROWS)
        return sum(_gold_column(_unpadded(row), is_frame) is not None for row in sample)

    try:
        lines = reader(max(";\t, ", key=likeness))
        rows = list(lines)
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


def _unpadded(row: list[str]) -> list[str]:
    filled = [place for place, cell in enumerate(row) if cell.strip()]
    return row[filled[0] : filled[-1] + 1] if filled else []


def _gold_column(row: list[str], is_frame: bool) -> int | None:
    for place, cell in enumerate(row[2:3] if is_frame else row[2:], 2):
        if cell.strip().lower() in TYPE_NUMBERS or _is_number(cell):
            return place
    return None


def _is_heading(row: list[str]) -> bool:
    """Tell a title or a header from a first row that is malformed."""
    if len(row) > 3:
        return not _is_number(row[3])
    if len(row) == 3 and not any(" " in cell.strip() for cell in row):
        return any(word in row[2].lower() for word in _HEADINGS)
    return True


def _first_row(source: str, rows: list[list[str]], is_frame: bool) -> tuple[int, list[int]]:
    """The first row below any title and header, and the places of its fields."""
    for number, row in enumerate(rows):
        gold = _gold_column(filled := _unpadded(row), is_frame)
        # Of a malformed row, whoever reads the cells will say what is wrong.
        if gold is not None or not _is_heading(filled):
            fields = (0, 1, gold or 2, 3)[: 3 + is_frame]
            return number, [row.index(filled[0]) + place for place in fields]
    expected = "target;relatum;type or human score" + ";score" * is_frame
    raise InputError(f"there are no rows of {expected}", source)


def _select(source: str, rows: list[list[str]], is_frame: bool) -> Cells:
    first, places = _first_row(source, rows, is_frame)
    lines: Sequence[int] = range(first + 1, len(rows) + 1)
    margin, width, rows = places[0], places[-1] + 1, rows[first:]
    if margin or set(map(len, rows)) != {width} or not all(map(itemgetter(0), rows)):
        kept = [number for number, row in enumerate(rows) if "".join(row).strip()]
        rows, lines = [rows[number] for number in kept], [lines[number] for number in kept]
        for line, row in zip(lines, rows, strict=True):
            if len(row) < width or (is_frame and "".join(row[:margin] + row[width:]).strip()):
                found = len(_unpadded(row))
                raise InputError(
                    f"expected {width - margin} fields, but found {found}", source, line
                )
    return Cells(source, [list(map(itemgetter(place), rows)) for place in places], lines)


def _read_mat(path: FilePath) -> list[list[str]]:
    from scipy.io import loadmat
    from scipy.io.matlab import MatReadError

    try:
        cells = loadmat(path, variable_names=["FRAME"]).get("FRAME")
    except (OSError, ValueError, TypeError, IndexError, NotImplementedError, MatReadError) as error:
        raise InputError(f"cannot read a MATLAB file: {error}", source_name(path)) from None
    if cells is None or cells.dtype != object or cells.ndim != 2 or cells.shape[1] != 4:
        raise InputError("expected a variable FRAME with N x 4 cells", source_name(path))
    return [[" ".join(map(str, cell.ravel().tolist())) for cell in row] for row in cells]
