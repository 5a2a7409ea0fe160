from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

class FieldReader:
    def __init__(self, width: int) -> None: ...
    def read(self, data: bytes, starts: array[int], delimiter: int) -> None: ...
    def add_names(self, names: Iterable[Any]) -> bool: ...
    def add_characters(self, names: NDArray[np.int32]) -> None: ...
    def result(self) -> tuple[list[str], array[int]]: ...

def rank_rows(
    scores: NDArray[Any],
    targets: NDArray[np.int64],
    known_bounds: NDArray[np.int64],
    known: NDArray[np.int64],
    out: NDArray[np.int64],
    widest: int = 2,
    infinity: int = 0,
) -> None: ...
