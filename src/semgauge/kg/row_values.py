"""Checks the values that a batch of rows has under one key. A fault is an ItemError."""

from __future__ import annotations

import math
import operator
import reprlib
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semgauge.errors import InputError, ItemError
from semgauge.kg.documents import NOT_FINITE
from semgauge.kg.triples import SIDES, TAIL, composed
from semgauge.run.chunks import as_list

MAX_RANK = 1e15
_NONE = type(None)


def name_of(value: Any, key: str, row: int) -> str:
    """An integer, also of numpy or torch, is named by its digits."""
    if isinstance(value, str):
        return str(value)
    if hasattr(value, "__index__") and not isinstance(value, bool):
        try:
            return str(operator.index(value))
        except TypeError:  # a tensor of floats
            pass
    cause = (
        "is missing" if value is None else f"must be a string or an integer, not {_shown(value)}"
    )
    raise ItemError(f"{key} {cause}", row)


def names(key: str, values: list[Any], spare: tuple[list[str], Any] | None) -> list[str]:
    """`spare` is (names, each row's id), for the rows that have no value."""
    if set(map(type, values)) == {str}:
        return values
    return [
        spare[0][spare[1][row]] if value is None and spare else name_of(value, key, row)
        for row, value in enumerate(values)
    ]


def sides(values: list[Any], default: str) -> list[int]:
    if values.count("tail") == len(values):
        return [TAIL] * len(values)
    given = [default if value is None else value for value in values]
    spelled = [side.strip().lower() if isinstance(side, str) else "" for side in given]
    for row, side in enumerate(spelled):
        if side not in SIDES:
            raise ItemError(
                f"predict must be head, predicate or tail, not {_shown(given[row])}", row
            )
    return list(map(SIDES.index, spelled))


def find_answers(answers: list[str], lists: list[Any]) -> tuple[list[int], list[int]]:
    """Each answer's place in its list, from 1, or 0; and each list's length, or -1 for none."""
    if (kinds := set(map(type, lists))) == {_NONE}:
        return [0] * len(lists), [-1] * len(lists)
    if kinds != {list} or not _are_ascii(chain(answers, *lists)):
        answers = list(map(composed, answers))
        lists[:] = [None if x is None else _entities(x, row) for row, x in enumerate(lists)]
    pairs = zip(answers, lists, strict=True)
    places = [
        listed.index(answer) + 1 if listed and answer in listed else 0 for answer, listed in pairs
    ]
    return places, [-1 if listed is None else len(listed) for listed in lists]


def _entities(listed: Any, row: int) -> list[str]:
    if type(listed) is list and _are_ascii(listed):
        return listed
    try:
        return [composed(name_of(x, "a prediction", row)) for x in as_list("predictions", listed)]
    except InputError as error:
        raise ItemError(str(error), row) from None


def _are_ascii(values: Iterable[Any]) -> bool:
    """Whether all are strings that need no normalising."""
    try:
        return "".join(values).isascii()
    except TypeError:
        return False


def ranks(values: list[Any]) -> NDArray[np.float64]:
    """A row with no rank gets 0."""
    if not set(map(type, values)) <= {int, float, _NONE}:
        values = [_number(value, row) for row, value in enumerate(values)]
    for row, rank in enumerate(values):
        if rank is not None and not 1 <= rank <= MAX_RANK:
            raise ItemError(f"true_rank is {rank}, but ranks are finite and start at 1", row)
    return np.array([rank or 0 for rank in values], np.float64)


def _number(value: Any, row: int) -> float | None:
    if not isinstance(value, bool):
        with suppress(TypeError, ValueError, OverflowError):
            return None if value is None else float(value)
    raise ItemError(f"true_rank must be a number, not {_shown(value)}", row)


def feature(name: str, values: list[Any]) -> list[Any]:
    """Strings and finite numbers. True and false become strings."""
    if _are_ascii(values) or set(map(type, values)) == {int}:
        return values
    plain = []
    for row, value in enumerate(values):
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, bool):
            value = str(value).lower()
        if not (isinstance(value, str) or (isinstance(value, Real) and math.isfinite(value))):
            found = "missing" if value is None else _shown(value)
            raise ItemError(
                f"the feature {name!r} must be a string or a number, but is {found}", row
            )
        plain.append(composed(value) if isinstance(value, str) else value)
    return plain


def _shown(value: Any) -> str:
    return "NaN or Infinity" if type(value) is dict and value == NOT_FINITE else reprlib.repr(value)
