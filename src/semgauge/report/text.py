"""Makes users' text fit to show."""

from __future__ import annotations

import re
from unicodedata import combining, east_asian_width

_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")
_ELLIPSIS = "\N{HORIZONTAL ELLIPSIS}"


def one_line(text: str) -> str:
    """With no line break, and nothing that drives a terminal, breaks XML or cannot be encoded."""
    return _CONTROLS.sub(" ", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def width(text: str) -> int:
    """In a terminal's columns, of which a Chinese character takes two."""
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(x) in "WF" else not combining(x) for x in text)


def shortened(text: str, most: int) -> str:
    """One line of at most this width. Prose loses its end.

    A name, which has no spaces, loses its middle: names often differ only in how they end.
    """
    text = one_line(text if len(text) < 4 * most else text[: 2 * most] + text[-2 * most :])
    kept, whole = min(most, len(text)), text
    while width(text) > most:
        kept -= 1
        end = 0 if " " in whole else kept // 2
        text = whole[: kept - end] + _ELLIPSIS + whole[len(whole) - end :]
    return text


def file_stem(text: str) -> str:
    """As the name of one file."""
    return re.sub(r"[^\w.+-]+", "_", text).strip(".")[:60] or "_"
