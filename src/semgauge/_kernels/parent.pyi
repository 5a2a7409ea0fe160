from array import array
from collections.abc import Callable, Iterable
from typing import Any

LETTER: int
NUMBER: int
POINT: int
DASH: int
SYMBOL: int

class Tokeniser:
    def __init__(
        self, kind_of: Callable[[str], int], lower: Callable[[str], str], is_13a: bool = False
    ) -> None: ...

class Column:
    def __init__(
        self,
        tokeniser: Tokeniser | None = None,
        rewrite: Callable[[str], str | list[Any]] | None = None,
        ignored: tuple[str, ...] = (),
        splits_lists: bool = False,
    ) -> None: ...
    def __len__(self) -> int: ...
    @property
    def has_ids(self) -> bool: ...
    @property
    def has_words(self) -> bool: ...
    def empty_examples(self, first: int) -> list[int]: ...
    def add_lines(self, data: bytes, starts: array[int], separator: bytes = b"") -> None: ...
    def add_texts(self, texts: list[Any], optional: bool = False) -> None: ...
    def add_text_lists(self, examples: list[Any]) -> None: ...
    def lower(self) -> None: ...
    def joined(self) -> Column: ...
    def tokens(self, example: int) -> list[str]: ...

class Tables(Column):
    def __init__(
        self,
        tokeniser: Tokeniser | None = None,
        rewrite: Callable[[str], str | list[Any]] | None = None,
        ignored: tuple[str, ...] = (),
        splits_lists: bool = False,
        with_attributes: bool = False,
    ) -> None: ...
    @property
    def attributes(self) -> Column | None: ...
    def add_tables(self, tables: Iterable[Any]) -> None: ...
    def add_pairs(self, tables: Iterable[Any], decode: Callable[[Any], Any]) -> None: ...
    def add_delimited(self, data: bytes, starts: array[int]) -> None: ...
    def add_boxes(self, data: bytes, starts: array[int]) -> None: ...
    def entries(self, example: int) -> list[list[list[str]]]: ...

class Gold:
    def __init__(
        self,
        tables: Column,
        references: tuple[Column, ...],
        support: tuple[Column, ...] = (),
        tables_support: bool = True,
        padding: Column | None = None,
        padded_count: int = 0,
        needs_references: bool = True,
    ) -> None: ...
    def __len__(self) -> int: ...
    def describe(
        self, first: int, examples: array[int] | None = None
    ) -> tuple[int, int, array[int]]: ...
    def references(self, index: int) -> list[list[str]]: ...

class Cooccurrence:
    def __init__(self, counts: dict[str, float]) -> None: ...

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
        bleu: bool,
        cooccurrence: Cooccurrence | None,
        poll: Callable[[], None],
    ) -> None: ...
    def score(
        self,
        predictions: Column,
        examples: array[int] | None = None,
        texts: array[int] | None = None,
    ) -> tuple[array[Any], ...]: ...

def survey(columns: Iterable[Column], examples: int) -> tuple[int, ...]: ...
def total_count(counts: array[int]) -> int: ...
def mean(values: array[float]) -> float: ...
