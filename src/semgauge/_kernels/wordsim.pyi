from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

class VectorScanner:
    def __init__(
        self, keys: list[str], vectors: NDArray[np.float32], loose_key: Callable[[str], str]
    ) -> None: ...
    def found(self) -> list[int]: ...
    @property
    def kept(self) -> int: ...
    @property
    def rows(self) -> int: ...
    @property
    def lines(self) -> int: ...
    def scan_text(self, data: bytes, start: int) -> int: ...
    def scan_binary(self, data: bytes, start: int) -> int: ...

def cosines(
    vectors: NDArray[np.floating[Any]],
    firsts: NDArray[np.int64],
    seconds: NDArray[np.int64],
    squares: NDArray[np.float64],
    out: NDArray[np.float64],
) -> None: ...
