"""Pairs graphs that are in memory: by id, by position, or sentence by sentence."""

from __future__ import annotations

from collections.abc import Sequence

from semgauge.errors import warn
from semgauge.run.chunks import Part, check_counts
from semgauge.smatch.fields import composed, packed, unpacked
from semgauge.smatch.objects import Absent
from semgauge.smatch.records import Place, Records
from semgauge.smatch.settings import Settings


def paired(inputs: Sequence[Part], settings: Settings) -> list[Records]:
    """Each system's items and then the gold ones, as they are to be paired by position."""
    *tests, gold = parts = list(map(Records.of, inputs))
    if settings.pair_by == "id":
        return [*[_by_id(test, gold) for test in tests], gold]
    if settings.format.notation != "umr":
        return less_blank_ends(parts)
    check_counts([(part.source, len(part)) for part in parts], "documents")
    for part in parts:
        for position, text in enumerate(part.values):
            if not isinstance(text, str):
                raise part.error(position, "expected the text of a whole document")
    if settings.document:
        return parts
    from semgauge.smatch.umr import annotation

    sides = [[x.graphs for x in map(annotation, part.values, part.places)] for part in parts]
    for documents in zip(*sides, strict=True):
        check_sizes(documents, "sentences")
    return [Records.joined(part.source, own) for part, own in zip(parts, sides, strict=True)]


def check_sizes(parts: Sequence[Records], noun: str) -> None:
    """Unlike the whole input, one of its files may be empty on every side."""
    if any(parts):
        check_counts([(part.source, len(part)) for part in parts], noun)


def less_blank_ends(parts: list[Records]) -> list[Records]:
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
