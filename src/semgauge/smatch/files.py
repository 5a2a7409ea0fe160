"""Opens the files or folders of a job. Plain files are streamed, and any others are loaded."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from semgauge.errors import InputError
from semgauge.io.blocks import MAX_WHOLE_BYTES, Block, peeked, read_blocks, split_lines
from semgauge.io.inputs import FilePath, past_limit, path_text, source_name
from semgauge.run.chunks import Stream
from semgauge.smatch.formats import FORMATS, split_by_graphs, split_by_headers, split_nowhere
from semgauge.smatch.pairing import check_sizes
from semgauge.smatch.records import Records
from semgauge.smatch.settings import Settings

if TYPE_CHECKING:
    from semgauge.io.blocks import Offsets, Splitter

BLOCK_SCALE = 4  # reading keeps little of a block in the cache, so blocks may be large
_UMR_WITHIN = 1 << 16  # bytes from a file's start


class Input(NamedTuple):
    path: FilePath
    split: Splitter
    is_gold: bool
    key: str | None  # of each graph in JSON, if the user named it
    test_key: str | None  # which gold JSON may share


def format_of(gold_path: FilePath) -> str:
    """By the ending of the gold file, or of the files in the gold folder."""
    gold = path_text(gold_path)
    names = [_plain_name(path) for path in (_files_in(gold) if _is_folder(gold) else [gold])]
    for name, format in FORMATS.items():
        if format.ending and any(path.endswith(format.ending) for path in names):
            return name
    return "penman"


def inputs_of(
    paths: Sequence[FilePath], settings: Settings, test_key: str | None, gold_key: str | None
) -> list[Input]:
    *tests, gold = paths
    format = settings.format
    split_gold = format.split_gold
    if split_gold is split_by_graphs and settings.convention.any_graph:
        split_gold = split_by_headers  # under one header, several trees are one graph
    inputs = [Input(path, format.split_test, False, test_key, test_key) for path in tests]
    return [*inputs, Input(gold, split_gold, True, gold_key, test_key)]


@contextmanager
def opened(given: Input, settings: Settings) -> Iterator[Stream | Records]:
    source = source_name(given.path)
    split = _Sniffer(given, source, settings)
    with closing(read_blocks(given.path, split, scale=BLOCK_SCALE)) as unread:
        first, blocks = peeked(unread)
        if first and split.is_json:
            from semgauge.smatch.json_files import json_graphs

            whole = _whole(Stream(source, blocks))
            yield json_graphs(whole, given.is_gold, given.key, given.test_key)
        else:
            yield Stream(source, blocks)


def loaded(opened: Stream | Records) -> Records:
    if isinstance(opened, Records):
        return opened
    return Records.joined(opened.source, _whole(opened))


def are_folders(inputs: list[Input]) -> bool:
    return any(_is_folder(given.path) for given in inputs)


def folder_records(inputs: list[Input], settings: Settings) -> list[Records]:
    """Each folder's items, from its files in the order of their names."""
    folders = [path_text(given.path) for given in inputs]
    *tests, golds = found = [_files_by_name(folder, settings.format.ending) for folder in folders]
    for folder, own in zip(folders, tests, strict=False):
        for name in sorted(own.keys() ^ golds.keys()):
            lacking, other = (folder, golds) if name in golds else (folders[-1], own)
            raise InputError(f"the folder has no file to pair with {other[name]}", lacking)
    groups = []
    for name in golds:
        parts = []
        for given, own in zip(inputs, found, strict=True):
            with opened(given._replace(path=own[name]), settings) as items:
                parts.append(loaded(items))
        if settings.pair_by != "id":
            check_sizes(parts, "documents" if settings.format.sentences else "graphs")
        if len(parts[-1]) == 1 and settings.format.notation != "penman":  # which has its own ids
            parts[-1].places[0] = parts[-1].places[0]._replace(id=name)
        groups.append(parts)
    return [Records.joined(x, [parts[n] for parts in groups]) for n, x in enumerate(folders)]


def with_some_headers(inputs: list[Input]) -> list[Input]:
    """The inputs, with those that have headers for only some graphs now cut at each graph.

    Such a file differs from one with stray text only in how its count compares with gold's.
    """
    *tests, gold = inputs
    if not all(given.path != "-" and os.path.isfile(given.path) for given in inputs):
        return inputs
    if not any(given.split is split_by_headers for given in tests):
        return inputs
    expected = _count(gold.path, gold.split)
    return [
        given._replace(split=split_by_graphs)
        if given.split is split_by_headers
        and expected
        and _count(given.path, split_by_graphs) == expected != _count(given.path, given.split)
        else given
        for given in tests
    ] + [gold]


class _Sniffer:
    """A splitter that first looks what the file is. A pipe cannot be opened again for that."""

    def __init__(self, given: Input, source: str, settings: Settings) -> None:
        self._source, self._notation = source, settings.format.notation
        self._split = given.split
        if self._notation == "sbn" and _plain_name(source).endswith(".drs.sbn"):
            self._split = split_nowhere
        self._is_known = given.split is split_lines and not _is_named_json(source)
        self.is_json = False

    def __call__(self, data: bytes, line: int, is_last: bool) -> tuple[Offsets, Sequence[int]]:
        if not self._is_known and (start := re.search(rb"\S", data)) and b"\n" in data:
            self._is_known = True
            if start[0] in b"[{" or (start[0] not in b"(#" and _is_named_json(self._source)):
                from semgauge.io.texts import is_json

                self.is_json = is_json(Block(self._source, data, *split_lines(data, line, is_last)))
            elif self._notation != "umr" and b"\n# sentence level graph" in data[:_UMR_WITHIN]:
                cause = "this is a UMR file; give --format umr (in Python, format='umr')"
                raise InputError(cause, self._source)
        return (split_lines if self.is_json else self._split)(data, line, is_last)


def _whole(stream: Stream) -> list[Block]:
    blocks, size = [], 0
    with closing(stream.blocks):
        for block in stream.blocks:
            blocks.append(block)
            size += block.size
            if size > MAX_WHOLE_BYTES:
                raise past_limit("the file", MAX_WHOLE_BYTES, "bytes", stream.source)
    return blocks


def _count(path: FilePath, split: Splitter) -> int | None:
    with suppress(InputError):
        return sum(map(len, read_blocks(path, split, scale=BLOCK_SCALE)))
    return None


def _files_by_name(folder: str, ending: str | None) -> dict[str, str]:
    """By their paths within it, less the ending. If some have the format's ending, only those."""
    if not os.path.isdir(folder):
        raise InputError("expected a folder, since another input is one", folder)
    paths = _files_in(folder)
    named: dict[str, str] = {}
    for path in [x for x in paths if ending and _plain_name(x).endswith(ending)] or paths:
        earlier = named.setdefault(_stem(os.path.relpath(path, folder)), path)
        if earlier != path:
            raise InputError(f"files are paired by name, and {earlier} has this name too", path)
    return named


def _files_in(folder: str) -> list[str]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read the folder: {error.strerror}", error.filename)

    paths = []
    for place, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += [os.path.join(place, name) for name in names if not name.startswith(".")]
    return sorted(paths)


def _is_folder(path: FilePath) -> bool:
    return path != "-" and os.path.isdir(path)


def _plain_name(path: str) -> str:
    return path.lower().removesuffix(".gz")


def _stem(path: str) -> str:
    # A name that is not UTF-8 could not be written as JSON.
    text = os.fsencode(path.removesuffix(".gz")).decode("utf-8", "replace")
    return os.path.splitext(text)[0].replace(os.sep, "/")


def _is_named_json(source: str) -> bool:
    return _plain_name(source).endswith((".json", ".jsonl", ".ndjson"))
