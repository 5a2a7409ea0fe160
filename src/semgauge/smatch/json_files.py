"""Reads graphs from JSON Lines or a JSON list."""

from __future__ import annotations

import re
from collections.abc import Sequence

import msgspec

from semgauge.errors import InputError
from semgauge.io.blocks import Block
from semgauge.io.texts import KEYS, decode_record, json_outputs, json_records
from semgauge.smatch.objects import Absent
from semgauge.smatch.records import Place, Records

GRAPH_KEYS = ("amr", "graph", "penman", "sbn")
GOLD_KEYS = ("gold", "reference", "target", "label")
_GRAPH = re.compile(r"\s*(#.*\n\s*)*\(\s*[^\s()/]+\s*/")


def system_graphs(blocks: list[Block], key: str | None) -> Records:
    return _graphs(blocks, key, (*KEYS, *GRAPH_KEYS))


def gold_graphs(blocks: list[Block], test_key: str | None, key: str | None) -> Records:
    try:
        return _graphs(blocks, key, () if key else _gold_keys(blocks, test_key))
    except InputError as error:
        cause = error.cause.replace("the output's with --prediction-key", "gold's with --gold-key")
        raise InputError(cause, error.source, error.line) from None


def _graphs(blocks: list[Block], key: str | None, keys: Sequence[str]) -> Records:
    source = blocks[0].source
    records, missing = Records(source, [], []), Absent("there is no graph")
    for outputs, _ in json_outputs(iter(blocks), source, key, keys):
        records.values += [missing if x.value is None else x.value for x in outputs]
        records.places += [Place(source, x.line, x.id, keeps_lines=False) for x in outputs]
    return records


def _gold_keys(blocks: list[Block], test_key: str | None) -> Sequence[str]:
    """One file may hold both sides, so a test graph's key serves only if no other has a graph."""
    first = next((record for some, _ in json_records(iter(blocks)) for record in some), None)
    value = first and decode_record(msgspec.json.decode, first, blocks[0].source)
    record = value if isinstance(value, dict) else {}
    test_keys = next((x for x in ([test_key or ""], KEYS) if record.keys() & x), GRAPH_KEYS)
    own_keys = [key for key in GRAPH_KEYS if key not in test_keys]
    choices = [GOLD_KEYS, own_keys]
    if not any(_GRAPH.match(str(x)) for key, x in record.items() if key not in test_keys):
        choices.append(test_keys)
    return next((keys for keys in choices if record.keys() & keys), [*GOLD_KEYS, *own_keys])
