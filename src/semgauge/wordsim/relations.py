"""How well a measure ranks each target's real relations above its random pairs."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from semgauge.wordsim.frame import RANDOM, TYPES, Frame

if TYPE_CHECKING:
    from semgauge.wordsim.frame import Floats, Ints

_PERCENTS = (10, 20, 50)
_WANTED_PRECISION = 0.8


class Curves(NamedTuple):
    """By threshold. The mappings have each type of the frame, and "all" for all real relations."""

    thresholds: Floats
    precision: dict[str, Floats]
    recall: dict[str, Floats]
    fmeasure: dict[str, Floats]
    number: dict[str, Ints]  # retrieved; here "random" is a type, and "all" includes it

    def to_dict(self) -> dict[str, Any]:
        by_type: list[dict[str, Any]] = [self.precision, self.recall, self.fmeasure, self.number]
        curves = [{name: curve.tolist() for name, curve in some.items()} for some in by_type]
        return dict(zip(self._fields, [self.thresholds.tolist(), *curves], strict=True))


class RelationRanking(NamedTuple):
    scores: dict[str, float]  # by the original's names; NaN for what is not defined
    curves: Curves


class _Ranked(NamedTuple):
    """The rows, target by target and best first."""

    types: Ints
    scores: Floats
    places: Ints  # within the target, from 0
    lengths: Ints  # of the row's target
    is_eligible: Any  # for retrieval


def rank_relations(frame: Frame, it_num: int, gamma: float | None) -> RelationRanking:
    ranked = _rank(frame, gamma)
    curves = _curves(ranked, 1 / it_num * np.arange(it_num, dtype=np.float64))
    fixed = _curves(ranked, np.array(_PERCENTS) / 100)
    precision = curves.precision["all"]
    scores: dict[str, Any] = {
        **{f"Precision({k})": fixed.precision["all"][i] for i, k in enumerate(_PERCENTS)},
        "Fmeasure(50)": fixed.fmeasure["all"][-1],
        "Recall(50)": fixed.recall["all"][-1],
        **{f"MAP({m})": precision[: max((m * it_num + 50) // 100, 1)].mean() for m in (20, 50)},
        **{f"Number({k})": fixed.number["all"][i] for i, k in enumerate(_PERCENTS)},
    }
    nearest = np.abs(precision - _WANTED_PRECISION).argmin()
    at_nearest = {
        "k": curves.thresholds,
        "Recall": curves.recall["all"],
        "Fmeasure": curves.fmeasure["all"],
    }
    for name, curve in at_nearest.items():
        is_reached = precision.max() >= _WANTED_PRECISION
        scores[f"{name}@Precision80"] = curve[nearest] if is_reached else np.float64(math.nan)
    scores["AveragePrecision"] = _mean_average_precision(ranked)
    return RelationRanking({name: value.item() for name, value in scores.items()}, curves)


def _rank(frame: Frame, gamma: float | None) -> _Ranked:
    scores = frame.finite_scores()
    order = np.lexsort((frame.relata, -scores, frame.targets))  # NaN sorts last
    scores, targets = scores[order], frame.targets[order]
    sizes = np.bincount(targets)
    places = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[targets]
    counts = scores != 0 if gamma is None else scores > gamma
    is_eligible = ~np.isnan(scores) & (counts | (places == 0))
    return _Ranked(frame.gold[order].astype(np.int64), scores, places, sizes[targets], is_eligible)


def _curves(ranked: _Ranked, thresholds: Floats) -> Curves:
    """Each row is counted once, at the first threshold that retrieves it."""
    types, places, lengths = (
        x[ranked.is_eligible] for x in (ranked.types, ranked.places, ranked.lengths)
    )
    # place < round(t * length) just when t * length >= place + 0.5. Dividing instead can be off by
    # a last bit, so the product decides between the neighbouring thresholds.
    needed, padded = places + 0.5, np.concatenate([[-np.inf], thresholds, [np.inf]])
    first = thresholds.searchsorted(needed / lengths)
    first += padded[first + 1] * lengths < needed
    first -= padded[first] * lengths >= needed
    first[places == 0] = 0
    steps = len(thresholds) + 1
    entering = np.bincount(types * steps + first, minlength=len(TYPES) * steps)
    retrieved = entering.reshape(len(TYPES), steps).cumsum(axis=1)[:, :-1]
    totals = np.bincount(ranked.types, minlength=len(TYPES))

    number = {TYPES[kind]: retrieved[kind] for kind in np.flatnonzero(totals)}
    number["all"] = retrieved.sum(axis=0)
    hits = {
        TYPES[kind]: (retrieved[kind], totals[kind]) for kind in np.flatnonzero(totals[:RANDOM])
    }
    hits["all"] = retrieved[:RANDOM].sum(axis=0), totals[:RANDOM].sum()
    return Curves(
        thresholds,
        {name: found / np.maximum(number["all"], 1) for name, (found, _) in hits.items()},
        {name: found / (total or math.nan) for name, (found, total) in hits.items()},
        {
            name: 2 * found / (number["all"] + (total or math.nan))
            for name, (found, total) in hits.items()
        },
        number,
    )


def _mean_average_precision(ranked: _Ranked) -> np.float64:
    """Over the targets that have a real relation; each averaged over all orders of its ties."""
    is_real, places = ranked.types != RANDOM, ranked.places
    scores = np.nan_to_num(ranked.scores, nan=-np.inf)
    starts_tie = (places == 0) | np.concatenate([[True], scores[1:] != scores[:-1]])
    ties, targets, rows = (
        np.cumsum(starts_tie) - 1,
        np.cumsum(places == 0) - 1,
        np.arange(len(places)),
    )
    size, real = np.bincount(ties)[ties], np.bincount(ties, is_real)[ties]
    first = np.flatnonzero(starts_tie)[ties]
    real_before = np.cumsum(is_real) - is_real
    real_above = real_before[first] - real_before[rows - places]
    # A row of a tie is real with chance real / size, and then expects this many real ones up to it.
    expected = real_above + 1 + (rows - first) * (real - 1) / np.maximum(size - 1, 1)
    sums, counts = (
        np.bincount(targets, real / size * expected / (places + 1)),
        np.bincount(targets, is_real),
    )
    has_real = counts > 0
    return np.float64((sums[has_real] / counts[has_real]).mean() if has_real.any() else math.nan)
