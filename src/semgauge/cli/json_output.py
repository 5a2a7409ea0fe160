"""Writes JSON. It is UTF-8, whatever the terminal's encoding."""

import re

import msgspec

from semgauge.cli.streams import write
from semgauge.io.output import write_whole


def to_json(value: object) -> bytes:
    """With a line end. The control characters that JSON allows are escaped too, for terminals."""
    data = msgspec.json.encode(value) + b"\n"
    data = data.replace(b"\x7f", rb"\u007f")
    return re.sub(rb"\xc2([\x80-\x9f])", lambda found: rb"\u00%02x" % found[1][0], data)


def write_json(path: str, value: object) -> None:
    write_whole(path, to_json(value))


def print_json(value: object) -> None:
    write(to_json(value))
