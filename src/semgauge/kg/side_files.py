"""Reads what comes beside a system's output: triples, labels, types and lists of entities."""

from __future__ import annotations

import csv
import os
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any, TypeGuard

import msgspec

from semgauge._kernels.kg.fields import FieldReader
from semgauge.blocks import FilePath, read_blocks, read_whole, source_name, split_lines
from semgauge.chunks import as_list
from semgauge.errors import InputError, ItemError
from semgauge.kg.documents import decode_json, document_of, first_byte, parse_document, read_json
from semgauge.kg.rows import GOLD_KEYS, HEAD, PREDICATE, TAIL, Triples, read_gold
from semgauge.result import view

_HEADERS = {
    **dict.fromkeys(["head", "gold_head", "subject", "source", "head entity"], HEAD),
    **dict.fromkeys(["relation", "gold_predicate", "predicate", "rel", "link"], PREDICATE),
    **dict.fromkeys(["tail", "gold_tail", "object", "target", "tail entity"], TAIL),
}


class _Described(msgspec.Struct, gc=False):
    label: str | None = None


def is_path(value: Any) -> TypeGuard[FilePath]:
    return isinstance(value, str | os.PathLike)


def load_triples(name: str, given: Any) -> Triples:
    """A file, rows with the gold keys, or (head, relation, tail) triples."""
    if isinstance(given, Triples):
        return given
    if is_path(given):
        return _read_triples(given)
    if hasattr(given, "columns"):
        slots = [_HEADERS.get(str(column).lower()) for column in given.columns]
        is_named = {HEAD, PREDICATE, TAIL} <= set(slots)
        given = given.to_numpy()[:, list(map(slots.index, range(3))) if is_named else slice(None)]
    document = document_of(name, given)
    for index, row in enumerate(document.rows):
        if not isinstance(row, Mapping) and (isinstance(row, str) or len(as_list(name, row)) != 3):
            raise document.error(index, "expected a (head, relation, tail) triple")
    rows = [
        row if isinstance(row, Mapping) else dict(zip(GOLD_KEYS, row, strict=True))
        for row in document.rows
    ]
    return read_gold(document._replace(rows=rows))


def load_labels(given: FilePath | Mapping[Any, Any]) -> dict[str, str]:
    """An entity with no label is left out."""
    shape, expected = dict[str, str | _Described | None], "an object from ids to labels"
    if not is_path(given):
        labels = _convert("labels", given, shape, expected)
    elif first_byte(data := read_whole(given)) == b"{":
        labels = decode_json(data, source_name(given), msgspec.json.Decoder(shape).decode, expected)
    else:
        labels = {}
        for line, fields in _delimited(data, b"\t;,"):
            if len(fields) < 2:
                raise InputError("expected an id, a tab and a label", source_name(given), line)
            labels[fields[0]] = fields[1]
    texts = {name: x.label if isinstance(x, _Described) else x for name, x in labels.items()}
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
        rows = [fields for _, fields in _delimited(read_whole(given), b"\t")]
        given = [fields[0] for fields in rows]
        if any(len(fields) > 1 for fields in rows):
            given = _numbered_entities(rows, source)
    if isinstance(given, Mapping):
        if set(given.values()) != set(range(len(given))):
            raise InputError("the columns must be the numbers from 0, each once", source)
        given = sorted(given, key=given.__getitem__)
    names = list(map(str, as_list(source, given)))
    if len(set(names)) < len(names):
        raise InputError("an entity is listed twice", source)
    return names


def _numbered_entities(rows: list[list[str]], source: str) -> dict[str, int]:
    columns = set(map(str, range(len(rows))))
    for number, name in ((0, 1), (1, 0)):
        if all(len(row) == 2 for row in rows) and {row[number] for row in rows} == columns:
            return {row[name]: int(row[number]) for row in rows}
    raise InputError("expected an entity on each line, alone or with its column from 0", source)


def _convert(name: str, given: Any, shape: Any, expected: str) -> Any:
    try:
        return msgspec.convert({str(key): value for key, value in given.items()}, shape)
    except (AttributeError, msgspec.ValidationError) as error:
        raise InputError(f"expected {expected}: {error}", name) from None


def _delimiter(text: bytes, choices: bytes) -> int:
    line = text.lstrip(b" \t\r\n,;").partition(b"\n")[0]
    return next((choice for choice in choices if choice in line.strip()), choices[0])


def _delimited(data: bytes, delimiters: bytes) -> Iterator[tuple[int, list[str]]]:
    """(line, fields) for each line that has any."""
    delimiter = chr(_delimiter(data[:4096], delimiters))
    for number, line in enumerate(data.splitlines(), 1):
        text = line.decode()
        # A label in a file of tabs may have a stray quote, which csv would carry over.
        is_quoted = text.count('"') % 2 == 0 and text.rstrip().endswith('"')
        fields = (
            next(csv.reader([text], delimiter=delimiter)) if is_quoted else text.split(delimiter)
        )
        if any(fields := [field.strip() for field in fields]):
            yield number, fields


def _read_triples(path: FilePath) -> Triples:
    source, reader, delimiter = source_name(path), FieldReader(), None
    with closing(read_blocks(path, split_lines)) as blocks:
        for block in blocks:
            if delimiter is None:
                if first_byte(block.read()) in (b"[", b"{"):
                    lines = [*block.items(), *[line for rest in blocks for line in rest.items()]]
                    return read_gold(parse_document(b"".join(lines), source))
                delimiter = _delimiter(block.read()[:4096], b"\t;, ")
            try:
                reader.read(block.read(), block.starts, delimiter)
            except ItemError as error:
                raise block.error(error.index, error.cause) from None
    names, flat = reader.result()
    ids = view(flat).reshape(-1, 3)
    slots = [_HEADERS.get(name.lower()) for name in names[:3]]
    if set(slots) == {HEAD, PREDICATE, TAIL} and ids[0].tolist() == [0, 1, 2]:
        ids = ids[1:, [slots.index(slot) for slot in range(3)]]
    if not len(ids):
        raise InputError("there are no triples", source)
    return Triples(source, names, ids)
