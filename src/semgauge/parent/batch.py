"""The columns of tokens for a run of examples, whatever they were read from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from semgauge._kernels.parent import Column, Gold, Tables
from semgauge.errors import InputError, ItemError
from semgauge.parent.settings import Settings
from semgauge.parent.tokenisers import named_tokeniser, tokens_by, without_markers

Locate = Callable[[int, str], InputError]  # (index, cause) -> an error that names the place

TOTTO_REFERENCES = 3


def fill(column: Column, locate: Locate, add: Callable[..., None], *arguments: Any) -> None:
    """Call one of a column's `add` methods, and give any fault its place."""
    before = len(column)
    try:
        add(*arguments)
    except ItemError as error:
        raise locate(len(column) - before, error.cause) from None


def token_rules(settings: Settings, side: str) -> tuple[Any, Any, tuple[str, ...], bool]:
    """A `Column`'s first arguments, for the side "tables", "references" or "predictions"."""
    tokenize, is_totto = settings.tokenize, settings.convention.totto_tokens
    splits_lists = tokenize != "auto" and tokenize != "none"
    if not (splits_lists or is_totto or settings.ignored):
        return None, None, (), False
    tokeniser, ignored = None, settings.ignored or ()
    rewrite: Any = None
    if is_totto:
        from semgauge.parent import moses

        steps = {"references": moses.detokenised, "predictions": moses.detokenised_prediction}
        tokeniser, rewrite = named_tokeniser("13a"), steps.get(side)
    elif callable(tokenize):
        rewrite = partial(tokens_by, tokenize, side == "tables")
    elif splits_lists:
        tokeniser = named_tokeniser(tokenize)
    markers = [token for token in ignored if token[:1] + token[-1:] in ("<>", "[]")]
    if markers and side != "tables":
        rewrite = partial(without_markers, markers, rewrite)
    return tokeniser, rewrite, ignored, splits_lists


def check_kinds(predictions: Column, gold: tuple[bool, bool]) -> None:
    """Token ids can match no word. `gold` is what `Batch.kinds` gives."""
    if gold[0] if predictions.has_ids else gold[1] and predictions.has_words:
        kinds = ("token ids", "text") if predictions.has_ids else ("text", "token ids")
        raise InputError("the predictions are {}, but the gold data is {}".format(*kinds))


class Batch:
    """Readers add examples to the columns, and then `prepare` makes the Gold."""

    def __init__(self, settings: Settings, explains: bool = False) -> None:
        self.settings = settings
        self.with_attributes = explains or settings.has_functions or settings.counts is not None
        self.tables = Tables(*token_rules(settings, "tables"), self.with_attributes)
        self.precision_tables: Tables | None = None
        self.references: dict[str, Column] = {}
        self.predictions: dict[str, Column] = {}  # a column for each system
        self.features: list[Mapping[str, Any]] = []  # of each example, if it is a data set's record

    def table_column(self, role: str) -> Tables:
        if role == "tables":
            return self.tables
        if self.precision_tables is None:
            rules = token_rules(self.settings, "tables")
            self.precision_tables = Tables(*rules, self.with_attributes)
        return self.precision_tables

    def add_tables(self, role: str, tables: Iterable[Any]) -> None:
        if self.settings.convention.totto_tokens:
            from semgauge.parent.moses import detokenised_table

            tables = map(detokenised_table, tables)
        self.table_column(role).add_tables(tables)

    def reference_column(self, role: str) -> Column:
        if role not in self.references:
            self.references[role] = Column(*token_rules(self.settings, "references"))
        return self.references[role]

    def system_column(self, role: str) -> Column:
        if role not in self.predictions:
            self.predictions[role] = Column(*token_rules(self.settings, "predictions"))
        return self.predictions[role]

    def kinds(self) -> tuple[bool, bool]:
        """Whether the gold side has text, and whether it has ids. A table may well be numbers."""
        has_words, has_ids = self.tables.has_words, False
        for column in self.references.values():
            has_words, has_ids = has_words or column.has_words, has_ids or column.has_ids
        return has_words, has_ids

    def prepare(self, locate_reference: Locate | None) -> Gold:
        """This uses up the reference columns. With no `locate_reference`, none is needed."""
        convention = self.settings.convention
        kinds = self.kinds()
        for predictions in self.predictions.values():
            check_kinds(predictions, kinds)
        references = tuple(self.references.values())
        self.references.clear()
        support: tuple[Column, ...] = ()
        if self.precision_tables is not None:
            support = (self.precision_tables,)
        if convention.lower_case:
            for column in (self.tables, *support, *references):
                column.lower()
        attributes = (self.precision_tables or self.tables).attributes
        if self.settings.counts is not None and attributes is not None:
            support += (attributes.joined(),)
        padding = None
        if convention.totto_tokens and locate_reference:
            padding = Column(*token_rules(self.settings, "predictions"))
            padding.add_texts([""])
        try:
            return Gold(
                self.tables,
                references,
                support,
                self.precision_tables is None,
                padding,
                TOTTO_REFERENCES if padding else 0,
                locate_reference is not None,
            )
        except ItemError as error:
            raise locate_reference(error.index, error.cause) from None  # type: ignore[misc]
