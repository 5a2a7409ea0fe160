"""Takes arrays, tensors, data frames and lists from the caller."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semgauge._kernels.kg import FieldReader
from semgauge.errors import InputError, ItemError
from semgauge.kg.columns import checked_columns, named_columns
from semgauge.kg.documents import document_of
from semgauge.kg.rows import name_of, read_gold
from semgauge.kg.triples import GOLD_KEYS, Triples, coded
from semgauge.results.result import view
from semgauge.run.chunks import as_list

BFLOAT16 = np.dtype([("bfloat16", np.int16)])  # numpy has none, so this holds the bits
_WIDTHS = (3, 4, 5)
_EXPECTED = "expected a (head, relation, tail) triple"


def as_array(values: Any) -> NDArray[Any]:
    """With no copy, where there is no need of one."""
    if type(values).__name__ == "MaskedArray":
        raise InputError("a masked array's mask would be lost; pass it as `known`")
    if hasattr(values, "detach"):  # a PyTorch tensor, perhaps on a GPU
        values = values.detach().cpu()
        if str(values.dtype) == "torch.bfloat16":
            return np.asarray(values.view(sys.modules["torch"].int16)).view(BFLOAT16)
        if values.is_floating_point() and values.element_size() == 1:
            values = values.float()
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError("expected an array, but its rows differ in length") from None
    return array.view(BFLOAT16) if array.dtype.name == "bfloat16" else array  # as JAX has


def as_numbers(values: Any) -> NDArray[Any]:
    """`as_array`, in a type that numpy can compute with."""
    array = as_array(values)
    if array.dtype == BFLOAT16:
        return (array.view(np.int16).astype(np.int32) << 16).view(np.float32)
    return array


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
        places = list(named_columns(list(map(str, given.columns)), source))
        given, checked = (
            (given.iloc[:, places] if places else given).to_numpy(),
            checked and not places,
        )
    if isinstance(given, Mapping):
        return read_gold(document_of(source, given))
    rows = as_array(given) if hasattr(given, "__array__") else as_list(source, given)
    if not len(rows):
        raise InputError("there are no triples", source)
    if isinstance(rows[0], Mapping):
        return read_gold(document_of(source, rows))
    try:
        triples = (
            _from_array(source, rows) if isinstance(rows, np.ndarray) else _from_list(source, rows)
        )
    except ItemError as error:
        raise InputError(error.cause, f"{source}[{error.index}]") from None
    return checked_columns(triples) if checked else triples._replace(ids=triples.ids[:, :4])


def _from_array(source: str, array: NDArray[Any]) -> Triples:
    if array.ndim != 2 or array.shape[1] not in _WIDTHS or array.dtype.kind not in "iuUO":
        return _from_list(source, array.tolist())
    if array.dtype.kind in "iu":
        numbers, ids = coded(array)
        return Triples(source, list(map(str, numbers.tolist())), ids, are_numbers=True)
    if array.dtype.kind == "O":
        return _from_values(source, lambda: array.flat, array.shape[1])
    reader = FieldReader(array.shape[1])
    texts = np.ascontiguousarray(array, array.dtype.newbyteorder("="))
    reader.add_characters(texts.view(np.int32).reshape(array.size, -1))
    return _result(source, reader, array.shape[1])


def _from_list(source: str, rows: list[Any]) -> Triples:
    if not set(map(type, rows)) <= {list, tuple}:
        rows = [() if isinstance(row, str) else as_list(source, row) for row in rows]
    width = len(rows[0]) if len(rows[0]) in _WIDTHS else 3
    if set(map(len, rows)) != {width}:
        raise ItemError(_EXPECTED, next(i for i, row in enumerate(rows) if len(row) != width))
    return _from_values(source, lambda: chain.from_iterable(rows), width)


def _from_values(source: str, values: Callable[[], Iterator[Any]], width: int) -> Triples:
    """`values` goes through the fields, row by row, each time that it is called."""
    if type(next(values())) is int and set(map(type, values())) == {int}:
        with suppress(OverflowError):
            return _from_array(source, np.fromiter(values(), np.int64).reshape(-1, width))
    if not (reader := FieldReader(width)).add_names(values()):
        keys = (*GOLD_KEYS, "the time", "the fifth column")
        reader = FieldReader(width)
        reader.add_names(name_of(x, keys[i % width], i // width) for i, x in enumerate(values()))
    return _result(source, reader, width)


def _result(source: str, reader: FieldReader, width: int) -> Triples:
    names, ids = reader.result()
    if "" in names:
        raise ItemError("a name is empty", ids.index(names.index("")) // width)
    return Triples.of(source, names, view(ids).reshape(-1, width))
