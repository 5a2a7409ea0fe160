"""The public functions of word similarity evaluation."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable
from numbers import Real
from typing import Any

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.options import whole_number
from semgauge.results.result import make_signature
from semgauge.wordsim.correlation import correlate
from semgauge.wordsim.frame import Frame
from semgauge.wordsim.measures import score_pairs
from semgauge.wordsim.reading import read_data_sets, read_frames, warn_of_thin_frames
from semgauge.wordsim.relations import rank_relations
from semgauge.wordsim.result import WordsimResult

MAX_IT_NUM = 100_000


def score(
    measure: Any,
    datasets: FilePath | Iterable[FilePath] | None = None,
    *,
    it_num: int = 20,
    gamma: float | None = None,
) -> WordsimResult:
    """Evaluate a function of two words, a mapping from word to vector, or a file of vectors.

    `datasets` are names, files of word pairs, or folders of them; by default the standard five.
    """
    _check(it_num, gamma)
    return _evaluate(score_pairs(measure, read_data_sets(datasets)), it_num, gamma)


def score_each(
    measures: Iterable[Any],
    datasets: FilePath | Iterable[FilePath] | None,
    it_num: int,
    gamma: float | None,
) -> list[WordsimResult]:
    """For the command, whose data sets may be pipes: they are read once."""
    _check(it_num, gamma)
    data_sets = read_data_sets(datasets)
    return [_evaluate(score_pairs(measure, data_sets), it_num, gamma) for measure in measures]


def score_files(
    directory: FilePath, *, it_num: int = 20, gamma: float | None = None
) -> WordsimResult:
    """Evaluate a folder of frames.

    Relations are ranked at `it_num` thresholds. With `gamma`, a pair is retrieved only if its score
    is above that; otherwise, if its score is not 0.
    """
    _check(it_num, gamma)
    return _evaluate(read_frames(directory), it_num, gamma)


def _check(it_num: int, gamma: float | None) -> None:
    whole_number("it_num", it_num, 1, MAX_IT_NUM)
    if gamma is not None and (not isinstance(gamma, Real) or math.isnan(gamma)):
        raise InputError(f"gamma must be a number, not {gamma!r}")


def _evaluate(frames: dict[str, Frame], it_num: int, gamma: float | None) -> WordsimResult:
    warn_of_thin_frames(frames)
    for frame in frames.values():
        for column in (frame.targets, frame.relata, frame.gold, frame.scores):
            column.setflags(write=False)
    gamma_text = "none" if gamma is None else float(gamma)
    return WordsimResult(
        make_signature("wordsim", {"it_num": it_num, "gamma": gamma_text}),
        [array("d", b"".join(frame.scores.tobytes() for frame in frames.values()))],
        frames=frames,
        correlations={name: correlate(f) for name, f in frames.items() if not f.has_types},
        relations={
            name: rank_relations(f, it_num, gamma) for name, f in frames.items() if f.has_types
        },
    )
