"""Chooses again where the graphs of a file start, after their counts have proved unequal.

A test file is cut at its headers, and a gold file at each graph. But a test file may have headers
for only some graphs, and a gold file may have stray text. Only the counts tell.
"""

from __future__ import annotations

from contextlib import suppress

from semgauge.errors import InputError
from semgauge.io.blocks import Splitter
from semgauge.smatch.files import Input
from semgauge.smatch.formats import split_by_graphs, split_by_headers

_OTHER_SPLIT: dict[Splitter, Splitter] = {
    split_by_graphs: split_by_headers,
    split_by_headers: split_by_graphs,
}


def recut(inputs: list[Input]) -> bool:
    """Change the inputs' `split`, if only that gives equal counts. Says whether any has changed."""
    if not all(given.can_be_read_again and not given.is_json for given in inputs):
        return False
    choices = list(map(_splits_by_count, inputs))
    for count in choices[-1]:
        if all(count in splits for splits in choices):
            before = [given.split for given in inputs]
            for given, splits in zip(inputs, choices, strict=True):
                given.split = splits[count]
            return before != [given.split for given in inputs]
    return False


def _splits_by_count(given: Input) -> dict[int, Splitter]:
    """Its own way to cut comes first."""
    splits: dict[int, Splitter] = {}
    with suppress(InputError):
        for split in filter(None, (given.split, _OTHER_SPLIT.get(given.split))):
            splits.setdefault(sum(map(len, given.blocks(split))), split)
    return splits
