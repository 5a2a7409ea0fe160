import numpy as np
from numpy.typing import NDArray

BLOCK_SIZE: int

def add_draws(
    values: NDArray[np.float64], counts: NDArray[np.int64], seed: int, sums: NDArray[np.float64]
) -> None: ...
def add_subsets(values: NDArray[np.float64], seed: int, sums: NDArray[np.float64]) -> None: ...
