"""What a metric hands over for a comparison."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from semgauge.stats.buckets import Buckets
from semgauge.stats.measure import Measure

if TYPE_CHECKING:
    from semgauge.stats.arrays import Floats


def no_label(_index: int) -> str:
    return ""


class Sample(NamedTuple):
    """One system on a set of items that are resampled together.

    Most results are one sample, with no name. Word similarity has one for each data set.
    """

    name: str
    noun: str  # for one item, such as "pair"
    gold_key: str  # two samples are paired, item by item, only if they agree in this
    measures: Sequence[Measure]
    main: str  # the measure that buckets show and regressions are judged by, unless one is named
    item_score_name: str
    item_scores: Floats  # each item's own score, where higher is better
    label: Callable[[int], str]  # an item's id or text, if it has one
    #: Each feature's buckets. They are made only when a table asks for them.
    features: Mapping[str, Callable[[], Buckets]]
    shown_scores: Floats | None = None  # in place of `item_scores`, which still give the order
    floor: float = -math.inf  # item scores below it are not known apart
    #: The sample with such further measures as it can share with one that has this higher floor.
    at_floor: Callable[[float], Sample] | None = None

    @property
    def size(self) -> int:
        return len(self.item_scores)

    def shown_score(self, index: int) -> float:
        if self.shown_scores is None:
            return float(self.item_scores[index])
        score = float(self.shown_scores[index])
        return int(score) if score.is_integer() else score
