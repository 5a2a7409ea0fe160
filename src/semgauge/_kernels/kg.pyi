from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

class FieldReader:
    def read(self, data: bytes, starts: array[int], delimiter: int) -> None: ...
    def result(self) -> tuple[list[str], array[int]]: ...

def rank_rows(
    scores: NDArray[np.floating[Any]],
    targets: NDArray[np.int64],
    known_bounds: NDArray[np.int64],
    known: NDArray[np.int64],
    out: NDArray[np.int64],
    widest: int = 2,
) -> None: ...
