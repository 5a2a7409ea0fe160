"""What the page shows of one item."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from semgauge.results.result import ExplainedResult, Result

if TYPE_CHECKING:
    from semgauge.smatch.explanation import Explanation, Triple


def explained(results: Mapping[str, Result], systems: Iterable[str], index: int) -> dict[str, Any]:
    return {
        system: result.explain(index)
        for system in systems
        if isinstance(result := results[system], ExplainedResult) and result.can_explain(index)
    }


def readable_triples(explanation: Explanation) -> dict[str, list[Triple]]:
    """Missing, surplus and matched, with each variable's concept beside it."""
    tests = _concepts([*explanation.matched, *explanation.surplus])
    golds = {gold: tests.get(test) for test, gold in explanation.mapping.items()}
    golds |= _concepts(explanation.missing)

    def spelled(triples: list[Triple], concepts: Mapping[str, str | None]) -> list[Triple]:
        def node(name: str) -> str:
            return f"{name}/{concepts[name]}" if concepts.get(name) else name

        return [
            (source, "/", target)
            if role == ":instance"
            else (node(source), role, "" if role == ":TOP" else node(target))
            for source, role, target in triples
        ]

    return {
        "missing": spelled(explanation.missing, golds),
        "surplus": spelled(explanation.surplus, tests),
        "matched": spelled(explanation.matched, tests),
    }


def _concepts(triples: list[Triple]) -> dict[str, str]:
    return {source: target for source, role, target in triples if role == ":instance"}
