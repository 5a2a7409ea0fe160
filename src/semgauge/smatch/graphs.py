"""Single graphs as rows of numbers, and which of their rows match under a mapping."""

from collections import Counter
from collections.abc import Callable, Container
from typing import NamedTuple

from semgauge._kernels.graphs import GraphReader
from semgauge.smatch.conventions import Kind
from semgauge.smatch.explanation import Explanation, Search, Triple
from semgauge.smatch.settings import Settings

Row = tuple[int, int, int, int]  # kind, source, role, target


class Labels(list[str]):
    """Labels by their ids. More may be added."""

    def __init__(self, known: list[str]) -> None:
        super().__init__(known)
        self._numbers: dict[str, int] = {}

    def number(self, label: str) -> int:
        self._numbers = self._numbers or {text: number for number, text in enumerate(self)}
        number = self._numbers.setdefault(label, len(self))
        if number == len(self):
            self.append(label)
        return number


class Graph(NamedTuple):
    """Nodes count from 0. Roles, concepts and constants are ids of labels."""

    rows: list[Row]
    variables: list[str]  # by node
    labels: Labels
    undirected: Container[int] = ()  # these roles' edges run from the lower node to the higher


def graphs_of(reader: GraphReader) -> Callable[[int], Graph]:
    """A function that gives any graph that the reader has read. They share their labels."""
    labels = Labels(reader.label_names())
    return lambda number: Graph(reader.triples_of(number), reader.variable_names(number), labels)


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
