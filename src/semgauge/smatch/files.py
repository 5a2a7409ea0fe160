"""Opens the files of a job, and tells what they are."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from semgauge.errors import InputError
from semgauge.io.blocks import Block, peeked, read_blocks, split_lines
from semgauge.io.inputs import FilePath, path_text, source_name
from semgauge.run.chunks import Stream
from semgauge.smatch.formats import FORMATS, split_by_graphs, split_by_headers, split_nowhere
from semgauge.smatch.settings import Settings

if TYPE_CHECKING:
    from semgauge.io.blocks import Offsets, Splitter

BLOCK_SCALE = 4  # reading keeps little of a block in the cache, so blocks may be large
_UMR_WITHIN = 1 << 16  # bytes from a file's start
_OTHER_SPLIT: dict[Splitter, Splitter] = {
    split_by_graphs: split_by_headers,
    split_by_headers: split_by_graphs,
}


class Input(NamedTuple):
    path: FilePath
    split: Splitter
    is_gold: bool
    key: str | None  # of each graph in JSON, if the user named it
    test_key: str | None  # which gold JSON may share


def format_of(gold_path: FilePath) -> str:
    """By the ending of the gold file, or of the files in the gold folder."""
    gold = path_text(gold_path)
    names = [plain_name(path) for path in (files_in(gold) if _is_folder(gold) else [gold])]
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
def opened(given: Input, settings: Settings) -> Iterator[tuple[Stream, bool]]:
    """The file's items, and whether they are the lines of JSON."""
    source = source_name(given.path)
    split = _Sniffer(given, source, settings)
    with closing(read_blocks(given.path, split, scale=BLOCK_SCALE)) as unread:
        _, blocks = peeked(unread)
        yield Stream(source, blocks), split.is_json


def are_folders(inputs: list[Input]) -> bool:
    return any(_is_folder(given.path) for given in inputs)


def cut_otherwise(inputs: list[Input]) -> list[Input]:
    """The inputs, each cut in the other way if only that gives equal counts.

    A test file is cut at its headers, and a gold file at each graph. But a test file may have
    headers for only some graphs, and a gold file may have stray text. Only the counts tell.
    """
    *tests, gold = inputs
    if gold.split not in _OTHER_SPLIT or not all(
        os.path.isfile(x.path) and x.path != "-" for x in inputs
    ):
        return inputs
    for gold_split in (gold.split, _OTHER_SPLIT[gold.split]):
        expected = _count(gold.path, gold_split)
        fitting = [_fitting(test, expected) for test in tests] if expected else [None]
        if None not in fitting:
            return [*filter(None, fitting), gold._replace(split=gold_split)]
    return inputs


def _fitting(test: Input, count: int) -> Input | None:
    for split in dict.fromkeys([test.split, _OTHER_SPLIT.get(test.split, test.split)]):
        if _count(test.path, split) == count:
            return test._replace(split=split)
    return None


class _Sniffer:
    """A splitter that first looks what the file is. A pipe cannot be opened again for that."""

    def __init__(self, given: Input, source: str, settings: Settings) -> None:
        self._source, self._notation = source, settings.format.notation
        self._split = given.split
        if self._notation == "sbn" and plain_name(source).endswith(".drs.sbn"):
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


def _count(path: FilePath, split: Splitter) -> int | None:
    with suppress(InputError):
        return sum(map(len, read_blocks(path, split, scale=BLOCK_SCALE)))
    return None


def files_in(folder: str) -> list[str]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read the folder: {error.strerror}", error.filename)

    paths = []
    for place, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += [os.path.join(place, name) for name in names if not name.startswith(".")]
    return sorted(paths)


def _is_folder(path: FilePath) -> bool:
    return path != "-" and os.path.isdir(path)


def plain_name(path: str) -> str:
    return path.lower().removesuffix(".gz")


def _is_named_json(source: str) -> bool:
    return plain_name(source).endswith((".json", ".jsonl", ".ndjson"))
