"""Finds the separator, the header and the fields of a side file, however it was saved."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from semgauge.errors import InputError
from semgauge.io.short_lines import short_lines

MAX_LINES = 100_000_000
MAX_LINE_BYTES = 1 << 20
_SAMPLE_LINES = 50


class Layout(NamedTuple):
    delimiter: str
    skipped: int = 0  # lines of title and header
    places: tuple[int, ...] = ()  # of the wanted columns, if a header names them
    width: int = 0  # of that header, up to its last name


def checked_lines(data: bytes, source: str) -> bytes:
    return short_lines(data, source, MAX_LINES, MAX_LINE_BYTES)


def split_fields(line: bytes, delimiter: str) -> list[str]:
    """Quotes count only where they are well formed, since a name may have a stray one."""
    text = line.decode().strip("\n ")
    if '"' not in text:
        return [field.strip() for field in text.split(delimiter)]
    try:
        [fields] = csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True)
    except csv.Error:
        fields = [_unquoted(field.strip()) for field in text.split(delimiter)]
    return [field.strip() for field in fields]


def named_places(names: list[str], headers: Mapping[str, int]) -> tuple[int, ...]:
    """The place of each slot of `headers`, if these names have them all."""
    slots = [headers.get(name.lower().replace("_", " ").lstrip("# ")) for name in names]
    wanted = sorted(set(headers.values()))
    return tuple(map(slots.index, wanted)) if set(wanted) <= set(slots) else ()


def find_layout(data: bytes, source: str, delimiters: str, headers: Mapping[str, int]) -> Layout:
    """Without a header, the first separator that most lines have, or else that any has."""
    filled = (pair for pair in enumerate(io.BytesIO(data), 1) if pair[1].strip(b" \t\n,;"))
    sample = dict(islice(filled, _SAMPLE_LINES))
    lines = [line.decode().strip() for line in sample.values()]
    found = [delimiter for delimiter in delimiters if any(delimiter in line for line in lines)]
    common = [x for x in found if 2 * sum(x in line for line in lines) > len(lines)]
    delimiter = [*common, *found, *delimiters][0]
    widest = 0
    for number, line in sample.items():
        names = split_fields(line, delimiter)
        if places := named_places(names, headers):
            if widest >= 3:
                cause = "this is a header, but lines above it look like rows; remove them, or it"
                raise InputError(cause, source, number)
            width = max(place for place, name in enumerate(names) if name) + 1
            return Layout(delimiter, number, places, width)
        widest = max(widest, sum(map(bool, names)))
    return Layout(delimiter)


def rows(data: bytes, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """(line, fields) for each line below the header that has any."""
    for number, line in islice(enumerate(io.BytesIO(data), 1), layout.skipped, None):
        if not line.isspace() and any(fields := split_fields(line, layout.delimiter)):
            yield number, fields


def _unquoted(field: str) -> str:
    return field[1:-1] if field.count('"') == 2 and field[0] == field[-1] == '"' else field
