"""Pairs test graphs with gold graphs by their ids, or checks that their positions pair them."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence

from semgauge.errors import InputError
from semgauge.run.chunks import check_counts
from semgauge.smatch.fields import Sides, packed, unpacked
from semgauge.smatch.records import Absent, Place, Records
from semgauge.smatch.settings import Settings

_ADVICE = (
    "--pair-by id pairs graphs by their ids, and --pair-by position takes them as they stand "
    "(in Python, pair_by=)"
)
_SHIFT = 3  # so many neighbours in a row, each with another pair's sentence, are no accident


def paired(parts: list[Records], settings: Settings) -> list[Records]:
    """Each system's items and then the gold ones, as they are to be paired by position."""
    *tests, gold = parts
    if settings.pair_by == "id":
        return [*[_by_id(test, gold) for test in tests], gold]
    if not (sentences := settings.format.sentences):
        return parts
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


def _by_id(test: Records, gold: Records) -> Records:
    """The test graphs in the order of the gold ones, with a broken one for each that is missing."""
    tests, golds = _positions(test), _positions(gold)
    if unknown := [name for name in tests if name not in golds]:
        if len(unknown) == len(tests):
            raise test.error(0, f"no id here is in {gold.source}; the first is {unknown[0]!r}")
        warnings.warn(
            f"{len(unknown):,} of the {len(tests):,} graphs of {test.source} are not scored, since "
            f"{gold.source} lacks their ids; the first is {unknown[0]!r}",
            stacklevel=6,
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


def check_positions(fields: Mapping[str, Sides], inputs: str) -> None:
    """Ids and sentences may be unrelated; but one that stands elsewhere in gold shows a shift."""
    if all(tests == golds for tests, golds in (fields["id"], fields["snt"])):
        return
    test_ids, gold_ids = (unpacked([_composed("".join(side))]) for side in fields["id"])
    for position, elsewhere in _moved(test_ids, gold_ids)[:1]:
        raise InputError(
            f"{inputs} have the same id at different places: {test_ids[position]!r} is graph "
            f"{position + 1} in the first and graph {elsewhere + 1} in the second. {_ADVICE}"
        )
    test_texts, gold_texts = map("".join, fields["snt"])
    if test_texts == gold_texts or test_texts.isspace() or gold_texts.isspace():
        return
    rows = zip(_letters(test_texts), test_ids, gold_ids, strict=True)
    tests = ["" if own and own == gold else text for text, own, gold in rows]
    if not (moved := _moved(tests, golds := _letters(gold_texts))):
        return
    position, elsewhere = moved[0]
    cause = (
        f"{inputs} have {len(moved):,} of their sentences at different places: "
        f"{unpacked([test_texts])[position][:60]!r} is graph {position + 1} in the first and "
        f"graph {elsewhere + 1} in the second. {_ADVICE}"
    )
    agreeing = sum(test == gold != "" for test, gold in zip(tests, golds, strict=True))
    is_mostly_gold = 2 * (agreeing + len(moved)) > len(tests) - tests.count("")
    runs = zip(moved, moved[_SHIFT - 1 :], strict=False)
    if (is_mostly_gold and len(moved) > agreeing) or any(b[0] - a[0] < _SHIFT for a, b in runs):
        raise InputError(cause)
    warnings.warn(cause, stacklevel=8)


def _moved(tests: list[str], golds: list[str]) -> list[tuple[int, int]]:
    """For each test value that gold has, but elsewhere: its position, and one that it has there."""
    if tests == golds or not any(set(golds).intersection(tests)):
        return []
    places = {gold: place for place, gold in enumerate(golds) if gold}
    return [
        (position, places[test])
        for position, (test, gold) in enumerate(zip(tests, golds, strict=True))
        if test != gold and test in places
    ]


def _positions(records: Records) -> dict[str, int]:
    positions: dict[str, int] = {}
    for position, name in enumerate(unpacked([_composed(packed(records, "id"))])):
        if not name:
            raise records.error(position, "this graph has no id, which --pair-by id needs")
        earlier = positions.setdefault(name, position)
        if earlier != position:
            raise records.error(position, f"graph {earlier + 1} has the id {name!r} too")
    return positions


def _composed(text: str) -> str:
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize("NFC", text)


def _letters(sentences: str) -> list[str]:
    """A sentence may be tokenised, or in lower case, on just one side."""
    return unpacked([_composed(sentences.casefold()).replace(" ", "")])
