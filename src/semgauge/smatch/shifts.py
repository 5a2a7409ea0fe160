"""Checks, by their ids and sentences, that the graphs at the same position belong together."""

from collections.abc import Mapping

from semgauge.errors import InputError
from semgauge.smatch.fields import Sides, composed, unpacked

_ADVICE = (
    "--pair-by id pairs graphs by their ids, and --pair-by position takes them as they stand "
    "(in Python, pair_by=)"
)
_SHIFT = 3  # so many neighbours in a row, all moved by the same distance, are no accident


def check_positions(fields: Mapping[str, Sides], inputs: str) -> None:
    """Ids and sentences may be unrelated; but one that stands elsewhere in gold shows a shift."""
    test_ids, gold_ids = (unpacked([composed("".join(side))]) for side in fields["id"])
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
    moved = _moved(tests, golds := _letters(gold_texts))
    # A test of sentence similarity pairs different sentences, a few of which gold has elsewhere.
    agreeing = sum(test == gold != "" for test, gold in zip(tests, golds, strict=True))
    is_mostly_gold = 2 * (agreeing + len(moved)) > len(tests) - tests.count("")
    has_shift = any(
        tests[own : own + _SHIFT] == golds[other : other + _SHIFT]
        and len(set(tests[own : own + _SHIFT]) - {""}) == _SHIFT
        for own, other in moved
    )
    if moved and (is_mostly_gold or has_shift):
        position, elsewhere = moved[0]
        raise InputError(
            f"{inputs} have {len(moved):,} of their sentences at different places: "
            f"{unpacked([test_texts])[position][:60]!r} is graph {position + 1} in the first and "
            f"graph {elsewhere + 1} in the second. {_ADVICE}"
        )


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


def _letters(sentences: str) -> list[str]:
    """A sentence may be tokenised, or in lower case, on just one side."""
    return unpacked([composed(sentences.casefold()).replace(" ", "")])
