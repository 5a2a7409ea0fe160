"""Makes users' text fit to show."""

from __future__ import annotations

import re

_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str) -> str:
    """With no line break, and nothing that drives a terminal, breaks XML or cannot be encoded."""
    return _CONTROLS.sub(" ", text)


def shortened(text: str, length: int) -> str:
    return one_line(text if len(text) <= length else text[: length - 1] + "\N{HORIZONTAL ELLIPSIS}")
