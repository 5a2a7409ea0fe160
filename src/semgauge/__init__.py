"""Fast, exact evaluation of NLP systems.

    from semgauge import kg, parent, smatch, wordsim

Importing this package imports no metric, so that each pays only for its own start-up.
"""

from semgauge.errors import InputError, SemgaugeError

__version__ = "0.1.0"
__all__ = ["InputError", "SemgaugeError", "__version__", "kg", "parent", "smatch", "wordsim"]


def __getattr__(name: str) -> object:
    if name in ("kg", "parent", "smatch", "wordsim"):
        from importlib import import_module

        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
