"""The flags and the printing that the commands share."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable
from typing import Any, TextIO

from semgauge.errors import InputError, SemgaugeError


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--n_jobs", "--jobs", type=int, metavar="N", help="workers (default, or below 0: all CPUs)"
    )
    parser.add_argument(
        "--json", action="store_true", help="print the whole result as JSON, with each item's row"
    )


def add_explain_argument(parser: argparse.ArgumentParser, item: str) -> None:
    parser.add_argument(
        "--explain",
        nargs="*",
        type=_item_index,
        metavar="N",
        help=f"explain these {item}s, counted from 1 (no number: all of them)",
    )


def add_figure_formats(parser: argparse.ArgumentParser) -> None:
    formats = ["png", "pdf", "svg"]
    parser.add_argument(
        "--figure-formats", nargs="+", choices=formats, default=formats[:1], help="default: png"
    )


def explained(options: argparse.Namespace) -> bool | list[int]:
    return options.explain is not None and (options.explain or True)


def print_lines(lines: Iterable[str], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    text = "".join([line + os.linesep for line in lines])
    _write(stream, text.encode(stream.encoding, "backslashreplace"))


def to_json(value: Any) -> bytes:
    import msgspec

    return msgspec.json.encode(value) + b"\n"


def write_json(path: str, value: Any, inputs: Iterable[str | None]) -> None:
    from semgauge.output import write_whole

    refuse_overwriting(path, inputs)
    write_whole(path, to_json(value))


def refuse_overwriting(path: str, inputs: Iterable[str | None]) -> None:
    for given in inputs if os.path.isfile(path) else ():
        if given and os.path.exists(given) and os.path.samefile(given, path):
            raise InputError("the output would overwrite this input", path)


def print_json(value: Any) -> None:
    """JSON is UTF-8, whatever the terminal's encoding."""
    _write(sys.stdout, to_json(value))


def note(message: str) -> None:
    print(message, file=sys.stderr)


def _item_index(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a number from 1, not {text!r}")
    return int(text) - 1


def _write(stream: TextIO, data: bytes) -> None:
    try:
        stream.flush()
        stream.buffer.write(data)
        stream.buffer.flush()
    except OSError as error:
        # Python would try to flush the stream again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        raise SemgaugeError(f"cannot write the output: {error.strerror}") from None
