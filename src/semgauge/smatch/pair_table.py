"""A table with a row for each pair."""

from __future__ import annotations

from collections.abc import Mapping

from semgauge.report.cells import Cell, Numbers, Scale
from semgauge.report.table import Table
from semgauge.smatch.result import SmatchResult, compute_f


def pair_table(results: Mapping[str, SmatchResult], numbers: Numbers) -> Table:
    """With several systems, each has a row for each pair. A pair that is left out has no scores."""
    scale, has_several = Scale.of(numbers, 1, True), len(results) > 1
    rows: list[list[Cell]] = []
    for system, result in results.items():
        items, skipped = result.item_columns(), set(result.skipped)
        counts = zip(items["matched"], items["test_triples"], items["gold_triples"], strict=True)
        for index, (name, own) in enumerate(zip(result.ids, counts, strict=True)):
            is_left_out = index in skipped and not any(own)
            scores = [None if is_left_out else scale(score) for score in compute_f(*own)]
            rows.append([*[system] * has_several, index + 1, name or "", *scores, *own])
    names = [*["system"] * has_several, "pair", "id"]
    header = [*names, "precision", "recall", "f1", "matched", "test_triples", "gold_triples"]
    return Table("Scores by pair", header, rows, len(names))
