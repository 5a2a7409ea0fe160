"""Reads graphs from JSON Lines or a JSON list."""

from __future__ import annotations

from collections.abc import Sequence

import msgspec

from semgauge.errors import InputError
from semgauge.io.blocks import Block
from semgauge.io.texts import KEYS, decode_record, json_outputs, json_records
from semgauge.smatch.reading import Absent
from semgauge.smatch.records import Place, Records

GRAPH_KEYS = ("amr", "graph", "penman", "sbn")
GOLD_KEYS = ("gold", "reference", "target", "label")


def json_graphs(
    blocks: list[Block], is_gold: bool, key: str | None, test_key: str | None
) -> Records:
    source = blocks[0].source
    keys = _gold_keys(blocks, test_key) if is_gold and not key else (*KEYS, *GRAPH_KEYS)
    records, missing = Records(source, [], []), Absent("there is no graph")
    try:
        for outputs, _ in json_outputs(iter(blocks), source, key, keys):
            records.values += [missing if x.value is None else x.value for x in outputs]
            records.places += [Place(source, x.line, x.id, keeps_lines=False) for x in outputs]
    except InputError as error:
        flag = "--gold-key" if is_gold else "--prediction-key"
        raise InputError(
            error.cause.replace("--prediction-key", flag), source, error.line
        ) from None
    return records


def _gold_keys(blocks: list[Block], test_key: str | None) -> Sequence[str]:
    """One file may hold both sides, so a prediction's key is gold's only if there is no other."""
    first = next((record for some, _ in json_records(iter(blocks)) for record in some), None)
    value = first and decode_record(msgspec.json.decode, first, blocks[0].source)
    names = value if isinstance(value, dict) else ()
    choices = GOLD_KEYS, GRAPH_KEYS, [test_key] if test_key else [], KEYS
    return next((keys for keys in choices if any(x in names for x in keys)), GOLD_KEYS + GRAPH_KEYS)
