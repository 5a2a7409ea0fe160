"""Decodes a whole file of JSON, and says where it is at fault."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import msgspec

from semgauge._kernels.lines import with_line_feeds
from semgauge.errors import InputError
from semgauge.io.inputs import past_limit

MAX_COMMAS = 100_000_000  # a value of two bytes can take sixty in memory


# Python's json module writes these for floats that are not finite. Strings are passed over.
_NOT_FINITE = rb'("[^"\\]*(?:\\.[^"\\]*)*")|NaN|-?Infinity'


def decode_leniently(decode: Callable[[bytes], Any], data: bytes, stand_in: bytes = b"null") -> Any:
    """NaN and Infinity are read as `stand_in`. With `b"[]"`, one that is needed is an error."""
    try:
        return decode(data)
    except msgspec.DecodeError:
        if b"NaN" not in data and b"Infinity" not in data:
            raise
    return decode(re.sub(_NOT_FINITE, lambda found: found[1] or stand_in, data))


def decode_json(
    data: bytes,
    source: str,
    decode: Callable[[bytes], Any],
    expected: str,
    stand_in: bytes | None = b"null",
) -> Any:
    """See `decode_leniently` for `stand_in`; None refuses NaN and Infinity."""
    if len(data) > 2 * MAX_COMMAS and data.count(b",") > MAX_COMMAS:
        raise past_limit("the file", MAX_COMMAS, "values", source)
    try:
        return decode_leniently(decode, data, stand_in) if stand_in else decode(data)
    except msgspec.ValidationError as error:
        raise InputError(f"expected {expected}: {error}", source) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply", source) from None
    except msgspec.DecodeError as error:
        place = re.search(r"\(byte (\d+)\)", str(error))
        offset = int(place[1]) if place else len(data.rstrip())
        near = data[max(offset - 25, 0) : offset + 15].decode("utf-8", "ignore")
        cause = f"this is not valid JSON, near {near!r}: {error}"
        raise InputError(cause, source, with_line_feeds(data[:offset]).count(b"\n") + 1) from None
