"""Takes triples from memory: lists, arrays, tensors and data frames."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semgauge._kernels.kg import FieldReader
from semgauge.errors import InputError, ItemError
from semgauge.kg.arrays import as_array, coded
from semgauge.kg.columns import checked_columns, named_columns
from semgauge.kg.documents import document_of
from semgauge.kg.row_values import name_of
from semgauge.kg.rows import read_gold
from semgauge.kg.triples import FIELDS, TIME, Triples
from semgauge.run.chunks import as_list

_WIDTHS = (3, 4, 5)


def id_rows(given: Any) -> NDArray[Any] | None:
    """Triples or quadruples that are integers in an array, a tensor or a list; or else None."""
    if isinstance(given, list | tuple):
        first = given[0] if given and isinstance(given[0], list | tuple) else given[:1]
        if any(isinstance(value, str | Mapping) for value in first):
            return None
    elif not hasattr(given, "__array__") or hasattr(given, "columns"):
        return None
    array = as_array(given)
    return array if array.dtype.kind in "iu" and array.shape[1:] in ((3,), (4,)) else None


def triples_of(source: str, given: Any, *, checked: bool = True) -> Triples:
    """Rows with the gold keys, or triples in any container. `checked` judges unnamed columns."""
    if hasattr(given, "columns"):
        if names := [
            given.columns[x] for x in named_columns(list(map(str, given.columns)), source)
        ]:
            given, checked = given[names], False
    elif isinstance(given, Mapping):
        return read_gold(document_of(source, given))
    rows = as_array(given) if hasattr(given, "__array__") else as_list(source, given)
    if not len(rows):
        raise InputError("there are no triples", source)
    if isinstance(rows[0], Mapping):
        return read_gold(document_of(source, rows))
    try:
        triples = _from_list(source, rows) if isinstance(rows, list) else _from_array(source, rows)
    except ItemError as error:
        raise InputError(error.cause, f"{source}[{error.index}]") from None
    return checked_columns(triples) if checked else triples._replace(ids=triples.ids[:, : TIME + 1])


def _from_array(source: str, array: NDArray[Any]) -> Triples:
    kind = array.dtype.kind if array.ndim == 2 and array.shape[1] in _WIDTHS else None
    if kind in ("i", "u"):
        numbers, ids = coded(array)
        return Triples(source, list(map(str, numbers.tolist())), ids, are_numbers=True)
    if kind == "U":
        texts = np.ascontiguousarray(array, array.dtype.newbyteorder("="))
        reader = FieldReader(array.shape[1])
        reader.add_characters(texts.view(np.int32).reshape(array.size, -1))
        return Triples.read_by(reader, source)
    if kind == "O" and (reader := FieldReader(array.shape[1])).add_objects(np.ravel(array)):
        return Triples.read_by(reader, source)
    return _from_list(source, array.tolist())


def _from_list(source: str, rows: list[Any]) -> Triples:
    first = _fields(source, rows[0])
    width = len(first) if len(first) in _WIDTHS else 3
    if not (reader := FieldReader(width)).add_rows(rows):
        reader = FieldReader(width)
        reader.add_rows([_plain(_fields(source, x), width, row) for row, x in enumerate(rows)])
    return Triples.read_by(reader, source)


def _fields(source: str, row: Any) -> list[Any]:
    return [] if isinstance(row, str) else as_list(source, row)


def _plain(fields: list[Any], width: int, row: int) -> list[str | int]:
    """As the kernel takes them: with Python's own strings and integers, and not numpy's."""
    if len(fields) != width:
        raise ItemError("expected a (head, relation, tail) triple", row)
    names = [name_of(value, key, row) for key, value in zip(FIELDS, fields, strict=False)]
    return [
        name if isinstance(x, str) else int(name) for name, x in zip(names, fields, strict=True)
    ]
