"""The public functions of word similarity evaluation."""

from __future__ import annotations

import math
import os
from array import array
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, get_args

from semgauge.errors import InputError, warn
from semgauge.io.inputs import FilePath
from semgauge.io.names import named_paths
from semgauge.options import one_of, whole_number
from semgauge.results.result import make_signature
from semgauge.wordsim.catalogue import STANDARD
from semgauge.wordsim.correlation import correlate
from semgauge.wordsim.data_sets import read_data_sets, read_frames
from semgauge.wordsim.frame import Frame, Missing, Settings
from semgauge.wordsim.measures import score_pairs
from semgauge.wordsim.relations import rank_relations
from semgauge.wordsim.result import WordsimResult

MAX_IT_NUM = 100_000

#: A name, a file, a folder, a list of rows or a data frame; a list of those; or those by name.
DataSets = FilePath | Iterable[Any] | Mapping[str, Any]


def score(
    measure: Any,
    datasets: DataSets | None = None,
    *,
    columns: Sequence[str | int] | None = None,
    missing: Missing = "lowest",
    it_num: int = 20,
    gamma: float | None = None,
) -> WordsimResult:
    """Evaluate a measure on data sets of word pairs.

    Args:
        measure: A file of vectors, a mapping from word to vector, a function of two words, or a
            sentence encoder: any object whose `encode` turns a list of texts into vectors.
        datasets: A name such as "simlex", a file, a folder of files, a data frame, or a list of
            (word, word, human score) rows. For several, give a list of those, or a mapping from
            your own names to them. By default, sim-eval's five.
        columns: The columns of the two words and of the human score or type, by name or by number
            from 1. By default they are found from the header and the cells.
        missing: What a pair with no answer counts as: the "lowest" score, "zero", or nothing at
            all ("skip").
        it_num: The number of thresholds at which relations are ranked.
        gamma: A pair is retrieved only if its score is above this. By default, if it is not 0.

    Returns:
        The scores on each data set, such as `result.scores["mc/spearman"]`.

    Raises:
        InputError: The measure, a data set or an option is at fault, or the columns are unclear.

    Examples:
        >>> vectors = {"ship": [1, 0], "boat": [4, 1], "sail": [1, 1], "fog": [0, 1]}
        >>> pairs = [("ship", "boat", 9.1), ("ship", "sail", 6.0), ("ship", "fog", 1.2)]
        >>> round(score(vectors, pairs).spearman, 2)
        1.0
    """
    settings = _checked(missing, it_num, gamma)
    return _evaluate(score_pairs(measure, read_data_sets(datasets, columns)), settings)


def score_files(
    directory: FilePath,
    *,
    columns: Sequence[str | int] | None = None,
    missing: Missing = "lowest",
    it_num: int = 20,
    gamma: float | None = None,
) -> WordsimResult:
    """Evaluate a measure by the scores that it has already given. The options are those of `score`.

    Args:
        directory: A folder of frames, such as `mc-frame.csv`. A frame is a data set with the
            measure's score in a further column.
        columns: The columns of the two words, the human score or type, and the measure's score.

    Returns:
        The scores on each frame.

    Raises:
        InputError: There is no frame, or a row or an option is at fault.

    Examples:
        >>> list(score_files("examples/wordsim/spelling").frames)  # doctest: +SKIP
        ['harbour', 'nautical']
    """
    settings = _checked(missing, it_num, gamma)
    return _evaluate(read_frames(directory, columns), settings)


def score_systems(
    measures: Mapping[str, Any] | Iterable[FilePath],
    datasets: DataSets | None = None,
    *,
    columns: Sequence[str | int] | None = None,
    missing: Missing = "lowest",
    it_num: int = 20,
    gamma: float | None = None,
) -> dict[str, WordsimResult]:
    """Evaluate several measures, reading the data sets once. The options are those of `score`.

    Args:
        measures: By name, what `score` takes or a folder of frames. In a list of paths, the
            measures are named after their files.
        datasets: The data sets, for the measures that are not folders of frames.
        columns: The columns of the data sets or, if all the measures are folders, of the frames.

    Returns:
        Each measure's result by its name, ready for `semgauge.compare`.

    Raises:
        InputError: A measure, a data set or an option is at fault.

    Examples:
        >>> measures = {"vectors": "examples/wordsim/vectors.txt", "length": lambda a, b: len(b)}
        >>> list(score_systems(measures, "examples/wordsim/datasets"))
        ['vectors', 'length']
    """
    settings, named = _checked(missing, it_num, gamma), named_paths(measures)
    folders = {n for n, x in named.items() if isinstance(x, str | os.PathLike) and os.path.isdir(x)}
    data_sets = read_data_sets(datasets, columns) if len(folders) < len(named) else {}
    results = {}
    for name, measure in named.items():
        if name in folders:
            frames = read_frames(measure, None if data_sets else columns)
        else:
            frames = score_pairs(measure, data_sets)
        results[name] = _evaluate(frames, settings)
    return results


def _checked(missing: Missing, it_num: int, gamma: float | None) -> Settings:
    one_of("missing", missing, get_args(Missing))
    if gamma is not None and (not isinstance(gamma, Real) or math.isnan(gamma)):
        raise InputError(f"gamma must be a number, not {gamma!r}")
    return Settings(whole_number("it_num", it_num, 1, MAX_IT_NUM), gamma, missing)


def _evaluate(frames: dict[str, Frame], settings: Settings) -> WordsimResult:
    for name, frame in frames.items():
        if not frame.coverage:
            first = " and ".join(repr(frame.words[x[0]]) for x in (frame.targets, frame.relata))
            warn(f"{frame.source}: no pair has an answer, not even {first}")
        if len(frame.gold) < STANDARD.get(name, 0):
            warn(
                f"{frame.source} has {len(frame.gold):,} of the data set's {STANDARD[name]:,} "
                "pairs; leaving out hard pairs inflates every score"
            )
        for column in (frame.targets, frame.relata, frame.gold, frame.scores):
            column.setflags(write=False)
    return WordsimResult(
        make_signature("wordsim", settings.for_signature()),
        [array("d", b"".join(frame.scores.tobytes() for frame in frames.values()))],
        frames=frames,
        correlations={
            name: correlate(x, settings.missing) for name, x in frames.items() if not x.has_types
        },
        relations={name: rank_relations(x, settings) for name, x in frames.items() if x.has_types},
    )
