"""Sorts items into buckets by a feature. No item is ever left out."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from semgauge.errors import InputError
from semgauge.io.delimited import MISSING
from semgauge.options import one_of, whole_number
from semgauge.stats.arrays import Ints
from semgauge.stats.groups import Groups

METHODS = ("discrete", "continuous", "fixed")
DEFAULT_RANGES = 4
MOST_VALUES = 50  # that get a bucket each, where nothing else is asked for
NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)? ?%?|[-+]?inf(inity)?", re.IGNORECASE)
Key = str | tuple[float, float]  # a bucket's name, or its smallest and largest value


def _numbers_first(value: Any) -> tuple[bool, Any]:
    return isinstance(value, str), value


def _natural_order(value: Any) -> tuple[Any, ...]:
    """The numbers within a text count as such: "step 9" comes before "step 10"."""
    pieces: list[Any] = re.split(r"(\d+(?:\.\d+)?)", str(value))
    pieces[1::2] = map(float, pieces[1::2])
    return pieces, str(value), isinstance(value, str)


class Feature(NamedTuple):
    """Item i has the value values[codes[i]]. Values may repeat, or go unused."""

    values: Sequence[Any]
    codes: Ints

    @classmethod
    def of(cls, items: Iterable[Hashable]) -> Feature:
        numbers: dict[Hashable, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(numbers.__getitem__, items), np.int64)
        return cls(list(numbers), codes)

    def in_order(self, key: Callable[[Any], Any] = _numbers_first) -> Feature:
        """With just the values in use, each once, and sorted."""
        used = np.flatnonzero(np.bincount(self.codes))
        found = [self.values[code] for code in used.tolist()]
        values = sorted(set(found), key=key)
        places = {value: place for place, value in enumerate(values)}
        recoded = np.zeros(len(self.values), np.int64)
        recoded[used] = [places[value] for value in found]
        return Feature(values, recoded[self.codes])


class Buckets(NamedTuple):
    keys: list[Key]  # ascending, with any "other" last
    groups: Groups

    def largest(self, most: int) -> Buckets:
        """The `most` largest buckets, with the rest as "other"."""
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
            starts = _starts_by_share(np.bincount(codes), most or DEFAULT_RANGES)
            return _ranges(_numbers(values), codes, starts)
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
            names, codes = feature.in_order(_natural_order)
            keys, groups = Buckets(list(map(str, names)), Groups(codes)).largest(MOST_VALUES)
        else:
            numbers, codes = feature.in_order()
            keys, groups = _ranges(numbers, codes, _even_starts(np.bincount(codes)))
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
    """As numbers if all are, unless a few differ only as the names of versions 1.1 and 1.10 do."""
    known = {text for text in set(texts) if text and text.lower() not in MISSING}
    if not all(map(NUMBER.fullmatch, known)):
        return texts
    numbers: dict[str | None, float] = {text: float(text.rstrip("%")) for text in known}
    fractions = [number for number in numbers.values() if number % 1]
    if len(known) <= DEFAULT_RANGES and len(set(fractions)) < len(fractions):
        return [text if text in known else None for text in texts]
    return list(map(numbers.get, texts))


def label(key: Key) -> str:
    if isinstance(key, str):
        return key
    digits = 6 if key[0] == key[1] or f"{key[0]:.5g}" != f"{key[1]:.5g}" else 15
    low, high = (f"{end:.0f}" if end % 1 == 0 else f"{end:.{digits}g}" for end in key)
    return low if key[0] == key[1] else f"{low} to {high}"


def _starts_by_share(counts: Ints, most: int) -> list[int]:
    """ExplainaBoard's rule: a range closes once it has its share of the items left."""
    passed, total, starts = np.cumsum(counts) - counts, counts.sum(), [0]
    while len(starts) < most:
        done = passed[starts[-1]]
        start = int(passed.searchsorted(done + (total - done) / (most - len(starts) + 1)))
        if start in (len(counts), starts[-1]):
            break
        starts.append(start)
    return starts


def _even_starts(counts: Ints) -> list[int]:
    """Each range comes as near to its share as it can, while it leaves a value for each other."""
    passed, total, starts = np.cumsum(counts) - counts, counts.sum(), [0]
    for later in range(min(DEFAULT_RANGES, len(counts)) - 1, 0, -1):
        done, choices = passed[starts[-1]], np.arange(len(counts) - later, starts[-1], -1)
        misses = np.abs((passed[choices] - done) * (later + 1) - (total - done))
        starts.append(int(choices[misses.argmin()]))
    return starts


def _ranges(values: Sequence[float], codes: Ints, starts: list[int]) -> Buckets:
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
