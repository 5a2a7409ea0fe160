"""Picks some words' vectors out of a file in word2vec's, GloVe's or fastText's format."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semgauge._kernels.wordsim import VectorScanner
from semgauge.errors import InputError, ItemError
from semgauge.io.blocks import BLOCK_BYTES, BOM, MAX_LINES, checked_text
from semgauge.io.delimited import clean
from semgauge.io.inputs import FilePath, guarded_read, open_input, past_limit, source_name

MAX_DIMENSIONS = 100_000
MAX_NUMBERS = 500_000_000  # in the vectors that are wanted
MAX_ROW_BYTES = 1 << 23
_PRINTABLE = re.compile(rb"[!-~]+")  # as floats in binary are not
_THEN = "and pass the result to semgauge.wordsim.score, or save it with save_word2vec_format"
_MODELS = {  # by how their files start. A pickle is never loaded, since that can run any code.
    (b"\xba\x16\x4f\x2f",): "this is a fastText model; give its .vec file, or load it with "
    f"gensim.models.fasttext.load_facebook_vectors {_THEN}",
    (b"\x80\2", b"\x80\3", b"\x80\4", b"\x80\5"): "this is a Python pickle, as gensim's .kv and "
    ".model files are; load it with gensim.models.KeyedVectors.load (of a model, take "
    f".wv) {_THEN}",
    (b"\x93NUMPY",): "this is a numpy array, which has no words; in Python, pass "
    "dict(zip(words, array)) to semgauge.wordsim.score",
}
_HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,12})[ \t]*(\r*\n|\r)")


Vectors = tuple[dict[str, int], NDArray[np.floating[Any]]]  # each key's row, and the rows


def loose_key(word: str) -> str:
    """What words share that differ only in letter case, or in `_` for a space.

    It starts with a space, as no word does. The scanner makes those of ASCII words by itself.
    """
    capitals = word.upper() if word.isascii() else clean(clean(word).upper())
    return " " + capitals.replace(" ", "_")


def read_vectors(path: FilePath, keys: list[str]) -> Vectors:
    """The row of each of these distinct words or loose keys that the file has, and the vectors."""
    source = source_name(path)
    with open_input(path) as (file, _):
        read = guarded_read(file, source)
        data = (read(BLOCK_BYTES) + file.readline(MAX_ROW_BYTES)).removeprefix(BOM)
        for start_bytes, cause in _MODELS.items():
            if data.startswith(start_bytes):
                raise InputError(cause, source)
        header = _HEADER.match(data)
        start = header.end() if header else 0
        line_end = b"\n" if b"\n" in data else b"\r"
        first_row = data[start:].lstrip().partition(line_end)[0]
        size, is_text = _shape(first_row, int(header[2]) if header else None, source)
        words = sum(not key.startswith(" ") for key in keys)
        if words * size > MAX_NUMBERS:
            what = f"a table of {words:,} words by {size:,} dimensions"
            raise past_limit(what, MAX_NUMBERS, "numbers", source)
        vectors = np.zeros((len(keys), size), np.float32)
        scanner = VectorScanner(keys, vectors, loose_key)
        scan = scanner.scan_text if is_text else scanner.scan_binary
        first_line = data.count(line_end, 0, start) + 1
        data = data[start:]
        try:
            while True:
                if is_text and line_end == b"\r":
                    data = data.replace(b"\r", b"\n")
                rest = data[scan(data, 0) :]
                if len(rest) > MAX_ROW_BYTES:
                    line = first_line + scanner.lines if is_text else None
                    raise past_limit("a row", MAX_ROW_BYTES, "bytes", source, line)
                if max(scanner.lines, scanner.rows) > MAX_LINES:
                    raise past_limit("the file", MAX_LINES, "rows", source)
                if not (fresh := read(max(BLOCK_BYTES, len(rest)))):
                    break
                data = rest + fresh
            if is_text:
                scan(rest + b"\n", 0)
        except ItemError as error:
            raise InputError(error.cause, source, first_line + error.index) from None
    if header and scanner.rows != int(header[1]):
        cause = f"the header says {int(header[1]):,} words, but there are {scanner.rows:,}"
        raise InputError(
            f"{cause}; if the file was cut on purpose, mend or drop its header", source
        )
    rows = {key: row for key, row in zip(keys, scanner.found(), strict=True) if row >= 0}
    return rows, vectors[: scanner.kept]


def _shape(first_row: bytes, stated: int | None, source: str) -> tuple[int, bool]:
    """(the dimensions, is the file text?)"""
    fields = first_row.split()
    size = len(fields) - 1 if stated is None else stated
    is_text = len(fields) > size > 0 and all(map(_is_number, fields[-size:]))
    if not 0 < size <= MAX_DIMENSIONS or (not is_text and stated is None):
        found = f"{size:,} dimensions"
        if size <= MAX_DIMENSIONS and stated is None:
            found = repr(checked_text(first_row, source)[:40].decode(errors="ignore"))
        cause = (
            f"expected a word and up to {MAX_DIMENSIONS:,} numbers, separated by spaces or tabs, "
            f"or word2vec's header, but found {found}"
        )
        raise InputError(cause, source, 1)
    if not is_text and len(fields) > 2 and all(map(_is_number, fields[1:])):
        raise InputError(f"the header says {size} numbers, but there are fewer", source, 2)
    if not is_text and len(fields) > size and _PRINTABLE.fullmatch(b"".join(fields[-size:])):
        found = next(field for field in fields[-size:] if not _is_number(field)).decode()
        raise InputError(f"expected a number, but found {found[:40]!r}", source, 2)
    return size, is_text


def _is_number(text: bytes) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
