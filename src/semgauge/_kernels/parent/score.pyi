from array import array
from collections.abc import Callable

from semgauge._kernels.parent.column import Column
from semgauge._kernels.parent.cooccurrence import Cooccurrence
from semgauge._kernels.parent.gold import Gold

class Kernel:
    weigh: Callable[[int, int], list[float]] | None
    mention: Callable[[int, int], list[float]] | None
    trace: Callable[..., None] | None
    def __init__(
        self,
        gold: Gold,
        lambda_weight: float,
        smoothing: float,
        max_order: int,
        best_reference: bool,
        cooccurrence: Cooccurrence | None,
        poll: Callable[[], None],
    ) -> None: ...
    def score(
        self, predictions: Column, examples: array[int] | None = None
    ) -> tuple[array[float], array[float], array[float]]: ...

def mean(values: array[float]) -> float: ...
