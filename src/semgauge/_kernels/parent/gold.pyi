from array import array

from semgauge._kernels.parent.column import Column

class Gold:
    def __init__(
        self,
        tables: Column,
        references: tuple[Column, ...],
        support: tuple[Column, ...] = (),
        tables_support: bool = True,
        padding: Column | None = None,
        padded_count: int = 0,
    ) -> None: ...
    def __len__(self) -> int: ...
    def describe(
        self, first: int, examples: array[int] | None = None
    ) -> tuple[int, array[int]]: ...
    def references(self, index: int) -> list[list[str]]: ...
