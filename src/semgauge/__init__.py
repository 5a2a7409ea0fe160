"""Fast, exact evaluation of NLP systems.

    from semgauge import compare, kg, parent, smatch, wordsim

Importing this package imports no metric, so that each pays only for its own start-up.
"""

from semgauge.errors import InputError, SemgaugeError

TYPE_CHECKING = False  # importing `typing` would slow `semgauge --help`
if TYPE_CHECKING:
    from semgauge import kg, parent, smatch, wordsim
    from semgauge.results.comparison import Comparison, compare
    from semgauge.results.matching import check_baseline
    from semgauge.results.result import Result
    from semgauge.results.stored import load
    from semgauge.stats import Measure

__version__ = "0.2.0"
__all__ = [
    "Comparison",
    "InputError",
    "Measure",
    "Result",
    "SemgaugeError",
    "__version__",
    "check_baseline",
    "compare",
    "kg",
    "load",
    "parent",
    "smatch",
    "wordsim",
]

METRICS = ("smatch", "parent", "kg", "wordsim")
_HOMES = {
    "check_baseline": "results.matching",
    "load": "results.stored",
    "Measure": "stats",
    "Result": "results.result",
}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name in METRICS:
        return import_module(f"{__name__}.{name}")
    if name in __all__:
        home = _HOMES.get(name, "results.comparison")
        return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
