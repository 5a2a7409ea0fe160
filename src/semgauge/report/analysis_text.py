"""Analyses and rankings as short tables of text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from semgauge.analysis import Analysis, Estimate, Ranking
from semgauge.report.columns import aligned

_RANKING_ROWS = 40


def summary_lines(analyses: Mapping[str, Analysis]) -> Iterator[str]:
    """Each score with its interval, in a column for each system."""
    first = next(iter(analyses.values()))
    names = dict.fromkeys(name for analysis in analyses.values() for name in analysis.measures)
    rows = [[f"{first.overall.size:,} examples", *analyses]]
    rows += [
        [name, *[_cell(a.overall.estimates.get(name)) for a in analyses.values()]] for name in names
    ]
    return aligned(rows)


def ranking_lines(ranking: Ranking, score: str) -> Iterator[str]:
    """Places from 1, in the largest buckets and overall."""
    *buckets, overall = ranking.rows
    largest = set(sorted(range(len(buckets)), key=lambda i: -buckets[i].size)[:_RANKING_ROWS])
    shown = [row for index, row in enumerate(buckets) if index in largest]
    rows = [[f"places by {score}", "size", *ranking.systems]]
    rows += [
        [row.title, f"{row.size:,}", *[str(place + 1) for place in row.places[score]]]
        for row in (*shown, overall)
    ]
    yield from aligned(rows)
    if len(shown) < len(buckets):
        yield f"({len(buckets) - len(shown)} smaller buckets are only in the report)"


def _cell(estimate: Estimate | None) -> str:
    if estimate is None:
        return "n/a"
    decimals = 4 if abs(estimate.score) < 10 else 1
    text = f"{estimate.score:.{decimals}f}"
    if estimate.low is not None:
        text += f" [{estimate.low:.{decimals}f}, {estimate.high:.{decimals}f}]"
    if estimate.p_value is None:
        return text
    return f"{text} p<0.001" if estimate.p_value < 0.001 else f"{text} p={estimate.p_value:.3f}"
