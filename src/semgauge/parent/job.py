"""Scores chunks of examples, for one system or several. This is what runs in a worker."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from semgauge._kernels.parent import Column, Gold
from semgauge.parent.batch import Batch, Locate
from semgauge.parent.evaluate import evaluate, explain_example
from semgauge.parent.explanation import Explanation
from semgauge.parent.raw_text import (
    SAMPLE,
    announce,
    announce_once,
    choose_tokeniser,
    inputs_of,
    is_plainly_prepared,
)
from semgauge.parent.result import GoldFacts, ParentResult
from semgauge.parent.settings import Settings
from semgauge.run.archive import KeptInput
from semgauge.run.chunks import Chunk, Part
from semgauge.run.driver import Rows
from semgauge.run.parallel import Workers

Chunks = Generator[Chunk, None, None]


class SystemRows(NamedTuple):
    columns: Sequence[Any]
    explanations: dict[int, Explanation]
    empty: list[int]


def reference_locator(parts: Mapping[str, Part]) -> Locate:
    """A missing reference is laid to the first input of references, or else of records."""
    for role, part in parts.items():
        if role.startswith("reference"):
            return part.error
    return next(iter(parts.values())).error


class Job(NamedTuple):
    settings: Settings
    read: Callable[[Mapping[str, Part], Batch], None]
    comparable: bool = True

    def batch(self, chunk: Chunk, explains: bool = False) -> Batch:
        batch = Batch(self.settings, explains)
        self.read(chunk.parts, batch)
        return batch

    def settled(self, whole: Chunk, explains: bool = False) -> "tuple[Job, Batch | None]":
        """With the tokeniser chosen; and the batch, if all of it has been read rightly by now."""
        if self.settings.tokenize != "auto":
            return self, None
        sample = self.batch(whole if whole.size <= SAMPLE else whole.cut(0, SAMPLE), explains)
        job = self._choosing_by(sample, announce_once)
        return job, sample if whole.size <= SAMPLE and job is self else None

    def settled_on(self, chunks: Chunks) -> "tuple[Job, Chunks]":
        """With the tokeniser chosen, and all the chunks still to come."""
        if self.settings.tokenize != "auto":
            return self, chunks
        sample, head = Batch(self.settings), []
        for chunk in chunks:
            head.append(chunk)
            self.read(chunk.cut(0, min(chunk.size, SAMPLE - chunk.first)).parts, sample)
            if len(sample.tables) == SAMPLE:
                break

        def again() -> Chunks:
            with closing(chunks):
                while head:
                    yield head.pop(0)
                yield from chunks

        return self._choosing_by(sample, announce), again()

    def score_chunk(self, chunk: Chunk, batch: Batch | None = None) -> Rows:
        batch = batch or self.batch(chunk, bool(chunk.explained))
        gold = batch.prepare(reference_locator(chunk.parts))
        systems = [
            SystemRows(
                evaluate(batch, gold, predictions),
                {i: _explain(batch, gold, predictions, i - chunk.first) for i in chunk.explained},
                predictions.empty_examples(chunk.first),
            )
            for predictions in batch.predictions.values()
        ]
        digest, *facts = gold.describe(chunk.first) if self.comparable else (0,)
        return Rows(tuple(systems), digest, (batch.features, bool(batch.precision_tables), *facts))

    def result(self, rows: Rows, system: int, kept: KeptInput | None) -> ParentResult:
        columns, explanations, empty = rows.systems[system]
        features, has_precision_tables, *facts = rows.gold
        return ParentResult(
            self.settings.signature(bool(has_precision_tables)),
            columns,
            explanations=explanations,
            _empty=empty,
            _record_features=features,
            _digest=rows.gold_digest if facts else None,
            _gold=GoldFacts(*facts) if facts else None,
            _input=kept,
        )

    def workers(self, workers: Workers) -> Workers:
        """Users' functions need not be picklable, or safe in threads."""
        has_functions = self.settings.has_functions or callable(self.settings.tokenize)
        return workers._replace(n_jobs=1) if has_functions and not workers.executor else workers

    def _choosing_by(self, sample: Batch, tell: Callable[[str, str], None]) -> "Job":
        if is_plainly_prepared(
            (sample.tables, *sample.references.values(), *sample.predictions.values())
        ):
            return self
        name, reason = choose_tokeniser(inputs_of(sample), not self.settings.convention.lower_case)
        if not reason:
            return self
        tell(name, reason)
        return self._replace(settings=self.settings._replace(tokenize=name))


def _explain(batch: Batch, gold: Gold, predictions: Column, example: int) -> Explanation:
    prediction = Column()
    prediction.add_texts([predictions.tokens(example)])
    return explain_example(batch, gold, prediction, example)
