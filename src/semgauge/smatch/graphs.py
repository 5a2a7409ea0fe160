"""Graphs as arrays of triples: what the reader makes and the solvers take."""

from __future__ import annotations

from collections.abc import Callable, Container
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from semgauge.results.result import view

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from semgauge._kernels.graphs import GraphReader


class Kind(IntEnum):
    """As in csrc/shared/graph.pxd."""

    INSTANCE = 0  # target: the concept
    ATTRIBUTE = 1  # role, and target: the constant
    REVERSED_ATTRIBUTE = 2  # the same, for a role that runs from the constant to the node
    TOP = 3  # target: the root's concept if it has to agree, else 0
    RELATION = 4  # role, and target: a node


FIRST_TRIPLE, TRIPLES, FIRST_NODE, NODES = range(4)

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
    """One graph, for work that is done in Python."""

    rows: list[Row]
    variables: list[str]  # by node
    labels: Labels
    undirected: Container[int] = ()  # these roles' edges run from the lower node to the higher


def graphs_of(reader: GraphReader) -> Callable[[int], Graph]:
    """A function that gives any graph that the reader has read. They share their labels."""
    (triples, extents), labels = reader.arrays(), Labels(reader.label_names())

    def graph(number: int) -> Graph:
        first, size = extents[4 * number + FIRST_TRIPLE], extents[4 * number + TRIPLES]
        flat = iter(triples[4 * first : 4 * (first + size)])
        rows = list(zip(flat, flat, flat, flat, strict=True))
        return Graph(rows, reader.variable_names(number), labels)

    return graph


class Graphs(NamedTuple):
    """Nodes count from 0 in each graph. Roles, concepts and constants are ids of labels."""

    triples: NDArray[np.int32]  # rows of kind, source, role and target; graph by graph
    extents: NDArray[np.int64]  # for each graph: FIRST_TRIPLE, TRIPLES, FIRST_NODE, NODES

    @classmethod
    def of(cls, reader: GraphReader) -> Graphs:
        triples, extents = reader.arrays()
        return cls(view(triples).reshape(-1, 4), view(extents).reshape(-1, 4))

    def flat(self) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """As the solvers take them."""
        return self.triples.ravel(), self.extents.ravel()
