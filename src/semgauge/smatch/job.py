"""Scores a chunk of pairs, for one system or several. This is what runs in a worker."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from operator import length_hint
from typing import TYPE_CHECKING, NamedTuple

from semgauge._kernels.graphs import GraphReader
from semgauge.errors import InputError, ItemError
from semgauge.io.blocks import Block
from semgauge.run.archive import KeptInput
from semgauge.run.chunks import Chunk, Part
from semgauge.run.driver import Rows
from semgauge.smatch.explanation import Explainer, Explanation
from semgauge.smatch.fields import UnequalIds, check_ids, first_given, pack, unequal_ids
from semgauge.smatch.graphs import Graphs
from semgauge.smatch.reading import fields, read_part
from semgauge.smatch.result import SmatchResult
from semgauge.smatch.settings import Settings

if TYPE_CHECKING:
    from semgauge.results.result import Columns

BYTE_SECONDS = 3e-9
_NODE_BYTES = 32  # of PENMAN text, roughly


class SystemRows(NamedTuple):
    columns: Columns  # matched, test, gold and upper bound
    explanations: dict[int, Explanation]
    broken: dict[int, InputError]  # the test graphs that count as empty
    unequal_ids: UnequalIds
    fields: dict[str, list[str]]  # by name: the packed values of each chunk
    fine: dict[str, Columns]


class Job(NamedTuple):
    """A chunk's parts are each system's graphs, and then the gold ones."""

    settings: Settings
    on_error: str
    fine: bool
    fields: tuple[str, ...]
    sources: list[str]  # of the parts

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
            return Rows((), faults=tuple(errors))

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
            systems.append(SystemRows(counts, explanations, broken[number], unequal, packed, fine))
        digest, traits = reader.describe(len(tests) * chunk.size, chunk.first)
        suspect = next((error for some in broken for error in some.values()), None)
        return Rows(tuple(systems), digest, (traits,), forgiven=suspect)

    def result(self, whole: Rows, system: int, kept: KeptInput | None) -> SmatchResult:
        rows: SystemRows = whole.systems[system]
        digest, [traits] = whole.gold_digest, whole.gold
        if rows.unequal_ids:
            check_ids(rows.unequal_ids, f"{self.sources[system]} and {self.sources[-1]}")
        signature = self.settings.signature(self.on_error)
        fine: dict[str, SmatchResult | None] = dict.fromkeys(rows.fine)
        for name, counts in rows.fine.items():
            if any(map(any, counts)):
                fine[name] = SmatchResult(f"{signature}|part:{name}", counts, _digest=digest)
        for name in self.fields:
            if not any(piece.strip() for piece in rows.fields[name]):
                raise InputError(f"no graph has the field ::{name}", self.sources[-1])
        result = SmatchResult(
            signature,
            rows.columns,
            broken=tuple(rows.broken),
            fine=fine,
            explanations=rows.explanations,
            _packed=rows.fields,
            _asked_fields=self.fields,
            _digest=digest,
            _traits=traits,
            _input=kept,
        )
        if self.settings.solver == "exact":
            whose = f" of {self.sources[system]}" if len(whole.systems) > 1 else ""
            for name, part in (("the corpus", result), *fine.items()):
                if part is not None and part.unproven:
                    between = f"between {part.f1:.6f} and {part.f1_upper_bound:.6f}"
                    warn_unproven(part.unproven, len(part), f"{name} F{whose} lies {between}")
        return result

    def _align(
        self, reader: GraphReader, written: GraphReader | None, chunk: Chunk, system: int
    ) -> tuple[Columns, dict[str, Columns], dict[int, Explanation]]:
        size, tests, golds = chunk.size, system * chunk.size, len(reader) - chunk.size
        aligner = self.settings.aligner()
        searches: list[tuple[list[int], int, int]] | None = [] if chunk.explained else None
        triples, extents = reader.arrays()
        if golds > size:
            extents = extents[4 * tests : 4 * (tests + size)] + extents[4 * golds :]
        counts = aligner.align(triples, extents, None, searches)
        fine, explanations = {}, {}
        if written is not None:
            from semgauge._kernels.graphs import Views
            from semgauge.smatch.fine import fine_counts

            normal, as_written = (Views(x, tests, golds, size) for x in (reader, written))
            fine = fine_counts(normal, as_written, size, aligner)
        if searches is not None:
            multiplies = self.settings.convention.original_faults
            explainer = Explainer(reader, Graphs.of(reader), reader.label_names(), multiplies)
            explanations = {
                index: explainer.explain(tests + i, golds + i, counts[3][i], searches[i])
                for index in chunk.explained
                for i in [index - chunk.first]
            }
        return counts, fine, explanations

    def _read_as_written(self, parts: Iterable[Part]) -> GraphReader:
        convention = self.settings.convention._replace(role_exceptions=False)
        reader = self.settings._replace(convention=convention).reader()
        for part in parts:
            read_part(reader, part)
        return reader

    def costed(self, chunk: Chunk) -> Chunk:
        """With its likely cost, since a few long graphs are much work."""
        *tests, gold = map(_likely_nodes, chunk.parts.values())
        each = sum([self.settings.pair_seconds(test, gold) for test in tests])
        return chunk._replace(seconds=chunk.size * each * (5 if self.fine else 1))


def warn_unproven(unproven: int, pairs: int, consequence: str) -> None:
    warnings.warn(
        f"{unproven} of {pairs} pairs are unproven, so {consequence}; "
        "a larger budget may prove them",
        stacklevel=6,
    )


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
