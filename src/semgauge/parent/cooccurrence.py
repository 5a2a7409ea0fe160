"""Loads the counts behind co-occurrence entailment."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from typing import Annotated
from unicodedata import normalize

import msgspec

from semgauge._kernels.parent import Cooccurrence
from semgauge.errors import InputError, ItemError
from semgauge.io.blocks import read_whole
from semgauge.io.inputs import FilePath, source_name
from semgauge.io.json_input import decode_json

_EXPECTED = "a JSON object of counts"
_COUNTS = dict[str, Annotated[float, msgspec.Meta(ge=0, le=1e300)]]


def load_counts(given: FilePath | Mapping[str, float] | None) -> tuple[Cooccurrence, str]:
    """With a checksum of them."""
    if given is None:
        raise InputError("co-occurrence entailment needs cooccurrence_counts")
    source = "cooccurrence_counts" if isinstance(given, Mapping) else source_name(given)
    try:
        if isinstance(given, Mapping):
            counts = msgspec.convert(dict(given), _COUNTS)
        else:
            decode = msgspec.json.Decoder(_COUNTS).decode
            counts = decode_json(read_whole(given), source, decode, _EXPECTED, None)
        checksum = zlib.crc32(msgspec.json.encode(counts, order="sorted"))
        if not "".join(counts).isascii():
            counts = {normalize("NFC", key): count for key, count in counts.items()}
        return Cooccurrence(counts), f"{checksum:08x}"
    except msgspec.MsgspecError as error:
        raise InputError(f"expected {_EXPECTED}: {error}", source) from None
    except ItemError as error:
        raise InputError(error.cause, source) from None
