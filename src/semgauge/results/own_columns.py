"""Checks the columns that a user passes to `Result.from_columns`."""

from __future__ import annotations

import hashlib
import json
from array import array
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from semgauge.errors import InputError
from semgauge.io.plain import plain
from semgauge.run.chunks import as_list, check_counts


def checked_columns(
    columns: Mapping[str, Iterable[float]],
    gold: Iterable[object],
    texts: Iterable[str] | None,
    features: Mapping[str, Iterable[Any]],
    noun: str,
) -> tuple[list[array[float]], dict[str, Any]]:
    """The arguments of `Result.from_columns`, as a result's columns and its details."""
    numbers = {str(name): _numbers(f"the column {name!r}", columns[name]) for name in columns}
    golds = plain(list(gold))
    if not numbers or not golds:
        raise InputError("a result needs at least one column and one item")
    listed = {str(x): plain(list(as_list(f"features[{x!r}]", features[x]))) for x in features}
    labels = [] if texts is None else list(map(str, texts))
    counts = [("gold", len(golds)), *[("texts", len(labels))] * (texts is not None)]
    counts += [(repr(name), len(values)) for name, values in [*numbers.items(), *listed.items()]]
    check_counts(counts, f"{noun}s")
    try:
        digest = hashlib.sha256(json.dumps(golds, sort_keys=True).encode()).hexdigest()[:16]
    except TypeError as error:
        raise InputError(f"expected what JSON can hold: {error}", "gold") from None
    details = {"gold_digest": digest, "_texts": labels, "_features": listed}
    return list(numbers.values()), details | {"column_names": tuple(numbers)}


def _numbers(source: str, values: Iterable[float]) -> array[float]:
    try:
        is_array = isinstance(values, np.ndarray) and values.ndim == 1
        numbers = np.asarray(values, np.float64) if is_array else np.fromiter(values, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"expected a number for each item: {error}", source) from None
    if np.isinf(numbers).any():
        index = int(np.isinf(numbers).argmax())
        raise InputError(f"item {index + 1} is {numbers[index]}, which has no mean", source)
    return array("d", numbers.tobytes())
