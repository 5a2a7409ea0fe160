"""The fine-grained scores of Damonte et al. 2017, each a view of the graphs' triples."""

from __future__ import annotations

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from semgauge._kernels.smatch.align import Aligner
from semgauge._kernels.smatch.penman import GraphReader
from semgauge.smatch.graphs import NODES, ROLE, TARGET, TRIPLES, Graphs, Kind

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from semgauge.result import Columns

    Ints = NDArray[np.integer[Any]]
    Mask = NDArray[np.bool_]

_SENSE = re.compile(r"(?<=.)-[0-9]+$")


def fine_counts(normal: GraphReader, written: GraphReader, aligner: Aligner) -> dict[str, Columns]:
    """Both readers hold the test graphs and then the gold ones.

    `written` has read them with no exceptions among the roles, so that only -of turns an edge.
    """
    table, as_written = _Table(normal), _Table(written)
    instances = table.kind == Kind.INSTANCE
    named, negated = table.with_role("name"), table.with_role("polarity")
    wiki = table.with_role("wiki") & (table.kind == Kind.ATTRIBUTE)
    return {
        "Unlabeled": aligner.align(*as_written.unlabeled().flat()),
        "No WSD": aligner.align(*table.without_senses().flat()),
        "Concepts": table.overlap(table.graph[instances], table.target[instances]),
        "Named Ent.": table.overlap(table.graph[named], table.concepts[table.source[named]]),
        "Names": table.overlap(*table.names(named)),
        "Negations": table.overlap(table.graph[negated], table.concepts[table.source[negated]]),
        "Wikification": table.overlap(table.graph[wiki], table.target[wiki]),
        "Reentrancies": aligner.align(*as_written.subgraphs(as_written.reentrant_edges()).flat()),
        "SRL": aligner.align(*as_written.subgraphs(as_written.argument_edges()).flat()),
    }


class _Table:
    """A reader's triples as columns, with the nodes numbered through all its graphs."""

    def __init__(self, reader: GraphReader) -> None:
        self.graphs = Graphs.of(reader)
        self.labels = reader.label_names()
        self.pairs = len(reader) // 2
        triples, extents = self.graphs
        self.graph = np.repeat(np.arange(len(reader)), extents[:, TRIPLES])
        self.node_graph = np.repeat(np.arange(len(reader)), extents[:, NODES])
        first_node = _starts(extents[:, NODES])[self.graph]
        self.kind, source, self.role, target = triples.T
        self.is_edge = self.kind == Kind.RELATION
        self.source = source + first_node
        self.target = target + first_node * self.is_edge
        self.concepts = target[self.kind == Kind.INSTANCE]  # by node

    def with_role(self, name: str) -> Mask:
        """The triples that give their source this role."""
        label = self.labels.index(name) if name in self.labels else -1
        mask: Mask = (self.role == label) & (self.kind != Kind.REVERSED_ATTRIBUTE)
        return mask

    def overlap(self, graphs: Ints, labels: Ints) -> Columns:
        """Compare each test graph's set of labels with its gold graph's."""
        keys = np.unique(graphs.astype(np.int64) << 32 | labels)
        sizes = np.bincount(keys >> 32, minlength=2 * self.pairs)
        both, times = np.unique(keys % (self.pairs << 32), return_counts=True)
        matched = np.bincount(both[times == 2] >> 32, minlength=self.pairs)
        columns = matched, sizes[: self.pairs], sizes[self.pairs :], matched
        return [array("q", column.tobytes()) for column in columns]

    def names(self, named: Mask) -> tuple[Ints, Ints]:
        """The graph of each name, and an id for its (concept, name string)."""
        is_op = self._label_mask(re.fullmatch(r"op[0-9]{1,9}", label) for label in self.labels)
        ops = is_op[self.role] & (self.kind == Kind.ATTRIBUTE)
        words = defaultdict(list)
        for node, role, word in self._rows(ops, self.source, self.role, self.target):
            words[node].append((int(self.labels[role][2:]), self.labels[word]))
        ids: dict[tuple[int, str], int] = {}
        names = []
        for node, target, is_edge in self._rows(named, self.source, self.target, self.is_edge):
            parts = sorted(words[target]) if is_edge else [(1, self.labels[target])]
            name = int(self.concepts[node]), " ".join(word for _, word in parts)
            names.append(ids.setdefault(name, len(ids)))
        return self.graph[named], np.array(names, np.int64)

    def unlabeled(self) -> Graphs:
        triples = self.graphs.triples.copy()
        triples[:, ROLE] = 0
        return self.graphs._replace(triples=triples)

    def without_senses(self) -> Graphs:
        ids: dict[str, int] = {}
        merged = np.array([ids.setdefault(_SENSE.sub("-01", x), len(ids)) for x in self.labels])
        has_concept = (self.kind == Kind.INSTANCE) | (self.kind == Kind.TOP)
        triples = self.graphs.triples.copy()
        triples[has_concept, TARGET] = merged[triples[has_concept, TARGET]]
        return self.graphs._replace(triples=triples)

    def reentrant_edges(self) -> Ints:
        edges = np.flatnonzero(self.is_edge)
        targets = self.target[edges]
        parents = np.unique(targets.astype(np.int64) << 32 | self.source[edges]) >> 32
        return edges.compress(np.bincount(parents)[targets] > 1)

    def argument_edges(self) -> Ints:
        is_argument = self._label_mask(label.startswith("arg") for label in self.labels)
        return np.flatnonzero(self.is_edge & is_argument[self.role])

    def subgraphs(self, edges: Ints) -> Graphs:
        """These edges, their end nodes, and an attribute for each source and role.

        The attribute's value is the target's concept; of several, the one that sorts last.
        """
        source, role, target = self.source[edges], self.role[edges], self.target[edges]
        nodes = np.union1d(source, target)
        node_counts = np.bincount(self.node_graph[nodes], minlength=2 * self.pairs)
        number = np.zeros(len(self.node_graph), np.intp)
        number[nodes] = np.arange(len(nodes)) - _starts(node_counts)[self.node_graph[nodes]]

        rank = np.argsort(sorted(range(len(self.labels)), key=self.labels.__getitem__))
        by_concept = np.argsort(-rank[self.concepts[target]], kind="stable")
        keys = source[by_concept].astype(np.int64) << 32 | role[by_concept]
        summary = np.sort(by_concept[np.unique(keys, return_index=True)[1]])

        parts = [
            (Kind.INSTANCE, nodes, 0, self.concepts[nodes]),
            (Kind.RELATION, source, role, number[target]),
            (Kind.ATTRIBUTE, source[summary], role[summary], self.concepts[target[summary]]),
        ]
        kinds, sources, roles, targets = np.hstack([np.broadcast_arrays(*part) for part in parts])
        graph = self.node_graph[sources]
        triples = np.stack([kinds, number[sources], roles, targets], axis=1).astype(np.int32)
        sizes = np.bincount(graph, minlength=2 * self.pairs)
        return Graphs(
            triples[np.argsort(graph, kind="stable")],
            np.stack([_starts(sizes), sizes, _starts(node_counts), node_counts], axis=1),
        )

    @staticmethod
    def _label_mask(tests: Iterable[object]) -> Mask:
        return np.fromiter(map(bool, tests), np.bool_)

    @staticmethod
    def _rows(mask: Mask, *columns: NDArray[Any]) -> Iterable[tuple[Any, ...]]:
        return zip(*[column[mask].tolist() for column in columns], strict=True)


def _starts(sizes: Ints) -> NDArray[np.intp]:
    return np.cumsum(sizes, dtype=np.intp) - sizes
