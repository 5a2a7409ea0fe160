"""The columns of tokens for a run of examples, whatever they were read from."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from semgauge._kernels.parent import Column, Gold, Tables
from semgauge.errors import InputError, ItemError
from semgauge.parent import tokeniser
from semgauge.parent.settings import Settings

Locate = Callable[[int, str], InputError]  # (index, cause) -> an error that names the place

TOTTO_REFERENCES = 3


def fill(column: Column, locate: Locate, add: Callable[..., None], *arguments: Any) -> None:
    """Call one of a column's `add` methods, and give any fault its place."""
    before = len(column)
    try:
        add(*arguments)
    except ItemError as error:
        raise locate(len(column) - before, error.cause) from None


def prediction_column(settings: Settings) -> Column:
    return Column(tokeniser.tokenise_prediction if settings.convention.totto_tokens else None)


class Batch:
    """Readers add examples to the columns, and then `prepare` makes the Gold."""

    def __init__(self, settings: Settings, explains: bool) -> None:
        self.settings = settings
        self.with_attributes = explains or settings.has_functions or settings.counts is not None
        self._tokenise = tokeniser.tokenise if settings.convention.totto_tokens else None
        self.tables = Tables(self._tokenise, self.with_attributes)
        self.precision_tables: Tables | None = None
        self.references: dict[str, Column] = {}
        self.predictions: dict[str, Column] = {}  # a column for each system
        self.overlap: list[bool | None] = []  # ToTTo's `overlap_subset`

    def table_column(self, role: str) -> Tables:
        if role == "tables":
            return self.tables
        if self.precision_tables is None:
            self.precision_tables = Tables(self._tokenise, self.with_attributes)
        return self.precision_tables

    def reference_column(self, role: str) -> Column:
        if role not in self.references:
            self.references[role] = Column(self._tokenise)
        return self.references[role]

    def system_column(self, role: str) -> Column:
        self.predictions[role] = column = prediction_column(self.settings)
        return column

    @property
    def entailing_tables(self) -> Tables:
        return self.tables if self.precision_tables is None else self.precision_tables

    def prepare(self, locate_reference: Locate) -> Gold:
        """This uses up the reference columns."""
        convention = self.settings.convention
        references = tuple(self.references.values())
        self.references.clear()
        support: tuple[Column, ...] = ()
        if self.precision_tables is not None:
            support = (self.precision_tables,)
        if convention.lower_case:
            for column in (self.tables, *support, *references):
                column.lower()
        if self.settings.counts is not None and self.entailing_tables.attributes is not None:
            support += (self.entailing_tables.attributes.joined(),)
        padding = None
        if convention.totto_tokens:
            padding = Column(self._tokenise)
            padding.add_texts([tokeniser.NULL_TEXT])
        try:
            return Gold(
                self.tables,
                references,
                support,
                self.precision_tables is None,
                padding,
                TOTTO_REFERENCES if padding else 0,
            )
        except ItemError as error:
            raise locate_reference(error.index, error.cause) from None
