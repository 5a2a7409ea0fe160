"""Frames, as a comparison takes them: correlations resample pairs, and relation ranking targets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from semgauge.stats import Feature, Measure, Sample
from semgauge.stats.arrays import Floats, Ints
from semgauge.wordsim.correlation import answered, average_ranks
from semgauge.wordsim.frame import TYPES, Frame
from semgauge.wordsim.relations import target_measures


def samples(frames: Mapping[str, Frame], settings: Mapping[str, str]) -> list[Sample]:
    it_num, gamma = int(settings["it_num"]), settings["gamma"]
    return [
        _relations(name, frame, it_num, None if gamma == "none" else float(gamma))
        if frame.has_types
        else _correlations(name, frame)
        for name, frame in frames.items()
    ]


def stored_frames(contents: Mapping[str, Any]) -> dict[str, Frame]:
    frames, first = {}, 0
    for name, size in Counter(contents["items"]["frames"]).items():
        rows = slice(first, first := first + size)
        keys = "targets", "relata", "gold", "similarities"
        frames[name] = _frame(name, *[contents["items"][key][rows] for key in keys])
    return frames


def _frame(name: str, targets: Any, relata: Any, gold: Any, scores: Any) -> Frame:
    words, codes = Feature.of([*targets, *relata]).in_order()
    has_types = isinstance(gold[0], str)
    gold = np.array(list(map(TYPES.index, gold)) if has_types else gold, np.float64)
    first, second = codes.reshape(2, -1)
    return Frame(name, list(words), first, second, has_types, gold, np.array(scores, np.float64))


def _relations(name: str, frame: Frame, it_num: int, gamma: float | None) -> Sample:
    targets, precisions, measures = target_measures(frame, it_num, gamma)
    measures = [measure._replace(name=f"{name}/{measure.name}") for measure in measures]

    words = [frame.words[target] for target in targets.tolist()]
    main, own = f"{name}/AveragePrecision", "average precision"
    # Published frames of one data set differ in a few rows, so it is the targets that must agree.
    key = "\n".join(words)
    return Sample(name, "target", key, measures, main, own, precisions, words.__getitem__, {})


def _correlations(name: str, frame: Frame) -> Sample:
    order = frame.sorted_rows()
    human, scores = frame.gold[order], answered(frame)[order]
    human_ranks, ranks = average_ranks(human), average_ranks(scores)
    measures = [
        Measure(f"{name}/pearson", _moments(human, scores), True, (-1, 1), _pearson),
        Measure(
            f"{name}/spearman",
            _moments(human_ranks, ranks),
            True,
            (-1, 1),
            _pearson,
            rescore=partial(_spearman, human, scores),
        ),
    ]

    def label(index: int) -> str:
        target, relatum = (frame.words[int(x[order[index]])] for x in (frame.targets, frame.relata))
        return f"{target} / {relatum} (human score {human[index]:g})"

    agreement = 1 - np.abs(human_ranks - ranks) / len(ranks)
    main, own = measures[1].name, "rank agreement"
    return Sample(name, "pair", frame.digest(), measures, main, own, agreement, label, {})


def _moments(first: Floats, second: Floats) -> Floats:
    """Of z-scores, so that two measures on different scales can swap a pair's scores."""
    scaled = (x / np.abs(x).max().clip(1e-300) for x in (first, second))
    x, y = ((x - x.mean()) / (x.std() if np.ptp(x) else np.inf) for x in scaled)
    return np.array([x, y, x * x, y * y, x * y])


def _pearson(means: Floats) -> Floats:
    x, y, xx, yy, xy = means
    spreads = [
        np.where(square - mean**2 > 1e-12 * square + 1e-15, square - mean**2, np.nan)
        for mean, square in ((x, xx), (y, yy))
    ]
    correlations: Floats = (xy - x * y) / np.sqrt(spreads[0] * spreads[1])
    return correlations.clip(-1, 1)


def _spearman(first: Floats, second: Floats, counts: Ints) -> Floats:
    """Each resample is ranked afresh, from how often it has each pair."""

    def ranks(values: Floats) -> Floats:
        order = np.argsort(values)
        starts, stops = (values[order].searchsorted(values, side) for side in ("left", "right"))
        below = np.zeros((len(counts), len(values) + 1))
        np.cumsum(counts[:, order], axis=1, out=below[:, 1:])
        centred: Floats = (below[:, starts] + below[:, stops]) / len(values) - 1
        return centred

    x, y = ranks(first), ranks(second)
    sums = [np.einsum("ij,ij,ij->i", counts, a, b) for a, b in ((x, x), (y, y), (x, y))]
    return _pearson(np.array([0 * sums[0], 0 * sums[0], *sums]))
