"""Scores a chunk of pairs, for one system or several. This is what runs in a worker."""

from __future__ import annotations

from array import array
from collections.abc import Container, Generator, Iterable
from itertools import chain
from operator import length_hint
from typing import TYPE_CHECKING, NamedTuple

from semgauge._kernels.smatch.penman import GraphReader
from semgauge.errors import InputError, ItemError
from semgauge.io.blocks import Block
from semgauge.results.result import concatenate, merge
from semgauge.run.chunks import Chunk, Part
from semgauge.smatch.explanation import Explainer, Explanation
from semgauge.smatch.fields import UnequalIds, first_given, pack, unequal_ids
from semgauge.smatch.graphs import Graphs
from semgauge.smatch.reading import fields, read_part
from semgauge.smatch.settings import Settings

if TYPE_CHECKING:
    from semgauge.results.result import Columns

BYTE_SECONDS = 3e-9
_NODE_BYTES = 32  # of PENMAN text, roughly


class SystemRows(NamedTuple):
    counts: Columns  # matched, test, gold and upper bound
    broken: dict[int, InputError]  # the test graphs that count as empty
    unequal_ids: UnequalIds
    fields: dict[str, list[str]]  # by name: the packed values of each chunk
    fine: dict[str, Columns]
    explanations: dict[int, Explanation]

    @classmethod
    def joined(cls, pieces: list[SystemRows]) -> SystemRows:
        counts, broken, unequal, fields, fine, explanations = zip(*pieces, strict=True)
        return cls(
            concatenate(counts),
            merge(broken),
            list(chain.from_iterable(unequal)),
            {name: [some[name][0] for some in fields] for name in fields[0]},
            {name: concatenate(some[name] for some in fine) for name in fine[0]},
            merge(explanations),
        )


class Rows(NamedTuple):
    errors: list[InputError]  # if there are any, nothing was scored
    systems: list[SystemRows]
    gold_digest: int
    gold_traits: array[int]


class Job(NamedTuple):
    """A chunk's parts are each system's graphs, and then the gold ones."""

    settings: Settings
    on_error: str
    fine: bool
    explained: Container[int]
    fields: tuple[str, ...]

    def score_chunk(self, chunk: Chunk) -> Rows:
        *tests, gold = chunk.parts.values()
        reader = self.settings.reader()
        faults, broken = [], []
        for test in tests:
            forgiven = {}
            for fault in read_part(reader, test, chunk.first):
                if self.on_error == "zero" and not fault.is_fatal:
                    forgiven[chunk.first + fault.position] = fault.error
                else:
                    faults.append(fault)
            broken.append(forgiven)
        faults += read_part(reader, gold, chunk.first)
        if faults or chunk.check_only:
            errors = [fault.error for fault in sorted(faults, key=lambda fault: fault.position)]
            return Rows(errors, [], 0, array("i"))

        gold_fields = {name: fields(gold, name) for name in ("id", "snt", *self.fields)}
        written = self._read_as_written(chunk.parts.values()) if self.fine else None
        systems = []
        for number, test in enumerate(tests):
            try:
                counts, fine, explanations = self._align(reader, written, chunk, number)
            except ItemError as error:
                raise test.error(error.index, error.cause) from None
            ids, packed = fields(test, "id"), {}
            for name, values in gold_fields.items():
                if None in values:
                    values = first_given(values, ids if name == "id" else fields(test, name))
                packed[name] = [pack(values)]
            unequal = unequal_ids(ids, gold_fields["id"], chunk.first)
            systems.append(SystemRows(counts, broken[number], unequal, packed, fine, explanations))
        description = reader.describe(len(tests) * chunk.size, chunk.first)
        return Rows([], systems, *description)

    def explain_item(self, chunk: Chunk, system: int) -> tuple[list[int], Explanation]:
        *tests, gold = chunk.parts.values()
        job = self._replace(fine=False, explained=[chunk.first])
        rows = job.score_chunk(chunk._replace(parts={"test": tests[system], "gold": gold}))
        if rows.errors:
            raise rows.errors[0]
        [scored] = rows.systems
        return [column[0] for column in scored.counts], scored.explanations[chunk.first]

    def _align(
        self, reader: GraphReader, written: GraphReader | None, chunk: Chunk, system: int
    ) -> tuple[Columns, dict[str, Columns], dict[int, Explanation]]:
        size, tests, golds = chunk.size, system * chunk.size, len(reader) - chunk.size
        aligner = self.settings.aligner()
        searches: list[tuple[list[int], int, int]] | None = [] if self.explained else None
        triples, extents = reader.arrays()
        if golds > size:
            extents = extents[4 * tests : 4 * (tests + size)] + extents[4 * golds :]
        counts = aligner.align(triples, extents, None, searches)
        fine, explanations = {}, {}
        if written is not None:
            from semgauge._kernels.smatch.views import Views
            from semgauge.smatch.fine import fine_counts

            normal, as_written = (Views(x, tests, golds, size) for x in (reader, written))
            fine = fine_counts(normal, as_written, size, aligner)
        if searches is not None:
            multiplies = self.settings.convention.original_faults
            explainer = Explainer(reader, Graphs.of(reader), reader.label_names(), multiplies)
            explanations = {
                chunk.first + i: explainer.explain(tests + i, golds + i, counts[3][i], search)
                for i, search in enumerate(searches)
                if chunk.first + i in self.explained
            }
        return counts, fine, explanations

    def _read_as_written(self, parts: Iterable[Part]) -> GraphReader:
        convention = self.settings.convention._replace(role_exceptions=False)
        reader = self.settings._replace(convention=convention).reader()
        for part in parts:
            read_part(reader, part)
        return reader

    def divide(self, chunks: Iterable[Chunk]) -> Generator[Chunk, None, None]:
        """Cut chunks by their likely cost, since a few long graphs are much work."""
        for chunk in chunks:
            *tests, gold = map(_likely_nodes, chunk.parts.values())
            each = sum([self.settings.pair_seconds(test, gold) for test in tests])
            yield from chunk._replace(seconds=chunk.size * each * (5 if self.fine else 1)).divided()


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
