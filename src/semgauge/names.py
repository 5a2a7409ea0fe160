"""Names systems after their files."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from semgauge.errors import InputError
from semgauge.inputs import FilePath


def named_paths(paths: Mapping[str, FilePath] | Iterable[FilePath]) -> dict[str, FilePath]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not listed:
        raise InputError("there are no systems")
    if isinstance(paths, Mapping):
        return dict(paths.items())
    return dict(zip(distinct_names(listed), listed, strict=True))


def distinct_names(paths: Iterable[FilePath]) -> list[str]:
    """A system's name is its folder's, or its file's stem.

    Where those clash they get their endings or their parent folders' names, or else numbers.
    """
    places = [os.path.abspath(os.fspath(path).removesuffix(".gz")) for path in paths]
    # A name that is not UTF-8 could not be written as JSON.
    texts = [os.fsencode(place).decode("utf-8", "replace") for place in places]
    whole = [os.path.basename(text) for text in texts]
    stems = [
        name if os.path.isdir(place) else os.path.splitext(name)[0]
        for place, name in zip(places, whole, strict=True)
    ]
    folders = [os.path.basename(os.path.dirname(text)) for text in texts]
    longer = [f"{folder}_{stem}" for folder, stem in zip(folders, stems, strict=True)]
    for names in (stems, longer, whole):
        if len({name.lower() for name in names}) == len(names):
            return names
    return [f"{stem}_{number}" for number, stem in enumerate(stems, 1)]
