"""Reads graphs from files, strings, `penman.Graph` objects and triples."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from semgauge._kernels.graphs import GraphReader, block_fields, string_field
from semgauge.errors import InputError, ItemError
from semgauge.io.blocks import Block
from semgauge.run.chunks import Items, Part, as_list
from semgauge.run.driver import combined

# penman turns these plain roles round, since they end in -of.
_TURNED_BY_PENMAN = ("consist", "prep-on-behalf", "prep-out")


class Fault(NamedTuple):
    position: int  # within the part that was read
    error: InputError
    is_fatal: bool  # it is past a limit or of the wrong type, and not a parser's slip


def graph_items(name: str, graphs: Any) -> Items:
    """A lone string or `penman.Graph` is a list of one."""
    lone = isinstance(graphs, str) or hasattr(graphs, "triples")
    values = [graphs] if lone else as_list(name, graphs)
    if set(map(type, values)) != {str}:  # they may be read twice
        values = [list(graph) if isinstance(graph, Iterator) else graph for graph in values]
    return Items(name, values)


def read_part(reader: GraphReader, part: Part, first: int = 0) -> list[Fault]:
    """Add a part's graphs, of which the first is number `first` (from 0) in its input."""
    before, known = len(reader), len(reader.problems)
    if isinstance(part, Block):
        reader.read_block(part.read(), part.starts)
    else:
        for kind, graphs in groupby(part.values, type):
            if issubclass(kind, str):
                reader.read_strings(graphs)
            else:
                for graph in graphs:
                    _read_object(reader, graph)
    faults = []
    for graph, line, cause, is_fatal in reader.problems[known:]:
        index = graph - before
        if isinstance(part, Block):
            [name] = fields(part.cut(index, index + 1), "id")
            cause += f" (graph {first + index + 1}{f', ::id {name}' if name else ''})"
        faults.append(Fault(index, part.error(index, cause, line), is_fatal))
    return faults


def fields(part: Part, name: str) -> list[str | None]:
    """Each graph's value of a metadata field, such as `id` for `# ::id`."""
    marker = b"::" + name.encode()
    if isinstance(part, Block):
        return block_fields(part.read(), part.starts, marker)
    return [
        (string_field(graph, marker) if "::" in graph else None)
        if isinstance(graph, str)
        else getattr(graph, "metadata", {}).get(name)
        for graph in part.values
    ]


def read_whole(reader: GraphReader, parts: Iterable[Part]) -> None:
    """Add the graphs of several parts, and refuse any broken ones."""
    errors = [fault.error for part in parts for fault in read_part(reader, part)]
    if errors:
        raise combined(tuple(errors), len(errors))


def _read_object(reader: GraphReader, graph: Any) -> None:
    try:
        reader.read_parts(*_parts(graph))
    except ItemError as error:
        reader.skip(error.cause, False)
    except (TypeError, ValueError, AttributeError):
        expected = "a string, a penman.Graph or a list of (source, role, target) triples"
        is_missing = graph is None or isinstance(graph, float)
        reader.skip(f"expected {expected}, but found {reprlib.repr(graph)}", not is_missing)


def _parts(
    graph: Any,
) -> tuple[list[tuple[str, str, bool]], list[tuple[int, str, str, bool]], int]:
    """The nodes, roles and root of a graph of (source, role, target) triples."""
    is_penman = hasattr(graph, "triples")
    triples = [
        (str(source), role.removeprefix(":"), target)
        for source, role, target in (graph.triples if is_penman else graph)
    ]
    if not triples:
        raise ItemError("there is no graph")
    nodes = [
        (source, *_label(source, role, target))
        for source, role, target in triples
        if role == "instance"
    ]
    numbers = {node[0]: number for number, node in enumerate(nodes)}
    roles = []
    for source, role, target in triples:
        if role != "instance":
            if is_penman and role in _TURNED_BY_PENMAN and target in numbers:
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
