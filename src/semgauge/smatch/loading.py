"""Loads what cannot be streamed side by side: JSON, folders, documents, and graphs paired by id."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import closing

from semgauge.errors import InputError
from semgauge.io.blocks import MAX_WHOLE_BYTES, Block
from semgauge.io.inputs import past_limit, path_text
from semgauge.run.chunks import Part, Stream, check_counts
from semgauge.smatch.fields import packed, unpacked
from semgauge.smatch.files import Input, files_in, opened, plain_name
from semgauge.smatch.notices import warn
from semgauge.smatch.pairing import composed
from semgauge.smatch.reading import Absent
from semgauge.smatch.records import Place, Records
from semgauge.smatch.settings import Settings


def loaded(given: Input, stream: Stream, is_json: bool) -> Records:
    blocks = _whole(stream)
    if not (is_json and blocks):
        return Records.joined(stream.source, blocks)
    from semgauge.smatch.json_files import json_graphs

    return json_graphs(blocks, given.is_gold, given.key, given.test_key)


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
            with opened(given._replace(path=own[name]), settings) as (stream, is_json):
                parts.append(loaded(given, stream, is_json))
        if settings.pair_by != "id":
            parts = _less_blank_ends(parts)
            check_sizes(parts, "documents" if settings.format.sentences else "graphs")
        if len(parts[-1]) == 1 and settings.format.notation != "penman":  # which has its own ids
            parts[-1].places[0] = parts[-1].places[0]._replace(id=name)
        groups.append(parts)
    return [Records.joined(x, [parts[n] for parts in groups]) for n, x in enumerate(folders)]


def paired(inputs: Sequence[Part], settings: Settings) -> list[Records]:
    """Each system's items and then the gold ones, as they are to be paired by position."""
    *tests, gold = parts = list(map(Records.of, inputs))
    if settings.pair_by == "id":
        return [*[_by_id(test, gold) for test in tests], gold]
    if not (sentences := settings.format.sentences):
        return _less_blank_ends(parts)
    check_counts([(part.source, len(part)) for part in parts], "documents")
    for part in parts:
        for position, text in enumerate(part.values):
            if not isinstance(text, str):
                raise part.error(position, "expected the text of a whole document")
    if settings.document:
        return parts
    sides = [list(map(sentences, part.values, part.places)) for part in parts]
    for documents in zip(*sides, strict=True):
        check_sizes(documents, "sentences")
    return [Records.joined(part.source, own) for part, own in zip(parts, sides, strict=True)]


def check_sizes(parts: Sequence[Records], noun: str) -> None:
    """Unlike the whole input, one of its files may be empty on every side."""
    if any(parts):
        check_counts([(part.source, len(part)) for part in parts], noun)


def _less_blank_ends(parts: list[Records]) -> list[Records]:
    """Blank lines at the end of a file are items only if every other input has as many."""
    size = min(map(len, parts))
    return [
        part.cut(0, size)
        if all(isinstance(x, str) and x.isspace() for x in part.values[size:])
        else part
        for part in parts
    ]


def _by_id(test: Records, gold: Records) -> Records:
    """The test graphs in the order of the gold ones, with a broken one for each that is missing."""
    tests, golds = _positions(test), _positions(gold)
    if unknown := [name for name in tests if name not in golds]:
        if len(unknown) == len(tests):
            raise test.error(0, f"no id here is in {gold.source}; the first is {unknown[0]!r}")
        warn(
            f"{len(unknown):,} of the {len(tests):,} graphs of {test.source} are not scored, since "
            f"{gold.source} lacks their ids; the first is {unknown[0]!r}",
        )
    missing = Absent("there is no test graph with this id")
    return Records(
        test.source,
        [test.values[tests[name]] if name in tests else missing for name in golds],
        [
            test.places[tests[name]] if name in tests else Place(test.source, None, name)
            for name in golds
        ],
    )


def _positions(records: Records) -> dict[str, int]:
    positions: dict[str, int] = {}
    for position, name in enumerate(unpacked([composed(packed(records, "id"))])):
        if not name:
            raise records.error(position, "this graph has no id, which --pair-by id needs")
        earlier = positions.setdefault(name, position)
        if earlier != position:
            raise records.error(position, f"graph {earlier + 1} has the id {name!r} too")
    return positions


def _whole(stream: Stream) -> list[Block]:
    blocks, size = [], 0
    with closing(stream.blocks):
        for block in stream.blocks:
            blocks.append(block)
            size += block.size
            if size > MAX_WHOLE_BYTES:
                raise past_limit("the file", MAX_WHOLE_BYTES, "bytes", stream.source)
    return blocks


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
