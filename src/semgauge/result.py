"""What the results of all metrics have in common."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn

from semgauge import __version__

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Columns = Sequence[array[Any]]  # of equal length: a row for each item

_DTYPES = {"d": "float64", "i": "int32", "q": "int64"}


def make_signature(metric: str, settings: dict[str, object]) -> str:
    """One line that names the version and every setting that affects the score."""
    fields = "|".join([f"{name}:{value}" for name, value in settings.items()])
    return f"semgauge:{__version__}|metric:{metric}|{fields}"


def concatenate(pieces: Iterable[Columns]) -> Columns:
    """The rows of several chunks, one after another. The first piece is extended in place."""
    whole, *others = pieces
    for piece in others:
        for column, more in zip(whole, piece, strict=True):
            column.extend(more)
    return whole


def view(column: array[Any]) -> NDArray[Any]:
    """A read-only numpy array. numpy is imported only now, since a command can do without it."""
    import numpy as np

    return np.frombuffer(memoryview(column).toreadonly(), _DTYPES[column.typecode])


class Result:
    """Corpus scores, which follow from a row of numbers for each item. It cannot be changed."""

    metric: ClassVar[str]
    score_names: ClassVar[tuple[str, ...]] = ("precision", "recall", "f1")
    column_names: ClassVar[tuple[str, ...]]

    signature: str
    _columns: Columns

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

    @property
    def scores(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.score_names}

    def to_dict(self) -> dict[str, Any]:
        """The whole result as plain values, which any JSON library can write."""
        columns = zip(self.column_names, self._columns, strict=True)
        return {
            "metric": self.metric,
            "signature": self.signature,
            "scores": self.scores,
            "items": {name: column.tolist() for name, column in columns},
        }
