from array import array
from enum import IntEnum
from typing import cast

from semgauge._kernels.smatch.triples import TripleBuilder

class View(IntEnum):
    UNLABELED = cast(int, ...)
    WITHOUT_SENSES = cast(int, ...)
    REENTRANCIES = cast(int, ...)
    ARGUMENTS = cast(int, ...)

class Views:
    def __init__(self, reader: TripleBuilder, tests: int, golds: int, pairs: int) -> None: ...
    def graphs(self, view: View) -> tuple[array[int], array[int]]: ...
    def overlap(
        self, role: bytes | None = None, values: bool = False
    ) -> tuple[array[int], ...]: ...
    def names(self) -> dict[int, set[tuple[int, str]]]: ...
