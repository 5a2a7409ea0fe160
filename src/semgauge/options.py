"""Checks of the options that callers pass."""

from __future__ import annotations

import operator
from collections.abc import Collection, Container, Iterable
from numbers import Real
from typing import Any

from semgauge.errors import InputError

LARGEST_COUNT = 2**31 - 1


def whole_number(name: str, value: Any, least: int, most: int = LARGEST_COUNT) -> int:
    if not hasattr(value, "__index__") or not least <= value <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return operator.index(value)


def fraction(name: str, value: Any) -> float:
    number = float(value) if type(value) is float or isinstance(value, Real) else -1.0
    if not 0 <= number <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}")
    return number


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def selection(explain: bool | Iterable[int]) -> Container[int]:
    """The items that an `explain` option asks for: all, none, or these indices."""
    if explain is None or isinstance(explain, bool):
        return range(LARGEST_COUNT if explain else 0)
    if not isinstance(explain, Iterable):
        explain = [explain]
    return frozenset(whole_number("an index to explain", index, 0) for index in explain)


def check_selection(selected: Container[int], count: int) -> None:
    if isinstance(selected, frozenset) and max(selected, default=0) >= count:
        last = max(selected)
        raise InputError(f"cannot explain item {last + 1} (index {last}): there are only {count}")
