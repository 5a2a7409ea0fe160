"""Word similarity results as sim-eval's report, and as a table of several measures."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence

from semgauge.report.columns import aligned
from semgauge.wordsim import WilliamsTest, WordsimResult

_RULE = "=" * 60


def report_lines(
    name: str, place: str, result: WordsimResult, paths: Mapping[str, str]
) -> Iterator[str]:
    """`paths` name the frames."""
    yield from [_RULE] * 3
    yield f"{name} ({place})"
    for key, frame in result.frames.items():
        yield from ("", _RULE, paths[key])
        if correlation := result.correlations.get(key):
            pearson, pearson_p, spearman, spearman_p = map(_number, correlation)
            yield f"Pearson correlation = {pearson} (pvalue={pearson_p})"
            yield f"Spearman correlation = {spearman} (pvalue={spearman_p})"
        else:
            yield from (
                f"{score}={_number(x)}" for score, x in result.relations[key].scores.items()
            )
        zeros = int((frame.scores == 0).sum())
        yield f"Coverage={frame.coverage:.6f} ({len(frame.scores)} pairs, {zeros} scored exactly 0)"
    yield ""


def comparison_lines(
    results: Mapping[str, WordsimResult], tests: Sequence[WilliamsTest]
) -> Iterator[str]:
    columns = [
        result.scores | {f"{name}/coverage": share for name, share in result.coverage.items()}
        for result in results.values()
    ]
    frames = list(dict.fromkeys(name for result in results.values() for name in result.frames))
    names = sorted(
        dict.fromkeys(name for column in columns for name in column),
        key=lambda name: frames.index(name.partition("/")[0]),
    )
    yield _RULE
    rows = [
        [name, *[_number(c[name], 4) if name in c else "n/a" for c in columns]] for name in names
    ]
    yield from aligned([["", *results], *rows])
    if tests:
        yield ""
        rows = [
            [
                f"{test.first} - {test.second}",
                f"{test.frame}/{test.correlation}",
                str(test.pairs),
                *[_number(x, 4) for x in (test.difference, test.t, test.p_value)],
            ]
            for test in tests
        ]
        yield from aligned([["Paired test", "", "pairs", "difference", "t", "p"], *rows])


def _number(value: float, decimals: int = 6) -> str:
    if isinstance(value, int):
        return str(value)
    return "NaN" if math.isnan(value) else f"{value:.{decimals}f}"
