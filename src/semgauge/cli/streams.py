"""Writes to standard output and standard error, either of which may be closed or full."""

from __future__ import annotations

import os
import re
import sys
from itertools import islice

from semgauge.errors import SemgaugeError

TYPE_CHECKING = False  # importing `typing` would slow `semgauge --help`
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TextIO


def print_lines(lines: Iterable[str], encoding: str | None = None) -> None:
    """Some at a time, so that a generator's are never all in memory."""
    rest = iter(lines)
    while some := list(islice(rest, 4096)):
        write(_encoded(some, encoding or getattr(sys.stdout, "encoding", "utf-8")))


def write(data: bytes) -> None:
    if sys.stdout is None:
        raise SemgaugeError("cannot write the output: standard output is closed")
    if isinstance(error := _send(sys.stdout, data), BrokenPipeError):
        raise error
    if error:
        raise SemgaugeError(f"cannot write the output: {error.strerror}")


def note(*lines: str) -> None:
    """To standard error. If that fails there is nowhere to say so, and the scores still stand."""
    if sys.stderr is not None:
        _send(sys.stderr, _encoded(lines, sys.stderr.encoding))


def _encoded(lines: Iterable[str], encoding: str) -> bytes:
    """Control characters are spelled out, since users' text must not drive a terminal."""
    text = "".join([line + "\n" for line in lines])
    if not text.replace("\n", "").replace("\t", "").isprintable():
        text = re.sub("[\0-\b\v-\x1f\x7f-\x9f]", lambda found: f"\\x{ord(found[0]):02x}", text)
    return text.replace("\n", os.linesep).encode(encoding, "backslashreplace")


def _send(stream: TextIO, data: bytes) -> OSError | None:
    try:
        stream.flush()
        rest = memoryview(data)
        while rest:  # an unbuffered stream may take only a part
            rest = rest[stream.buffer.write(rest) :]
        stream.buffer.flush()
    except OSError as error:
        # Python would try to flush the stream again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return error
    return None
