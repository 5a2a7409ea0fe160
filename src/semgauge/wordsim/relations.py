"""How well a measure ranks each target's real relations above its random pairs."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from semgauge.stats import Measure
from semgauge.stats.arrays import Floats, Ints
from semgauge.wordsim.frame import RANDOM, TYPES, Frame, Settings

_PERCENTS = (10, 20, 50)
_MAP_PERCENTS = (20, 50)
_MOST_RESAMPLED = 1000  # thresholds, for MAP to be resampled: each takes two columns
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
    """How well a measure ranks each target's real relations above its random pairs.

    Attributes:
        scores: By sim-eval's names, such as "Precision(10)"; NaN for what is not defined.
        curves: The `thresholds`, and at each the `precision`, `recall`, `fmeasure` and `number`.
    """

    scores: dict[str, float]
    curves: Curves


class _Ranked(NamedTuple):
    """The rows, target by target and best first."""

    targets: Ints  # numbered from 0, among all the frame's
    target_count: int
    types: Ints
    scores: Floats
    places: Ints  # within the target, from 0
    lengths: Ints  # of the row's target
    is_eligible: Any  # for retrieval


def rank_relations(frame: Frame, settings: Settings) -> RelationRanking:
    ranked, it_num = _rank(frame, settings), settings.it_num
    curves = _curves(ranked, _thresholds(it_num))
    fixed = _curves(ranked, np.array(_PERCENTS) / 100)
    precision = curves.precision["all"]
    scores: dict[str, Any] = {
        **{f"Precision({k})": fixed.precision["all"][i] for i, k in enumerate(_PERCENTS)},
        "Fmeasure(50)": fixed.fmeasure["all"][-1],
        "Recall(50)": fixed.recall["all"][-1],
        **{f"MAP({m})": precision[: _leading(m, it_num)].mean() for m in _MAP_PERCENTS},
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
    known = (precisions := _average_precisions(ranked))[~np.isnan(precisions)]
    scores["AveragePrecision"] = known.mean() if known.size else np.float64(math.nan)
    return RelationRanking({name: value.item() for name, value in scores.items()}, curves)


def target_measures(frame: Frame, settings: Settings) -> tuple[Floats, list[Measure]]:
    """Each target's average precision, and the scores as measures over the targets."""
    ranked, it_num = _rank(frame, settings), settings.it_num
    targets, is_real = ranked.targets, ranked.types != RANDOM

    def precision(name: str, thresholds: Floats) -> Measure:
        """Its columns are the real rows retrieved at each threshold, and then all retrieved."""
        shape = len(thresholds) + 1, ranked.target_count
        cells = _first_retrieved(ranked.places, ranked.lengths, thresholds) * shape[1] + targets
        entering = (
            np.bincount(cells, kind, math.prod(shape)).reshape(shape)[:-1]
            for kind in (ranked.is_eligible & is_real, ranked.is_eligible)
        )
        columns = np.vstack([counts.cumsum(axis=0) for counts in entering])
        return Measure(name, columns, combine=_mean_precision)

    measures = [precision(f"Precision({k})", np.array([k / 100])) for k in _PERCENTS]
    found, number = measures[-1].columns
    real, precisions = _by_target(ranked, is_real), _average_precisions(ranked)
    measures += [
        Measure("Fmeasure(50)", np.array([2 * found, number + real]), combine=_ratio),
        Measure("Recall(50)", np.array([found, real]), combine=_ratio),
        *[
            precision(f"MAP({m})", _thresholds(it_num)[: _leading(m, it_num)])
            for m in _MAP_PERCENTS
            if it_num <= _MOST_RESAMPLED
        ],
        Measure(
            "AveragePrecision", np.array([np.nan_to_num(precisions), real > 0]), combine=_ratio
        ),
    ]
    return precisions, measures


def _ratio(means: Floats) -> Floats:
    ratios: Floats = means[0] / np.where(means[1] > 1e-12, means[1], np.nan)
    return ratios


def _mean_precision(means: Floats) -> Floats:
    by_threshold = np.nan_to_num(_ratio(means.reshape(2, -1, *means.shape[1:])))
    return by_threshold.mean(axis=0)  # type: ignore[no-any-return]


def _thresholds(it_num: int) -> Floats:
    return 1 / it_num * np.arange(it_num, dtype=np.float64)


def _leading(percent: int, it_num: int) -> int:
    """How many of the thresholds MAP averages over."""
    return max((percent * it_num + 50) // 100, 1)


def _rank(frame: Frame, settings: Settings) -> _Ranked:
    scores, gamma = frame.finite_scores(), settings.gamma
    if settings.missing == "zero":
        scores = np.nan_to_num(scores)
    by_target, by_relatum = frame.sort_keys()
    order = np.lexsort((by_relatum, -scores, by_target))  # NaN sorts last
    if settings.missing == "skip":
        order = order[frame.is_answered[order]]
    numbers = np.cumsum(np.bincount(frame.targets) > 0) - 1
    scores, targets = scores[order], numbers[frame.targets[order]]
    sizes = np.bincount(targets)
    places = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[targets]
    counts = scores != 0 if gamma is None else scores > gamma
    is_eligible = ~np.isnan(scores) & (counts | (places == 0))
    types, count = frame.gold[order].astype(np.int64), int(numbers[-1]) + 1
    return _Ranked(targets, count, types, scores, places, sizes[targets], is_eligible)


def _by_target(ranked: _Ranked, values: Any) -> Floats:
    return np.bincount(ranked.targets, values, ranked.target_count).astype(np.float64)


def _first_retrieved(places: Ints, lengths: Ints, thresholds: Floats) -> Ints:
    """For each row, the first threshold that retrieves it, or the number of thresholds."""
    # place < round(t * length) just when t * length >= place + 0.5. Dividing instead can be off by
    # a last bit, so the product decides between the neighbouring thresholds.
    needed, padded = places + 0.5, np.concatenate([[-np.inf], thresholds, [np.inf]])
    first = thresholds.searchsorted(needed / lengths)
    first += padded[first + 1] * lengths < needed
    first -= padded[first] * lengths >= needed
    first[places == 0] = 0
    return first


def _curves(ranked: _Ranked, thresholds: Floats) -> Curves:
    """Each row is counted once, at the first threshold that retrieves it."""
    types = ranked.types[ranked.is_eligible]
    first = _first_retrieved(ranked.places, ranked.lengths, thresholds)[ranked.is_eligible]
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


def _average_precisions(ranked: _Ranked) -> Floats:
    """By target, each averaged over all orders of its ties; NaN for one with no real relation."""
    is_real, places = ranked.types != RANDOM, ranked.places
    scores = np.nan_to_num(ranked.scores, nan=-np.inf)
    starts_tie = (places == 0) | np.concatenate([[True], scores[1:] != scores[:-1]])
    ties, rows = np.cumsum(starts_tie) - 1, np.arange(len(places))
    size, real = np.bincount(ties)[ties], np.bincount(ties, is_real)[ties]
    first = np.flatnonzero(starts_tie)[ties]
    real_before = np.cumsum(is_real) - is_real
    real_above = real_before[first] - real_before[rows - places]
    # A row of a tie is real with chance real / size, and then expects this many real ones up to it.
    expected = real_above + 1 + (rows - first) * (real - 1) / np.maximum(size - 1, 1)
    sums = _by_target(ranked, real / size * expected / (places + 1))
    counts = _by_target(ranked, is_real)
    precisions: Floats = sums / np.where(counts > 0, counts, np.nan)
    return precisions
