"""Scores chunks of examples, for one system or several, and gathers their rows."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Container, Generator, Mapping
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from semgauge._kernels.parent.column import Column
from semgauge._kernels.parent.gold import Gold
from semgauge.options import check_selection
from semgauge.parent.batch import Batch, Locate
from semgauge.parent.evaluate import evaluate, explain_example
from semgauge.parent.explanation import Explanation
from semgauge.parent.result import ParentResult
from semgauge.parent.settings import Settings
from semgauge.results.result import concatenate, merge
from semgauge.run.archive import Archive
from semgauge.run.chunks import Chunk, Part
from semgauge.run.parallel import GilShare, Respan, Workers, fan_out

if TYPE_CHECKING:
    from semgauge.results.result import Columns

Reader = Callable[[Mapping[str, Part], Batch], None]


class Rows(NamedTuple):
    scores: list[Columns]  # for each system: precisions, recalls and F-scores
    explanations: list[dict[int, Explanation]]  # for each system
    overlap: list[bool | None]
    has_precision_tables: bool
    gold_digest: int
    gold_traits: array[int]

    @classmethod
    def joined(cls, pieces: list[Rows]) -> Rows:
        scores, explanations, overlaps, has_tables, digests, traits = zip(*pieces, strict=True)
        return cls(
            list(map(concatenate, zip(*scores, strict=True))),
            list(map(merge, zip(*explanations, strict=True))),
            list(chain.from_iterable(overlaps)),
            has_tables[0],
            sum(digests),
            concatenate([some] for some in traits)[0],
        )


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
    comparable: bool = True

    def prepare(self, chunk: Chunk, explains: bool = False) -> tuple[Batch, Gold]:
        batch = Batch(self.settings, explains)
        self.read(chunk.parts, batch)
        return batch, batch.prepare(reference_locator(chunk.parts))

    def score_chunk(self, chunk: Chunk) -> Rows:
        indices = range(chunk.first, chunk.first + chunk.size) if self.explained else ()
        explained = [index for index in indices if index in self.explained]
        batch, gold = self.prepare(chunk, bool(explained))
        scores, explanations = [], []
        for predictions in batch.predictions.values():
            scores.append(evaluate(batch, gold, predictions))
            explanations.append(
                {i: _explain(batch, gold, predictions, i - chunk.first) for i in explained}
            )
        has_tables = batch.precision_tables is not None
        digest, traits = gold.describe(chunk.first) if self.comparable else (0, array("i"))
        return Rows(scores, explanations, batch.overlap, has_tables, digest, traits)

    def explain_item(self, chunk: Chunk, system: int) -> tuple[list[float], Explanation]:
        rows = self._replace(explained=[chunk.first]).score_chunk(chunk)
        return [column[0] for column in rows.scores[system]], rows.explanations[system][chunk.first]

    def run(
        self,
        chunks: Generator[Chunk, None, None],
        workers: Workers,
        keep_input: bool,
        gil_share: GilShare = 0.0,
        respan: Respan | None = None,
    ) -> list[ParentResult]:
        archive = Archive() if keep_input else None
        chunks = archive.watch(chunks) if archive else chunks
        return self.results(self.gather(chunks, workers, gil_share, respan), archive)

    def gather(
        self,
        chunks: Generator[Chunk, None, None],
        workers: Workers,
        gil_share: GilShare = 0.0,
        respan: Respan | None = None,
    ) -> Rows:
        if self.settings.has_functions:  # which need not be picklable, or safe in threads
            workers = workers if workers.executor else workers._replace(n_jobs=1)
        if self.settings.counts is not None:  # too large to send to a process with each chunk
            gil_share = 0.0
        pieces: list[Rows] = []
        fan_out(self.score_chunk, chunks, pieces.append, workers, gil_share, respan)
        rows = Rows.joined(pieces)
        check_selection(self.explained, len(rows.scores[0][0]))
        return rows

    def results(self, rows: Rows, archive: Archive | None = None) -> list[ParentResult]:
        signature = self.settings.signature(rows.has_precision_tables)
        return [
            ParentResult(
                signature,
                scores,
                explanations=rows.explanations[system],
                _overlap=rows.overlap,
                _digest=rows.gold_digest if self.comparable else None,
                _traits=rows.gold_traits if self.comparable else None,
                _input=archive and archive.kept(self.explain_item, system),
            )
            for system, scores in enumerate(rows.scores)
        ]


def _explain(batch: Batch, gold: Gold, predictions: Column, example: int) -> Explanation:
    prediction = Column()
    prediction.add_texts([predictions.tokens(example)])
    return explain_example(batch, gold, prediction, example)
