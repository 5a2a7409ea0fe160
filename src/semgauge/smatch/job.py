"""Scores a chunk of pairs, for one system or several. This is what runs in a worker."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterable
from operator import itemgetter, length_hint
from typing import TYPE_CHECKING, Any, NamedTuple

from semgauge.errors import InputError, ItemError
from semgauge.io.blocks import Block
from semgauge.run.archive import KeptInput
from semgauge.run.chunks import Chunk, Part
from semgauge.run.driver import Rows
from semgauge.smatch.batches import GraphBatch, Scored
from semgauge.smatch.explanation import Explanation
from semgauge.smatch.fields import Sides, has_gaps, packed
from semgauge.smatch.notices import warn_unproven
from semgauge.smatch.pairing import check_positions
from semgauge.smatch.reading import Fault, Reading, Spot
from semgauge.smatch.result import SmatchResult
from semgauge.smatch.settings import Settings

if TYPE_CHECKING:
    from semgauge.results.result import Columns
    from semgauge.smatch.batches import Batch

BYTE_SECONDS = 3e-9
_TEST_ADVICE = "--on-error zero scores a broken test graph as 0 (in Python, on_error='zero')"
_GOLD_ADVICE = "--skip-broken-gold leaves such pairs out (in Python, skip_broken_gold=True)"
_NODE_BYTES = 32  # of PENMAN text, roughly


class SystemRows(NamedTuple):
    columns: Columns  # matched, test, gold and upper bound
    explanations: dict[int, Explanation]
    parts: dict[str, Columns]
    broken: list[int]  # the pair of each test graph that counts as empty
    repaired: list[int]
    started: int  # the chunks in which some test graph at least starts
    fields: dict[str, Sides]


class Job(NamedTuple):
    """A chunk's parts are each system's graphs, and then the gold ones."""

    settings: Settings
    fields: tuple[str, ...]
    sources: list[str]  # of the parts
    reads_files: bool
    checks_positions: bool

    def score_chunk(self, chunk: Chunk) -> Rows:
        *tests, gold = chunk.parts.values()
        batch = self._batch_type()(self.settings, chunk)
        *readings, (gold_faults, _) = batch.readings
        left_out: dict[Spot, Fault] = {}
        if self.settings.skip_broken_gold:
            left_out = {fault.spot: fault for fault in gold_faults if not fault.is_fatal}
        has_faults = any(map(itemgetter(0), batch.readings))
        errors = self._errors(batch.readings, left_out) if has_faults else ()
        if errors or chunk.check_only:
            return Rows((), faults=errors)
        gold_fields = {name: packed(gold, name) for name in ("id", "snt", *self.fields)}
        systems, suspect = [], None
        for number, (test, (faults, repaired)) in enumerate(zip(tests, readings, strict=True)):
            try:
                scored = batch.score(number, left_out)
            except ItemError as error:
                raise test.error(error.index, error.cause) from None
            broken = [fault for fault in faults if fault.spot not in left_out]
            if has_faults:
                self._note_faults(scored, chunk.first, broken, left_out.values())
                suspect = suspect or next((fault.error for fault in broken), None)
            systems.append(
                SystemRows(
                    scored.columns,
                    scored.explanations,
                    scored.parts,
                    [chunk.first + fault.spot[0] for fault in broken],
                    [chunk.first + spot[0] for spot in repaired if spot not in left_out],
                    len(faults) < chunk.size or self._starts_a_graph(test),
                    self._sides(test, gold_fields),
                )
            )
        digest, traits, sizes = batch.describe_gold()
        skipped = [chunk.first + position for position, _ in left_out]
        return Rows(tuple(systems), digest, (traits, sizes, skipped), forgiven=suspect)

    def result(self, whole: Rows, system: int, kept: KeptInput | None) -> SmatchResult:
        rows: SystemRows = whole.systems[system]
        settings, (traits, sizes, skipped) = self.settings, whole.gold
        source, gold_source = self.sources[system], self.sources[-1]
        if not rows.started:
            cause = f"nothing here even starts a graph in {settings.format.notation.upper()}"
            raise InputError(f"{cause}; is this the right file, and the right --format?", source)
        for name in self.fields:
            if all(piece.isspace() for side in rows.fields[name] for piece in side):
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
        if self.checks_positions:
            check_positions(rows.fields, f"{source} and {gold_source}")
        if settings.solver == "exact":
            whose = f" of {source}" if len(whole.systems) > 1 else ""
            for name, part in (("the corpus", result), *result.fine.items()):
                if part is not None and part.unproven:
                    between = f"between {part.f1:.6f} and {part.f1_upper_bound:.6f}"
                    warn_unproven(part.unproven, len(part), f"{name} F{whose} lies {between}")
        return result

    def costed(self, chunk: Chunk) -> Chunk:
        """With its likely cost, since a few long graphs are much work."""
        *tests, gold = map(_likely_nodes, chunk.parts.values())
        each = sum([self.settings.pair_seconds(test, gold) for test in tests])
        return chunk._replace(seconds=chunk.size * each * (5 if self.settings.fine else 1))

    def _batch_type(self) -> Callable[[Settings, Chunk], Batch]:
        if not (self.settings.document or self.settings.sentence_bound):
            return GraphBatch
        from semgauge.smatch.document_batches import DocAmrBatch, UmrBatch

        return UmrBatch if self.settings.document else DocAmrBatch

    def _errors(
        self, readings: list[Reading], left_out: dict[Spot, Fault]
    ) -> tuple[InputError, ...]:
        """The faults that the settings do not let pass, in the order of the pairs."""
        *tests, (golds, _) = readings
        forgives = self.settings.on_error == "zero"
        test_faults = [
            fault
            for faults, _ in tests
            for fault in faults
            if fault.is_fatal or not (forgives or fault.spot in left_out)
        ]
        gold_faults = [fault for fault in golds if fault.spot not in left_out]
        faults = advised(test_faults, _TEST_ADVICE) + advised(gold_faults, _GOLD_ADVICE)
        return tuple([fault.error for fault in sorted(faults, key=lambda fault: fault.spot)])

    def _note_faults(
        self, scored: Scored, first: int, broken: list[Fault], left_out: Iterable[Fault]
    ) -> None:
        """Say in explanations what was broken, and empty the rows of pairs that are left out."""
        explanations = scored.explanations
        for (position, _), _, _ in left_out:
            if not self.settings.document:  # which leaves out just that sentence
                for counts in (scored.columns, *scored.parts.values()):
                    for column in counts:
                        column[position] = 0
                if first + position in explanations:
                    explanations[first + position] = Explanation({}, [], [], [], 0, 0, 0)
        for (position, _), error, _ in (*broken, *left_out):
            if (earlier := explanations.get(first + position)) and not earlier.fault:
                explanations[first + position] = earlier._replace(fault=str(error))

    def _starts_a_graph(self, test: Part) -> bool:
        """A list may hold nothing but a weak model's failures; such a file is the wrong one."""
        start = re.compile(self.settings.format.graph_start)
        return not self.reads_files or any(
            start.search(graph) if isinstance(graph, str) else isinstance(graph, list)
            for graph in (
                map(bytes.decode, test.items()) if isinstance(test, Block) else test.values
            )
        )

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


def advised(faults: list[Fault], advice: str) -> list[Fault]:
    """The first fault also says how to let it pass, if that can be done."""
    if not faults or faults[0].is_fatal:
        return faults
    (spot, error, _), *others = faults
    return [
        Fault(spot, InputError(f"{error.cause}; {advice}", error.source, error.line), False),
        *others,
    ]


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
