"""Reads the E2E challenge's files: its CSV of references, and its entries' TSV of outputs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

import msgspec

from semgauge.errors import InputError
from semgauge.io.blocks import Block, join_blocks
from semgauge.io.delimited import Table, read_table

MAX_BYTES = 1 << 28
_MR = "mr|meaning representation"


def read_gold(blocks: Iterable[Block], source: str) -> tuple[Block, list[str]]:
    """A record for each meaning representation, and those in order of first appearance."""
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


def read_outputs(
    blocks: Iterable[Block], source: str, key: str | None, gold: Sequence[str] | None
) -> Block:
    """In the order of the `gold` meaning representations, if those are known."""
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
    if not texts:
        raise InputError("there are no examples", source)
    order = _order(table, meanings, gold) if gold else range(len(texts))
    return Block.of(source, [(texts[row].encode(), table.lines[row]) for row in order])


def _order(table: Table, meanings: Sequence[str], gold: Sequence[str]) -> Sequence[int]:
    """Letters and digits identify each, since tools have mangled the quotes and the £ in them."""
    given, wanted = ([re.sub("[^a-z0-9]+", "", x.lower()) for x in y] for y in (meanings, gold))
    if given == wanted or len(given) != len(wanted):
        return range(len(given))
    rows = {meaning: row for row, meaning in enumerate(given)}
    if len(rows) == len(given) and rows.keys() == set(wanted):
        return [rows[meaning] for meaning in wanted]
    row = next(row for row, meaning in enumerate(given) if meaning != wanted[row])
    raise table.error(
        row, f"this output is for {meanings[row]!r}, but the data set has {gold[row]!r}"
    )
