"""Streams a file of triples into ids."""

from __future__ import annotations

from bisect import bisect_left
from contextlib import closing
from itertools import chain

from semgauge._kernels.kg import FieldReader
from semgauge._kernels.lines import line_starts
from semgauge.errors import InputError, ItemError
from semgauge.io import delimited
from semgauge.io.blocks import MAX_WHOLE_BYTES, Block, join_blocks, read_blocks, split_lines
from semgauge.io.inputs import FilePath, source_name
from semgauge.kg.documents import first_byte, parse_document
from semgauge.kg.rows import Triples, read_gold
from semgauge.results.result import view
from semgauge.stats import Feature

HEADERS = (
    "(head|gold head|subject|source|head entity)( id)?",
    "(relation|gold predicate|predicate|rel|link)( id)?",
    "(tail|gold tail|object|target|tail entity)( id)?",
)


def read_triples(path: FilePath) -> Triples:
    source, reader, layout = source_name(path), FieldReader(), None
    with closing(read_blocks(path, split_lines, delimited.MAX_LINES)) as blocks:
        for block in blocks:
            data = block.read()
            if layout is None and first_byte(data) in (b"[", b"{"):
                whole = join_blocks(chain([block], blocks), MAX_WHOLE_BYTES, source)
                return read_gold(parse_document(whole, source))
            delimited.checked_lines(data, source, block.lines[0])
            if layout is None:
                first = bisect_left(block.starts, len(data) - len(data.lstrip(b" \t\n,;")))
                top = data[: block.starts[min(first + 2 * delimited.SAMPLE_ROWS, len(block))]]
                layout = delimited.read_table(top, source, HEADERS, "\t;, ")
                block = block.cut(layout.header_line or 0, len(block))
            try:
                _read_block(reader, block, layout)
            except ItemError as error:
                raise block.error(error.index, error.cause) from None
    names, ids = reader.result()
    if not ids:
        raise InputError("there are no triples", source)
    triples = view(ids).reshape(-1, 3)
    if not (joined := "\0".join(names)).isascii() and delimited.clean(joined) != joined:
        merged, codes = Feature.of(map(delimited.clean, names))  # far fewer than the lines
        names, triples = list(merged), codes.astype(triples.dtype)[triples]
    return Triples(source, names, triples)


def _read_block(reader: FieldReader, block: Block, layout: delimited.Table) -> None:
    """The kernel takes three bare fields in order, so any other lines are written again."""
    is_in_order = not layout.places or (layout.places, len(layout.header)) == ((0, 1, 2), 3)
    if is_in_order and b'"' not in block.read():
        reader.read(block.read(), block.starts, ord(layout.delimiter))
        return
    lines = []
    for index, line in enumerate(block.items()):
        if is_in_order and b'"' not in line:
            lines.append(line.replace(layout.delimiter.encode(), b"\0"))
            continue
        fields = delimited.split_row(line.decode(), layout.delimiter)
        if not is_in_order and any(fields):
            if any(fields[len(layout.header) :]):
                raise ItemError("the line has more fields than the header", index)
            fields = [fields[place] for place in layout.places if place < len(fields)]
        lines.append("\0".join(fields).encode() + b"\n")
    data = b"".join(lines)
    reader.read(data, line_starts(data), 0)
