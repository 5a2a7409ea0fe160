"""What the results of all metrics have in common."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from math import isfinite
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NoReturn, TypeVar

from semgauge import __version__
from semgauge.errors import InputError
from semgauge.options import whole_number

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from semgauge.report.table import Table
    from semgauge.run.archive import KeptInput

    Columns = Sequence[array[Any]]  # of equal length: a row for each item

Why = TypeVar("Why")

FORMAT_VERSION = 1  # of `to_dict()`, which users store; docs/format.md describes it
_PLAIN = {str, int, type(None)}
_DTYPES = {"d": "float64", "i": "int32", "q": "int64"}


def make_signature(metric: str, settings: dict[str, object]) -> str:
    """One line that names the version and every setting that affects the score."""
    fields = "|".join([f"{name}:{value}" for name, value in settings.items()])
    return f"semgauge:{__version__}|metric:{metric}|{fields}"


def signature_settings(signature: str) -> dict[str, str]:
    """Its fields, less the version."""
    return dict(field.partition(":")[::2] for field in signature.split("|")[1:])


def concatenate(pieces: Iterable[Columns]) -> Columns:
    """The rows of several chunks, one after another. The first piece is extended in place."""
    whole, *others = pieces
    for piece in others:
        for column, more in zip(whole, piece, strict=True):
            column.extend(more)
    return whole


def merge(pieces: Iterable[Mapping[int, Any]]) -> dict[int, Any]:
    """What several chunks have by index."""
    return {index: value for piece in pieces for index, value in piece.items()}


def view(column: array[Any]) -> NDArray[Any]:
    """A read-only numpy array. numpy is imported only now, since a command can do without it."""
    import numpy as np

    return np.frombuffer(memoryview(column).toreadonly(), _DTYPES[column.typecode])


class Result:
    """Corpus scores, which follow from a row of numbers for each item. It cannot be changed."""

    metric: str
    score_names: ClassVar[tuple[str, ...]] = ("precision", "recall", "f1")
    column_names: ClassVar[tuple[str, ...]]

    signature: str
    _columns: Columns
    _digest: int | None = None

    def __init__(self, signature: str, columns: Columns, **details: Any) -> None:
        """`details` are the attributes that a metric declares, where not their defaults."""
        vars(self).update(details, signature=signature, _columns=columns)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    __delattr__ = __setattr__

    def __len__(self) -> int:
        return len(self._columns[0])

    def __repr__(self) -> str:
        scores = ", ".join(f"{name}={value:.4f}" for name, value in self.scores.items())
        return f"{type(self).__name__}({scores}, items={len(self)}, signature={self.signature!r})"

    def _repr_html_(self) -> str:
        return self.table().to_html()

    @property
    def scores(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.score_names}

    @property
    def gold_digest(self) -> str:
        """Equal for results on the same gold data, however that was laid out; "" if not known."""
        return "" if self._digest is None else f"{self._digest % 2**64:016x}"

    def table(self) -> Table:
        """The corpus scores."""
        from semgauge.report.cells import Score
        from semgauge.report.table import Table

        rows: list[Any] = [(name, Score(value)) for name, value in self.scores.items()]
        return Table(f"{len(self):,} items", ["score", self.metric], rows, note=self.signature)

    def item_columns(self) -> dict[str, array[Any]]:
        """The numbers alone, with no text unpacked and no need of numpy."""
        return dict(zip(self.column_names, self._columns, strict=True))

    def contents(self) -> dict[str, Any]:
        """What `to_dict` gives, with columns not yet turned into lists."""
        return {
            "format_version": FORMAT_VERSION,
            "metric": self.metric,
            "signature": self.signature,
            "gold_digest": self.gold_digest,
            "scores": self.scores,
            "items": self.item_columns(),
        }

    def to_dict(self) -> dict[str, Any]:
        """The whole result as plain values, which any JSON library can write."""
        return plain(self.contents())  # type: ignore[no-any-return]

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each item."""
        from semgauge.report.table import data_frame

        whole = self.contents()
        return data_frame(plain(whole.get("features", {}) | whole["items"]))


class ExplainedResult(Result, Generic[Why]):
    """A result that can say why an item got its score."""

    #: By index, for the items that the `explain` option asked for.
    explanations: Mapping[int, Why] = MappingProxyType({})
    _input: KeptInput | None = None

    def can_explain(self, index: int) -> bool:
        return self._input is not None or index in self.explanations

    def explain(self, index: int) -> Why:
        """Any item, if the result was scored with `keep_input`."""
        index = whole_number("index", index, 0, len(self) - 1)
        if index in self.explanations:
            return self.explanations[index]
        if self._input is None:
            raise InputError("to explain an item afterwards, score with keep_input=True")
        archive, explain, system = self._input
        with suppress(InputError):  # it was read without a fault before
            row, explanation = explain(archive.item(index), system)
            if row == [column[index] for column in self._columns]:
                return explanation  # type: ignore[no-any-return]
        raise InputError(f"the input of item {index + 1} has changed since it was scored")


def systems_dict(results: Mapping[str, Result]) -> dict[str, Any]:
    """What `--json` prints: one system's result, or those of several by name."""
    systems = {name: result.to_dict() for name, result in results.items()}
    if len(systems) == 1:
        return systems.popitem()[1]
    return {"format_version": FORMAT_VERSION, "systems": systems}


def plain(value: Any) -> Any:
    """As dicts, lists, strings and numbers, with None for what JSON cannot hold."""
    if isinstance(value, float):
        return float(value) if isfinite(value) else None
    if isinstance(value, dict) or hasattr(value, "_asdict"):
        members = value if isinstance(value, dict) else value._asdict()
        return {key: plain(member) for key, member in members.items()}
    if hasattr(value, "tolist"):  # a column of numbers
        values = value.tolist()
        return values if isfinite(sum(values)) else list(map(plain, values))
    if isinstance(value, list | tuple):
        return list(value if set(map(type, value)) <= _PLAIN else map(plain, value))
    return value
