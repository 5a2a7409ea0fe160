"""A frame: word pairs, what is known of each, and a measure's scores."""

from __future__ import annotations

import csv
import hashlib
import io
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semgauge.stats.arrays import Floats, Ints

TYPES = ("hyper", "coord", "attri", "mero", "event", "syn", "random")
RANDOM = TYPES.index("random")
TYPE_NUMBERS = {name: number for number, name in enumerate(TYPES)}
TYPE_NUMBERS |= {"random-n": RANDOM, "random-v": RANDOM, "random-j": RANDOM}

Missing = Literal["lowest", "zero", "skip"]


class Settings(NamedTuple):
    it_num: int
    gamma: float | None
    missing: Missing

    @classmethod
    def from_signature(cls, fields: Mapping[str, Any]) -> Settings:
        gamma = None if fields["gamma"] == "none" else float(fields["gamma"])
        return cls(int(fields["it_num"]), gamma, fields.get("missing", "lowest"))

    def for_signature(self) -> dict[str, object]:
        gamma = "none" if self.gamma is None else float(self.gamma)
        missing = {} if self.missing == "lowest" else {"missing": self.missing}
        return {"it_num": self.it_num, "gamma": gamma, **missing}


class Frame(NamedTuple):
    source: str
    words: list[str]  # distinct, in code-point order
    targets: Ints  # each row's place in `words`
    relata: Ints
    has_types: bool
    gold: Floats  # each row's human score, or its type's place in TYPES
    scores: Floats  # NaN is no answer
    features: Mapping[str, Sequence[str]]  # the data set's other columns

    @property
    def coverage(self) -> float:
        return 1 - float(np.isnan(self.scores).mean())

    @property
    def is_answered(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.scores)

    def finite_scores(self) -> Floats:
        """With each infinity as the highest or the lowest finite score."""
        finite = self.scores[np.isfinite(self.scores)]
        return self.scores.clip(finite.min(), finite.max()) if finite.size else np.sign(self.scores)

    def rows(self) -> list[tuple[str, str, str | float]]:
        """(target, relatum, type or human score)"""
        targets, relata = (
            map(self.words.__getitem__, x.tolist()) for x in (self.targets, self.relata)
        )
        gold = self.gold.tolist()
        if self.has_types:
            gold = list(map(TYPES.__getitem__, self.gold.astype(np.int64).tolist()))
        return list(zip(targets, relata, gold, strict=True))

    def sorted_rows(self) -> Ints:
        """An order that is the same for every measure, however its file was sorted."""
        targets, relata = self.sort_keys()
        return np.lexsort((self.gold, relata, targets))

    def sort_keys(self) -> NDArray[Any]:
        """The targets and the relata in few bits, since numpy sorts 16 of them in linear time."""
        return np.array([self.targets, self.relata], np.min_scalar_type(len(self.words)))

    def digest(self) -> str:
        """A checksum of the pairs and their gold, in any order."""
        words = np.array([zlib.crc32(word.encode()) for word in self.words], np.float64)
        rows = np.array([words[self.targets], words[self.relata], self.gold + 0.0], "<f8")
        return hashlib.sha256(rows[:, self.sorted_rows()].tobytes()).hexdigest()[:16]

    def to_csv(self) -> bytes:
        scores = ["" if score != score else score for score in self.scores.tolist()]
        writer = csv.writer(text := io.StringIO(), delimiter=";", lineterminator="\n")
        writer.writerows([(*row, score) for row, score in zip(self.rows(), scores, strict=True)])
        return text.getvalue().encode()
