"""Streams a file of triples into ids: delimited text, OpenKE's files, N-Triples, or JSON rows."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial
from itertools import chain

import numpy as np

from semgauge._kernels.kg import FieldReader
from semgauge._kernels.lines import line_starts
from semgauge.errors import InputError, ItemError
from semgauge.io import delimited
from semgauge.io.blocks import BOM, MAX_WHOLE_BYTES, Block, join_blocks, read_blocks, split_lines
from semgauge.io.inputs import FilePath, source_name
from semgauge.kg.columns import HEADERS, checked_columns, named_columns
from semgauge.kg.documents import first_byte, parse_document
from semgauge.kg.rows import read_gold
from semgauge.kg.triples import HEAD, PREDICATE, TAIL, TIME, Triples

_NODE = rb"<[^<>\s]*>|_:[^\s<]*[^\s<.]"
_LITERAL = rb'"[^"\\\n]*(?:\\.[^"\\\n]*)*"(?:\^\^<[^<>\s]*>|@[\w-]+)?'
_STATEMENT = rb"\s*(%s)\s*(<[^<>\s]*>)\s*(%s|%s)\s*\.\s*(?:#.*\s*)?" % (_NODE, _NODE, _LITERAL)
_COUNT_AND_IDS = rb"\s*(\d+)[ \t]*\n\s*\d+([ \t])[ \t]*\d+[ \t]+\d+[ \t]*\n"

Blocks = Iterable[Block]


def read_triples(path: FilePath) -> Triples:
    source = source_name(path)
    with closing(read_blocks(path, split_lines, delimited.MAX_LINES)) as blocks:
        first = next((block for block in blocks if block.count_to_last_filled()), None)
        if first is None:
            raise InputError("there are no triples", source)
        data = first.read()
        if first_byte(data) in (b"[", b"{"):
            whole = join_blocks(chain([first], blocks), MAX_WHOLE_BYTES, source)
            return read_gold(parse_document(whole, source))
        delimited.checked_lines(data, source, first.lines[0])
        start = bisect_left(first.starts, len(data) - len(data.lstrip(b" \t\n,;")))
        top = data[: first.starts[min(start + 2 * delimited.SAMPLE_ROWS, len(first))]]
        if counted := re.match(_COUNT_AND_IDS, top):
            return _read_openke(first, blocks, counted)
        if re.fullmatch(_STATEMENT, next(filter(_is_statement, top.split(b"\n")), b"")):
            return _read(source, chain([first], blocks), 3, _read_statements)
        return _read_delimited(first, blocks, delimited.read_table(top, source, HEADERS, "\t;, "))


def _read(
    source: str, blocks: Blocks, width: int, read_block: Callable[[FieldReader, Block], None]
) -> Triples:
    reader = FieldReader(width)
    for block in blocks:
        delimited.checked_lines(block.read(), source, block.lines[0])
        try:
            read_block(reader, block)
        except ItemError as error:
            raise block.error(error.index, error.cause) from None
    return Triples.read_by(reader, source)


def _read_delimited(first: Block, rest: Blocks, top: delimited.Table) -> Triples:
    places = named_columns(top.header, top.source, top.header_line)
    width = len(places) or _usual_width(top.rows)
    picked = places if len(places) < len(top.header) else ()  # the kernel takes whole lines
    blocks = chain([first.cut(top.header_line or 0, len(first))], rest)
    triples = _read(top.source, blocks, width, partial(_read_fields, top=top, places=picked))
    if not top.header:
        return checked_columns(triples)
    if not picked:
        triples = triples._replace(ids=triples.ids[:, places])
    heading = [top.header[place] for place in top.places]
    if set(heading).issubset(triples.names):  # joined files have it again
        repeat = list(map(triples.names.index, heading))
        return triples.at((triples.ids[:, :TIME] != repeat).any(axis=1))
    return triples


def _usual_width(rows: Sequence[delimited.Row]) -> int:
    """More than three only if what follows the tail could be a time."""
    filled = (list(filter(None, cells)) for cells in rows)
    widths = Counter(len(x) for x in filled if len(x) in (4, 5) and re.search(r"\d", x[TIME]))
    return next((width for width, count in widths.items() if 2 * count > len(rows)), 3)


def _read_fields(
    reader: FieldReader, block: Block, top: delimited.Table, places: tuple[int, ...] = ()
) -> None:
    """The kernel takes bare fields in order. Lines with quotes or other `places` are rewritten."""
    data = block.read()
    is_plain = not places and (data.isascii() or BOM not in data)
    if is_plain and (b'"' not in data or _has_idle_quotes(block, top.delimiter)):
        reader.read(data.replace(b'"', b" "), block.starts, ord(top.delimiter))  # it trims spaces
        return
    lines = []
    for index, line in enumerate(block.items()):
        if not places and b'"' not in line and BOM not in line:
            lines.append(line.replace(top.delimiter.encode(), b"\0"))
            continue
        fields = delimited.split_row(line.decode(), top.delimiter)
        if places and any(fields):
            if any(fields[len(top.header) :]):
                raise ItemError("the line has more fields than the header", index)
            fields = [fields[place] for place in places if place < len(fields)]
        lines.append("\0".join(fields).encode() + b"\n")
    _read_lines(reader, lines)


def _has_idle_quotes(block: Block, delimiter: str) -> bool:
    """Whether quotes only enclose whole fields that have no need of them, as R writes all names."""
    text = np.frombuffer(block.read()[block.starts[0] : block.starts[-1]] + b"\n", np.uint8)
    is_quote = text == ord('"')
    marks = np.flatnonzero(is_quote | (text == ord(delimiter)) | (text == ord("\n")))
    quotes = np.flatnonzero(is_quote[marks])
    opening, closing = quotes[::2], quotes[1::2]
    if not np.array_equal(opening + 1, closing):
        return False
    neighbours = text[np.concatenate([marks[opening] - 1, marks[closing] + 1])]
    return bool(((neighbours == ord(delimiter)) | (neighbours == ord("\n"))).all())


def _read_openke(first: Block, rest: Blocks, counted: re.Match[bytes]) -> Triples:
    """The number of triples, and then the ids of head, tail and relation on each line."""
    source, stated = first.source, counted[1].decode()
    blocks = chain([first.cut(bisect_left(first.starts, counted.end(1)), len(first))], rest)
    top = delimited.Table(source, (), (), counted[2].decode())
    triples = _read(source, blocks, 3, partial(_read_fields, top=top))
    if stated != str(len(triples.ids)):
        cause = f"the first line counts {stated:.20} triples, but there are {len(triples.ids)}"
        raise InputError(cause, source)
    triples = triples._replace(ids=triples.ids[:, [HEAD, TAIL, PREDICATE]], are_numbers=True)
    try:
        return checked_columns(triples)
    except InputError:
        cause = "below a count, as in OpenKE's files, the columns must be head, tail and relation"
        raise InputError(f"{cause}; remove the count if the relation is second", source) from None


def _read_statements(reader: FieldReader, block: Block) -> None:
    """N-Triples. Each term is a name just as it is written, with its brackets."""
    match, lines = re.compile(_STATEMENT).fullmatch, []
    for index, line in enumerate(block.items()):
        terms = match(line := line.removeprefix(BOM))
        if not terms and _is_statement(line):
            raise ItemError("expected subject, predicate, object and a full stop", index)
        lines.append(b"\0".join(terms.groups() if terms else ()) + b"\n")
    _read_lines(reader, lines)


def _is_statement(line: bytes) -> bool:
    return line.lstrip()[:1] not in (b"", b"#")


def _read_lines(reader: FieldReader, lines: list[bytes]) -> None:
    data = b"".join(lines)
    reader.read(data, line_starts(data), 0)
