"""Finds the files of folders, and pairs them by name."""

import os
from collections.abc import Sequence

from semgauge.errors import InputError
from semgauge.smatch.files import files_in, plain_name


def paired_files(folders: Sequence[str], ending: str | None) -> dict[str, list[str]]:
    """For each name in order, its file in each folder. The last folder is the gold one."""
    *tests, golds = found = [_files_by_name(folder, ending) for folder in folders]
    for folder, own in zip(folders, tests, strict=False):
        for name in sorted(own.keys() ^ golds.keys()):
            lacking, other = (folder, golds) if name in golds else (folders[-1], own)
            raise InputError(f"the folder has no file to pair with {other[name]}", lacking)
    return {name: [own[name] for own in found] for name in golds}


def _files_by_name(folder: str, ending: str | None) -> dict[str, str]:
    """By their paths within it, less the ending. If some have the format's ending, only those."""
    if not os.path.isdir(folder):
        raise InputError("expected a folder, since another input is one", folder)
    paths = files_in(folder)
    named: dict[str, str] = {}
    for path in [x for x in paths if ending and plain_name(x).endswith(ending)] or paths:
        earlier = named.setdefault(_stem(os.path.relpath(path, folder)), path)
        if earlier != path:
            raise InputError(f"files are paired by name, and {earlier} has this name too", path)
    return named


def _stem(path: str) -> str:
    # A name that is not UTF-8 could not be written as JSON.
    text = os.fsencode(path.removesuffix(".gz")).decode("utf-8", "replace")
    return os.path.splitext(text)[0].replace(os.sep, "/")
