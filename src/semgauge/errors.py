"""The errors that semgauge raises."""

from __future__ import annotations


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
