from array import array
from collections.abc import Callable
from typing import Any, TypeAlias

from numpy.typing import NDArray

_Ints: TypeAlias = array[int] | NDArray[Any]

class Aligner:
    def __init__(
        self,
        exact: bool,
        restarts: int,
        budget: int,
        seed: int,
        multiplies: bool,
        poll: Callable[[], None],
        widest: int = 2,
    ) -> None: ...
    def align(
        self,
        triples: _Ints,
        extents: _Ints,
        pairs: _Ints | None = None,
        searches: list[tuple[list[int], int, int]] | None = None,
        sentences: tuple[_Ints, _Ints] | None = None,
        priorities: bytes | bytearray | _Ints | None = None,
    ) -> tuple[array[int], array[int], array[int], array[int]]: ...

def total(counts: array[int]) -> int: ...
