"""A scorer that prepares tables and references once."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from typing import TYPE_CHECKING, Any, cast

from semgauge._kernels.parent import Column
from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.parent import objects
from semgauge.parent.batch import Batch, Locate, check_kinds, fill, token_rules
from semgauge.parent.evaluate import evaluate, explain_example
from semgauge.parent.explanation import Explanation
from semgauge.parent.files import FileOptions, Files
from semgauge.parent.formats import FormatName
from semgauge.parent.job import Job, reference_locator
from semgauge.parent.objects import Layout
from semgauge.parent.raw_text import SAMPLE, Looks, choose_tokeniser, inputs_of
from semgauge.parent.result import GoldFacts, ParentResult
from semgauge.parent.settings import (
    ConventionName,
    CountsSource,
    Entailment,
    Ignored,
    MentionFn,
    Tokenize,
    Weight,
    make_settings,
)
from semgauge.run.chunks import (
    MIN_CHUNK_SECONDS,
    Items,
    as_list,
    check_counts,
    whole_chunk,
)
from semgauge.run.driver import joined
from semgauge.run.parallel import Workers, fan_out

if TYPE_CHECKING:
    from semgauge.results.result import Columns

PREDICTION_SECONDS = 1e-6


class Scorer:
    """Scores any number of predictions against fixed examples: rewards, n-best lists, systems.

    The gold side decides `tokenize="auto"` here, once, so that scores keep their meaning through a
    training run. Threads may share a scorer, and it can be pickled. Other arguments than these are
    as for `score`.

    Args:
        references: As for `score`. With None, and tables that hold no references either, the table
            alone gives precision and recall, as reranking needs.
        tables: As for `score`.

    Raises:
        InputError: If the lists differ in length, or an example lacks a table or a reference.

    Examples:
        >>> scorer = Scorer(["the blue door is a pub"], [{"name": "blue door", "type": "pub"}])
        >>> scorer.score(["the blue door is a pub", "a cafe"], 0).f_scores.round(2).tolist()
        [1.0, 0.0]
    """

    def __init__(
        self,
        references: Iterable[Any] | None,
        tables: Iterable[Any],
        *,
        references_layout: Layout | None = None,
        precision_tables: Iterable[Any] | None = None,
        convention: ConventionName = "kaijuml",
        tokenize: Tokenize = "auto",
        ignore_tokens: Ignored = None,
        bleu: bool = False,
        lambda_weight: Weight = "default",
        smoothing: float = 1e-5,
        max_order: int = 4,
        entailment_fn: Entailment = None,
        mention_fn: MentionFn | None = None,
        cooccurrence_counts: CountsSource = None,
    ) -> None:
        settings = make_settings(**locals())
        whole = objects.gather(
            settings, None, references, tables, precision_tables, references_layout
        )
        job, batch = Job(settings, objects.read).settled(whole, True)
        locate = reference_locator(whole.parts)
        self._prepare(batch or job.batch(whole, True), locate, references is None)

    @classmethod
    def from_files(
        cls,
        references: FilePath | Sequence[FilePath] | None,
        tables: FilePath,
        *,
        format: FormatName | None = None,
        precision_tables: FilePath | None = None,
        language: str | None = None,
        reference_separator: str | None = None,
        convention: ConventionName = "kaijuml",
        tokenize: Tokenize = "auto",
        ignore_tokens: Ignored = None,
        bleu: bool = False,
        lambda_weight: Weight = "default",
        smoothing: float = 1e-5,
        max_order: int = 4,
        entailment_fn: Entailment = None,
        mention_fn: MentionFn | None = None,
        cooccurrence_counts: CountsSource = None,
    ) -> Scorer:
        """Make a scorer from files. The arguments and errors are those of `score_files`.

        Examples:
            >>> len(Scorer.from_files(None, "examples/parent/raw/test.xml"))
            6
        """
        settings = make_settings(**locals())
        with Files(FileOptions(format, language, reference_separator), convention) as files:
            reader = files.open_gold(references, tables, precision_tables, False)
            job, stream = Job(settings, reader.read).settled_on(files.chunks())
            batch, places = Batch(job.settings, explains=True), []
            for chunk in stream:
                reader.read(chunk.parts, batch)
                places.append((chunk.first, reference_locator(chunk.by_reference().parts)))

        def locate(index: int, cause: str) -> InputError:
            first, locate_in_chunk = next(x for x in reversed(places) if x[0] <= index)
            return locate_in_chunk(index - first, cause)

        scorer = cls.__new__(cls)
        scorer._prepare(batch, locate, not references)
        return scorer

    def __len__(self) -> int:
        return len(self._gold)

    def score(
        self,
        predictions: Iterable[Any],
        indices: Iterable[int] | int | None = None,
        *,
        n_jobs: int | None = None,
    ) -> ParentResult:
        """Score predictions against the examples that they were written for.

        Args:
            predictions: Texts, as for `score`, or an n-best list of texts in place of each.
            indices: The example of each text or n-best list, or one example for them all. By
                default there is a text or a list for each example, in order.
            n_jobs: The most threads to use. By default, one for each core.

        Returns:
            A result with a row for each text. Those of n-best lists follow one another.

        Raises:
            InputError: If the counts do not fit, or if the first call brings raw text to a scorer
                whose gold side is prepared.
        """
        settings = self._batch.settings
        texts = objects.prediction_list(predictions, settings)
        examples = self._examples(indices, len(texts))
        if objects.are_candidate_lists(texts):
            lists = [objects.prediction_list([x] if type(x) is str else x, settings) for x in texts]
            examples = array(
                "q", [i for i, some in zip(examples, lists, strict=True) for _ in some]
            )
            texts = [text for some in lists for text in some]
        part = Items("predictions", texts)
        if self._gold_looks is not None:
            self._check_prepared(part)

        def score_texts(some: Items) -> tuple[Columns, list[int]]:
            column, wanted = self._column(some), examples[some.first : some.first + len(some)]
            rows = evaluate(self._batch, self._gold, column, wanted)
            return rows, column.empty_examples(some.first)

        if len(texts) * PREDICTION_SECONDS < MIN_CHUNK_SECONDS:
            rows, empty = score_texts(part)
        else:
            pieces: list[tuple[Columns, list[int]]] = []
            fan_out(
                lambda chunk: score_texts(cast(Items, chunk.parts["predictions"])),
                whole_chunk({"predictions": part}, "predictions", PREDICTION_SECONDS).divided(),
                pieces.append,
                Job(settings, objects.read).workers(Workers(n_jobs)),
            )
            rows, empty = reduce(joined, pieces)
        features = self._batch.features
        digest, unordered, traits = self._gold.describe(0, examples)
        return ParentResult(
            self._signature,
            rows,
            _empty=empty,
            _record_features=features and [features[index] for index in examples],
            _digest=digest,
            _gold=GoldFacts(unordered, traits),
        )

    def explain(self, prediction: Any, index: int) -> Explanation:
        """Say why a text gets its score against the example at `index`. See `parent.explain`."""
        texts = objects.prediction_list([prediction], self._batch.settings)
        column = self._column(Items("predictions", texts))
        return explain_example(self._batch, self._gold, column, self._examples(index, 1)[0])

    def __getstate__(self) -> dict[str, Any]:
        """The kernel's columns, as lists of tokens."""
        batch, examples = self._batch, range(len(self))
        counts = self._gold.describe(0)[2][1::3]  # less any padding
        references = [self._gold.references(index)[: counts[index]] for index in examples]
        tables = [
            x and list(map(x.entries, examples)) for x in (batch.tables, batch.precision_tables)
        ]
        gold = references if counts[0] else None, *tables
        return vars(self) | {"_batch": (batch.settings, batch.features), "_gold": gold}

    def __setstate__(self, state: dict[str, Any]) -> None:
        (settings, features), (references, tables, entailing) = state["_batch"], state["_gold"]
        as_they_are = settings._replace(tokenize="none", ignored=())
        whole = objects.gather(as_they_are, None, references, tables, entailing, "per_example")
        batch = Job(as_they_are, objects.read).batch(whole, True)
        self._prepare(batch, reference_locator(whole.parts), references is None)
        batch.settings, batch.features = settings, features
        vars(self).update(state, _batch=batch, _gold=self._gold)

    def _prepare(self, batch: Batch, locate: Locate, may_lack: bool) -> None:
        """References that the caller did not give may be in the records, or there may be none."""
        references = list(batch.references.values())
        has_references = not may_lack or any(x.has_words or x.has_ids for x in references)
        if not has_references:
            if batch.settings.bleu:
                raise InputError("BLEU needs references")
            batch.references.clear()
            batch.settings = batch.settings._replace(lambda_weight=1.0)
        #: Until a call has shown that the predictions are prepared too.
        self._gold_looks: dict[str, Looks] | None = None
        if batch.settings.tokenize == "auto":
            self._gold_looks = {name: Looks.of(some) for name, some in inputs_of(batch).items()}
        self._batch, self._kinds = batch, batch.kinds()
        self._gold = batch.prepare(locate if has_references else None)
        self._gold.describe(0)  # which keeps each example's digest, so that no later call writes
        self._signature = batch.settings.signature(bool(batch.precision_tables), has_references)

    def _check_prepared(self, texts: Items) -> None:
        inputs = {"the predictions": [self._column(texts.cut(0, SAMPLE))]}
        case_counts = not self._batch.settings.convention.lower_case
        name, reason = choose_tokeniser(inputs, case_counts, self._gold_looks)
        if reason:
            raise InputError(
                f"{reason}, but this Scorer's gold side is prepared text. Make it with "
                f"tokenize={name!r} to tokenise all of it, or tokenize='none' to score it as it is"
            )
        self._gold_looks = None

    def _column(self, texts: Items) -> Column:
        column = Column(*token_rules(self._batch.settings, "predictions"))
        fill(column, texts.error, column.add_texts, texts.values)
        check_kinds(column, self._kinds)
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
