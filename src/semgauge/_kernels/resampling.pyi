import numpy as np
from numpy.typing import NDArray

def resample_sums(
    values: NDArray[np.float64],
    sizes: NDArray[np.int64],
    sums: NDArray[np.float64],
    seed: int,
    flip_signs: bool,
) -> None: ...
