"""Names systems after their files."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import TypeVar

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath, path_text

AnyPath = TypeVar("AnyPath", bound=FilePath)


def named_paths(paths: Mapping[str, FilePath] | Iterable[FilePath]) -> dict[str, FilePath]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not listed:
        raise InputError("there are no systems")
    if isinstance(paths, Mapping):
        return dict(paths.items())
    listed = each_once(listed)
    return dict(zip(distinct_names(listed), listed, strict=True))


def each_once(paths: Iterable[AnyPath]) -> list[AnyPath]:
    """Less the repeats that overlapping globs give."""
    firsts: dict[str, AnyPath] = {}
    for path in paths:
        firsts.setdefault(os.path.abspath(path_text(path)), path)
    return list(firsts.values())


def distinct_names(paths: Iterable[FilePath]) -> list[str]:
    """A system's name is its folder's, or its file's stem.

    Where those clash they get the folders that tell them apart, or their endings, or else numbers.
    """
    places = [os.path.abspath(path_text(path).removesuffix(".gz")) for path in paths]
    # A name that is not UTF-8 could not be written as JSON.
    texts = [os.fsencode(place).decode("utf-8", "replace") for place in places]
    whole = [os.path.basename(text) for text in texts]
    stems = [
        _stem(place, name, number)
        for number, (place, name) in enumerate(zip(places, whole, strict=True), 1)
    ]
    upwards = zip_longest(*[text.split(os.sep)[-2::-1] for text in texts], fillvalue="")
    longer = [stems]
    for folders in (level for level in upwards if len(set(level)) > 1):
        longer.append([f"{a}_{b}" if a else b for a, b in zip(folders, longer[-1], strict=True)])
    numbered = [f"{stem}_{number}" for number, stem in enumerate(stems, 1)]
    return next(filter(are_distinct, [*longer, whole, numbered]))


def are_distinct(names: list[str]) -> bool:
    """Also as the names of files, on a system that ignores letter case."""
    return len({name.lower() for name in names}) == len(names)


def _stem(place: str, name: str, number: int) -> str:
    if os.path.dirname(place) in ("/dev/fd", "/proc/self/fd"):  # as the shell's <(...) gives
        return f"pipe_{number}"
    stem, ending = os.path.splitext(name)
    return name if os.path.isdir(place) or ending[1:2].isdigit() else stem  # as in lr0.01
