"""Documents: graphs whose nodes belong to sentences, and whose triples belong to parts."""

from array import array
from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from itertools import accumulate, chain
from typing import NamedTuple

from semgauge._kernels.solver import Aligner
from semgauge.smatch.conventions import Kind
from semgauge.smatch.explanation import Search
from semgauge.smatch.graphs import Graph


class Document(NamedTuple):
    graph: Graph
    sentences: Sequence[Sequence[int]]  # of each node, in ascending order
    # Of each row. Among the best mappings, matches in part 1 count most, then those in 2 and in 3.
    parts: Sequence[int]

    def part(self, number: int) -> Graph:
        rows = [row for row, own in zip(self.graph.rows, self.parts, strict=True) if own == number]
        return self.graph._replace(rows=rows)

    def digest(self, index: int) -> int:
        """Its term in the gold digest. Stored results hold that, so this must not change."""
        labels = self.graph.labels
        spelled = [
            f"{kind:d} {source} {labels[role]} {end if kind == Kind.RELATION else labels[end]}"
            for kind, source, role, end in self.graph.rows
        ]
        text = "\n".join([str(index), *sorted(spelled)]).encode("utf-8", "surrogatepass")
        return int.from_bytes(blake2b(text, digest_size=8).digest(), "little")

    def traits(self) -> tuple[int, int]:
        """Its nodes, and its edges less those of a tree."""
        kinds = Counter([row[0] for row in self.graph.rows])
        nodes = kinds[Kind.INSTANCE]
        return nodes, max(kinds[Kind.RELATION] + kinds[Kind.TOP] - nodes, 0)


def align(aligner: Aligner, test: Document, gold: Document) -> tuple[int, int, Search]:
    """The matched triples and their upper bound, if only nodes of one sentence may be mapped."""
    tests, parts = list(test.graph.rows), list(test.parts)
    # The solver knows only directed edges. At most one of an edge and its mirror image can match.
    for (kind, source, role, target), part in zip(test.graph.rows, test.parts, strict=True):
        if kind == Kind.RELATION and role in test.graph.undirected and source != target:
            tests.append((kind, target, role, source))
            parts.append(part)
    golds, nodes = gold.graph.rows, [*test.sentences, *gold.sentences]
    count = len(test.sentences)
    searches: list[Search] = []
    [matched], _, _, [bound] = aligner.align(
        array("i", chain.from_iterable(tests + golds)),
        array("q", [0, len(tests), 0, count, len(tests), len(golds), count, len(nodes) - count]),
        searches=searches,
        sentences=(
            array("q", accumulate(map(len, nodes), initial=0)),
            array("i", chain.from_iterable(nodes)),
        ),
        priorities=array("B", chain(parts, gold.parts)),
    )
    return matched, min(bound, len(test.graph.rows)), searches[0]
