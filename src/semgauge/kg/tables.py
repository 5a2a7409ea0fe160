"""The table of relation category by side, as papers have it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from semgauge.kg.features import BY_SIDE
from semgauge.report.cells import Score
from semgauge.report.table import Table
from semgauge.stats import Analysis


def category_table(analyses: Mapping[str, Analysis], scores: list[str]) -> Table:
    """A row for each system and category, with these scores for heads and for tails."""
    cells = [(side, score) for side in ("head", "tail") for score in scores]
    is_several = len(analyses) > 1
    rows: list[Any] = []
    for system, analysis in analyses.items():
        buckets = {tuple(x.label.split()): x for x in analysis.buckets[BY_SIDE]}
        for category in sorted({key[-1] for key in buckets if len(key) == 2}):
            found = [(buckets.get((side, category)), score) for side, score in cells]
            size = max(bucket.size if bucket else 0 for bucket, _ in found)
            values = [bucket and Score(bucket.estimates[score].score) for bucket, score in found]
            rows.append([system] * is_several + [category, size, *values])
    header = ["system"] * is_several + ["category", "triples", *map(" ".join, cells)]
    return Table("Relation category by side", header, rows, names=1 + is_several)
