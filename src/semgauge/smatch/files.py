"""Opens the files of a job, and tells what they are."""

from __future__ import annotations

import os
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager

from semgauge.errors import InputError
from semgauge.io.blocks import (
    Block,
    Offsets,
    Splitter,
    join_blocks,
    peeked,
    read_blocks,
    split_lines,
)
from semgauge.io.inputs import FilePath, path_text, source_name
from semgauge.run.chunks import Stream
from semgauge.smatch.formats import FORMATS, split_by_graphs, split_by_headers, split_nowhere
from semgauge.smatch.settings import Settings

BLOCK_SCALE = 4  # reading keeps little of a block in the cache, so blocks may be large
KEPT_PIPE_BYTES = 1 << 25
_HEAD_BYTES = 1 << 14  # of a file, in which another format shows


class Input:
    """A file or a pipe of graphs, and the way in which it is cut into items."""

    def __init__(self, path: FilePath, split: Splitter, notation: str) -> None:
        self.path, self.source, self.split = path, source_name(path), split
        self.is_json = False  # known once it has been opened
        self._notation = notation
        self._is_known = split is split_lines and not self._is_named_json()
        self._is_pipe = path == "-" or not os.path.isfile(path)
        self._piped: list[Block] = []
        if notation == "sbn" and plain_name(self.source).endswith(".drs.sbn"):
            self.split = split_nowhere

    @property
    def can_be_read_again(self) -> bool:
        return not self._is_pipe or bool(self._piped)

    @contextmanager
    def opened(self) -> Iterator[Stream]:
        """Its items; or its lines, if it proves to be JSON."""
        with closing(self.blocks(self._split_once_known)) as blocks:
            yield Stream(self.source, peeked(blocks)[1])

    def blocks(self, split: Splitter) -> Generator[Block, None, None]:
        """A short pipe is kept, since the counts of graphs may show that it needs another cut."""
        if self._piped:
            data = join_blocks(self._piped, KEPT_PIPE_BYTES, self.source)
            yield Block(self.source, data, *split(data, 1, True), None, 1 / len(data))
            return
        kept: list[Block] = []
        room = KEPT_PIPE_BYTES if self._is_pipe else 0
        with closing(read_blocks(self.path, split, scale=BLOCK_SCALE)) as blocks:
            for block in blocks:
                room -= block.size
                kept = [*kept, block] if room >= 0 else []
                yield block
        self._piped = kept

    def _split_once_known(
        self, data: bytes, line: int, is_last: bool
    ) -> tuple[Offsets, Sequence[int]]:
        """Looks at the first block as it is cut, since a pipe cannot be opened just for that."""
        if not self._is_known and b"\n" in data and (start := data.lstrip()[:1]):
            self._is_known = True
            if start in b"[{" or (start not in b"(#" and self._is_named_json()):
                from semgauge.io.texts import is_json

                self.is_json = is_json(Block(self.source, data, *split_lines(data, line, is_last)))
            elif (other := _notation_shown(data[:_HEAD_BYTES], start)) and other != self._notation:
                advice = f"give --format {other} (in Python, format={other!r})"
                raise InputError(f"this file is in {other.upper()}; {advice}", self.source)
        return (split_lines if self.is_json else self.split)(data, line, is_last)

    def _is_named_json(self) -> bool:
        return plain_name(self.source).endswith((".json", ".jsonl", ".ndjson"))


def _notation_shown(head: bytes, start: bytes) -> str | None:
    """Plain AMR files have no mark of their own. `start` is the first byte that is not a space."""
    if b"\n# sentence level graph" in head:
        return "umr"
    if start not in b"(#":
        text = head.decode("utf-8", "ignore")
        sbn, penman = (re.search(FORMATS[name].graph_start, text) for name in ("sbn", "penman"))
        return "sbn" if sbn and not penman else None
    return None


def inputs_of(paths: Sequence[FilePath], settings: Settings) -> list[Input]:
    """The last path is the gold one."""
    *tests, gold = paths
    format = settings.format
    split_gold = format.split_gold
    if split_gold is split_by_graphs and settings.convention.any_graph:
        split_gold = split_by_headers  # under one header, several trees are one graph
    inputs = [Input(path, format.split_test, format.notation) for path in tests]
    return [*inputs, Input(gold, split_gold, format.notation)]


def format_of(gold_path: FilePath, chosen: str | None) -> str:
    """The chosen one; else by the ending of the gold file, or of the files in the gold folder."""
    if chosen not in (None, "lines"):
        return str(chosen)
    paths = [path_text(gold_path)]
    if is_folder(gold_path):
        paths = files_in(paths[0])
    for name, format in FORMATS.items():
        if format.ending and any(plain_name(path).endswith(format.ending) for path in paths):
            return chosen if chosen and name != "sbn" else name  # SBN is on lines as it is
    return chosen or "penman"


def files_in(folder: str) -> list[str]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read the folder: {error.strerror}", error.filename)

    paths = []
    for place, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += [os.path.join(place, name) for name in names if not name.startswith(".")]
    return sorted(paths)


def is_folder(path: FilePath) -> bool:
    return path != "-" and os.path.isdir(path)


def plain_name(path: str) -> str:
    return path.lower().removesuffix(".gz")
