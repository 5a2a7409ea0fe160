"""What the results of all metrics have in common. docs/guides/new-metric.md adds one."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from types import MappingProxyType
from typing import Any, ClassVar, Generic, NoReturn, TypeVar

from semgauge import METRICS, __version__
from semgauge.errors import InputError
from semgauge.options import whole_number
from semgauge.results import lazy

Columns = Sequence[Any]  # arrays of equal length: a row for each item
Why = TypeVar("Why")

FORMAT_VERSION = 1  # of `to_dict()`, which users store; docs/format.md describes it
#: Each subclass of `Result` by its `metric`, which is how a stored result finds its class.
RESULT_TYPES: dict[str, type[Result]] = {}
_DTYPES = {"d": "float64", "i": "int32", "q": "int64"}


def make_signature(metric: str, settings: Mapping[str, object]) -> str:
    """One line that names the version and every setting that affects the score."""
    fields = "".join([f"|{name}:{value}" for name, value in settings.items()])
    return f"semgauge:{__version__}|metric:{metric}{fields}"


def signature_version(signature: str) -> str:
    return signature.partition("|")[0].removeprefix("semgauge:")


def signature_settings(signature: str) -> dict[str, str]:
    """A signature's fields, without the version."""
    return dict(field.partition(":")[::2] for field in signature.split("|")[1:])


def view(column: array[Any]) -> lazy.NDArray[Any]:
    """A read-only numpy array. numpy is imported only now, since a command can do without it."""
    import numpy as np

    return np.frombuffer(memoryview(column).toreadonly(), _DTYPES[column.typecode])


def copied(column: array[Any]) -> lazy.NDArray[Any]:
    """A writable numpy array, for users to change or to hand to torch."""
    return view(column).copy()


class Result:
    """One system's corpus scores, and the row of numbers for each item that they come from.

    A result cannot be changed. Each score is in `scores`, and is an attribute too: `result.f1`.

    A metric is a subclass that sets `metric`, and overrides what it needs of the methods from
    `measures` on. They are called for stored results too, so unless `is_stored` is false they may
    rely only on `contents()`, `column()`, `signature` and `gold_digest`.
    """

    metric: str  # in signatures and stored results
    title = ""  # in headings; by default `metric`
    noun = "item"
    main_score: str | None = None  # by default the first
    guest_scores: tuple[str, ...] = ()  # of another metric, so not headed by `title`
    column_names: tuple[str, ...]
    #: For a metric that gives its scores as properties, so that scoring needs no numpy.
    score_names: ClassVar[tuple[str, ...]] = ()

    signature: str
    is_stored = False
    _columns: Columns
    _digest: int | None = None
    _scores: Mapping[str, float] | None = None
    _texts: Sequence[str] = ()
    _features: Mapping[str, Sequence[Any]] = MappingProxyType({})

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "metric" in vars(cls):
            if cls.metric in (*METRICS, "scores") and not cls.__module__.startswith("semgauge."):
                raise InputError(f"semgauge has a metric named {cls.metric!r}; rename yours")
            RESULT_TYPES[cls.metric] = cls
            cls.title = vars(cls).get("title", cls.metric)

    def __init__(self, signature: str, columns: Columns, **details: Any) -> None:
        """`details` are further attributes. For a metric of your own, use `from_columns`."""
        vars(self).update(details, signature=signature, _columns=columns)

    @classmethod
    def from_columns(
        cls: type[Own],
        columns: Mapping[str, Iterable[float]],
        *,
        gold: Iterable[object],
        texts: Iterable[str] | None = None,
        features: Mapping[str, Iterable[Any]] | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> Own:
        """Make a result of your own metric.

        Args:
            columns: By name, a number for each item, or NaN for none. `measures` turns them into
                scores.
            gold: Each item's gold data or id, as JSON could hold it. Only its digest is kept, and
                results are compared only if theirs are equal.
            texts: What names each item in tables and on the page.
            features: By name, a number or a string for each item, to bucket by.
            settings: All that affects the scores. It goes into the signature.

        Raises:
            InputError: If the lists differ in length, or a column holds text or an infinity.

        Examples:
            >>> class Accuracy(Result):
            ...     metric = "accuracy"
            >>> Accuracy.from_columns({"correct": [1, 0, 1, 1]}, gold="abcd").correct
            0.75
        """
        from semgauge.results.own_columns import checked_columns

        numbers, details = checked_columns(columns, gold, texts, features or {}, cls.noun)
        scores: dict[str, float] = {}
        result = cls(make_signature(cls.metric, settings or {}), numbers, _scores=scores, **details)
        scores |= {x.name: x.score for some in result.scored_sets() for x in some.measures}
        return result

    @classmethod
    def restored(cls: type[Own], contents: dict[str, Any]) -> Own:
        """A result that has nothing but these contents, as if it had been stored."""
        result, items, scores = cls.__new__(cls), contents["items"], contents["scores"]
        vars(result).update(
            signature=contents["signature"] + "",
            gold_digest=str(contents["gold_digest"]),
            contents=contents.copy,
            column_names=tuple(items),
            is_stored=True,
            _columns=list(items.values()),
            _scores={name: float("nan" if x is None else x) for name, x in scores.items()},
            _texts=contents.get("texts", ()),
        )
        return result

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    __delattr__ = __setattr__

    def __getattr__(self, name: str) -> float:
        if not name.startswith("_") and not hasattr(type(self), name):
            with suppress(KeyError):
                return self._score_attributes()[name]
        return object.__getattribute__(self, name)  # type: ignore[no-any-return]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, self._score_attributes())]

    def __len__(self) -> int:
        return len(self._columns[0])

    def __repr__(self) -> str:
        scores = ", ".join(f"{name}={value:.4f}" for name, value in self.scores.items())
        return f"{type(self).__name__}({scores}, items={len(self)}, signature={self.signature!r})"

    def _repr_html_(self) -> str:
        return self.table().to_html()

    @property
    def scores(self) -> dict[str, float]:
        """The corpus scores, by name."""
        return dict(self._scores or {name: getattr(self, name) for name in self.score_names})

    @cached_property
    def gold_digest(self) -> str:
        """Equal for results on the same gold data, however that was laid out; "" if not known."""
        return "" if self._digest is None else f"{self._digest % 2**64:016x}"

    def table(self) -> lazy.Table:
        """The corpus scores, as a table that prints as text, Markdown or LaTeX."""
        from semgauge.report.cells import Score
        from semgauge.report.table import Table
        from semgauge.report.text import counted

        rows: list[Any] = [(name, Score(value)) for name, value in self.scores.items()]
        return Table(counted(len(self), "item"), ["score", self.title], rows, note=self.signature)

    def item_columns(self) -> dict[str, Any]:
        """Each column of numbers by its name, as it is stored. This needs no numpy."""
        return dict(zip(self.column_names, self._columns, strict=True))

    def column(self, name: str) -> lazy.NDArray[Any]:
        """A number for each item, as a numpy array of floats."""
        import numpy as np

        return np.asarray(self.item_columns()[name], np.float64)

    def contents(self) -> dict[str, Any]:
        """What `to_dict` gives, with columns not yet turned into lists."""
        kind = type(self)
        is_ours = kind.__module__.startswith("semgauge.")
        optional = {
            "features": dict(self._features),
            "texts": self._texts,
            "class": None if is_ours else f"{kind.__module__}.{kind.__name__}",
        }
        return {
            "format_version": FORMAT_VERSION,
            "metric": self.metric,
            "signature": self.signature,
            "gold_digest": self.gold_digest,
            "scores": self.scores,
            "items": self.item_columns(),
        } | {key: value for key, value in optional.items() if value}

    def to_dict(self) -> dict[str, Any]:
        """The whole result as plain values, which any JSON library can write and `load` reads."""
        from semgauge.io.plain import plain

        return plain(self.contents())  # type: ignore[no-any-return]

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each item."""
        from semgauge.io.plain import data_frame, plain

        whole = self.contents()
        return data_frame(plain(whole.get("features", {}) | whole["items"]))

    def measures(self) -> Sequence[lazy.Measure]:
        """How the columns add up to scores. By default, each column's mean is a score."""
        from semgauge.stats import Measure

        return [Measure.mean(name, self.column(name)) for name in self.column_names]

    def features(self) -> Mapping[str, Sequence[Any]]:
        """By name, a number or a string for each item, to bucket by."""
        return self.contents().get("features", {})  # type: ignore[no-any-return]

    def label(self, index: int) -> str:
        """An item's id or text, if it has one."""
        return self._texts[index] if self._texts else ""

    def item_view(self, index: int) -> Mapping[str, str]:
        """What the page shows of an item: texts by heading. Only a `Markup` is taken as HTML."""
        return {}

    def common_errors(self) -> Mapping[str, lazy.Tally]:
        """For the page, by heading: what the system most often gets wrong."""
        return {}

    def faults(self) -> dict[str, int]:
        """How many outputs are of each faulty kind, if any are."""
        contents = self.contents()
        return {kind: len(contents[kind]) for kind in ("empty", "broken") if contents.get(kind)}

    @classmethod
    def own_tables(cls, results: Mapping[str, Any]) -> dict[str, lazy.Table]:
        """By name, the metric's further tables of these systems. They follow the usual ones."""
        return {}

    def scored_sets(self) -> list[lazy.ScoredSet]:
        """The sets of items that are resampled. By default one, from the methods above."""
        from semgauge.stats.scored_set import plain_set

        parts = self.measures(), self.main_score, self.features(), self.label
        return [plain_set(self.noun, self.gold_digest, *parts)]

    def scoring_settings(self) -> dict[str, str | None]:
        """What must agree between a result and its baseline: by default, the whole signature.

        Add a setting that older signatures lack with its default, and give None for one that has
        had no part in these scores: that agrees with any value.
        """
        return dict(signature_settings(self.signature))

    def has_gold_of(self, other: Result) -> bool:
        """Whether both have the same gold items in one order. It is enough that either says so."""
        return self.gold_digest == other.gold_digest

    def aligned(self, reference: Result) -> Result:
        """This result with its items in the order of `reference`, if it has the same ones."""
        return self

    def _score_attributes(self) -> dict[str, float]:
        """Each score under its name, and in lower case with `_` for marks: `MRR@10` is `mrr_10`.

        A data set's, as `mc/spearman`, also goes by `spearman` if no other data set has that.
        """
        import re

        scores = self.scores if self._scores is None else self._scores
        endings = [name.rpartition("/")[2] for name in scores]
        named = {x: scores[n] for x, n in zip(endings, scores, strict=True) if endings.count(x) < 2}
        named |= scores
        return {re.sub(r"\W+", "_", n).strip("_").lower(): x for n, x in named.items()} | named


# Below its class, since a bound in quotes would be compiled, which slows every start-up.
Own = TypeVar("Own", bound=Result)


class ExplainedResult(Result, Generic[Why]):
    """A result that can say why an item got its score."""

    #: By index, for the items that the `explain` option asked for.
    explanations: Mapping[int, Why] = MappingProxyType({})
    _input: lazy.KeptInput | None = None

    def can_explain(self, index: int) -> bool:
        return self._input is not None or index in self.explanations

    def explain(self, index: int) -> Why:
        """Why this item, counted from 0, got its score. Score with `keep_input=True` first."""
        index = whole_number("index", index, 0, len(self) - 1)
        if index in self.explanations:
            return self.explanations[index]
        if self._input is None:
            raise InputError("to explain an item afterwards, score with keep_input=True")
        return next(self._input.explanations(self._columns, index, index + 1))  # type: ignore[no-any-return]

    def each_explanation(self) -> Iterator[tuple[int, Why]]:
        """Each explanation with its index: with `keep_input` every item's, made as they go."""
        if self._input is None or self.explanations:
            return iter(self.explanations.items())
        return enumerate(self._input.explanations(self._columns, 0, len(self)))

    def _tallied(
        self, count: Callable[[Iterable[Why]], Mapping[str, Counter[str]]], most: int
    ) -> dict[str, lazy.Tally]:
        """The commonest errors of all items, or of about `most` that are drawn at random."""
        from random import Random

        from semgauge.report.subject import Tally

        if self._input is None:
            return {}
        size = len(self)
        step = size if size <= most else max(most // 200, 1)  # neighbours are read together
        starts = range(0, size, step)
        drawn = sorted(Random(0).sample(starts, min(most // step, len(starts))))
        runs = [(start, min(start + step, size)) for start in drawn]
        counts = count(x for run in runs for x in self._input.explanations(self._columns, *run))
        items = sum(stop - start for start, stop in runs)
        return {name: Tally(some.most_common(5), items) for name, some in counts.items()}


def systems_dict(results: Mapping[str, Result]) -> dict[str, Any]:
    """What `--json` prints: one system's result, or those of several by name."""
    systems = {name: result.to_dict() for name, result in results.items()}
    if len(systems) == 1:
        return systems.popitem()[1]
    return {"format_version": FORMAT_VERSION, "systems": systems}
