"""Checks, by their ids and sentences, that the graphs at the same position belong together."""

from collections.abc import Mapping

from semgauge.errors import InputError
from semgauge.smatch.fields import Sides, unpacked
from semgauge.smatch.notices import warn

_ADVICE = (
    "--pair-by id pairs graphs by their ids, and --pair-by position takes them as they stand "
    "(in Python, pair_by=)"
)
_SHIFT = 3  # so many neighbours in a row, each with another pair's sentence, are no accident


def check_positions(fields: Mapping[str, Sides], inputs: str) -> None:
    """Ids and sentences may be unrelated; but one that stands elsewhere in gold shows a shift."""
    if all(tests == golds for tests, golds in (fields["id"], fields["snt"])):
        return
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
    warn(cause)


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


def composed(text: str) -> str:
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize("NFC", text)


def _letters(sentences: str) -> list[str]:
    """A sentence may be tokenised, or in lower case, on just one side."""
    return unpacked([composed(sentences.casefold()).replace(" ", "")])
