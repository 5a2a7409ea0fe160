"""Types for results' annotations. Each is imported only if `typing.get_type_hints` asks for it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy import float64, int64
    from numpy.typing import NDArray

    from semgauge.report.subject import Tally
    from semgauge.report.table import Table
    from semgauge.run.archive import KeptInput
    from semgauge.stats import Measure, ScoredSet

    __all__ = ["KeptInput", "Measure", "NDArray", "ScoredSet", "Table", "Tally", "float64", "int64"]

_HOMES = {
    "float64": "numpy",
    "int64": "numpy",
    "NDArray": "numpy.typing",
    "Tally": "semgauge.report.subject",
    "Table": "semgauge.report.table",
    "KeptInput": "semgauge.run.archive",
    "Measure": "semgauge.stats",
    "ScoredSet": "semgauge.stats",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
