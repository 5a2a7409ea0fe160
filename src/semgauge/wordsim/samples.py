"""Frames, as a comparison takes them: correlations resample pairs, and relation ranking targets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from semgauge.stats import Feature, ScoredSet, pearson, spearman
from semgauge.wordsim.correlation import answered, average_ranks
from semgauge.wordsim.frame import TYPES, Frame
from semgauge.wordsim.relations import target_measures


def samples(frames: Mapping[str, Frame], settings: Mapping[str, str]) -> list[ScoredSet]:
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


def _relations(name: str, frame: Frame, it_num: int, gamma: float | None) -> ScoredSet:
    targets, precisions, measures = target_measures(frame, it_num, gamma)
    measures = [measure._replace(name=f"{name}/{measure.name}") for measure in measures]

    words = [frame.words[target] for target in targets.tolist()]
    main, own = f"{name}/AveragePrecision", "average precision"
    # Published frames of one data set differ in a few rows, so it is the targets that must agree.
    key = "\n".join(words)
    return ScoredSet(name, "target", key, measures, main, own, precisions, words.__getitem__, {})


def _correlations(name: str, frame: Frame) -> ScoredSet:
    order = frame.sorted_rows()
    human, scores = frame.gold[order], answered(frame)[order]
    human_ranks, ranks = average_ranks(human), average_ranks(scores)
    measures = [kind(f"{name}/{kind.__name__}", human, scores) for kind in (pearson, spearman)]

    def label(index: int) -> str:
        target, relatum = (frame.words[int(x[order[index]])] for x in (frame.targets, frame.relata))
        return f"{target} / {relatum} (human score {human[index]:g})"

    agreement = 1 - np.abs(human_ranks - ranks) / len(ranks)
    main, own = measures[1].name, "rank agreement"
    return ScoredSet(name, "pair", frame.digest(), measures, main, own, agreement, label, {})
