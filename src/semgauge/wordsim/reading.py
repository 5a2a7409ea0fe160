"""Reads frames and data sets."""

from __future__ import annotations

import math
import os
import re
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from semgauge.errors import InputError
from semgauge.io.blocks import read_whole
from semgauge.io.datasets import RemoteFile, canonical_name, fetch
from semgauge.io.delimited import Table, clean, read_table, to_number
from semgauge.io.inputs import FilePath, past_limit, path_text, source_name
from semgauge.stats.arrays import Floats
from semgauge.stats.buckets import Feature
from semgauge.wordsim.columns import TYPE_NUMBERS, find_columns, is_pair
from semgauge.wordsim.frame import TYPES, Frame
from semgauge.wordsim.matlab import read_mat

MAX_BYTES = 1 << 28
MAX_LINES = 5_000_000
_REPOSITORY = "alexanderpanchenko/sim-eval/64802645db63f9b8b1d62f2f1ddf77f3a6d5f67c"
STANDARD = {  # in their order: the rows that count, and the file's SHA-256
    "mc": (30, "fe5eca4c6e241afe480abb20f2c9440a9f955f8381bc03eba5daf810b3675510"),
    "rg": (65, "bf02365e889978104e2c5422d91176b34c4862c267269ef6174263f16c86cab5"),
    "wordsim": (353, "6391732e0a7b1bca6a37dc865f9d740f9ce83409911eda1113c57ca7a3692db4"),
    "bless": (26_550, "0bb81e1c4bfcf7a1ff237a666cdb5f705ddee256e8bfaf2bc47b68ceacb3a871"),
    "sn": (14_682, "82adee08fe9052d047c4bd3785be0ad70dad3868fcfff7728e52874edf11a1c3"),
}
_SUFFIX = r"\.(csv|tsv|tab|txt|mat)(\.gz)?"
_FRAME_FILE = re.compile(rf"([^.].*)-frame{_SUFFIX}", re.IGNORECASE)
_DATA_SET_FILE = re.compile(
    rf"(?!readme|licen[cs]e|scores\.txt|.*-frame\.)([^.].*?){_SUFFIX}", re.IGNORECASE
)


def find_frames(directory: FilePath) -> dict[str, str]:
    return _files(directory, _FRAME_FILE)


def read_frames(directory: FilePath) -> dict[str, Frame]:
    paths = find_frames(directory)
    if not paths:
        raise InputError("there is no frame here, such as mc-frame.csv", os.fspath(directory))
    frames = {name: read_frame(path) for name, path in paths.items()}
    if missing := [f"{name}-frame.csv" for name in STANDARD if name not in paths]:
        warnings.warn(f"{directory} has no {', '.join(missing)}; skipping", stacklevel=3)
    return frames


def read_data_sets(given: FilePath | Iterable[FilePath] | None) -> dict[str, Frame]:
    """Each is a standard one's name, a file of word pairs, or a folder of such files."""
    if isinstance(given, str | os.PathLike):
        given = [given]
    paths: dict[str, FilePath] = {}
    for item in STANDARD if given is None else given:
        name = canonical_name(path_text(item)).removesuffix("353")
        if os.path.isdir(item) and given is not None:
            found: dict[str, FilePath] = {**_files(item, _DATA_SET_FILE)}
        elif name in STANDARD and (given is None or not os.path.exists(item)):
            file = f"{name}.csv"
            remote = RemoteFile(
                _REPOSITORY, f"datasets/{file}", f"sim-eval/{file}", STANDARD[name][1]
            )
            found = {name: fetch(remote)}
        else:
            found = {Path(os.fspath(item).removesuffix(".gz")).stem.lower(): item}
        if not found or found.keys() & paths.keys():
            cause = "there is no data set here" if not found else "two data sets have one name"
            raise InputError(cause, os.fspath(item))
        paths |= found
    if not paths:
        raise InputError("there are no data sets")
    return {name: read_frame(path, is_frame=False) for name, path in paths.items()}


def warn_of_thin_frames(frames: dict[str, Frame]) -> None:
    for name, frame in frames.items():
        if not frame.coverage:
            first = " and ".join(repr(frame.words[x[0]]) for x in (frame.targets, frame.relata))
            warnings.warn(f"{frame.source}: no pair has an answer, not even {first}", stacklevel=4)
        if name in STANDARD and len(frame.gold) < STANDARD[name][0]:
            warnings.warn(
                f"{frame.source} has {len(frame.gold):,} of the data set's {STANDARD[name][0]:,} "
                "pairs; leaving out hard pairs inflates every score",
                stacklevel=4,
            )


def read_frame(path: FilePath, is_frame: bool = True) -> Frame:
    """A data set is read as a frame with no answers."""
    table, places = find_columns(_read_table(path), is_frame)
    table.column(max(places))  # so that a short row is told how many fields it needs
    if "?" in (texts := table.column(places[2])):
        table = table.only(text != "?" for text in texts)
        if not table.rows:
            raise InputError("every row is marked '?', to be left out", table.source)
    words, codes = Feature.of(table.column(places[0]) + table.column(places[1])).in_order()
    pairs = codes.reshape(2, -1)
    if not words[0]:
        raise table.error(int((pairs == 0).any(axis=0).argmax()), "a word is missing")
    has_types, gold = _gold(table, places[2])
    scores = np.array(table.numbers(places[3], "a score")) if is_frame else gold * np.nan
    return Frame(table.source, list(words), pairs[0], pairs[1], has_types, gold, scores)


def _read_table(path: FilePath) -> Table:
    source = source_name(path)
    if source.lower().removesuffix(".gz").endswith(".mat"):
        rows = [tuple(map(clean, row)) for row in read_mat(path)]
        return Table(source, rows, range(1, len(rows) + 1))
    data = read_whole(path, MAX_BYTES)
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise past_limit("the file", MAX_LINES, "lines", source)
    return read_table(data, source, (), "\t;, ", is_row=is_pair)


def _gold(table: Table, place: int) -> tuple[bool, Floats]:
    """(are they types?, each row's type or human score)"""
    values, codes = Feature.of(table.column(place))
    types = np.array([TYPE_NUMBERS.get(value.lower(), math.nan) for value in values])[codes]
    is_number = np.array([to_number(value) is not None for value in values])[codes]
    if (types >= 0).sum() >= is_number.sum():  # most rows tell what kind of frame this is
        if np.isnan(types).any():
            row = int(np.isnan(types).argmax())
            cause = f"is neither a human score nor a type ({', '.join(TYPES)}, ?)"
            raise table.error(row, f"{values[codes[row]]!r} {cause}")
        return True, types.astype(np.float64)
    human = np.array(table.numbers(place, "a human score"))
    if not (is_finite := np.isfinite(human)).all():
        raise table.error(int(is_finite.argmin()), "the human score is missing or infinite")
    return False, human


def _files(directory: FilePath, pattern: re.Pattern[str]) -> dict[str, str]:
    """By name: the standard ones in their order, and then the others. A `.csv` file wins."""
    try:
        names = sorted(
            os.listdir(path_text(directory)), key=lambda name: (".csv" not in name.lower(), name)
        )
    except OSError as error:
        raise InputError(
            f"cannot read the folder: {error.strerror}", os.fspath(directory)
        ) from None
    paths: dict[str, str] = {}
    for match in filter(None, map(pattern.fullmatch, names)):
        path = os.path.join(directory, match[0])
        if (kept := paths.setdefault(match[1].lower(), path)) != path and match[2].lower() != "mat":
            warnings.warn(f"skipping {path}, which has the same name as {kept}", stacklevel=4)
    return {name: paths[name] for name in (*STANDARD, *sorted(paths)) if name in paths}
