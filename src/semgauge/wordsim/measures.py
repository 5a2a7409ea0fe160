"""Scores the pairs of data sets: by vectors, by a sentence encoder, or by a function."""

from __future__ import annotations

import math
import os
import re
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
from semgauge.wordsim.vector_files import Vectors, loose_key, read_vectors

_WITH_TAG = re.compile(r".+-[nvajr]")  # as in MEN and BLESS


def score_pairs(measure: Any, data_sets: Mapping[str, Frame]) -> dict[str, Frame]:
    bare = {name: _without_tags(frame.words) for name, frame in data_sets.items()}
    keys: dict[str, list[tuple[str, ...]]]
    fetch: Callable[[Any, list[str]], Vectors]
    is_file = isinstance(measure, str | os.PathLike)
    if not is_file and callable(getattr(measure, "encode", None)):
        keys = {name: [(word,) for word in words] for name, words in bare.items()}
        fetch = _encode
    elif is_file or (hasattr(measure, "__contains__") and hasattr(measure, "__getitem__")):
        keys = {name: list(map(_keys, x.words, bare[name])) for name, x in data_sets.items()}
        fetch = read_vectors if is_file else _look_up
    elif callable(measure):
        return {name: _by_function(measure, x, bare[name]) for name, x in data_sets.items()}
    else:
        kinds = "a function of two words, a mapping from word to vector, an encoder or a file"
        raise InputError(f"expected {kinds}", "measure")
    wanted = dict.fromkeys(chain.from_iterable(chain.from_iterable(keys.values())))
    rows, vectors = fetch(measure, list(wanted))
    if not rows:
        source = source_name(measure) if is_file else "measure"
        raise InputError("there is no vector for any word of the data sets", source)
    frames = {}
    for name, frame in data_sets.items():
        places = np.array([_first_row(some, rows) for some in keys[name]], np.int64)
        scores, squares = np.empty(len(frame.gold)), np.empty(len(vectors))
        cosines(vectors, places[frame.targets], places[frame.relata], squares, scores)
        frames[name] = frame._replace(scores=scores)
    return frames


def _without_tags(words: list[str]) -> list[str]:
    """Less an ending such as "-n", but only if all have one, since "vitamin-a" is a word."""
    return [word[:-2] for word in words] if all(map(_WITH_TAG.fullmatch, words)) else words


def _keys(word: str, bare: str) -> tuple[str, ...]:
    """What to look a word up as, in order. An accent may be part of its letter, or follow it."""
    cases = [word, word.lower()] if word == bare else [word, word.lower(), bare, bare.lower()]
    if not word.isascii():
        cases = [normalize(form, case) for case in cases for form in ("NFC", "NFD")]
    return *cases, loose_key(bare)


def _first_row(keys: tuple[str, ...], rows: Mapping[str, int]) -> int:
    for key in keys:
        if key in rows:
            return rows[key]
    return -1


def _look_up(measure: Any, keys: list[str]) -> Vectors:
    entries = {key: key for key in keys if not key.startswith(" ") and key in measure}
    loose = {key for key in keys if key.startswith(" ")}
    listed = measure.keys() if hasattr(measure, "keys") else getattr(measure, "index_to_key", ())
    for word in listed:
        if isinstance(word, str) and (key := loose_key(word)) in loose:
            entries.setdefault(key, word)
    rows = {word: row for row, word in enumerate(dict.fromkeys(entries.values()))}
    return {key: rows[word] for key, word in entries.items()}, _matrix([measure[x] for x in rows])


def _encode(encoder: Any, texts: list[str]) -> Vectors:
    vectors = _matrix(encoder.encode(list(texts)))
    if len(vectors) != len(texts):
        raise InputError(
            f"encode gave {len(vectors):,} vectors for {len(texts):,} texts", "measure"
        )
    return {text: row for row, text in enumerate(texts)}, vectors


def _matrix(vectors: Any) -> NDArray[np.float64]:
    try:
        matrix = np.array(list(map(_detached, _detached(vectors))), np.float64)
        if matrix.ndim == 2 or not matrix.size:
            return matrix
    except (TypeError, ValueError):
        pass
    raise InputError("expected vectors of numbers, all of one length", "measure")


def _detached(values: Any) -> Any:
    """numpy takes no tensor that has a gradient, is on a GPU or is in bfloat16."""
    return values.detach().cpu().double().numpy() if hasattr(values, "detach") else values


def _by_function(measure: Callable[[str, str], Any], frame: Frame, words: list[str]) -> Frame:
    """The function has no answer if it gives None or NaN, or raises a KeyError."""
    scores: list[float] = []
    for target, relatum, _ in frame._replace(words=words).rows():
        try:
            score = measure(target, relatum)
        except KeyError:
            score = None
        if not isinstance(score, float | int):
            score = math.nan if score is None else _number(score, target, relatum)
        scores.append(score)
    return frame._replace(scores=np.array(scores, np.float64))


def _number(score: Any, target: str, relatum: str) -> float:
    """The one number in an array or a tensor, which may be 1 x 1."""
    number = np.asarray(_detached(score))
    if number.size != 1 or number.dtype.kind not in "fiub":
        raise InputError(f"it returned {score!r} for {target!r} and {relatum!r}", "measure")
    return float(number.item())
