"""Scores chunks of examples, and gathers their rows."""

from __future__ import annotations

from collections.abc import Callable, Container, Generator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from semgauge._kernels.parent.column import Column
from semgauge.chunks import Chunk, Part
from semgauge.options import check_selection
from semgauge.parallel import GilShare, Workers, fan_out
from semgauge.parent.batch import Batch, Locate, prediction_column
from semgauge.parent.evaluate import evaluate, explain_example
from semgauge.parent.explanation import Explanation
from semgauge.parent.result import ParentResult, overlap_subsets
from semgauge.parent.settings import Settings
from semgauge.result import concatenate

if TYPE_CHECKING:
    from semgauge.result import Columns

Reader = Callable[[Mapping[str, Part], Batch, Column], None]


class Rows(NamedTuple):
    scores: Columns  # precisions, recalls and F-scores
    overlap: list[bool | None]
    explanations: dict[int, Explanation]
    has_precision_tables: bool

    def to_result(self, settings: Settings) -> ParentResult:
        signature = settings.signature(self.has_precision_tables)
        subsets = overlap_subsets(signature, self.scores, self.overlap)
        return ParentResult(signature, self.scores, subsets=subsets, explanations=self.explanations)


def reference_locator(parts: Mapping[str, Part]) -> Locate:
    """A missing reference is laid to the first input of references."""
    for role, part in parts.items():
        if role.startswith("reference"):
            return part.error
    return parts["tables"].error


class Job(NamedTuple):
    settings: Settings
    read: Reader
    explained: Container[int] = ()

    def score_chunk(self, chunk: Chunk) -> Rows:
        indices = range(chunk.first, chunk.first + chunk.size) if self.explained else ()
        explained = [index for index in indices if index in self.explained]
        batch = Batch(self.settings, bool(explained))
        predictions = prediction_column(self.settings)
        self.read(chunk.parts, batch, predictions)
        gold = batch.prepare(reference_locator(chunk.parts))
        scores = evaluate(batch, gold, predictions)
        explanations = {}
        for index in explained:
            prediction = Column()
            prediction.add_texts([predictions.tokens(index - chunk.first)])
            explanations[index] = explain_example(batch, gold, prediction, index - chunk.first)
        return Rows(scores, batch.overlap, explanations, batch.precision_tables is not None)

    def run(
        self, chunks: Generator[Chunk, None, None], workers: Workers, gil_share: GilShare = 0.0
    ) -> Rows:
        if self.settings.has_functions:  # which need not be picklable, or safe in threads
            workers = workers if workers.executor else workers._replace(n_jobs=1)
        if self.settings.counts is not None:  # too large to send to a process with each chunk
            gil_share = 0.0
        pieces: list[Rows] = []
        fan_out(self.score_chunk, chunks, pieces.append, workers, gil_share)
        rows = Rows(
            concatenate(piece.scores for piece in pieces),
            [flag for piece in pieces for flag in piece.overlap],
            {index: why for piece in pieces for index, why in piece.explanations.items()},
            pieces[0].has_precision_tables,
        )
        check_selection(self.explained, len(rows.scores[0]))
        return rows
