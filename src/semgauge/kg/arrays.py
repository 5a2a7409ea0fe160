"""Takes arrays and tensors from the caller, and numbers their distinct values."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semgauge.errors import InputError
from semgauge.stats.arrays import Ints

BFLOAT16 = np.dtype([("bfloat16", np.int16)])  # numpy has none, so this holds the bits


def as_array(values: Any) -> NDArray[Any]:
    """A list, an array or a tensor as an array, copied only if it has to be."""
    if type(values).__name__ == "MaskedArray":
        raise InputError(
            "a masked array's mask would be lost; pass its data, and the mask as known="
        )
    if hasattr(values, "detach"):  # a PyTorch tensor, perhaps on a GPU
        values = values.detach().cpu()
        if str(values.dtype) == "torch.bfloat16":
            return np.asarray(values.view(sys.modules["torch"].int16)).view(BFLOAT16)
        if values.is_floating_point() and values.element_size() == 1:
            values = values.float()
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError("expected an array, but the rows differ in length") from None
    return array.view(BFLOAT16) if array.dtype.name == "bfloat16" else array  # as JAX has


def as_numbers(values: Any) -> NDArray[Any]:
    """`as_array`, in a type that numpy can compute with."""
    array = as_array(values)
    if array.dtype == BFLOAT16:
        return (array.view(np.int16).astype(np.int32) << 16).view(np.float32)
    return array


def distinct(keys: NDArray[Any]) -> NDArray[Any]:
    # np.unique hashes, which is several times slower than sorting here.
    keys = np.sort(keys, axis=None)
    return np.concatenate([keys[:1], keys[1:][keys[1:] != keys[:-1]]])


def coded(numbers: NDArray[Any]) -> tuple[Ints, Ints]:
    """The distinct numbers in order, and the place of each number among them."""
    if numbers.size and 0 <= numbers.min() <= numbers.max() < 8 * numbers.size:
        is_used = np.zeros(int(numbers.max()) + 1, bool)
        is_used[numbers] = True
        return np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[numbers]
    used = distinct(numbers)
    return used, used.searchsorted(numbers)
