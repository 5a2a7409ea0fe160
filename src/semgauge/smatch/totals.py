"""Gathers the rows of a job's chunks, checks them as a whole, and makes the results."""

from __future__ import annotations

import warnings
from array import array
from collections import Counter
from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING

from semgauge.chunks import Chunk
from semgauge.errors import InputError
from semgauge.options import check_selection
from semgauge.result import concatenate
from semgauge.smatch.job import Job, Rows, SystemRows, first_given
from semgauge.smatch.reading import LISTED_FAULTS, combine
from semgauge.smatch.result import SmatchResult

if TYPE_CHECKING:
    from semgauge.archive import Archive
    from semgauge.result import Columns


class Totals:
    def __init__(self, job: Job, sources: list[str]) -> None:
        """`sources` name each system's input, and then the gold one."""
        self._job = job
        self._systems = [_System(test, sources[-1]) for test in sources[:-1]]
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
        for system, scored in zip(self._systems, rows.systems, strict=False):
            system.add(scored, rows.gold_ids)

    def refuse_broken_graphs(self, further: InputError | None = None) -> None:
        """A `further` error, such as unequal counts, may well follow from the broken graphs."""
        if self._errors:
            error = combine(self._errors, self._error_count)
            cause = f"{error.cause}\n{further}" if further else error.cause
            raise InputError(cause, error.source, error.line) from None
        if further:
            pieces = (rows for system in self._systems for rows in system.pieces)
            for suspect in (error for rows in pieces for error in rows.broken.values()):
                cause = f"{further.cause}\nThe first broken graph may be why: {suspect}"
                raise InputError(cause, further.source, further.line) from None

    def results(self, archive: Archive | None = None) -> list[SmatchResult]:
        self.refuse_broken_graphs()
        [traits] = concatenate(self._traits)
        return [self._result(number, traits, archive) for number in range(len(self._systems))]

    def _result(self, number: int, traits: array[int], archive: Archive | None) -> SmatchResult:
        job, system = self._job, self._systems[number]
        system.check_ids()
        check_selection(job.explained, len(system.ids))
        rows = system.pieces[0] if len(system.pieces) == 1 else SystemRows.joined(system.pieces)
        signature = job.settings.signature(job.on_error)
        fine: dict[str, SmatchResult | None] = dict.fromkeys(rows.fine)
        for name, counts in rows.fine.items():
            if any(map(any, counts)):
                fine[name] = SmatchResult(f"{signature}|part:{name}", counts, _digest=self._digest)
        fields = {}
        for place, name in enumerate(job.fields, 1):
            fields[name] = tuple(rows.fields[place])
            if not any(fields[name]):
                raise InputError(f"no graph has the field ::{name}", system.sources[1])
        result = SmatchResult(
            signature,
            rows.counts,
            ids=tuple(system.ids),
            sentences=tuple(rows.fields[0]),
            fields=fields,
            broken=tuple(rows.broken),
            fine=fine,
            explanations=rows.explanations,
            _digest=self._digest,
            _traits=traits,
            _input=archive and archive.kept(job.explain_item, number),
        )
        if job.settings.solver == "exact":
            whose = f" of {system.sources[0]}" if len(self._systems) > 1 else ""
            for name, part in (("the corpus", result), *fine.items()):
                if part is not None and part.unproven:
                    between = f"between {part.f1:.6f} and {part.f1_upper_bound:.6f}"
                    warn_unproven(part.unproven, len(part), f"{name} F{whose} lies {between}")
        return result


class _System:
    def __init__(self, test_source: str, gold_source: str) -> None:
        self.sources = test_source, gold_source
        self.pieces: list[SystemRows] = []
        self.ids: list[str | None] = []
        self._unequal_ids: list[tuple[int, str | None, str | None]] = []

    def add(self, rows: SystemRows, gold_ids: list[str | None]) -> None:
        ids = gold_ids
        if rows.ids != ids:
            ids = first_given(ids, rows.ids)
            if any(rows.ids) and any(gold_ids):
                both = enumerate(zip(rows.ids, gold_ids, strict=True), len(self.ids))
                self._unequal_ids += [
                    (index, test, gold)
                    for index, (test, gold) in both
                    if test and gold and test != gold
                ]
        self.ids += ids
        rows.ids.clear()
        self.pieces.append(rows)

    def check_ids(self) -> None:
        """Ids may be unrelated; but one that stands elsewhere in the other input is a shift."""
        if not self._unequal_ids:
            return
        _, test_ids, gold_ids = zip(*self._unequal_ids, strict=True)
        inputs, known = " and ".join(self.sources), set(gold_ids)
        for index, test_id, gold_id in self._unequal_ids:
            if test_id in known:
                example = f"graph {index + 1} is {test_id!r} in one and {gold_id!r} in the other"
                if Counter(test_ids) == Counter(gold_ids):
                    raise InputError(
                        f"{inputs} have the same ::id values in a different order: {example}"
                    )
                warnings.warn(
                    f"{inputs} share ::id values at different places: {example}", stacklevel=5
                )
                return


def warn_unproven(unproven: int, pairs: int, consequence: str) -> None:
    warnings.warn(
        f"{unproven} of {pairs} pairs are unproven, so {consequence}; "
        "a larger budget may prove them",
        stacklevel=5,
    )
