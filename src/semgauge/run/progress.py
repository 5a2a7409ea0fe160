"""A progress bar that appears, and is imported, only once a job has proved long."""

from __future__ import annotations

import sys
from time import monotonic
from typing import Any, Literal

from semgauge.errors import InputError
from semgauge.run.chunks import Chunk

ProgressStyle = bool | Literal["classic", "notebook"]

DELAY_SECONDS = 1.0


class Progress:
    """True draws a bar only on a terminal; "classic" and "notebook" draw theirs anywhere."""

    def __init__(self, style: ProgressStyle) -> None:
        if style not in (True, False, "classic", "notebook"):
            raise InputError(f"progress must be True, False, classic or notebook, not {style!r}")
        self._style = style
        self._due = monotonic() + DELAY_SECONDS
        self._bar: Any = None
        self._items = 0
        self._share = 0.0

    def advance(self, chunk: Chunk) -> None:
        self._items += chunk.size
        self._share += chunk.share
        total = max(self._items, round(self._items / self._share))
        if self._bar is not None:
            self._bar.total = total
            self._bar.update(chunk.size)
        elif self._style and monotonic() >= self._due:
            self._open(total)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _open(self, total: int) -> None:
        if self._style == "notebook":
            from tqdm.notebook import tqdm as notebook_bar

            self._bar = notebook_bar(total=total, initial=self._items, leave=False)
        elif self._style == "classic" or (sys.stderr and sys.stderr.isatty()):
            from tqdm import tqdm

            self._bar = tqdm(total=total, initial=self._items, leave=False)
        else:
            self._style = False
