"""Which triples of a pair match, under which mapping."""

from collections import Counter
from typing import NamedTuple

from semgauge.smatch.graphs import Graph, Kind, Row
from semgauge.smatch.settings import Settings

Triple = tuple[str, str, str]  # source, role, target
Search = tuple[list[int], int, int]  # each test node's gold node or -1, bound steps, and climbs


class Explanation(NamedTuple):
    """Variables keep their graphs' own names, and labels are as the convention compares them."""

    mapping: dict[str, str]  # test variable to gold variable, where that matches a triple
    matched: list[Triple]  # in the test graph's variables
    missing: list[Triple]  # gold triples that are not matched
    surplus: list[Triple]  # test triples that are not matched
    upper_bound: int
    steps: int  # that the exact solver took, of its budget
    climbs: int
    fault: str | None = None  # why a graph is broken, if one is

    def __str__(self) -> str:
        lines = [f"broken: {self.fault}"] if self.fault else []
        lines += ["mapping: " + " ".join(f"{test}={gold}" for test, gold in self.mapping.items())]
        for name, mark in (("matched", "="), ("missing", "-"), ("surplus", "+")):
            triples = getattr(self, name)
            lines.append(f"{name}: {len(triples)}")
            lines += [f"  {mark} {' '.join(triple)}" for triple in triples]
        return "\n".join(lines)


def explained(
    test: Graph, gold: Graph, settings: Settings, upper_bound: int, search: Search
) -> Explanation:
    mapping, steps, climbs = search
    matched, missing, surplus = overlap(test, gold, mapping, settings)
    used = {row[1] for row in +matched} | {row[3] for row in +matched if row[0] == Kind.RELATION}
    return Explanation(
        {test.variables[node]: gold.variables[mapping[node]] for node in sorted(used)},
        [_spelled(row, test) for row in matched.elements()],
        [_spelled(row, gold) for row in missing.elements()],
        [_spelled(row, test) for row in surplus.elements()],
        upper_bound,
        steps,
        climbs,
    )


def overlap(
    test: Graph, gold: Graph, mapping: list[int], settings: Settings
) -> tuple[Counter[Row], Counter[Row], Counter[Row]]:
    """The matched test rows, the missing gold rows, and the surplus test rows."""
    matched: Counter[Row] = Counter()
    surplus: Counter[Row] = Counter()
    missing = Counter(gold.rows)
    for row, count in Counter(test.rows).items():
        kind, source, role, target = row
        source = mapping[source]
        if kind == Kind.RELATION:
            target = mapping[target]
            if source > target and role in gold.undirected:
                source, target = target, source
        image = kind, source, role, target
        gold_count = missing[image]
        if settings.convention.original_faults and gold_count:
            matched[row], missing[image] = count * gold_count, 0
        else:
            matched[row] = min(count, gold_count)
            surplus[row], missing[image] = count - matched[row], gold_count - matched[row]
    return matched, missing, surplus


def _spelled(row: Row, graph: Graph) -> Triple:
    (kind, source, role, target), labels = row, graph.labels
    role_name = {
        Kind.INSTANCE: "instance",
        Kind.TOP: "TOP",
        Kind.REVERSED_ATTRIBUTE: f"{labels[role]}-of",
    }.get(Kind(kind), labels[role])
    if kind == Kind.RELATION:
        value = graph.variables[target]
    elif kind == Kind.TOP:
        value = labels[target] or "top"
    else:
        value = labels[target] if kind == Kind.INSTANCE else f'"{labels[target]}"'
    return graph.variables[source], f":{role_name}", value
