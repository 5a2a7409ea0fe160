"""Scores chunks of examples, for one system or several, and gathers their rows."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from semgauge._kernels.parent import Column, Gold
from semgauge.parent.batch import Batch, Locate
from semgauge.parent.evaluate import evaluate, explain_example
from semgauge.parent.explanation import Explanation
from semgauge.parent.result import ParentResult
from semgauge.parent.settings import Settings
from semgauge.run.archive import KeptInput
from semgauge.run.chunks import Chunk, Part
from semgauge.run.driver import Rows
from semgauge.run.parallel import Workers

if TYPE_CHECKING:
    from semgauge.results.result import Columns

Reader = Callable[[Mapping[str, Part], Batch], None]


class SystemRows(NamedTuple):
    columns: Columns  # precisions, recalls and F-scores
    explanations: dict[int, Explanation]


def reference_locator(parts: Mapping[str, Part]) -> Locate:
    """A missing reference is laid to the first input of references."""
    for role, part in parts.items():
        if role.startswith("reference"):
            return part.error
    return parts["tables"].error


class Job(NamedTuple):
    settings: Settings
    read: Reader
    has_precision_tables: bool
    comparable: bool = True

    def prepare(self, chunk: Chunk, explains: bool = False) -> tuple[Batch, Gold]:
        batch = Batch(self.settings, explains)
        self.read(chunk.parts, batch)
        return batch, batch.prepare(reference_locator(chunk.parts))

    def score_chunk(self, chunk: Chunk) -> Rows:
        batch, gold = self.prepare(chunk, bool(chunk.explained))
        systems = [
            SystemRows(
                evaluate(batch, gold, predictions),
                {i: _explain(batch, gold, predictions, i - chunk.first) for i in chunk.explained},
            )
            for predictions in batch.predictions.values()
        ]
        digest, traits = gold.describe(chunk.first) if self.comparable else (0, array("i"))
        return Rows(tuple(systems), digest, (traits, batch.overlap))

    def result(self, rows: Rows, system: int, kept: KeptInput | None) -> ParentResult:
        (columns, explanations), (traits, overlap) = rows.systems[system], rows.gold
        return ParentResult(
            self.settings.signature(self.has_precision_tables),
            columns,
            explanations=explanations,
            _overlap=overlap,
            _digest=rows.gold_digest if self.comparable else None,
            _traits=traits if self.comparable else None,
            _input=kept,
        )

    def workers(self, workers: Workers) -> Workers:
        """Users' functions need not be picklable, or safe in threads."""
        is_inline = self.settings.has_functions and workers.executor is None
        return workers._replace(n_jobs=1) if is_inline else workers


def _explain(batch: Batch, gold: Gold, predictions: Column, example: int) -> Explanation:
    prediction = Column()
    prediction.add_texts([predictions.tokens(example)])
    return explain_example(batch, gold, prediction, example)
