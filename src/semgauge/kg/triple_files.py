"""Streams a file of triples into ids."""

from __future__ import annotations

from contextlib import closing
from itertools import chain

from semgauge._kernels.kg.fields import FieldReader
from semgauge._kernels.lines import line_starts
from semgauge.errors import InputError, ItemError
from semgauge.io.blocks import MAX_WHOLE_BYTES, Block, join_blocks, read_blocks, split_lines
from semgauge.io.inputs import FilePath, source_name
from semgauge.io.short_lines import short_lines
from semgauge.kg.delimited import MAX_LINE_BYTES, MAX_LINES, Layout, find_layout, split_fields
from semgauge.kg.documents import first_byte, parse_document
from semgauge.kg.rows import HEAD, PREDICATE, TAIL, Triples, read_gold
from semgauge.results.result import view

HEADERS = {
    name + suffix: slot
    for slot, names in {
        HEAD: ["head", "gold head", "subject", "source", "head entity"],
        PREDICATE: ["relation", "gold predicate", "predicate", "rel", "link"],
        TAIL: ["tail", "gold tail", "object", "target", "tail entity"],
    }.items()
    for name in names
    for suffix in ("", " id")
}


def read_triples(path: FilePath) -> Triples:
    source, reader, layout = source_name(path), FieldReader(), None
    with closing(read_blocks(path, split_lines, MAX_LINES)) as blocks:
        for block in blocks:
            data = block.read()
            if layout is None and first_byte(data) in (b"[", b"{"):
                whole = join_blocks(chain([block], blocks), MAX_WHOLE_BYTES, source)
                return read_gold(parse_document(whole, source))
            short_lines(data, source, MAX_LINES, MAX_LINE_BYTES, block.lines[0])
            if layout is None:
                layout = find_layout(data[: block.starts[-1]], source, "\t;, ", HEADERS)
                block = block.cut(layout.skipped, len(block))
            try:
                _read_block(reader, block, layout)
            except ItemError as error:
                raise block.error(error.index, error.cause) from None
    names, ids = reader.result()
    if not ids:
        raise InputError("there are no triples", source)
    return Triples(source, names, view(ids).reshape(-1, 3))


def _read_block(reader: FieldReader, block: Block, layout: Layout) -> None:
    """The kernel takes three bare fields in order, so any other lines are written again."""
    is_in_order = not layout.places or (layout.places, layout.width) == ((0, 1, 2), 3)
    if is_in_order and b'"' not in block.read():
        reader.read(block.read(), block.starts, ord(layout.delimiter))
        return
    lines = []
    for index, line in enumerate(block.items()):
        if is_in_order and b'"' not in line:
            lines.append(line.replace(layout.delimiter.encode(), b"\0"))
            continue
        fields = split_fields(line, layout.delimiter)
        if not is_in_order and any(fields):
            if any(fields[layout.width :]):
                raise ItemError("the line has more fields than the header", index)
            fields = [fields[place] for place in layout.places if place < len(fields)]
        lines.append("\0".join(fields).encode() + b"\n")
    data = b"".join(lines)
    reader.read(data, line_starts(data), 0)
