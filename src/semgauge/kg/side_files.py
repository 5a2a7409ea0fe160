"""Reads what comes beside a system's output: triples, labels, types and lists of entities."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from itertools import dropwhile
from typing import Any, TypeGuard

import msgspec

from semgauge.errors import InputError
from semgauge.io import delimited
from semgauge.io.blocks import read_whole
from semgauge.io.inputs import FilePath, source_name
from semgauge.io.json_input import decode_json
from semgauge.kg.documents import document_of, first_byte, read_json
from semgauge.kg.rows import GOLD_KEYS, Triples, read_gold
from semgauge.kg.triple_files import HEADERS, read_triples
from semgauge.run.chunks import as_list

_LABEL_HEADERS = "id|entity|entity id|mid|qid", "(entity )?(label|name)"
_JSON_NAMES = re.compile(rb'\s*[\[{]\s*"')  # and not an entity such as [PAD]


class _Described(msgspec.Struct, gc=False):
    label: str | None = None


def is_path(value: Any) -> TypeGuard[FilePath]:
    return isinstance(value, str | os.PathLike)


def load_triples(name: str, given: Any) -> Triples:
    """A file, rows with the gold keys, or (head, relation, tail) triples."""
    if isinstance(given, Triples):
        return given
    if is_path(given):
        return read_triples(given)
    document = document_of(name, unframed(given))
    for index, row in enumerate(document.rows):
        if not isinstance(row, Mapping) and (isinstance(row, str) or len(as_list(name, row)) != 3):
            raise document.error(index, "expected a (head, relation, tail) triple")
    rows = [
        row if isinstance(row, Mapping) else dict(zip(GOLD_KEYS, row, strict=True))
        for row in document.rows
    ]
    return read_gold(document._replace(rows=rows))


def unframed(triples: Any) -> Any:
    """A data frame as an array, with head, relation and tail in this order if it names them."""
    if not hasattr(triples, "columns"):
        return triples
    names = list(triples.columns)
    places = delimited.named_places(list(map(str, names)), HEADERS)
    return (triples[[names[place] for place in places]] if places else triples).to_numpy()


def load_labels(given: FilePath | Mapping[Any, Any]) -> dict[str, str]:
    """An entity with no label is left out."""
    shape, expected = dict[str, str | _Described | None], "an object from ids to labels"
    if not is_path(given):
        labels = _convert("labels", given, shape, expected)
    elif first_byte(data := read_whole(given)) == b"{":
        labels = decode_json(data, source_name(given), msgspec.json.Decoder(shape).decode, expected)
    else:
        labels = _read_labels(data, source_name(given))
    texts = {name: x.label if isinstance(x, _Described) else x for name, x in labels.items()}
    if texts and not any(texts.values()):
        source = source_name(given) if is_path(given) else "labels"
        raise InputError('there are no labels; an object must have its own under "label"', source)
    return {name: text for name, text in texts.items() if text}


def load_type_levels(given: FilePath | Mapping[Any, Any]) -> dict[str, int]:
    """The level of each entity's most specific type, from 0."""
    shape, expected = dict[str, list[str | None] | None], "an object from ids to lists of types"
    if not is_path(given):
        types = _convert("types", given, shape, expected)
    else:
        types = read_json(given, shape, expected)
    depths = {name: len(listed) - listed.count(None) for name, listed in types.items() if listed}
    return {name: depth - 1 for name, depth in depths.items() if depth}


def load_entities(given: Any) -> list[str]:
    """The entity of each column: a list, a mapping to columns, or a file of either, by line."""
    source = source_name(given) if is_path(given) else "entities"
    if is_path(given):
        given = _read_entities(read_whole(given), source)
    if isinstance(given, Mapping):
        if set(given.values()) != set(range(len(given))):
            raise InputError("the columns must be the numbers from 0, each once", source)
        given = sorted(given, key=given.__getitem__)
    names = list(map(str, as_list(source, given)))
    if len(set(names)) < len(names):
        raise InputError("an entity is listed twice", source)
    return names


def _read_labels(data: bytes, source: str) -> dict[str, str]:
    table = delimited.read_table(data, source, _LABEL_HEADERS)
    if table.delimiter != "\t" and not table.header:  # a label may be cut at a comma of its own
        table.check_width(max(min(map(len, table.rows), default=0), 2))
    names, texts = map(table.column, table.places or (0, 1))
    labels = dict(zip(names, texts, strict=True))
    if not any(labels.values()):
        raise InputError("there are no labels", source)
    return labels


def _read_entities(data: bytes, source: str) -> Any:
    if _JSON_NAMES.match(data):
        decode = msgspec.json.Decoder(list[str] | dict[str, int]).decode
        return decode_json(data, source, decode, "a list of entities, or each one's column")

    def split(delimiter: str) -> list[list[str]]:
        rows = delimited.read_table(data, source, (), delimiter).rows
        return [list(filter(None, fields)) for fields in rows]

    # Names have commas and spaces too, so those separate only if that leaves the columns' numbers.
    for delimiter in "\t;, ":
        if delimiter.encode() in data and (columns := _numbered_entities(split(delimiter))):
            return columns
    rows = split("\t")
    if set(map(len, rows)) != {1}:
        raise InputError("expected an entity on each line, alone or with its column from 0", source)
    return [name for [name] in rows]


def _numbered_entities(rows: list[list[str]]) -> list[str] | None:
    """The names in order, if below any title or header each has the number of its column."""
    lines = len(rows)
    rows = list(dropwhile(lambda row: len(row) != 2 or not any(map(str.isdecimal, row)), rows))
    if 2 * len(rows) >= lines and all(len(row) == 2 for row in rows):
        columns = list(map(str, range(len(rows))))
        for number, name in ((0, 1), (1, 0)):
            names = {row[number]: row[name] for row in rows}
            if all(map(names.__contains__, columns)):
                return [names[column] for column in columns]
    return None


def _convert(name: str, given: Any, shape: Any, expected: str) -> Any:
    try:
        return msgspec.convert({str(key): value for key, value in given.items()}, shape)
    except (AttributeError, msgspec.ValidationError) as error:
        raise InputError(f"expected {expected}: {error}", name) from None
