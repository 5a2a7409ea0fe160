"""Makes a frame of a file, or of rows in memory. A data set is a frame with no answers."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

from semgauge.errors import InputError
from semgauge.io.blocks import read_whole
from semgauge.io.delimited import Table, clean, plain_name, read_table, to_number
from semgauge.io.inputs import FilePath, past_limit, source_name
from semgauge.run.chunks import as_list
from semgauge.stats.arrays import Floats
from semgauge.stats.buckets import Feature
from semgauge.wordsim.columns import find_columns
from semgauge.wordsim.frame import TYPE_NUMBERS, TYPES, Frame
from semgauge.wordsim.headings import below_headings, is_pair
from semgauge.wordsim.matlab import read_mat

MAX_BYTES = 1 << 28
MAX_LINES = 5_000_000


def read_frame(
    path: FilePath, is_frame: bool = True, columns: Sequence[str | int] | None = None
) -> Frame:
    names = [re.escape(plain_name(str(x))) for x in columns or () if not str(x).isdecimal()]
    return _frame(below_headings(_read_table(path), names), is_frame, columns)


def frame_of_rows(given: Any, source: str, columns: Sequence[str | int] | None) -> Frame:
    """A data frame, or a list of sequences or of mappings."""
    if hasattr(given, "columns"):
        header, rows = list(given.columns), given.to_numpy().tolist()
    else:
        rows = as_list(source, given)
        header = list(getattr(rows[0], "_fields", ())) if len(rows) else []
        if len(rows) and all(issubclass(kind, Mapping) for kind in set(map(type, rows))):
            header = list(rows[0])
            rows = [tuple(map(row.get, header)) for row in rows]
    for line, row in enumerate(rows, 1):
        if not isinstance(row, list | tuple) and (
            isinstance(row, str | Mapping) or not isinstance(row, Iterable)
        ):
            raise InputError(f"expected two words and their gold, but found {row!r}", source, line)
    cells = [tuple(map(_cell, row)) for row in rows]
    table = Table(source, cells, range(1, len(cells) + 1), header=tuple(map(_cell, header)))
    return _frame(table.only(map(any, cells)), False, columns)


def _cell(value: Any) -> str:
    if type(value) is str and value.isascii():
        return value.strip()
    if type(value) is float:
        return "" if math.isnan(value) else repr(value)
    if hasattr(value, "item"):  # of numpy or torch
        value = value.item()
    is_missing = value is None or type(value).__name__ == "NAType" or value != value
    return "" if is_missing else clean(str(value))


def _frame(table: Table, is_frame: bool, columns: Sequence[str | int] | None) -> Frame:
    if not table.rows:
        expected = "target;relatum;type or human score" + ";score" * is_frame
        raise InputError(f"there are no rows of {expected}", table.source)
    places, features = find_columns(table, is_frame, columns)
    if "?" in (texts := table.column(places[2])):
        table = table.only(is_kept := [text != "?" for text in texts])
        features = {name: list(compress(cells, is_kept)) for name, cells in features.items()}
        if not table.rows:
            raise InputError("every row is marked '?', to be left out", table.source)
    words, codes = Feature.of(table.column(places[0]) + table.column(places[1])).in_order(str)
    pairs = codes.reshape(2, -1)
    if not words[0]:
        raise table.error(int((pairs == 0).any(axis=0).argmax()), "a word is missing")
    has_types, gold = _gold(table, places[2])
    scores = np.array(table.numbers(places[3], "a score")) if is_frame else gold * np.nan
    return Frame(table.source, list(words), pairs[0], pairs[1], has_types, gold, scores, features)


def _read_table(path: FilePath) -> Table:
    source = source_name(path)
    if source.lower().removesuffix(".gz").endswith(".mat"):
        rows = [tuple(map(clean, row)) for row in read_mat(path)]
        return Table(source, rows, range(1, len(rows) + 1))
    data = read_whole(path, MAX_BYTES)
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise past_limit("the file", MAX_LINES, "lines", source)
    return read_table(data, source, (), "\t;, ", is_row=is_pair)


def _gold(table: Table, place: int) -> tuple[bool, Floats]:
    """(are they types?, each row's type or human score)"""
    values, codes = Feature.of(table.column(place))
    types = np.array([TYPE_NUMBERS.get(value.lower(), math.nan) for value in values])[codes]
    is_number = np.array([to_number(value) is not None for value in values])[codes]
    if (types >= 0).sum() >= is_number.sum():  # most rows tell what kind of frame this is
        if np.isnan(types).any():
            row = int(np.isnan(types).argmax())
            cause = f"is neither a human score nor a type ({', '.join(TYPES)}, ?)"
            raise table.error(row, f"{values[codes[row]]!r} {cause}")
        return True, types.astype(np.float64)
    human = np.array(table.numbers(place, "a human score"))
    if not (is_finite := np.isfinite(human)).all():
        raise table.error(int(is_finite.argmin()), "the human score is missing or infinite")
    return False, human
