"""Graphs as arrays of triples: what the reader makes and the solvers take."""

from __future__ import annotations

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

    def triples_of(self, graph: int) -> NDArray[np.int32]:
        first = self.extents[graph, FIRST_TRIPLE]
        return self.triples[first : first + self.extents[graph, TRIPLES]]
