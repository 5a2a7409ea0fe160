"""Gathers the rows of a job's chunks, checks them as a whole, and makes the results."""

from __future__ import annotations

import warnings
from array import array
from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING

from semgauge.errors import InputError
from semgauge.options import check_selection
from semgauge.results.result import concatenate
from semgauge.run.chunks import Chunk
from semgauge.smatch.fields import check_ids
from semgauge.smatch.job import Job, Rows, SystemRows
from semgauge.smatch.reading import LISTED_FAULTS, combine
from semgauge.smatch.result import SmatchResult

if TYPE_CHECKING:
    from semgauge.results.result import Columns
    from semgauge.run.archive import Archive


class Totals:
    def __init__(self, job: Job, sources: list[str]) -> None:
        """`sources` name each system's input, and then the gold one."""
        self._job = job
        self._sources = sources
        self._systems: list[list[SystemRows]] = [[] for _ in sources[:-1]]  # each one's chunks
        self._errors: list[InputError] = []
        self._error_count = 0
        self._digest = 0
        self._traits: list[Columns] = []

    def watch(self, chunks: Generator[Chunk, None, None]) -> Generator[Chunk, None, None]:
        """Once a graph has proved broken, the rest are only searched for more."""
        with closing(chunks):
            for chunk in chunks:
                yield chunk._replace(check_only=True) if self._errors else chunk

    def add(self, rows: Rows) -> None:
        if rows.errors:
            self._error_count += len(rows.errors)
            self._errors = (self._errors + rows.errors)[:LISTED_FAULTS]
        self._digest += rows.gold_digest
        self._traits.append([rows.gold_traits])
        for pieces, scored in zip(self._systems, rows.systems, strict=False):
            pieces.append(scored)

    def refuse_broken_graphs(self, further: InputError | None = None) -> None:
        """A `further` error, such as unequal counts, may well follow from the broken graphs."""
        if self._errors:
            error = combine(self._errors, self._error_count)
            cause = f"{error.cause}\n{further}" if further else error.cause
            raise InputError(cause, error.source, error.line) from None
        if further:
            chunks = (rows for pieces in self._systems for rows in pieces)
            if suspect := next((error for rows in chunks for error in rows.broken.values()), None):
                cause = f"{further.cause}\nThe first broken graph may be why: {suspect}"
                raise InputError(cause, further.source, further.line) from None

    def results(self, archive: Archive | None = None) -> list[SmatchResult]:
        self.refuse_broken_graphs()
        [traits] = concatenate(self._traits)
        return [self._result(number, traits, archive) for number in range(len(self._systems))]

    def _result(self, number: int, traits: array[int], archive: Archive | None) -> SmatchResult:
        job, pieces = self._job, self._systems[number]
        rows = pieces[0] if len(pieces) == 1 else SystemRows.joined(pieces)
        pieces.clear()
        if rows.unequal_ids:
            check_ids(rows.unequal_ids, f"{self._sources[number]} and {self._sources[-1]}")
        check_selection(job.explained, len(rows.counts[0]))
        signature = job.settings.signature(job.on_error)
        fine: dict[str, SmatchResult | None] = dict.fromkeys(rows.fine)
        for name, counts in rows.fine.items():
            if any(map(any, counts)):
                fine[name] = SmatchResult(f"{signature}|part:{name}", counts, _digest=self._digest)
        for name in job.fields:
            if not any(piece.strip() for piece in rows.fields[name]):
                raise InputError(f"no graph has the field ::{name}", self._sources[-1])
        result = SmatchResult(
            signature,
            rows.counts,
            broken=tuple(rows.broken),
            fine=fine,
            explanations=rows.explanations,
            _packed=rows.fields,
            _asked_fields=job.fields,
            _digest=self._digest,
            _traits=traits,
            _input=archive and archive.kept(job.explain_item, number),
        )
        if job.settings.solver == "exact":
            whose = f" of {self._sources[number]}" if len(self._systems) > 1 else ""
            for name, part in (("the corpus", result), *fine.items()):
                if part is not None and part.unproven:
                    between = f"between {part.f1:.6f} and {part.f1_upper_bound:.6f}"
                    warn_unproven(part.unproven, len(part), f"{name} F{whose} lies {between}")
        return result


def warn_unproven(unproven: int, pairs: int, consequence: str) -> None:
    warnings.warn(
        f"{unproven} of {pairs} pairs are unproven, so {consequence}; "
        "a larger budget may prove them",
        stacklevel=5,
    )
