"""Reads what comes beside a system's output: triples, labels, types and lists of entities."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Mapping, Set
from itertools import dropwhile
from typing import Any, TypeGuard

import msgspec

from semgauge.errors import InputError
from semgauge.io import delimited
from semgauge.io.blocks import read_whole
from semgauge.io.inputs import FilePath, source_name
from semgauge.io.json_input import decode_json
from semgauge.kg.documents import first_byte, read_json
from semgauge.kg.triple_files import read_triples
from semgauge.kg.triple_lists import triples_of
from semgauge.kg.triples import Triples, composed
from semgauge.run.chunks import as_list

_LABEL_HEADERS = "id|entity|entity id|mid|qid", "(entity )?(label|name)"
_JSON_NAMES = re.compile(rb'\s*[\[{]\s*"')  # and not an entity such as [PAD]


class _Described(msgspec.Struct, gc=False):
    label: str | None = None


def is_path(value: Any) -> TypeGuard[FilePath]:
    return isinstance(value, str | os.PathLike)


def in_any_order(given: Any) -> Any:
    """Triples that are not paired with rows may be a set."""
    return list(given) if isinstance(given, Set) else given


def load_triples(name: str, given: Any, *, checked: bool = True) -> Triples:
    """A file, rows with the gold keys, or (head, relation, tail) triples, perhaps with times."""
    if isinstance(given, Triples):
        return given
    return read_triples(given) if is_path(given) else triples_of(name, given, checked=checked)


def load_labels(given: FilePath | Mapping[Any, Any]) -> dict[str, str]:
    """Each entity's label, if it has one."""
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
    return {composed(name): text for name, text in texts.items() if text}


def load_type_levels(given: FilePath | Mapping[Any, Any]) -> dict[str, int]:
    """The level of each entity's most specific type, from 0."""
    shape, expected = dict[str, list[str | None] | None], "an object from ids to lists of types"
    if not is_path(given):
        types = _convert("types", given, shape, expected)
    else:
        types = read_json(given, shape, expected)
    depths = {name: len(listed) - listed.count(None) for name, listed in types.items() if listed}
    return {composed(name): depth - 1 for name, depth in depths.items() if depth}


def load_names(noun: str, given: Any) -> list[str]:
    """Entities or relations by id: a list, a mapping to ids or from them, or a file of either."""
    source = source_name(given) if is_path(given) else noun
    if is_path(given):
        given = _read_names(read_whole(given), source)
    if isinstance(given, Mapping):
        if all(isinstance(name, str) for name in given.values()):
            given = {name: number for number, name in given.items()}
        if set(given.values()) != set(range(len(given))):
            raise InputError("the ids must be the numbers from 0, each once", source)
        given = sorted(given, key=given.__getitem__)
    names = [composed(str(name)) for name in as_list(source, given)]
    if len(set(names)) < len(names):
        [(name, _)] = Counter(names).most_common(1)
        raise InputError(f"{name!r} is listed twice", source)
    if not names:
        raise InputError(f"there are no {noun}", source)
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


def _read_names(data: bytes, source: str) -> Any:
    if _JSON_NAMES.match(data):
        decode = msgspec.json.Decoder(list[str] | dict[str, int]).decode
        return decode_json(data, source, decode, "a list of names, or each one's id")

    def split(delimiter: str) -> list[list[str]]:
        rows = delimited.read_table(data, source, (), delimiter).rows
        return [list(filter(None, fields)) for fields in rows]

    # Names have commas and spaces too, so those separate only if that leaves the columns' numbers.
    for delimiter in "\t;, ":
        if delimiter.encode() in data and (columns := _numbered_names(split(delimiter), source)):
            return columns
    rows = split("\t")
    if set(map(len, rows)) != {1}:
        raise InputError("expected a name on each line, alone or with its id from 0", source)
    return [name for [name] in rows]


def _numbered_names(rows: list[list[str]], source: str) -> list[str] | None:
    """The names in order, if below any title or header each has the number of its column."""
    lines = len(rows)
    # If the names are numbers too, OpenKE's files and their like have them first.
    is_name_first = "2id" in os.path.basename(source) or rows[:1] == [[str(lines - 1)]]
    rows = list(dropwhile(lambda row: len(row) != 2 or not any(map(str.isdecimal, row)), rows))
    if 2 * len(rows) >= lines and all(len(row) == 2 for row in rows):
        columns = list(map(str, range(len(rows))))
        for number, name in ((1, 0), (0, 1)) if is_name_first else ((0, 1), (1, 0)):
            names = {row[number]: row[name] for row in rows}
            if all(map(names.__contains__, columns)):
                return [names[column] for column in columns]
    return None


def _convert(name: str, given: Any, shape: Any, expected: str) -> Any:
    try:
        return msgspec.convert({str(key): value for key, value in given.items()}, shape)
    except (AttributeError, msgspec.ValidationError) as error:
        raise InputError(f"expected {expected}: {error}", name) from None
