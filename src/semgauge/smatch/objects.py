"""Reads graphs that are not text: `penman.Graph` objects, lists of triples, and missing ones."""

import reprlib
from contextlib import suppress
from typing import Any

from semgauge._kernels.graphs import GraphReader, PenmanReader
from semgauge.errors import ItemError

# penman turns these plain roles round, since they end in -of.
_TURNED_BY_PENMAN = ("consist", "prep-on-behalf", "prep-out")

_Nodes = list[tuple[str, str | None, bool]]  # variable, concept, and whether that was quoted
_Roles = list[tuple[int, str, str, bool]]  # node, role, value, and whether that was quoted


class Absent:
    """Stands in for a graph. With a cause it is broken; without, it just has no triples."""

    def __init__(self, cause: str | None) -> None:
        self.cause = cause


def is_missing(graph: Any) -> bool:
    """None, or what a data frame has for an empty cell."""
    return isinstance(graph, Absent | float | None) or type(graph).__name__ == "NAType"


def read_object(reader: GraphReader, graph: Any) -> None:
    expected = "a string"
    if isinstance(graph, Absent):
        return reader.skip(graph.cause, False)
    if isinstance(reader, PenmanReader):
        expected += ", a penman.Graph or a list of (source, role, target) triples"
        try:
            with suppress(TypeError, ValueError, AttributeError):
                return reader.read_parts(*_parts(graph, reader.any_graph))
        except ItemError as error:
            return reader.skip(error.cause, False)
    return reader.skip(
        f"expected {expected}, but found {reprlib.repr(graph)}", not is_missing(graph)
    )


def _parts(graph: Any, any_graph: bool) -> tuple[_Nodes, _Roles, int]:
    """The nodes, roles and root of a graph of (source, role, target) triples."""
    is_penman = hasattr(graph, "triples")
    triples = [
        (str(source), role.removeprefix(":"), target)
        for source, role, target in (graph.triples if is_penman else graph)
    ]
    if not triples:
        if any_graph:
            return [], [], -1
        raise ItemError("there is no graph")
    nodes: _Nodes = [
        (source, *_label(source, role, target))
        for source, role, target in triples
        if role == "instance" and not (any_graph and target is None)
    ]
    numbers = {node[0]: number for number, node in enumerate(nodes)}
    for source, _, _ in triples if any_graph else ():
        if numbers.setdefault(source, len(nodes)) == len(nodes):
            nodes.append((source, None, False))
    roles = []
    for source, role, target in triples:
        if role != "instance":
            if is_penman and role in _TURNED_BY_PENMAN and target in numbers and not any_graph:
                source, role, target = target, f"{role}-of", source
            roles.append((_node(numbers, source), role, *_label(source, role, target)))
    return nodes, roles, _node(numbers, str(graph.top) if is_penman else triples[0][0])


def _node(numbers: dict[str, int], variable: str) -> int:
    if variable not in numbers:
        raise ItemError(f"the variable {variable!r} has no (variable, ':instance', concept) triple")
    return numbers[variable]


def _label(source: str, role: str, target: Any) -> tuple[str, bool]:
    """The target's text, and whether it was quoted."""
    if target is None or not role:
        raise ItemError(f"the triple {(source, ':' + role, target)} is not complete")
    text = str(target)
    quoted = len(text) > 1 and text[0] == text[-1] == '"'
    return text[1:-1] if quoted else text, quoted
