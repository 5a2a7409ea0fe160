from typing import Any

import numpy as np
from numpy.typing import NDArray

def rank_rows(
    scores: NDArray[np.floating[Any]],
    targets: NDArray[np.int64],
    known_bounds: NDArray[np.int64],
    known: NDArray[np.int64],
    out: NDArray[np.int64],
    widest: int = 2,
) -> None: ...
