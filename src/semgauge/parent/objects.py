"""Reads examples that are given as Python objects."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping, Sized
from itertools import islice
from typing import Any, cast

from semgauge.errors import InputError
from semgauge.options import one_of
from semgauge.parent.batch import Batch, fill
from semgauge.run.chunks import SYSTEM, Chunk, Items, Part, as_list, whole_chunk

LAYOUTS = ("single", "per_example", "per_position")
EXAMPLE_SECONDS = 2e-6
_PLAIN = frozenset([list, tuple, str])
_SAMPLE = 64  # of the references, to tell their layout by


def gather(
    predictions: Any, references: Any, tables: Any, precision_tables: Any, layout: str | None
) -> Chunk:
    """All the inputs as one chunk. `predictions` is None when only the gold side is read."""
    parts = {"tables": Items("tables", as_list("tables", tables))}
    if precision_tables is not None:
        parts["precision_tables"] = Items(
            "precision_tables", as_list("precision_tables", precision_tables)
        )
    if predictions is not None:
        parts[SYSTEM] = prediction_items(predictions)
        predictions = parts[SYSTEM].values
    references = as_list("references", references)
    if layout is None:
        if not _PLAIN.issuperset(map(type, references)):
            references = [list(x) if isinstance(x, Iterator) else x for x in references]
        layout = _detect_layout(references, len(parts["tables"]), predictions or [])
    if one_of("references_layout", layout, LAYOUTS) == "per_position" and references:
        for position, texts in enumerate(references):
            name = f"references[{position}]"
            parts[name] = Items(name, as_list(name, texts))
    else:
        role = "reference_lists" if layout == "per_example" else "references"
        parts[role] = Items("references", references)
    return whole_chunk(parts, "examples", EXAMPLE_SECONDS)


def prediction_items(predictions: Any) -> Items:
    texts = as_list("predictions", predictions)
    sample = texts[:_SAMPLE]
    if all(map(_may_list_texts, sample)) and any(text[0].count(" ") > 1 for text in sample):
        cause = "each is a list of sentences; pass one string for each example, or its tokens"
        raise InputError(cause, "predictions")
    return Items("predictions", texts)


def read(parts: Mapping[str, Part], batch: Batch) -> None:
    for role, part in cast("Mapping[str, Items]", parts).items():
        if role == SYSTEM:
            column = batch.system_column(role)
            fill(column, part.error, column.add_texts, part.values)
        elif role.endswith("tables"):
            tables = batch.table_column(role)
            fill(tables, part.error, tables.add_tables, part.values)
        else:
            column = batch.reference_column(role)
            if role == "reference_lists":
                fill(column, part.error, column.add_text_lists, part.values)
            else:
                fill(column, part.error, column.add_texts, part.values, True)


def _detect_layout(references: list[Any], count: int, predictions: list[Any]) -> str:
    if not _holds_lists_of_texts(references, predictions):
        return "single"
    by_position = all(_is_list(texts) and len(texts) == count for texts in references)
    if len(references) != count:
        return "per_position" if by_position else "per_example"
    if by_position and count > 1:
        warnings.warn(
            f"references are {count} lists of {count} texts, and are read as a list per example; "
            "pass references_layout='per_example' or 'per_position' to say which they are",
            stacklevel=4,
        )
    return "per_example"


def _holds_lists_of_texts(references: list[Any], predictions: list[Any]) -> bool:
    """Tell lists of texts from token lists. A list of strings is texts if they have spaces."""
    strings = spaced = 0
    for reference in islice(filter(_is_list, references), _SAMPLE):
        members = list(islice(reference, _SAMPLE))
        try:
            if " " in "".join(members):
                spaced += sum(" " in member for member in members)
            strings += len(members) - members.count("")
        except TypeError:
            if any(map(_is_list, members)):
                return True
            spaced += sum(isinstance(member, str) and " " in member for member in members)
    if not spaced or 2 * spaced > strings:
        return spaced > 0
    if any(map(_is_list, predictions[:_SAMPLE])):
        return False  # beside token lists, these are token lists with a stray space
    cause = (
        "a few strings in these lists have spaces, so they may be tokens or texts; "
        "pass references_layout='single' for tokens, or 'per_example' or 'per_position' for texts"
    )
    raise InputError(cause, "references")


def _may_list_texts(text: Any) -> bool:
    """As a generator's n-best list does, even if n is 1."""
    if type(text) not in (list, tuple) or not text or not isinstance(text[0], str):
        return False
    return len(text) == 1 or " " in text[0] or " " in str(text[-1])


def _is_list(value: Any) -> bool:
    if type(value) is list:
        return True
    return not isinstance(value, str) and isinstance(value, Sized) and getattr(value, "ndim", 1) > 0
