"""What the results of all metrics have in common."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from semgauge import __version__


def make_signature(metric: str, settings: dict[str, object]) -> str:
    """One line that names the version and every setting that affects the score."""
    fields = "|".join([f"{name}:{value}" for name, value in settings.items()])
    return f"semgauge:{__version__}|metric:{metric}|{fields}"


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Corpus scores, which follow from read-only arrays with a value for each item."""

    metric: ClassVar[str]
    score_names: ClassVar[tuple[str, ...]] = ("precision", "recall", "f1")
    row_names: ClassVar[tuple[str, ...]]

    signature: str

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.setflags(write=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    def __len__(self) -> int:
        return len(getattr(self, self.row_names[0]))

    def __repr__(self) -> str:
        scores = ", ".join(f"{name}={value:.4f}" for name, value in self.scores.items())
        return f"{type(self).__name__}({scores}, items={len(self)}, signature={self.signature!r})"

    @property
    def scores(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.score_names}

    def to_dict(self) -> dict[str, Any]:
        """The whole result as plain values, which any JSON library can write."""
        return {
            "metric": self.metric,
            "signature": self.signature,
            "scores": self.scores,
            "items": {name: getattr(self, name).tolist() for name in self.row_names},
        }
