"""A scorer that prepares tables and references once."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from functools import reduce
from typing import TYPE_CHECKING, Any, cast

from semgauge._kernels.parent import Column, Gold
from semgauge.errors import InputError
from semgauge.io.inputs import FilePath, source_name
from semgauge.options import one_of
from semgauge.parent import files, objects
from semgauge.parent.batch import Batch, Locate, fill, prediction_column
from semgauge.parent.evaluate import evaluate, explain_example
from semgauge.parent.explanation import Explanation
from semgauge.parent.job import reference_locator
from semgauge.parent.result import ParentResult
from semgauge.parent.settings import Options, Settings, make_settings
from semgauge.run.chunks import MIN_CHUNK_SECONDS, Items, as_list, check_counts, whole_chunk
from semgauge.run.driver import joined
from semgauge.run.parallel import Workers, fan_out

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from semgauge.results.result import Columns

PREDICTION_SECONDS = 1e-6


class Scorer:
    """Scores any number of predictions against fixed examples: systems, n-best lists, rewards.

    The arguments are those of `score`. A scorer never changes, so threads may share it.
    """

    def __init__(
        self,
        references: Iterable[Any],
        tables: Iterable[Any],
        *,
        references_layout: str | None = None,
        precision_tables: Iterable[Any] | None = None,
        **options: Unpack[Options],
    ) -> None:
        self._read(
            make_settings(**options), references, tables, precision_tables, references_layout
        )

    def _read(
        self,
        settings: Settings,
        references: Any,
        tables: Any,
        precision_tables: Any,
        layout: str | None,
    ) -> None:
        batch = Batch(settings, explains=True)
        whole = objects.gather(None, references, tables, precision_tables, layout)
        objects.read(whole.parts, batch)
        self._prepare(batch, reference_locator(whole.parts))

    @classmethod
    def from_files(
        cls,
        references: FilePath | Sequence[FilePath] | None,
        tables: FilePath,
        *,
        format: str | None = None,
        precision_tables: FilePath | None = None,
        **options: Unpack[Options],
    ) -> Scorer:
        """The arguments are those of `score_files`."""
        batch = Batch(make_settings(**options), explains=True)
        file_format = one_of("format", format or batch.settings.convention.name, files.FORMATS)
        source = source_name(tables)
        paths = files.by_role(file_format, (), references, tables, precision_tables)
        with closing(files.chunks(file_format, paths)) as run:
            for chunk in run:
                files.read(file_format, chunk.parts, batch)
                source = chunk.parts.get("references[0]", chunk.parts["tables"]).source
        scorer = cls.__new__(cls)
        scorer._prepare(batch, lambda index, cause: InputError(cause, source, index + 1))
        return scorer

    def _prepare(self, batch: Batch, locate_reference: Locate) -> None:
        self._batch = batch
        self._gold: Gold = batch.prepare(locate_reference)
        self._gold.describe(0)  # which keeps each example's digest, so that no later call writes
        self._signature = batch.settings.signature(batch.precision_tables is not None)

    def __getstate__(self) -> tuple[Any, ...]:
        """As token lists, which no convention splits again."""
        batch, examples = self._batch, range(len(self))
        tables, precision_tables = (
            column and list(map(column.entries, examples))
            for column in (batch.tables, batch.precision_tables)
        )
        counts = self._gold.describe(0)[1][1::3]  # less any padding
        references = [self._gold.references(index)[: counts[index]] for index in examples]
        return batch.settings, batch.overlap, references, tables, precision_tables

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        settings, overlap, references, tables, precision_tables = state
        self._read(settings, references, tables, precision_tables, "per_example")
        self._batch.overlap = overlap

    def __len__(self) -> int:
        return len(self._gold)

    def score(
        self,
        predictions: Iterable[Any],
        indices: Iterable[int] | int | None = None,
        *,
        n_jobs: int | None = None,
    ) -> ParentResult:
        """Score prediction i against example indices[i].

        Without `indices` there is one prediction for each example. With one index, all the
        predictions are for that example.
        """
        texts = objects.prediction_items(predictions)
        examples = self._examples(indices, len(texts))

        def score_texts(part: Items) -> Columns:
            wanted = examples[part.first : part.first + len(part)]
            return evaluate(self._batch, self._gold, self._column(part), wanted)

        if len(texts) * PREDICTION_SECONDS < MIN_CHUNK_SECONDS:
            rows = score_texts(texts)
        else:
            pieces: list[Columns] = []
            fan_out(
                lambda chunk: score_texts(cast(Items, chunk.parts["predictions"])),
                whole_chunk({"predictions": texts}, "predictions", PREDICTION_SECONDS).divided(),
                pieces.append,
                Workers(1 if self._batch.settings.has_functions else n_jobs),
            )
            rows = reduce(joined, pieces)
        overlap = self._batch.overlap and [self._batch.overlap[index] for index in examples]
        digest, traits = self._gold.describe(0, examples)
        return ParentResult(self._signature, rows, _overlap=overlap, _digest=digest, _traits=traits)

    def explain(self, prediction: Any, index: int) -> Explanation:
        column = self._column(Items("predictions", [prediction]))
        return explain_example(self._batch, self._gold, column, self._examples(index, 1)[0])

    def _column(self, texts: Items) -> Column:
        column = prediction_column(self._batch.settings)
        fill(column, texts.error, column.add_texts, texts.values)
        return column

    def _examples(self, indices: Any, count: int) -> array[int]:
        if indices is None:
            check_counts([("the scorer", len(self)), ("predictions", count)], "examples")
            return array("q", range(count))
        if hasattr(indices, "tolist"):
            indices = indices.tolist()
        indices = [indices] * count if isinstance(indices, int) else as_list("indices", indices)
        if len(indices) != count or not count:
            check_counts([("predictions", count), ("indices", len(indices))], "items")
        with suppress(TypeError):
            if type(indices[0]) is not bool and min(indices) >= 0 and max(indices) < len(self):
                return array("q", indices)
        raise InputError(f"expected whole numbers from 0 to {len(self) - 1}", "indices")
