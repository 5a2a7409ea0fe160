"""Reads a frame from a MATLAB file.

scipy trusts a file's sizes, types and nesting, and can crash the process on a damaged one. So it
gets just the frame, once that is known to hold nothing but plain cells.
"""

from __future__ import annotations

import io
import struct
import zlib
from collections.abc import Iterator
from itertools import islice

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath, past_limit, read_bytes, source_name

MAX_BYTES = 1 << 26  # of the file, and of what it unpacks to
MAX_VARIABLES = 10_000
_HEADER_BYTES = 128
_BYTE_ORDERS = {b"\0\1IM": "<", b"\1\0MI": ">"}
_MATRIX, _COMPRESSED = 14, 15
_DATA_TYPES = {*range(1, 8), 9, 12, 13, 16, 17, 18}
_CELL_CLASS, _PLAIN_CLASSES = 1, {4, *range(6, 16)}  # text, and real numbers
_CLASS_AND_COMPLEX = 0x8FF


def read_mat(path: FilePath) -> list[list[str]]:
    from scipy.io import loadmat

    source, data = source_name(path), read_bytes(path, MAX_BYTES)
    header = data[:_HEADER_BYTES]
    if (order := _BYTE_ORDERS.get(header[124:])) is None:
        raise InputError("cannot read a MATLAB file: save it with -v7, or as CSV", source)
    try:
        variables = _variables(memoryview(data)[_HEADER_BYTES:], order, source)
        frame = next((variable for variable in variables if _is_frame(variable, order)), None)
        if frame is not None:
            tag = struct.pack(f"{order}II", _MATRIX, len(frame))
            file = io.BytesIO(b"MATLAB".ljust(124) + header[124:] + tag + frame)
            cells = loadmat(file)["FRAME"]
            return [[" ".join(map(str, cell.ravel().tolist())) for cell in row] for row in cells]
    except InputError:
        raise
    except (OSError, ValueError, TypeError, struct.error, zlib.error) as error:
        raise InputError(f"cannot read a MATLAB file: {error}", source) from None
    raise InputError("expected a variable FRAME with N x 4 cells, each a text or a number", source)


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """Each one's type and content."""
    at = 0
    while at < len(data):
        kind, size = struct.unpack_from(f"{order}II", data, at)
        start, following = at + 8, at + 8 + size + (0 if kind == _COMPRESSED else -size % 8)
        if kind >> 16:  # a small element lies within its tag
            kind, size, start, following = kind & 0xFFFF, kind >> 16, at + 4, at + 8
        if start + size > following or following > len(data):
            raise ValueError("it is damaged, or cut short")
        yield kind, data[start : start + size]
        at = following


def _variables(data: memoryview, order: str, source: str) -> Iterator[memoryview]:
    room = MAX_BYTES
    for count, (kind, content) in enumerate(_elements(data, order)):
        if count == MAX_VARIABLES:
            raise past_limit("the file", MAX_VARIABLES, "variables", source)
        if kind == _COMPRESSED:
            unpacked = zlib.decompressobj().decompress(content, room + 1)
            if (room := room - len(unpacked)) < 0:
                raise past_limit("the unpacked file", MAX_BYTES, "bytes", source)
            [(kind, content)] = _elements(memoryview(unpacked), order)
        if kind == _MATRIX:
            yield content


def _is_frame(variable: memoryview, order: str) -> bool:
    parts = _elements(variable, order)
    flags, shape, name = (content for _, content in islice(parts, 3))
    if bytes(name) != b"FRAME" or len(shape) != 8 or _class(flags, order) != _CELL_CLASS:
        return False
    rows, columns = struct.unpack(f"{order}II", shape)
    count = 0
    for kind, cell in parts:
        if kind != _MATRIX or (cell and not _is_plain(cell, order)):
            return False
        count += 1
    return (columns, count) == (4, 4 * rows)


def _is_plain(cell: memoryview, order: str) -> bool:
    parts = list(islice(_elements(cell, order), 5))
    if len(parts) != 4 or len(parts[1][1]) != 8:
        return False
    (_, flags), (_, shape), _, (kind, data) = parts
    rows, columns = struct.unpack(f"{order}II", shape)
    is_filled = max(rows, columns, rows * columns) <= max(len(data), 1)
    return _class(flags, order) in _PLAIN_CLASSES and kind in _DATA_TYPES and is_filled


def _class(flags: memoryview, order: str) -> int:
    return int(struct.unpack(f"{order}II", flags)[0] & _CLASS_AND_COMPLEX)
