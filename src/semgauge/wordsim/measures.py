"""Scores the pairs of data sets: from a file of vectors, from a mapping, or by a function."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Mapping
from itertools import chain
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from semgauge._kernels.wordsim import cosines
from semgauge.errors import InputError
from semgauge.io.inputs import source_name
from semgauge.wordsim.frame import Frame
from semgauge.wordsim.vector_files import read_vectors


def score_pairs(measure: Any, data_sets: Mapping[str, Frame]) -> dict[str, Frame]:
    words = {word: _spellings(word) for frame in data_sets.values() for word in frame.words}
    spellings = list(dict.fromkeys(chain.from_iterable(words.values())))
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
    found = {w: rows[x] for w, forms in words.items() for x in reversed(forms) if x in rows}
    for name, frame in data_sets.items():
        places = np.array([found.get(word, -1) for word in frame.words], np.int64)
        scores = np.empty(len(frame.gold))
        cosines(
            vectors, places[frame.targets], places[frame.relata], np.empty(len(vectors)), scores
        )
        frames[name] = frame._replace(scores=scores)
    return frames


def _spellings(word: str) -> tuple[str, ...]:
    """In the order to try them. An accent may be part of its letter, or follow it."""
    if word.isascii():
        return word, word.lower()
    cases = word, word.lower()
    return tuple(x for w in cases for x in (w, normalize("NFC", w), normalize("NFD", w)))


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
