"""PARENT (Dhingra et al. 2019): scores table-to-text output against references and the table."""

from typing import TYPE_CHECKING

from semgauge.parent.api import explain, score, score_files, score_systems
from semgauge.parent.explanation import Explanation
from semgauge.parent.result import ParentResult

if TYPE_CHECKING:
    from semgauge.parent.compat import parent
    from semgauge.parent.matrix import pairwise
    from semgauge.parent.scorer import Scorer

__all__ = [
    "Explanation",
    "ParentResult",
    "Scorer",
    "explain",
    "pairwise",
    "parent",
    "score",
    "score_files",
    "score_systems",
]
_LOADED_ON_DEMAND = {"Scorer": "scorer", "pairwise": "matrix", "parent": "compat"}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _LOADED_ON_DEMAND:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    found = globals()[name] = getattr(import_module(f"{__name__}.{_LOADED_ON_DEMAND[name]}"), name)
    return found
