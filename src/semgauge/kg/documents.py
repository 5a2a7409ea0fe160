"""Finds the rows, and the declared features, in each of the JSON layouts."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from semgauge.errors import InputError
from semgauge.io.blocks import BOM, read_whole
from semgauge.io.inputs import FilePath, source_name
from semgauge.io.json_input import decode_json
from semgauge.kg.declarations import Declaration, declared_features
from semgauge.run.chunks import as_list

#: What a file's NaN or Infinity is read as: it is valid under none of the keys that we read.
NOT_FINITE = {"not finite": True}
_NOT_SPACE = re.compile(rb"\S")


class Document(NamedTuple):
    source: str
    rows: list[Any]  # undecoded JSON for a file, and mappings otherwise
    features: list[Declaration]
    is_file: bool

    def error(self, index: int, cause: str) -> InputError:
        if self.is_file:
            return InputError(cause, f"{self.source}, row {index + 1}")
        return InputError(cause, f"{self.source}[{index}]")


class _Envelope(msgspec.Struct):
    examples: list[msgspec.Raw] | None = None
    predictions: list[msgspec.Raw] | None = None
    metadata: Any = None
    user_defined_features_configs: Any = None


def first_byte(data: bytes) -> bytes:
    found = _NOT_SPACE.search(data)
    return found[0] if found else b""


def read_json(path: FilePath, shape: Any, expected: str) -> Any:
    decode = msgspec.json.Decoder(shape).decode
    return decode_json(read_whole(path), source_name(path), decode, expected)


def parse_document(data: bytes, source: str) -> Document:
    def decode(decoder: Any) -> Any:
        expected = "a list of rows, or an object that holds one"
        return decode_json(data, source, decoder, expected, msgspec.json.encode(NOT_FINITE))

    if BOM[:1] in data:  # joined files have one at the start of each
        data = data.replace(b"\n" + BOM, b"\n")
    if first_byte(data) == b"[":
        return Document(source, decode(msgspec.json.Decoder(list[msgspec.Raw]).decode), [], True)
    values = decode(msgspec.json.Decoder(msgspec.Raw).decode_lines)
    if len(values) == 1:
        envelope = decode(msgspec.json.Decoder(_Envelope).decode)
        rows = envelope.examples
        # A lone row has `predictions` too, but of entities.
        if rows is None and envelope.predictions and bytes(envelope.predictions[0])[:1] == b"{":
            rows = envelope.predictions
        if rows is not None or envelope.user_defined_features_configs is not None:
            features = _features(envelope.metadata, envelope.user_defined_features_configs, source)
            return Document(source, rows or [], features, True)
    return Document(source, values, [], True)


def document_of(name: str, rows: Any) -> Document:
    """Rows in memory: a list of mappings, a data frame, or an object in one of the layouts."""
    features = []
    if isinstance(rows, Mapping):
        features = _features(rows.get("metadata"), rows.get("user_defined_features_configs"), name)
        rows = rows.get("examples", rows.get("predictions"))
    elif hasattr(rows, "columns"):
        rows = rows.to_dict("records")
    return Document(name, as_list(name, rows), features, False)


def _features(metadata: Any, configs: Any, source: str) -> list[Declaration]:
    if not isinstance(metadata, Mapping):
        metadata = {}
    features = configs or metadata.get("custom_features")
    return declared_features(features, metadata.get("custom_analyses"), source)
