"""Hands the graphs of a file or a list to a reader, and says where the broken ones are."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from semgauge._kernels.graphs import GraphReader
from semgauge.errors import InputError
from semgauge.io.blocks import Block
from semgauge.run.chunks import Items, Part, as_list
from semgauge.smatch.fields import packed

Spot = tuple[int, int]  # an item's position in its part, and a graph's number within the item


class Fault(NamedTuple):
    spot: Spot
    error: InputError
    is_fatal: bool  # the item is of the wrong type, which is no slip of a parser


Reading = tuple[list[Fault], list[Spot]]  # of a part: the broken graphs, and the repaired ones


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
                from semgauge.smatch.objects import read_object

                for graph in graphs:
                    read_object(reader, graph)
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
