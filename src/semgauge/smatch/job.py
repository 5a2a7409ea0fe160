"""Scores a chunk of pairs. This is what runs in a worker."""

from __future__ import annotations

from collections.abc import Container, Generator, Iterable
from operator import length_hint
from typing import TYPE_CHECKING, NamedTuple

from semgauge._kernels.smatch.penman import GraphReader
from semgauge.blocks import Block
from semgauge.chunks import Chunk, Part
from semgauge.errors import InputError, ItemError
from semgauge.smatch.explanation import Explainer, Explanation
from semgauge.smatch.graphs import Graphs
from semgauge.smatch.reading import fields, read_part, read_whole
from semgauge.smatch.settings import Settings

if TYPE_CHECKING:
    from semgauge.result import Columns

BYTE_SECONDS = 3e-9
_NODE_BYTES = 32  # of PENMAN text, roughly


class Rows(NamedTuple):
    errors: list[InputError]  # if there are any, nothing was scored
    counts: Columns  # matched, test, gold and upper bound
    broken: dict[int, InputError]  # the test graphs that count as empty
    test_ids: list[str | None]
    gold_ids: list[str | None]
    sentences: list[str | None]
    fine: dict[str, Columns]
    explanations: dict[int, Explanation]


class Job(NamedTuple):
    settings: Settings
    on_error: str
    fine: bool
    explained: Container[int]

    def score_chunk(self, chunk: Chunk) -> Rows:
        test, gold = chunk.parts["test"], chunk.parts["gold"]
        reader = self.settings.reader()
        faults, broken = [], {}
        for fault in read_part(reader, test, chunk.first):
            if self.on_error == "zero" and not fault.is_fatal:
                broken[chunk.first + fault.position] = fault.error
            else:
                faults.append(fault)
        faults += read_part(reader, gold, chunk.first)
        if faults or chunk.check_only:
            errors = [fault.error for fault in sorted(faults, key=lambda fault: fault.position)]
            return Rows(errors, (), {}, [], [], [], {}, {})

        aligner = self.settings.aligner()
        searches: list[tuple[list[int], int, int]] | None = [] if self.explained else None
        fine = {}
        try:
            counts = aligner.align(*reader.arrays(), None, searches)
            if self.fine:
                from semgauge.smatch.fine import fine_counts

                fine = fine_counts(reader, self._read_as_written(test, gold), aligner)
        except ItemError as error:
            raise test.error(error.index, error.cause) from None

        explanations = {}
        if searches is not None:
            multiplies = self.settings.convention.original_faults
            explainer = Explainer(reader, Graphs.of(reader), reader.label_names(), multiplies)
            explanations = {
                chunk.first + i: explainer.explain(i, chunk.size + i, counts[3][i], search)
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
        for chunk in chunks:
            test, gold = (_likely_nodes(part) for part in chunk.parts.values())
            seconds = chunk.size * self.settings.pair_seconds(test, gold) * (5 if self.fine else 1)
            yield from chunk._replace(seconds=seconds).divided()


def first_given(values: list[str | None], others: list[str | None]) -> list[str | None]:
    if not any(others):
        return values
    return [value or other for value, other in zip(values, others, strict=True)]


def _likely_nodes(part: Part) -> float:
    """In the mean graph."""
    if isinstance(part, Block):
        return part.size / _NODE_BYTES / len(part)
    sample = part.values[:: 1 + len(part) // 64]
    return sum(
        len(graph) / _NODE_BYTES
        if isinstance(graph, str)
        else length_hint(getattr(graph, "triples", graph)) / 2
        for graph in sample
    ) / len(sample)
