"""Scores a chunk of pairs, for one system or several. This is what runs in a worker."""

import re
from array import array
from itertools import starmap
from operator import length_hint, ne
from typing import TYPE_CHECKING, Any, NamedTuple

from semgauge.errors import InputError, ItemError
from semgauge.io.blocks import Block
from semgauge.results.result import Columns
from semgauge.run.archive import KeptInput
from semgauge.run.chunks import Chunk, Part
from semgauge.run.driver import Rows
from semgauge.smatch.batches import GraphBatch
from semgauge.smatch.explanation import Explanation
from semgauge.smatch.fields import Sides, are_bare, has_gaps, is_absent, packed
from semgauge.smatch.result import SmatchResult, count_unproven, warn_unproven
from semgauge.smatch.settings import Settings

if TYPE_CHECKING:
    from semgauge.smatch.document_batches import DocumentBatch

BYTE_SECONDS = 3e-9
_NODE_BYTES = 32  # of PENMAN text, roughly


class SystemRows(NamedTuple):
    columns: Columns  # these three are a batch's `Scored`
    parts: dict[str, Columns]
    explanations: dict[int, Explanation]
    fields: dict[str, Sides]
    started: int  # the chunks in which some test graph at least starts
    broken: list[int]  # the pair of each test graph that counts as empty
    repaired: list[int]


class Job(NamedTuple):
    """A chunk's parts are each system's graphs, and then the gold ones."""

    settings: Settings
    fields: tuple[str, ...]
    sources: list[str]  # of the parts
    reads_files: bool
    checks_positions: bool

    def score_chunk(self, chunk: Chunk) -> Rows:
        settings, first = self.settings, chunk.first
        is_document = settings.document or settings.sentence_bound
        batch = _document_batch(settings, chunk) if is_document else GraphBatch(settings, chunk)
        faults = None
        if any(map(any, batch.readings)):
            from semgauge.smatch.faults import Faults

            faults = Faults(batch.readings, settings, first)
            if errors := faults.errors():
                return Rows((), faults=errors)
        if chunk.check_only:
            return Rows(())
        systems, parts = [], list(chunk.parts.values())
        for number, fields in enumerate(self._field_sides(parts)):
            try:
                scored = batch.score(number, faults.left_out if faults else ())
            except ItemError as error:
                raise parts[number].error(error.index, error.cause) from None
            if faults:
                faults.mark(scored, number)
                has_sound_graph = len(batch.readings[number][0]) < chunk.size
                started = has_sound_graph or self._starts_a_graph(parts[number])
                systems.append(SystemRows(*scored, fields, started, *faults.indices(number)))
            else:
                systems.append(SystemRows(*scored, fields, True, [], []))
        digest, traits, sizes = batch.describe_gold()
        skipped, forgiven = (faults.skipped(), faults.first_forgiven()) if faults else ([], None)
        return Rows(tuple(systems), digest, (traits, sizes, skipped), (), forgiven)

    def result(self, whole: Rows, system: int, kept: KeptInput | None) -> SmatchResult:
        rows: SystemRows = whole.systems[system]
        settings, (traits, sizes, skipped) = self.settings, whole.gold
        source, gold_source = self.sources[system], self.sources[-1]
        if not rows.started:
            cause = f"nothing here even starts a graph in {settings.format.notation.upper()}"
            raise InputError(f"{cause}; is this the right file, and the right --format?", source)
        for name in self.fields:
            if all(map(is_absent, rows.fields[name])):
                raise InputError(f"no graph has the field ::{name}", gold_source)
        is_plain = not (rows.parts or rows.broken or rows.repaired or sizes or skipped)
        details = {} if is_plain else _details(rows, whole, settings)
        if "_graphs" in details and not any(details["_graphs"]):
            raise InputError("there is no sound gold graph to score", gold_source)
        result = SmatchResult(
            settings.signature(),
            rows.columns,
            explanations=rows.explanations,
            _counts=rows.columns,
            _packed=rows.fields,
            _asked_fields=self.fields,
            _digest=whole.gold_digest,
            _traits=traits,
            _has_macro=settings.macro,
            _has_ill_formed=settings.on_error == "zero",
            _input=kept,
            **details,
        )
        if self.checks_positions and any(starmap(ne, rows.fields.values())):
            from semgauge.smatch.shifts import check_positions

            check_positions(rows.fields, f"{source} and {gold_source}")
        if settings.solver == "exact" and (settings.fine or count_unproven(rows.columns)):
            _warn_of_unproven(result, f" of {source}" if len(whole.systems) > 1 else "")
        return result

    def costed(self, chunk: Chunk) -> Chunk:
        """With its likely cost, since a few long graphs are much work."""
        *tests, gold = map(_likely_nodes, chunk.parts.values())
        each = sum([self.settings.pair_seconds(test, gold) for test in tests])
        return chunk._replace(seconds=chunk.size * each * (5 if self.settings.fine else 1))

    def _field_sides(self, parts: list[Part]) -> list[dict[str, Sides]]:
        """For each system."""
        *tests, gold = parts
        if len(tests) == 1 and not self.fields and are_bare(parts):
            none = "\n" * len(gold)
            return [{"id": ([none], [none]), "snt": ([none], [none])}]
        golds = {name: packed(gold, name) for name in ("id", "snt", *self.fields)}
        return [self._sides(test, golds) for test in tests]

    def _sides(self, test: Part, golds: dict[str, str]) -> dict[str, Sides]:
        """A test graph's field is read only to stand in for gold's, or to check the pairing."""
        sides, is_unsure = {}, self.checks_positions
        for name, gold in golds.items():  # the ids come first
            lacks_some = has_gaps(gold)
            is_needed = lacks_some or (is_unsure and name in ("id", "snt"))
            own = packed(test, name) if is_needed else gold
            if own == gold:
                own, is_unsure = gold, is_unsure and lacks_some
            sides[name] = [own], [gold]
        return sides

    def _starts_a_graph(self, test: Part) -> bool:
        """A list may hold nothing but a weak model's failures; such a file is the wrong one."""
        start = re.compile(self.settings.format.graph_start)
        return not self.reads_files or any(
            start.search(graph) if isinstance(graph, str) else isinstance(graph, list)
            for graph in (
                map(bytes.decode, test.items()) if isinstance(test, Block) else test.values
            )
        )


def _document_batch(settings: Settings, chunk: Chunk) -> "DocumentBatch":
    from semgauge.smatch.document_batches import DocAmrBatch, UmrBatch

    return (UmrBatch if settings.document else DocAmrBatch)(settings, chunk)


def _details(rows: SystemRows, whole: Rows, settings: Settings) -> dict[str, Any]:
    """The attributes that a result has only with faulty graphs, or with scores of parts."""
    _, sizes, skipped = whole.gold
    details: dict[str, Any] = {}
    if sizes or skipped:
        graphs = details["_graphs"] = array("q", sizes or [1] * len(rows.columns[0]))
        for index in skipped:
            graphs[index] -= 1
    parts: dict[str, SmatchResult | None] = dict.fromkeys(rows.parts)
    for name, counts in rows.parts.items():
        if any(map(any, counts)):
            signature = f"{settings.signature()}|part:{name}"
            parts[name] = SmatchResult(signature, counts, _digest=whole.gold_digest, **details)
    return details | {
        "fine" if settings.fine else "parts": parts,
        "broken": tuple(rows.broken),
        "repaired": tuple(rows.repaired),
        "skipped": tuple(skipped),
    }


def _warn_of_unproven(result: SmatchResult, whose: str) -> None:
    for name, part in (("the corpus", result), *result.fine.items()):
        if part is not None and part.unproven:
            between = f"between {part.f1:.6f} and {part.f1_upper_bound:.6f}"
            warn_unproven(part.unproven, len(part), f"{name} F{whose} lies {between}")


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
