"""Reads graphs from files, strings, `penman.Graph` objects and triples."""

import reprlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from semgauge._kernels.graphs import GraphReader, PenmanReader
from semgauge.errors import InputError, ItemError
from semgauge.io.blocks import Block
from semgauge.run.chunks import Items, Part, as_list
from semgauge.smatch.fields import packed

# penman turns these plain roles round, since they end in -of.
_TURNED_BY_PENMAN = ("consist", "prep-on-behalf", "prep-out")


Spot = tuple[int, int]  # an item's position in its part, and a graph's number within the item
_Nodes = list[tuple[str, str | None, bool]]  # variable, concept, and whether that was quoted
_Roles = list[tuple[int, str, str, bool]]  # node, role, value, and whether that was quoted


class Fault(NamedTuple):
    spot: Spot
    error: InputError
    is_fatal: bool  # the item is of the wrong type, which is no slip of a parser


Reading = tuple[list[Fault], list[Spot]]  # of a part: the broken graphs, and the repaired ones


class Absent:
    """Stands in for a graph. With a cause it is broken; without, it just has no triples."""

    def __init__(self, cause: str | None) -> None:
        self.cause = cause


def graph_items(name: str, graphs: Any) -> Items:
    """A lone string or `penman.Graph` is a list of one."""
    if isinstance(graphs, str) or hasattr(graphs, "triples"):
        return Items(name, [graphs])
    values = as_list(name, graphs)
    if set(map(type, values)) != {str}:  # they may be read twice
        values = [list(graph) if isinstance(graph, Iterator) else graph for graph in values]
    return Items(name, values)


def read_part(reader: GraphReader, part: Part, first: int = 0) -> Reading:
    """Add a part's graphs, of which the first is number `first` (from 0) in its input."""
    before, problems, repairs = len(reader), len(reader.problems), len(reader.repaired)
    if isinstance(part, Block):
        reader.read_block(part.read(), part.starts)
    else:
        for kind, graphs in groupby(part.values, type):
            if issubclass(kind, str):
                reader.read_strings(graphs)
            else:
                for graph in graphs:
                    _read_object(reader, graph)
    if not (reader.problems or reader.repaired):
        return [], []
    faults = []
    for graph, line, cause, is_fatal in reader.problems[problems:]:
        index = graph - before
        if type(part) is not Items:  # whose source has the index
            name = packed(part.cut(index, index + 1), "id")[:-1]
            cause += f" (graph {first + index + 1}{f', ::id {name}' if name else ''})"
        faults.append(Fault((index, 0), part.error(index, cause, line), is_fatal))
    return faults, [(graph - before, 0) for graph in reader.repaired[repairs:]]


def _read_object(reader: GraphReader, graph: Any) -> None:
    is_missing = graph is None or isinstance(graph, float)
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
    return reader.skip(f"expected {expected}, but found {reprlib.repr(graph)}", not is_missing)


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
