"""Gathers the rows of a job's chunks, checks them as a whole, and makes the result."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Generator
from contextlib import closing
from itertools import chain

from semgauge.chunks import Chunk
from semgauge.errors import InputError
from semgauge.options import check_selection
from semgauge.result import concatenate
from semgauge.smatch.job import Job, Rows, first_given
from semgauge.smatch.reading import LISTED_FAULTS, combine
from semgauge.smatch.result import SmatchResult


class Totals:
    def __init__(self, job: Job, test_source: str, gold_source: str) -> None:
        self._job = job
        self._sources = test_source, gold_source
        self._pieces: list[Rows] = []
        self._errors: list[InputError] = []
        self._error_count = 0
        self._ids: list[str | None] = []
        self._unequal_ids: list[tuple[int, str | None, str | None]] = []

    def watch(self, chunks: Generator[Chunk, None, None]) -> Generator[Chunk, None, None]:
        """Once a graph has proved broken, the rest are only searched for more."""
        with closing(chunks):
            for chunk in chunks:
                yield chunk._replace(check_only=True) if self._errors else chunk

    def add(self, rows: Rows) -> None:
        self._error_count += len(rows.errors)
        self._errors = (self._errors + rows.errors)[:LISTED_FAULTS]
        ids = rows.gold_ids
        if rows.test_ids != ids:
            ids = first_given(ids, rows.test_ids)
            if any(rows.test_ids) and any(rows.gold_ids):
                both = enumerate(zip(rows.test_ids, rows.gold_ids, strict=True), len(self._ids))
                self._unequal_ids += [
                    (index, test, gold)
                    for index, (test, gold) in both
                    if test and gold and test != gold
                ]
        self._ids += ids
        self._pieces.append(rows._replace(test_ids=[], gold_ids=[]))

    def refuse_broken_graphs(self, further: InputError | None = None) -> None:
        """A `further` error, such as unequal counts, may well follow from the broken graphs."""
        if self._errors:
            error = combine(self._errors, self._error_count)
            cause = f"{error.cause}\n{further}" if further else error.cause
            raise InputError(cause, error.source, error.line) from None
        suspect = next((error for rows in self._pieces for error in rows.broken.values()), None)
        if further and suspect:
            cause = f"{further.cause}\nThe first broken graph may be why: {suspect}"
            raise InputError(cause, further.source, further.line) from None

    def result(self) -> SmatchResult:
        self.refuse_broken_graphs()
        self._check_ids()
        pieces = self._pieces
        check_selection(self._job.explained, len(self._ids))
        signature = self._job.settings.signature(self._job.on_error)
        fine = {}
        for name in pieces[0].fine:
            counts = concatenate(piece.fine[name] for piece in pieces)
            fine[name] = SmatchResult(signature, counts) if any(map(any, counts)) else None
        result = SmatchResult(
            signature,
            concatenate([piece.counts for piece in pieces]),
            ids=tuple(self._ids),
            sentences=tuple(chain.from_iterable([piece.sentences for piece in pieces])),
            broken=tuple([index for piece in pieces for index in piece.broken]),
            fine=fine,
            explanations={i: why for piece in pieces for i, why in piece.explanations.items()},
        )
        if self._job.settings.solver == "exact":
            for name, part in (("the corpus", result), *fine.items()):
                if part and part.unproven:
                    between = f"{part.f1:.6f} and {part.f1_upper_bound:.6f}"
                    warn_unproven(part.unproven, len(part), f"{name} F lies between {between}")
        return result

    def _check_ids(self) -> None:
        """Ids may be unrelated; but one that stands elsewhere in the other input is a shift."""
        if not self._unequal_ids:
            return
        _, test_ids, gold_ids = zip(*self._unequal_ids, strict=True)
        inputs, known = " and ".join(self._sources), set(gold_ids)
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
