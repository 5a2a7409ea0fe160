"""The public functions of word similarity evaluation."""

from __future__ import annotations

import math
import os
from array import array
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.io.names import named_paths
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
    """Evaluate a measure on data sets of word pairs.

    Args:
        measure: A function of two words, a mapping from word to vector, or a file of vectors.
        datasets: Names, files or folders of files. By default, sim-eval's five.
        it_num: The number of thresholds at which relations are ranked.
        gamma: A pair is retrieved only if its score is above this. By default, if it is not 0.

    Returns:
        The scores on each data set, such as `result.scores["mc/spearman"]`.

    Raises:
        InputError: The measure, a data set or an option is at fault.

    Example:
        >>> result = score("examples/wordsim/vectors.txt", "examples/wordsim/datasets/harbour.csv")
        >>> round(result.spearman, 2)
        0.91
    """
    _check(it_num, gamma)
    return _evaluate(score_pairs(measure, read_data_sets(datasets)), it_num, gamma)


def score_files(
    directory: FilePath, *, it_num: int = 20, gamma: float | None = None
) -> WordsimResult:
    """Evaluate a measure by the scores that it has already given. The options are those of `score`.

    Args:
        directory: A folder of frames, such as `mc-frame.csv`.

    Returns:
        The scores on each frame.

    Raises:
        InputError: There is no frame, or a row or an option is at fault.

    Example:
        >>> list(score_files("examples/wordsim/spelling").frames)
        ['harbour', 'nautical']
    """
    _check(it_num, gamma)
    return _evaluate(read_frames(directory), it_num, gamma)


def score_systems(
    measures: Mapping[str, Any] | Iterable[FilePath],
    datasets: FilePath | Iterable[FilePath] | None = None,
    *,
    it_num: int = 20,
    gamma: float | None = None,
) -> dict[str, WordsimResult]:
    """Evaluate several measures, reading the data sets once. The options are those of `score`.

    Args:
        measures: By name, what `score` takes or a folder of frames. In a list of paths, the
            measures are named after their files.
        datasets: For the measures that are not folders of frames.

    Returns:
        Each measure's result by its name, ready for `semgauge.compare`.

    Raises:
        InputError: A measure, a data set or an option is at fault.

    Example:
        >>> measures = ["examples/wordsim/spelling", "examples/wordsim/vectors.txt"]
        >>> list(score_systems(measures, "examples/wordsim/datasets"))
        ['spelling', 'vectors']
    """
    _check(it_num, gamma)
    results = {}
    data_sets: dict[str, Frame] = {}
    for name, measure in named_paths(measures).items():
        if isinstance(measure, str | os.PathLike) and os.path.isdir(measure):
            frames = read_frames(measure)
        else:
            data_sets = data_sets or read_data_sets(datasets)
            frames = score_pairs(measure, data_sets)
        results[name] = _evaluate(frames, it_num, gamma)
    return results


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
