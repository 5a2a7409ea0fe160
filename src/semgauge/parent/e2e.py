"""Reads the E2E challenge's files, and pairs outputs with examples by meaning representation."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterable, Sequence

import msgspec

from semgauge.errors import InputError
from semgauge.io.blocks import Block, join_blocks, peeked
from semgauge.io.delimited import read_table
from semgauge.io.texts import Output, decode_record, is_json, json_records

MAX_BYTES = 1 << 28
_MR = "mr|meaning representation"


def read_gold(blocks: Generator[Block, None, None], source: str) -> tuple[Block, list[str]]:
    """A record for each example, and their MRs. A CSV file's rows with one MR are an example."""
    first, blocks = peeked(blocks)
    if first and is_json(first):
        rows = [row for some, _ in json_records(blocks) for row in some]
        values = [decode_record(msgspec.json.decode, row, source) for row in rows]
        mrs = [
            isinstance(x, dict) and (x.get("mr") or x.get("meaning_representation")) for x in values
        ]
        return Block.of(source, rows), list(map(str, mrs))
    data = join_blocks(blocks, MAX_BYTES, source)
    table = read_table(data, source, (_MR, "ref|(human )?references?|target"), multiline=True)
    if not table.places:  # the test set was first published with no references
        table = read_table(data, source, (_MR,), "\t;", multiline=True)
        table.check_width(1)
    meanings, *texts = map(table.column, table.places or (0,))
    records: dict[str, tuple[list[str], int]] = {}
    for row, meaning in enumerate(meanings):
        records.setdefault(meaning, ([], table.lines[row]))[0].extend(x[row] for x in texts)
    if not records:
        raise InputError("there are no examples", source)
    items = [
        (msgspec.json.encode({"mr": meaning, "references": references}), line)
        for meaning, (references, line) in records.items()
    ]
    return Block.of(source, items), list(records)


def read_outputs(blocks: Iterable[Block], source: str, key: str | None) -> list[Output]:
    """Each has its MR for its id."""
    column = re.escape(key.lower().replace("_", " ")) if key else "output|prediction|generated|text"
    table = read_table(
        join_blocks(blocks, MAX_BYTES, source), source, (_MR, column), multiline=True
    )
    if not table.places:
        if not table.rows or "[" not in table.rows[0][0]:
            cause = "expected the columns MR and output; name another with --prediction-key"
            raise InputError(cause, source, next(iter(table.lines), None))
        table.check_width(2)
    first, second = table.places or (0, 1)
    meanings = table.column(first)
    texts = [cells[second] if len(cells) > second else "" for cells in table.rows]
    for row, meaning in enumerate(meanings):
        if meaning.startswith("'") and texts[row][:1] == texts[row][-1:] == "'":
            texts[row] = texts[row][1:-1]
    return list(map(Output, texts, meanings, table.lines))


def in_order(outputs: list[Output], gold: Sequence[str] | None, source: str) -> list[Output]:
    """Of the `gold` MRs, where both sides name theirs and have as many."""
    if not gold or len(outputs) != len(gold) or outputs[0].id is None:
        return outputs
    given, wanted = [_plain(output.id or "") for output in outputs], list(map(_plain, gold))
    if given == wanted:
        return outputs
    by_meaning = dict(zip(given, outputs, strict=True))
    if len(by_meaning) == len(given) and by_meaning.keys() == set(wanted):
        return [by_meaning[meaning] for meaning in wanted]
    row = next(row for row, meaning in enumerate(given) if meaning != wanted[row])
    cause = f"this output is for {outputs[row].id!r}, but the data set has {gold[row]!r}"
    raise InputError(cause, source, outputs[row].line)


def _plain(meaning: str) -> str:
    """Its letters and digits, since tools have mangled the quotes and the £ in some files."""
    return re.sub("[^a-z0-9]+", "", meaning.lower())
