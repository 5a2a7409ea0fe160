"""Finds the data sets and frames that the user means: by name, in folders, or in memory."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence, Sized
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any

from semgauge.errors import InputError, warn
from semgauge.io.datasets import fetch
from semgauge.io.inputs import FilePath, path_text
from semgauge.run.chunks import as_list
from semgauge.wordsim.catalogue import NAMED, STANDARD, known_name
from semgauge.wordsim.frame import Frame
from semgauge.wordsim.reading import frame_of_rows, read_frame

_SUFFIX = r"\.(csv|tsv|tab|txt|mat)(\.gz)?"
_FRAME_FILE = re.compile(rf"([^.].*)-frame{_SUFFIX}", re.IGNORECASE)
_DATA_SET_FILE = re.compile(
    rf"(?!readme|licen[cs]e|scores\.txt|.*-frame\.)([^.].*?){_SUFFIX}", re.IGNORECASE
)


def find_frames(directory: FilePath) -> dict[str, str]:
    return _files(directory, _FRAME_FILE)


def read_frames(directory: FilePath, columns: Sequence[str | int] | None) -> dict[str, Frame]:
    columns = _checked(columns, "WORD1,WORD2,GOLD,SCORE")
    paths = find_frames(directory)
    if not paths:
        raise InputError("there is no frame here, such as mc-frame.csv", os.fspath(directory))
    frames = {name: read_frame(path, True, columns) for name, path in paths.items()}
    if absent := [f"{name}-frame.csv" for name in STANDARD if name not in paths]:
        warn(f"{directory} has no {', '.join(absent)}; skipping")
    return frames


def read_data_sets(given: Any, columns: Sequence[str | int] | None = None) -> dict[str, Frame]:
    """`columns` are those of the user's own data sets, and not of the named ones."""
    columns = _checked(columns, "WORD1,WORD2,GOLD")
    if given is None:
        return {name: read_frame(fetch(NAMED[name]), False) for name in STANDARD}
    frames: dict[str, Frame] = {}
    for own_name, item in _listed(given):
        if not isinstance(item, str | os.PathLike):
            found = {own_name: frame_of_rows(item, f"the data set {own_name!r}", columns)}
        elif os.path.isdir(item):
            paths = _files(item, _DATA_SET_FILE)
            found = {name: read_frame(path, False, columns) for name, path in paths.items()}
        elif (name := known_name(path_text(item))) and not os.path.exists(item):
            found = {own_name or name: read_frame(fetch(NAMED[name]), False)}
        else:
            name = own_name or Path(os.fspath(item).removesuffix(".gz")).stem.lower()
            found = {name: read_frame(item, False, columns)}
        if not found or found.keys() & frames.keys():
            cause = "there is no data set here" if not found else "two data sets have one name"
            raise InputError(cause, item if isinstance(item, str) else own_name or str(item))
        frames |= found
    if not frames:
        raise InputError("there are no data sets")
    return frames


def _checked(columns: Sequence[str | int] | None, roles: str) -> list[str] | None:
    if columns is None:
        return None
    listed = columns.split(",") if isinstance(columns, str) else as_list("columns", columns)
    names = [str(column).strip() for column in listed]
    if len(names) != len(roles.split(",")) or {"", "0"} & {*names}:
        raise InputError(f"columns must be {roles}, by name or by number from 1, not {columns!r}")
    return names


def _listed(given: Any) -> list[tuple[str, Any]]:
    """Each data set with its name, which is "" for a path that the user has not named."""
    if isinstance(given, Mapping):
        for name in given:
            if not isinstance(name, str) or not re.fullmatch(r"[^./\\\0\n][^/\\\0\n]*", name):
                raise InputError(f"a data set's name must be fit to name a file, not {name!r}")
        return list(given.items())
    if isinstance(given, str | os.PathLike) or hasattr(given, "columns"):
        items = [given]
    else:
        items = list(as_list("datasets", given))
        items = [items] if items and _is_row(items[0]) else items
    in_memory = [n for n, item in enumerate(items) if not isinstance(item, str | os.PathLike)]
    names = {n: "pairs" if len(in_memory) == 1 else f"pairs{n + 1}" for n in in_memory}
    return [(names.get(number, ""), item) for number, item in enumerate(items)]


def _is_row(item: Any) -> bool:
    """Whether it is one pair, and not a path or a whole data set."""
    if isinstance(item, str | os.PathLike) or hasattr(item, "columns"):
        return False
    if isinstance(item, Mapping) or not isinstance(item, Iterable):
        return True
    return isinstance(item, Sized) and any(isinstance(x, str | Real) for x in islice(item, 1))


def _files(directory: FilePath, pattern: re.Pattern[str]) -> dict[str, str]:
    """The matching files by name: sim-eval's five in their order, and then the others."""
    try:
        names = sorted(os.listdir(path_text(directory)))
    except OSError as error:
        cause = f"cannot read the folder: {error.strerror}"
        raise InputError(cause, os.fspath(directory)) from None
    paths: dict[str, str] = {}
    matches = filter(None, map(pattern.fullmatch, names))
    for match in sorted(matches, key=lambda match: match[2].lower() == "mat"):
        path = os.path.join(directory, match[0])
        kept = paths.setdefault(match[1].lower(), path)
        if kept != path and match[2].lower() != "mat":  # sim-eval saves a .mat copy of a frame
            raise InputError(f"this has the same name as {kept}; rename or remove one", path)
    return {name: paths[name] for name in (*STANDARD, *sorted(paths)) if name in paths}
