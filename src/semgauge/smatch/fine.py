"""The fine-grained scores of Damonte et al. 2017, each a view of the graphs' triples."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING

from semgauge._kernels.graphs import View, Views
from semgauge._kernels.solver import Aligner

if TYPE_CHECKING:
    from semgauge.results.result import Columns


def fine_counts(normal: Views, written: Views, pairs: int, aligner: Aligner) -> dict[str, Columns]:
    """`written` was read with no exceptions among the roles, so that only -of turns an edge."""
    return {
        "Unlabeled": aligner.align(*written.graphs(View.UNLABELED)),
        "No WSD": aligner.align(*normal.graphs(View.WITHOUT_SENSES)),
        "Concepts": normal.overlap(),
        "Named Ent.": normal.overlap(b"name"),
        "Names": _overlap(normal.names(), pairs),
        "Negations": normal.overlap(b"polarity"),
        "Wikification": normal.overlap(b"wiki", values=True),
        "Reentrancies": aligner.align(*written.graphs(View.REENTRANCIES)),
        "SRL": aligner.align(*written.graphs(View.ARGUMENTS)),
    }


def _overlap(sets: dict[int, set[tuple[int, str]]], pairs: int) -> Columns:
    matched, sizes = array("q", [0]) * pairs, array("q", [0]) * (2 * pairs)
    for graph, names in sets.items():
        sizes[graph] = len(names)
        if graph < pairs:
            matched[graph] = len(names.intersection(sets.get(graph + pairs, ())))
    return matched, sizes[:pairs], sizes[pairs:], matched[:]
