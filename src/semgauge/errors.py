"""The errors that semgauge raises, and how it warns."""

from __future__ import annotations

import sys
import warnings


class SemgaugeError(Exception):
    """The base of every error that semgauge raises on purpose."""


class InputError(SemgaugeError, ValueError):
    """Input or an option that cannot be scored.

    `source` is the file, or the name of the argument; `line` counts from 1. Either may be None.
    """

    def __init__(self, cause: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause = cause
        self.source = source
        self.line = line

    def __str__(self) -> str:
        if self.source is None:
            return self.cause
        if self.line is None:
            return f"{self.source}: {self.cause}"
        return f"{self.source}, line {self.line}: {self.cause}"


class ItemError(Exception):
    """A kernel's complaint about an item. The caller knows where that came from, and says so."""

    def __init__(self, cause: str, index: int = 0) -> None:
        super().__init__(cause, index)
        self.cause = cause
        self.index = index


def warn(message: str) -> None:
    """The warning names the line of the user's code that made the call, however deep we are."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("semgauge."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
