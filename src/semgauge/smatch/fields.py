"""The `::` fields of pairs: each the gold graph's, else the test graph's.

A chunk's values are packed in one string, since a string for each pair would take most of a long
job's memory, and of the time that its workers cannot share.
"""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterable

from semgauge.errors import InputError

Values = list[str | None]
UnequalIds = list[tuple[int, str, str]]  # a pair's index, its test id and its gold id


def first_given(values: Values, others: Values) -> Values:
    if not any(others):
        return values
    return [value or other for value, other in zip(values, others, strict=True)]


def pack(values: Values) -> str:
    """No field of a text has a line break, but a `penman.Graph` may hold anything."""
    try:
        packed = "\n".join(values)  # type: ignore[arg-type]
        if packed.count("\n") < len(values):
            return packed
    except TypeError:
        pass
    return "\n".join(["" if value is None else str(value).replace("\n", " ") for value in values])


def unpack(pieces: Iterable[str]) -> tuple[str | None, ...]:
    return tuple([value or None for piece in pieces for value in piece.split("\n")])


def unequal_ids(tests: Values, golds: Values, first: int) -> UnequalIds:
    if tests == golds or not any(tests):
        return []
    both = enumerate(zip(tests, golds, strict=True), first)
    return [(index, test, gold) for index, (test, gold) in both if test and gold and test != gold]


def check_ids(unequal: UnequalIds, inputs: str) -> None:
    """Ids may be unrelated; but one that stands elsewhere in the other input is a shift."""
    _, test_ids, gold_ids = zip(*unequal, strict=True)
    known = set(gold_ids)
    for index, test_id, gold_id in unequal:
        if test_id in known:
            example = f"graph {index + 1} is {test_id!r} in one and {gold_id!r} in the other"
            if Counter(test_ids) == Counter(gold_ids):
                raise InputError(
                    f"{inputs} have the same ::id values in a different order: {example}"
                )
            warnings.warn(
                f"{inputs} share ::id values at different places: {example}", stacklevel=5
            )
            return
