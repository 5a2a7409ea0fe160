"""Scores a chunk of pairs. This is what runs in a worker."""

from __future__ import annotations

from collections.abc import Container, Generator, Iterable
from operator import length_hint
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from semgauge._kernels.smatch.penman import GraphReader
from semgauge.blocks import Block
from semgauge.chunks import Chunk, Part
from semgauge.errors import InputError, ItemError
from semgauge.smatch.explanation import Explainer, Explanation
from semgauge.smatch.graphs import Graphs, side_by_side
from semgauge.smatch.reading import fields, read_part, read_whole
from semgauge.smatch.settings import Settings

if TYPE_CHECKING:
    from numpy.typing import NDArray

CHUNK_SECONDS = 0.002
BYTE_SECONDS = 3e-9
_NODE_BYTES = 32  # of PENMAN text, roughly


class Rows(NamedTuple):
    errors: list[InputError]  # if there are any, nothing was scored
    counts: NDArray[np.int64]  # rows of matched, test, gold and upper bound
    broken: list[int]
    test_ids: list[str | None]
    gold_ids: list[str | None]
    sentences: list[str | None]
    fine: dict[str, NDArray[np.int64]]
    explanations: dict[int, Explanation]


class Job(NamedTuple):
    settings: Settings
    on_error: str
    fine: bool
    explained: Container[int]

    def score_chunk(self, chunk: Chunk) -> Rows:
        test, gold = chunk.parts["test"], chunk.parts["gold"]
        reader = self.settings.reader()
        faults, broken = [], []
        for fault in read_part(reader, test, chunk.first):
            if self.on_error == "zero" and not fault.is_too_large:
                broken.append(chunk.first + fault.index)
            else:
                faults.append(fault)
        faults += read_part(reader, gold, chunk.first)
        if faults or chunk.check_only:
            errors = [fault.error for fault in sorted(faults, key=lambda fault: fault.index)]
            return Rows(errors, np.empty((4, 0), np.int64), [], [], [], [], {}, {})

        graphs, aligner = Graphs(*reader.arrays()), self.settings.aligner()
        searches: list[tuple[list[int], int, int]] | None = [] if self.explained else None
        fine = {}
        try:
            counts = aligner.align(*graphs, side_by_side(chunk.size), searches)
            if self.fine:
                from semgauge.smatch.fine import fine_counts

                fine = fine_counts(reader, self._read_as_written(test, gold), aligner)
        except ItemError as error:
            raise test.error(error.index, error.cause) from None

        explanations = {}
        if searches is not None:
            multiplies = self.settings.convention.original_faults
            explainer = Explainer(reader, graphs, reader.label_names(), multiplies)
            explanations = {
                chunk.first + i: explainer.explain(i, chunk.size + i, int(counts[3, i]), search)
                for i, search in enumerate(searches)
                if chunk.first + i in self.explained
            }
        sentences = fields(gold, "snt")
        if None in sentences:
            sentences = first_given(sentences, fields(test, "snt"))
        ids = fields(test, "id"), fields(gold, "id")
        return Rows([], counts, broken, *ids, sentences, fine, explanations)

    def _read_as_written(self, test: Part, gold: Part) -> GraphReader:
        convention = self.settings.convention._replace(role_exceptions=False)
        reader = self.settings._replace(convention=convention).reader()
        read_part(reader, test)
        read_whole(reader, [gold])
        return reader

    def divide(self, chunks: Iterable[Chunk]) -> Generator[Chunk, None, None]:
        """Cut chunks by their likely cost, since a few long graphs are much work."""
        per_node, per_node_pair = self.settings.node_costs()
        for chunk in chunks:
            test, gold = (_likely_nodes(part) for part in chunk.parts.values())
            costs = per_node * (test + gold) + per_node_pair * test * gold
            ends = np.cumsum(costs * (5 if self.fine else 1))
            chunk = chunk._replace(seconds=float(ends[-1]))
            # A long job can afford longer chunks, which cost less to hand out.
            target = max(CHUNK_SECONDS, min(chunk.seconds / chunk.share / 256, 0.1))
            start, spent = 0, 0.0
            while start < chunk.size:
                stop = max(start + 1, int(ends.searchsorted(spent + target)))
                if ends[-1] - ends[stop - 1] < target / 2:
                    stop = chunk.size
                yield chunk.cut(start, stop, float(ends[stop - 1]) - spent)
                start, spent = stop, float(ends[stop - 1])


def first_given(values: list[str | None], others: list[str | None]) -> list[str | None]:
    if not any(others):
        return values
    return [value or other for value, other in zip(values, others, strict=True)]


def _likely_nodes(part: Part) -> NDArray[np.float64]:
    if isinstance(part, Block):
        return 1 + np.diff(part.starts) / _NODE_BYTES
    return 1 + np.array(
        [
            len(graph) / _NODE_BYTES
            if isinstance(graph, str)
            else length_hint(getattr(graph, "triples", graph)) / 2
            for graph in part.values
        ]
    )
