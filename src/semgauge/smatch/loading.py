"""Loads what cannot be streamed side by side: JSON, folders, documents, and graphs paired by id."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack

from semgauge.io.blocks import MAX_WHOLE_BYTES, Block
from semgauge.io.inputs import past_limit
from semgauge.run.chunks import Stream
from semgauge.smatch.files import Input, inputs_of
from semgauge.smatch.folders import paired_files
from semgauge.smatch.pairing import check_sizes, less_blank_ends
from semgauge.smatch.records import Records
from semgauge.smatch.settings import Settings

Keys = tuple[str | None, str | None]  # of test and of gold graphs in JSON, if the user named them


def loaded(inputs: Sequence[Input], streams: Sequence[Stream], keys: Keys) -> list[Records]:
    """The last input is the gold one."""
    parts = []
    for given, stream in zip(inputs, streams, strict=True):
        blocks = _whole(stream)
        if given.is_json and blocks:
            from semgauge.smatch.json_files import gold_graphs, system_graphs

            is_gold = given is inputs[-1]
            parts.append(gold_graphs(blocks, *keys) if is_gold else system_graphs(blocks, keys[0]))
        else:
            parts.append(Records.joined(given.source, blocks))
    return parts


def loaded_folders(folders: Sequence[str], settings: Settings, keys: Keys) -> list[Records]:
    """Each folder's items, from its files in the order of their names."""
    groups = []
    for name, paths in paired_files(folders, settings.format.ending).items():
        inputs = inputs_of(paths, settings)
        with ExitStack() as stack:
            parts = loaded(inputs, [stack.enter_context(given.opened()) for given in inputs], keys)
        if settings.pair_by != "id":
            parts = less_blank_ends(parts)
            check_sizes(parts, "documents" if settings.format.notation == "umr" else "graphs")
        if len(parts[-1]) == 1 and settings.format.notation != "penman":  # which has its own ids
            parts[-1].places[0] = parts[-1].places[0]._replace(id=name)
        groups.append(parts)
    return [Records.joined(x, [parts[n] for parts in groups]) for n, x in enumerate(folders)]


def _whole(stream: Stream) -> list[Block]:
    blocks, size = [], 0
    for block in stream.blocks:
        blocks.append(block)
        size += block.size
        if size > MAX_WHOLE_BYTES:
            raise past_limit("the file", MAX_WHOLE_BYTES, "bytes", stream.source)
    return blocks
