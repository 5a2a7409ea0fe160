import numpy as np
from numpy.typing import NDArray

MOST_DRAWN_FROM: int

def add_draws(
    values: NDArray[np.float64],
    sizes: NDArray[np.int64],
    counts: NDArray[np.int64],
    seeds: NDArray[np.uint64],
    sums: NDArray[np.float64],
) -> None: ...
def add_subsets(
    values: NDArray[np.float64],
    sizes: NDArray[np.int64],
    seeds: NDArray[np.uint64],
    sums: NDArray[np.float64],
) -> None: ...
