"""Reads and aligns the graphs of one chunk: each system's, and last the gold ones."""

from array import array
from collections.abc import Container, Sequence
from typing import NamedTuple

from semgauge._kernels.graphs import GraphReader, Views
from semgauge.results.result import Columns
from semgauge.run.chunks import Chunk
from semgauge.smatch.explanation import Explanation, Search
from semgauge.smatch.reading import Reading, Spot, read_part
from semgauge.smatch.settings import Settings


class Scored(NamedTuple):
    columns: Columns  # matched, test, gold and upper bound
    parts: dict[str, Columns]  # the same for each fine-grained score, or each part of a document
    explanations: dict[int, Explanation]


def read_parts(settings: Settings, chunk: Chunk) -> tuple[GraphReader, list[Reading]]:
    reader, readings = settings.reader(), []
    for number, part in enumerate(chunk.parts.values(), 1):
        reader.is_gold = number == len(chunk.parts)
        readings.append(read_part(reader, part, chunk.first))
    return reader, readings


class GraphBatch:
    """Each item is one graph, and any two nodes may be mapped."""

    def __init__(self, settings: Settings, chunk: Chunk) -> None:
        self._settings, self._chunk = settings, chunk
        self._reader, self.readings = read_parts(settings, chunk)
        self._written: GraphReader | None = None

    def score(self, system: int, left_out: Container[Spot]) -> Scored:
        """`left_out` are the gold graphs that are broken."""
        settings, chunk, reader = self._settings, self._chunk, self._reader
        size, tests, golds = chunk.size, system * chunk.size, len(reader) - chunk.size
        aligner = settings.aligner()
        searches: list[Search] | None = [] if chunk.explained else None
        pairs = None  # the first half of the graphs with the second
        if golds > size:
            pairs = array("q", [0]) * (2 * size)
            pairs[::2], pairs[1::2] = (array("q", range(x, x + size)) for x in (tests, golds))
        scored = Scored(aligner.align(*reader.arrays(), pairs, searches), {}, {})
        if settings.fine:
            from semgauge.smatch.fine import fine_counts

            normal, written = (Views(x, tests, golds, size) for x in (reader, self._as_written()))
            scored.parts.update(fine_counts(normal, written, size, aligner))
        if searches:
            from semgauge.smatch.graphs import explained, graphs_of

            graph, bounds = graphs_of(reader), scored.columns[3]
            for index in chunk.explained:
                i = index - chunk.first
                scored.explanations[index] = explained(
                    graph(tests + i), graph(golds + i), settings, bounds[i], searches[i]
                )
        return scored

    def describe_gold(self) -> tuple[int, Sequence[int], Sequence[int]]:
        """The digest, each item's nodes and reentrancies, and its graphs if not just one."""
        return *self._reader.describe(len(self._reader) - self._chunk.size, self._chunk.first), []

    def _as_written(self) -> GraphReader:
        """Read again with no exceptions among the roles, so that only -of turns an edge."""
        if self._written is None:
            rules = self._settings.convention._replace(plain_of_roles=False, mod_is_domain=False)
            self._written, _ = read_parts(self._settings._replace(convention=rules), self._chunk)
        return self._written
