"""Sorts items into buckets by a feature. No item is ever left out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from semgauge.analysis.measure import Groups
from semgauge.errors import InputError
from semgauge.options import one_of, whole_number

if TYPE_CHECKING:
    from semgauge.arrays import Ints

METHODS = ("discrete", "continuous", "fixed")
DEFAULT_RANGES = 4
MOST_VALUES = 50  # that get a bucket each, where nothing else is asked for
_NO_VALUE = ("na", "n/a", "nan", "none", "null")
Key = str | tuple[float, float]  # a bucket's name, or its smallest and largest value


class Feature(NamedTuple):
    """Item i has the value values[codes[i]]. Values may repeat, or go unused."""

    values: Sequence[Any]
    codes: Ints

    @classmethod
    def of(cls, items: Iterable[Hashable]) -> Feature:
        numbers: dict[Hashable, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(numbers.__getitem__, items), np.int64)
        return cls(list(numbers), codes)

    def in_order(self) -> Feature:
        """With just the values in use, each once: numbers ascending, and then strings."""
        used = np.flatnonzero(np.bincount(self.codes))
        found = [self.values[code] for code in used.tolist()]
        values = sorted(set(found), key=lambda value: (isinstance(value, str), value))
        places = {value: place for place, value in enumerate(values)}
        recoded = np.zeros(len(self.values), np.int64)
        recoded[used] = [places[value] for value in found]
        return Feature(values, recoded[self.codes])


class Buckets(NamedTuple):
    keys: list[Key]  # ascending, with any "other" last
    groups: Groups

    def largest(self, most: int) -> Buckets:
        """So many of the largest buckets, with the rest as "other"."""
        if len(self.keys) <= most:
            return self
        kept = np.sort(np.argsort(-self.groups.sizes, kind="stable")[:most])
        places = np.full(len(self.keys), most)
        places[kept] = np.arange(most)
        return _with_other([self.keys[i] for i in kept], places[self.groups.members])


class Bucketing(NamedTuple):
    """By value ("discrete"), by ranges of like size ("continuous"), or as `setting` lists them."""

    method: str
    num_buckets: int | None = None
    setting: Sequence[Any] | None = None  # names, or inclusive (low, high) intervals

    def apply(self, feature: Feature) -> Buckets:
        values, codes = feature.in_order()
        most = self.num_buckets
        if most is not None:
            whole_number("num_buckets", most, 1)
        if one_of("method", self.method, METHODS) == "fixed":
            return _fixed(values, codes, self.setting)
        if self.method == "continuous":
            return _ranges(_numbers(values), codes, most or DEFAULT_RANGES)
        buckets = Buckets([str(value) for value in values], Groups(codes))
        return buckets.largest(most) if most else buckets


def buckets_of(values: Sequence[Any]) -> Buckets:
    """Numbers go by range and the rest by value. None, NaN and "" are "unknown"."""
    try:
        feature = Feature.of(values)
    except TypeError:
        raise InputError("a feature's values must be strings or numbers") from None
    plain = [_plain_value(value) for value in feature.values]
    known = np.array([value is not None for value in plain])[feature.codes]
    keys: list[Key] = []
    members = np.zeros(len(known), np.int64)
    if known.any():
        feature = Feature(plain, feature.codes[known])
        if any(isinstance(value, str) for value in plain):
            keys, groups = Bucketing("discrete", MOST_VALUES).apply(feature)
        else:
            keys, groups = _ranges(*feature.in_order(), DEFAULT_RANGES, parts_last=True)
        members[known] = groups.members
    members[~known] = len(keys)
    return _with_other(keys, members, "unknown")


def _plain_value(value: Any) -> str | float | None:
    if isinstance(value, Real) and not isinstance(value, bool):
        number = int(value) if isinstance(value, Integral) else float(value)
        return number if abs(number) < 1e300 else None
    is_missing = value is None or type(value).__name__ in ("NAType", "NaTType")  # pandas' own
    return None if is_missing else str(value) or None


def numbers_or_names(texts: Sequence[str | None]) -> Sequence[Any]:
    """As numbers if all are, and if there are more of them than could have a bucket each."""
    known = {text for text in set(texts) if text and text.lower() not in _NO_VALUE}
    try:
        numbers: dict[str | None, float] = {text: float(text) for text in known}
    except ValueError:
        return texts
    if len(known) <= DEFAULT_RANGES:
        return [text if text in known else None for text in texts]
    return list(map(numbers.get, texts))


def label(key: Key) -> str:
    if isinstance(key, str):
        return key
    digits = 6 if key[0] == key[1] or f"{key[0]:.5g}" != f"{key[1]:.5g}" else 15
    low, high = (f"{end:.0f}" if end % 1 == 0 else f"{end:.{digits}g}" for end in key)
    return low if key[0] == key[1] else f"{low} to {high}"


def _ranges(values: Sequence[float], codes: Ints, most: int, parts_last: bool = False) -> Buckets:
    """A range closes once it has its share of the items left.

    By that rule alone a very common last value takes in all below it; `parts_last` prevents that.
    """
    counts = np.bincount(codes)
    passed = np.cumsum(counts) - counts
    starts = [0]
    while len(starts) < most:
        done = passed[starts[-1]]
        start = int(passed.searchsorted(done + (len(codes) - done) / (most - len(starts) + 1)))
        start = min(start, len(values) - parts_last)
        if start in (len(values), starts[-1]):
            break
        starts.append(start)
    stops = [*starts[1:], len(values)]
    keys: list[Key] = [(values[a], values[b - 1]) for a, b in zip(starts, stops, strict=True)]
    return Buckets(keys, Groups(np.repeat(np.arange(len(keys)), np.subtract(stops, starts))[codes]))


def _fixed(values: Sequence[Any], codes: Ints, setting: Sequence[Any] | None) -> Buckets:
    if not setting or isinstance(setting, str):
        raise InputError("the method 'fixed' needs a setting: a list of names or of intervals")
    keys: list[Key]
    if all(isinstance(name, str) for name in setting):
        keys = sorted(set(setting))
        places = {name: place for place, name in enumerate(keys)}
        chosen = np.array([places.get(str(value), len(keys)) for value in values])
    else:
        try:
            intervals = sorted({(low + 0, high + 0) for low, high in setting})
        except (TypeError, ValueError):
            raise InputError(f"expected names or (low, high) intervals, not {setting!r}") from None
        numbers, keys = np.array(_numbers(values)), list(intervals)
        chosen = np.full(len(values), len(keys))
        for place, (low, high) in reversed(list(enumerate(intervals))):  # the lowest one wins
            chosen[(low <= numbers) & (numbers <= high)] = place
    return _with_other(keys, chosen[codes])


def _with_other(keys: list[Key], members: Ints, other: str = "other") -> Buckets:
    """Items of bucket len(keys) form the other one. Empty buckets are dropped."""
    while other in keys:
        other += " (the rest)"
    is_used = np.bincount(members, minlength=len(keys) + 1) > 0
    kept = [key for key, used in zip([*keys, other], is_used, strict=True) if used]
    return Buckets(kept, Groups((np.cumsum(is_used) - 1)[members]))


def _numbers(values: Sequence[Any]) -> Sequence[float]:
    if isinstance(values[-1], str):
        raise InputError(f"ranges need numbers, but a value is {values[-1]!r}")
    return values
