"""Reads what a model wrote for each item from JSON Lines, a JSON list, or GEM's layout."""

from __future__ import annotations

import re
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import msgspec

from semgauge.errors import InputError
from semgauge.io.blocks import BOM, MAX_WHOLE_BYTES, Block, join_blocks
from semgauge.io.json_input import decode_json, decode_leniently

KEYS = ("generated", "prediction", "output", "text")
_SAMPLE_LINES = 5


class Output(NamedTuple):
    value: Any  # usually a string
    id: str | None
    line: int


class Record(NamedTuple):
    json: bytes
    line: int


class _Gem(msgspec.Struct):
    values: list[msgspec.Raw]


def is_json(first: Block) -> bool:
    """By a file's name or, since a text too may start with a bracket, by its first few lines."""
    if re.search(r"\.((nd)?jsonl?|jl)(\.gz)?$", first.source, re.IGNORECASE):
        return True
    lines = _first_lines(first)
    values = list(map(_decoded, lines))
    if len(lines) > 1 and re.fullmatch(rb'[\[{\s]+(".*[,\[{])?', lines[0]):
        return lines[1].startswith((b'"', b"{"))
    is_list = len(values) == 1 and isinstance(values[0], list) and b'"' in lines[0]
    are_strings = len(values) > 1 and all(isinstance(value, str) for value in values)
    return is_list or are_strings or 2 * sum(isinstance(x, dict) for x in values) > len(values)


def json_records(blocks: Iterator[Block]) -> Iterator[tuple[list[Record], float]]:
    """The values of JSON Lines or of one list, from blocks of lines, with their share of the file.

    JSON Lines are streamed. Anything else is read whole.
    """
    first = next(blocks)
    lines = _first_lines(first)
    value = _decoded(lines[0]) if lines else ""
    is_one_list = isinstance(value, list) or (isinstance(value, dict) and "values" in value)
    is_open = value is None and lines[0].startswith((b"[", b"{"))
    if (is_one_list and len(lines) == 1) or (is_open and not lines[0].endswith(b"}")):
        yield _listed(join_blocks(chain([first], blocks), MAX_WHOLE_BYTES, first.source), first), 1
        return
    for block in chain([first], blocks):
        records = map(Record, block.items(), block.lines)
        yield [x for x in records if not x.json.isspace()], block.share * block.size


def json_outputs(
    blocks: Iterator[Block],
    source: str,
    key: str | None,
    keys: Sequence[str] = KEYS,
    id_key: str = "id",
) -> Iterator[tuple[list[Output], float]]:
    """As `json_records`. An object's output is under `key`, or the one of `keys` that it has."""

    def output(record: Record) -> Output:
        value = decode_record(msgspec.json.decode, record, source)
        if not isinstance(value, dict):
            return Output(value, None, record.line)
        found = [name for name in ([key] if key else keys) if name in value]
        if len(found) != 1:
            lack = f"no key {key!r}" if key else f"none of the keys {', '.join(keys)}"
            fault = f"both {' and '.join(found)}" if found else f"{lack}, but {', '.join(value)}"
            cause = f"the object has {fault}; name the output's with --prediction-key"
            raise InputError(cause, source, record.line)
        name = value.get(id_key)
        return Output(value[found[0]], None if name is None else str(name), record.line)

    for records, share in json_records(blocks):
        yield list(map(output, records)), share


def decode_record(decode: Callable[[bytes], Any], record: Record, source: str) -> Any:
    try:
        return decode_leniently(decode, record.json.removeprefix(BOM))
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"expected one value in JSON: {error}", source, record.line) from None


def text_blocks(
    batches: Iterable[tuple[list[Output], float]], source: str
) -> Generator[Block, None, None]:
    """Outputs that must be strings, as blocks with one in each item."""
    for outputs, share in batches:
        for value, _, line in outputs:
            if not isinstance(value, str):
                found = msgspec.json.encode(value).decode()[:40]
                raise InputError(f"expected a text in quotes, but found {found}", source, line)
        if outputs:
            yield Block.of(source, [(x.value.encode(), x.line) for x in outputs], share)


def _first_lines(block: Block) -> list[bytes]:
    lines = (line.strip() for line in block.items())
    return [line for line, _ in zip(filter(None, lines), range(_SAMPLE_LINES), strict=False)]


def _decoded(line: bytes) -> Any:
    try:
        return decode_leniently(msgspec.json.decode, line.removeprefix(BOM))
    except (msgspec.DecodeError, RecursionError):
        return None


def _listed(data: bytes, first: Block) -> list[Record]:
    def split(text: bytes) -> list[Record]:
        whole = msgspec.json.decode(text, type=list[msgspec.Raw] | _Gem)
        records, at, line = [], 0, first.lines[0]
        for value in map(bytes, whole.values if isinstance(whole, _Gem) else whole):
            start = text.index(value, at)
            line += text.count(b"\n", at, start)
            records.append(Record(value, line))
            at, line = start + len(value), line + value.count(b"\n")
        return records

    expected = 'a JSON list, or an object with one under "values"'
    return decode_json(data, first.source, split, expected)  # type: ignore[no-any-return]
