"""Which triples of a pair match, under which mapping."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from semgauge._kernels.graphs import GraphReader
from semgauge.smatch.graphs import Graphs, Kind

Triple = tuple[str, str, str]  # source, role, target
_Row = tuple[int, ...]  # kind, source, role, target


class Explanation(NamedTuple):
    """Variables keep their graphs' own names, and labels are as the convention compares them."""

    mapping: dict[str, str]  # test variable to gold variable, where that matches a triple
    matched: list[Triple]  # in the test graph's variables
    missing: list[Triple]  # gold triples that are not matched
    surplus: list[Triple]  # test triples that are not matched
    upper_bound: int
    steps: int  # that the exact solver took, of its budget
    climbs: int

    def __str__(self) -> str:
        lines = ["mapping: " + " ".join(f"{test}={gold}" for test, gold in self.mapping.items())]
        for name, mark in (("matched", "="), ("missing", "-"), ("surplus", "+")):
            triples = getattr(self, name)
            lines.append(f"{name}: {len(triples)}")
            lines += [f"  {mark} {' '.join(triple)}" for triple in triples]
        return "\n".join(lines)


class Explainer(NamedTuple):
    """Explains pairs of the graphs that a reader has read."""

    reader: GraphReader
    graphs: Graphs
    labels: list[str]
    multiplies: bool  # a triple that the graphs have a and b times gives a * b matches

    def explain(
        self, test: int, gold: int, upper_bound: int, search: tuple[list[int], int, int]
    ) -> Explanation:
        mapping, steps, climbs = search
        test_names, gold_names = self.reader.variable_names(test), self.reader.variable_names(gold)
        test_rows, missing = self._rows(test), self._rows(gold)
        matched: Counter[_Row] = Counter()
        surplus: Counter[_Row] = Counter()
        for row, count in test_rows.items():
            kind, source, role, target = row
            image = (
                kind,
                mapping[source],
                role,
                mapping[target] if kind == Kind.RELATION else target,
            )
            gold_count = missing[image]
            if self.multiplies and gold_count:
                matched[row], missing[image] = count * gold_count, 0
            else:
                matched[row] = min(count, gold_count)
                surplus[row], missing[image] = count - matched[row], gold_count - matched[row]
        used = {row[1] for row in +matched} | {r[3] for r in +matched if r[0] == Kind.RELATION}
        return Explanation(
            {test_names[node]: gold_names[mapping[node]] for node in sorted(used)},
            [self._spell(row, test_names) for row in matched.elements()],
            [self._spell(row, gold_names) for row in missing.elements()],
            [self._spell(row, test_names) for row in surplus.elements()],
            upper_bound,
            steps,
            climbs,
        )

    def _rows(self, graph: int) -> Counter[_Row]:
        return Counter(map(tuple, self.graphs.triples_of(graph).tolist()))

    def _spell(self, row: _Row, variables: list[str]) -> Triple:
        kind, source, role, target = row
        role_name = {
            Kind.INSTANCE: "instance",
            Kind.TOP: "TOP",
            Kind.REVERSED_ATTRIBUTE: f"{self.labels[role]}-of",
        }.get(Kind(kind), self.labels[role])
        if kind == Kind.RELATION:
            value = variables[target]
        elif kind == Kind.TOP:
            value = self.labels[target] or "top"
        else:
            value = self.labels[target] if kind == Kind.INSTANCE else f'"{self.labels[target]}"'
        return variables[source], f":{role_name}", value
