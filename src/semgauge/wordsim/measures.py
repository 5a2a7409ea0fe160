"""Scores the pairs of data sets: from a file of vectors, from a mapping, or by a function."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from semgauge._kernels.wordsim.vectors import VectorScanner, cosines
from semgauge.blocks import BLOCK_BYTES, BOM, MAX_ITEM_BYTES, FilePath, open_input, source_name
from semgauge.errors import InputError, ItemError
from semgauge.wordsim.frame import Frame

if TYPE_CHECKING:
    from numpy.typing import NDArray

MAX_DIMENSIONS = 100_000
_HEADER = re.compile(rb"(\d{1,12})[ \t]+(\d{1,12})[ \t\r]*\n")


def score_pairs(measure: Any, data_sets: Mapping[str, Frame]) -> dict[str, Frame]:
    words = list(dict.fromkeys(word for frame in data_sets.values() for word in frame.words))
    spellings = list(dict.fromkeys([*words, *map(str.lower, words)]))
    vectors: NDArray[np.floating[Any]]
    if isinstance(measure, str | os.PathLike):
        rows, vectors = read_vectors(measure, spellings)
    elif hasattr(measure, "__contains__") and hasattr(measure, "__getitem__"):
        rows, vectors = _look_up(measure, spellings)
    elif callable(measure):
        return {name: _by_function(measure, frame) for name, frame in data_sets.items()}
    else:
        cause = "expected a function of two words, a mapping from word to vector, or a file"
        raise InputError(cause, "measure")
    if not rows:
        source = source_name(measure) if isinstance(measure, str | os.PathLike) else "measure"
        raise InputError("there is no vector for any word of the data sets", source)
    frames = {}
    for name, frame in data_sets.items():
        places = np.array([rows.get(w, rows.get(w.lower(), -1)) for w in frame.words], np.int64)
        scores = np.empty(len(frame.gold))
        cosines(
            vectors, places[frame.targets], places[frame.relata], np.empty(len(vectors)), scores
        )
        frames[name] = frame._replace(scores=scores)
    return frames


def read_vectors(path: FilePath, words: list[str]) -> tuple[dict[str, int], NDArray[np.float32]]:
    """Each of these distinct words' rows, if it has one, and the vectors."""
    source = source_name(path)
    with open_input(path) as (file, _):
        data = (file.read(BLOCK_BYTES) + file.readline(MAX_ITEM_BYTES)).removeprefix(BOM)
        header = _HEADER.match(data)
        start = header.end() if header else 0
        fields = data[start:].lstrip().partition(b"\n")[0].split()
        size = int(header[2]) if header else len(fields) - 1
        is_text = len(fields) > size > 0 and all(map(_is_number, fields[-size:]))
        if not 0 < size <= MAX_DIMENSIONS or not (is_text or header):
            cause = f"expected a word and up to {MAX_DIMENSIONS:,} numbers, or word2vec's header"
            raise InputError(cause, source, 1)
        if not is_text and len(fields) > 2 and all(map(_is_number, fields[1:])):
            raise InputError(f"the header says {size} numbers, but there are fewer", source, 2)
        vectors = np.zeros((len(words), size), np.float32)
        scanner = VectorScanner(words, vectors)
        scan, lines_before = scanner.scan_text if is_text else scanner.scan_binary, 1 + bool(header)
        try:
            rest = data[scan(data, start) :]
            while len(rest) <= MAX_ITEM_BYTES and (fresh := file.read(max(BLOCK_BYTES, len(rest)))):
                data = rest + fresh
                rest = data[scan(data, 0) :]
            if len(rest) > MAX_ITEM_BYTES:
                raise ItemError(
                    f"a row is past the limit of {MAX_ITEM_BYTES >> 20} MB", scanner.lines
                )
            if is_text:
                scan(rest + b"\n", 0)
        except ItemError as error:
            line = lines_before + error.index if is_text else None
            raise InputError(error.cause, source, line) from None
    if header and scanner.rows != int(header[1]):
        cause = f"the header says {int(header[1]):,} words, but there are {scanner.rows:,}"
        raise InputError(
            f"{cause}; if the file was cut on purpose, mend or drop its header", source
        )
    return {word: row for row, word in enumerate(words) if scanner.found[row]}, vectors


def _is_number(text: bytes) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _look_up(measure: Any, words: list[str]) -> tuple[dict[str, int], NDArray[np.float64]]:
    known = [word for word in words if word in measure]
    try:
        vectors = np.array([measure[word] for word in known], np.float64)
    except (TypeError, ValueError):
        vectors = np.empty(0)
    if known and vectors.ndim != 2:
        raise InputError("expected vectors of numbers, all of one length", "measure")
    return {word: row for row, word in enumerate(known)}, vectors


def _by_function(measure: Callable[[str, str], Any], frame: Frame) -> Frame:
    """None, NaN and a KeyError are no answer."""
    scores = []
    for target, relatum, _ in frame.rows():
        try:
            score = measure(target, relatum)
        except KeyError:
            score = None
        if hasattr(score, "tolist"):  # an array or a tensor, perhaps 1 x 1
            score = score.tolist()
        number = np.asarray(math.nan if score is None else score)
        if number.size != 1 or number.dtype.kind not in "fiub":
            raise InputError(f"it returned {score!r} for {target!r} and {relatum!r}", "measure")
        scores.append(float(number.item()))
    return frame._replace(scores=np.array(scores))
