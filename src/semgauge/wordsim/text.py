"""A measure's result as sim-eval's report."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from semgauge.io.output import OwnFiles
from semgauge.report.text import one_line
from semgauge.wordsim.catalogue import STANDARD
from semgauge.wordsim.result import WordsimResult

_RULE = "=" * 60
_WHOLE_REPORT = re.compile(  # sim-eval's own has no coverage
    rf"({_RULE}\n){{3}}.* \(.*\)\n"
    rf"(\n{_RULE}\n.*-frame\..*\n((?!Coverage)[\w@() ]+=[-\w.=() ]+\n)+Coverage=.*0\)\n)+\n"
)


def report_lines(
    name: str, place: str, result: WordsimResult, paths: Mapping[str, str]
) -> Iterator[str]:
    """`place` is where the measure is, and `paths` has each frame's file."""
    yield from [_RULE] * 3
    yield one_line(f"{name} ({place})")
    for key, frame in result.frames.items():
        yield from ("", _RULE, one_line(paths[key]))
        if correlation := result.correlations.get(key):
            pearson, pearson_p, spearman, spearman_p = map(_number, correlation)
            yield f"Pearson correlation = {pearson} (pvalue={pearson_p})"
            yield f"Spearman correlation = {spearman} (pvalue={spearman_p})"
        else:
            yield from _assignments(result.relations[key].scores)
        size, zeros = len(frame.scores), int((frame.scores == 0).sum())
        yield f"Coverage={frame.coverage:.6f} ({size} pairs, {zeros} scored exactly 0)"
        if 0 < frame.coverage < 1:
            scores = ", ".join(_assignments(result.answered_scores[key]))
            yield f"On the {frame.is_answered.sum()} answered pairs: {scores}"
        if size < STANDARD.get(key, 0):
            yield f"The whole data set has {STANDARD[key]} pairs."
    yield ""


def save_report(folder: str, lines: Sequence[str]) -> None:
    """A file that reads as our report is replaced too, since version 0.1.0 kept no list."""
    own, path = OwnFiles(folder, "report"), Path(folder, "scores.txt")
    with suppress(OSError, ValueError):
        if path.is_file() and _WHOLE_REPORT.fullmatch(path.read_text("utf-8")):
            own.names.add(path.name)
    own.replace({path.name: "".join(f"{line}\n" for line in lines).encode()})


def _assignments(scores: Mapping[str, float]) -> list[str]:
    return [f"{name}={_number(score)}" for name, score in scores.items()]


def _number(value: float) -> str:
    if isinstance(value, int):
        return str(value)
    return "NaN" if math.isnan(value) else f"{value:.6f}"
