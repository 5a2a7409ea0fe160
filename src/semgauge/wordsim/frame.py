"""A frame: word pairs, what is known of each, and a measure's scores."""

from __future__ import annotations

import csv
import io
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]
    Ints = NDArray[np.int64]

TYPES = ("hyper", "coord", "attri", "mero", "event", "syn", "random")
RANDOM = TYPES.index("random")


class Frame(NamedTuple):
    source: str
    words: list[str]  # distinct, in code-point order
    targets: Ints  # each row's place in `words`
    relata: Ints
    has_types: bool
    gold: Floats  # each row's human score, or its type's place in TYPES
    scores: Floats  # NaN is no answer

    @property
    def coverage(self) -> float:
        return 1 - float(np.isnan(self.scores).mean())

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

    def to_csv(self) -> bytes:
        scores = ["" if score != score else score for score in self.scores.tolist()]
        writer = csv.writer(text := io.StringIO(), delimiter=";", lineterminator="\n")
        writer.writerows([(*row, score) for row, score in zip(self.rows(), scores, strict=True)])
        return text.getvalue().encode()
