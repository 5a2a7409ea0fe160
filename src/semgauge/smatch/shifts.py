"""Checks, by their ids and sentences, that the graphs at the same position belong together."""

from collections.abc import Mapping

from semgauge.errors import InputError
from semgauge.smatch.fields import Sides, composed, is_absent, unpacked

_ADVICE = (
    "--pair-by id pairs graphs by their ids, and --pair-by position takes them as they stand "
    "(in Python, pair_by=)"
)
_SHIFT = 3  # so many neighbours in a row, all moved by the same distance, are no accident


def check_positions(fields: Mapping[str, Sides], inputs: str) -> None:
    """Ids and sentences may be unrelated; but one that stands elsewhere in gold shows a shift."""
    ids, sentences = fields["id"], fields["snt"]
    if _may_disagree(ids):
        tests, golds = map(_ids, ids)
        for position, elsewhere in _moved(tests, golds)[:1]:
            raise InputError(
                f"{inputs} have the same id at different places: {tests[position]!r} is graph "
                f"{position + 1} in the first and graph {elsewhere + 1} in the second. {_ADVICE}"
            )
    if _may_disagree(sentences) and (moved := _shifted_sentences(ids, sentences)):
        position, elsewhere = moved[0]
        raise InputError(
            f"{inputs} have {len(moved):,} of their sentences at different places: "
            f"{unpacked(sentences[0])[position][:60]!r} is graph {position + 1} in the first and "
            f"graph {elsewhere + 1} in the second. {_ADVICE}"
        )


def _may_disagree(sides: Sides) -> bool:
    return sides[0] != sides[1] and not any(map(is_absent, sides))


def _shifted_sentences(ids: Sides, sentences: Sides) -> list[tuple[int, int]]:
    """As `_moved`; but none if they may be chance, as where graphs of similar sentences meet."""
    texts, golds = map(_letters, sentences)
    rows = zip(texts, *map(_ids, ids), strict=True)
    tests = ["" if own and own == gold else text for text, own, gold in rows]  # ids settle it
    moved = _moved(tests, golds)
    agreeing = sum(test == gold != "" for test, gold in zip(tests, golds, strict=True))
    is_mostly_gold = 2 * (agreeing + len(moved)) > len(tests) - tests.count("")
    has_run = any(
        (run := tests[own : own + _SHIFT]) == golds[other : other + _SHIFT]
        and len(set(run) - {""}) == _SHIFT
        for own, other in moved
    )
    return moved if is_mostly_gold or has_run else []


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


def _ids(pieces: list[str]) -> list[str]:
    return unpacked(map(composed, pieces))


def _letters(pieces: list[str]) -> list[str]:
    """A sentence may be tokenised, or in lower case, on just one side."""
    return unpacked(composed(piece.casefold()).replace(" ", "") for piece in pieces)
