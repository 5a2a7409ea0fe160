"""Triples, and quadruples with a time, as numbers that stand for names."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semgauge._kernels.kg import FieldReader
from semgauge.errors import InputError, ItemError
from semgauge.io.delimited import clean
from semgauge.results.result import view
from semgauge.run.chunks import check_counts
from semgauge.stats import Feature
from semgauge.stats.arrays import Ints

GOLD_KEYS = ("gold_head", "gold_predicate", "gold_tail")
FIELDS = (*GOLD_KEYS, "the time", "the fifth column")  # as messages name them
SIDES = ("head", "predicate", "tail")
HEAD, PREDICATE, TAIL, TIME = range(4)
ENDS = slice(HEAD, TIME, 2)  # the columns of the head and the tail


class Triples(NamedTuple):
    source: str
    names: list[str]  # of entities, relations and times
    ids: NDArray[np.integer[Any]]  # rows of head, relation, tail and perhaps time
    are_numbers: bool = False  # they were given as integers, and not as text
    written: list[str] | None = None  # the names before NFC, if that changed any

    @classmethod
    def of(cls, source: str, names: list[str], ids: NDArray[Any]) -> Triples:
        """Puts the names in NFC, and gives one id to a name that is listed several times."""
        in_nfc = names if "".join(names).isascii() else list(map(composed, names))
        if in_nfc == names and len(set(names)) == len(names):
            return cls(source, names, ids)
        merged, codes = Feature.of(in_nfc)
        written = None if in_nfc == names else list(dict(zip(in_nfc, names, strict=True)).values())
        return cls(source, list(merged), codes.astype(ids.dtype)[ids], written=written)

    @classmethod
    def read_by(cls, reader: FieldReader, source: str) -> Triples:
        names, ids = reader.result()
        if not ids:
            raise InputError("there are no triples", source)
        if "" in names:
            row, place = divmod(ids.index(names.index("")), reader.width)
            raise ItemError(f"{FIELDS[place]} is empty", row)
        triples = cls.of(source, names, view(ids).reshape(-1, reader.width))
        return triples._replace(are_numbers=reader.has_only_integers)

    @classmethod
    def unnamed(cls, source: str, size: int) -> Triples:
        """What stands for the triples of bare ranks."""
        return cls(source, [""], np.zeros((size, 3), np.int64))

    @property
    def has_names(self) -> bool:
        return self.names != [""]

    @property
    def has_times(self) -> bool:
        return bool(self.ids.shape[1] > TIME)

    def spelled(self, row: int) -> tuple[str, ...]:
        return tuple(self.names[number] for number in self.ids[row])

    def at(self, rows: Any) -> Triples:
        return self._replace(ids=self.ids[rows])

    def joined(self, other: Triples) -> Triples:
        ids = np.concatenate([self.ids, other.ids + len(self.names)])
        return Triples.of(self.source, self.names + other.names, ids)

    def numbered_as(self, names: Sequence[str]) -> Ints:
        """For each of our names, its place among these, or -1."""
        places = dict(zip(names, count()))
        return np.array([places.get(name, -1) for name in self.names], np.int64)

    def first_difference(self, other: Triples) -> int | None:
        check_counts([(self.source, len(self.ids)), (other.source, len(other.ids))], "rows")
        ours, theirs = self.numbered_as(other.names)[self.ids[:, :TIME]], other.ids[:, :TIME]
        differs = (ours != theirs).any(axis=1)
        return int(differs.argmax()) if differs.any() else None

    def numbers(self) -> Ints | None:
        """The heads, relations and tails as the whole numbers that they spell, if they all do."""
        if not all(map(_is_number, self.spelled(0)[:TIME])):
            return None
        values = np.array([int(name) if _is_number(name) else -1 for name in self.names], np.int64)
        numbers = values[self.ids[:, :TIME]]
        return None if numbers.min() < 0 else numbers

    def hashes(self) -> Ints:
        """`ids` as checksums of the names, which do not depend on how those were numbered."""
        hashes = [zlib.crc32(name.encode("utf-8", "surrogatepass")) for name in self.names]
        return np.array(hashes, np.int64).take(self.ids)


def composed(name: str) -> str:
    """In NFC, and with no byte order mark."""
    return name if name.isascii() else clean(name)


def _is_number(name: str) -> bool:
    """Whether it is spelled as an id is. WordNet's `00260881` is a name."""
    return name.isascii() and name.isdecimal() and len(name) < 19 and name == str(int(name))
