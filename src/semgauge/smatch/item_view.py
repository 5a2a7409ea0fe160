"""How the page shows a pair of graphs."""

from __future__ import annotations

from semgauge.report.markup import more, tag
from semgauge.report.text import shortened
from semgauge.smatch.explanation import Explanation

_MOST_TRIPLES = 25


def pair_view(explanation: Explanation) -> dict[str, str]:
    view: dict[str, str] = {}
    for kind in ("missing", "surplus", "matched"):
        triples = getattr(explanation, kind)
        lines = [tag("li", shortened(" ".join(x), 110)) for x in triples[:_MOST_TRIPLES]]
        view[f"{len(triples)} {kind}"] = tag("ul", lines, kind) + more(len(triples) - _MOST_TRIPLES)
    return view
