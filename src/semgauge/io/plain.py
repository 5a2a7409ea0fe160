"""Hands data over to other programs: as plain values that JSON can hold, or as a data frame."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any

from semgauge.errors import SemgaugeError

_PLAIN = {str, int, type(None)}


def plain(value: Any) -> Any:
    """As dicts, lists, strings and numbers, with None for what JSON cannot hold."""
    if isinstance(value, float):
        return float(value) if isfinite(value) else None
    if isinstance(value, dict) or hasattr(value, "_asdict"):
        members = value if isinstance(value, dict) else value._asdict()
        return {key: plain(member) for key, member in members.items()}
    if hasattr(value, "tolist"):  # a column of numbers, or one of numpy's scalars
        values = value.tolist()
        return values if isinstance(values, list) and isfinite(sum(values)) else plain(values)
    if isinstance(value, list | tuple):
        return list(value if set(map(type, value)) <= _PLAIN else map(plain, value))
    return value


def data_frame(data: Mapping[str, Any] | Sequence[Any], **options: Any) -> Any:
    try:
        import pandas as pd
    except ImportError:
        raise SemgaugeError("a data frame needs pandas: `pip install pandas`") from None
    return pd.DataFrame(data, **options)
