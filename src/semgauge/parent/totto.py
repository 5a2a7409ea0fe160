"""Reads ToTTo's own examples."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import msgspec

from semgauge.errors import ItemError
from semgauge.parent.moses import may_change

_Entry = tuple[str, str]
_Fields = tuple[list[_Entry], list[str], Mapping[str, Any], list[_Entry]]  # of an `Example`
_SUBSETS = {"true": {"subset": "overlap"}, "false": {"subset": "non-overlap"}}


class _Cell(msgspec.Struct, gc=False):
    value: str
    is_header: bool = False


class _Annotation(msgspec.Struct, gc=False):
    final_sentence: str


class _Annotations(msgspec.Struct):  # as Hugging Face's `datasets` has them
    final_sentence: list[str]


class _Example(msgspec.Struct):
    table: list[list[_Cell]]
    highlighted_cells: list[tuple[int, int]]
    sentence_annotations: list[_Annotation] | _Annotations = []
    table_page_title: str | None = None
    table_section_title: str | None = None
    table_section_text: str | None = None
    overlap_subset: bool | str | None = None


decode = msgspec.json.Decoder(_Example).decode


def converted(record: Mapping[str, Any]) -> _Fields:
    try:
        return fields_of(msgspec.convert(record, _Example), False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise ItemError(f"expected a ToTTo example: {error}") from None


def fields_of(example: _Example, joins_cells: bool) -> _Fields:
    """Where only the precision table's tokens matter, `joins_cells` is quicker."""
    titles = _entries(
        page_title=example.table_page_title, section_title=example.table_section_title
    )
    cells = [cell for row in example.table for cell in row]
    if joins_cells:
        values = [cell.value for cell in cells]
        apart = list(filter(may_change, values)) if may_change("\0".join(values)) else []
        moved = set(apart)
        cells = list(map(_Cell, ["\t".join([x for x in values if x not in moved]), *apart]))
    notes = example.sentence_annotations
    return (
        [*map(_cell_entry, _highlighted(example)), *titles],
        [x.final_sentence for x in notes] if isinstance(notes, list) else notes.final_sentence,
        _SUBSETS.get(str(example.overlap_subset).lower(), {}),
        [*map(_cell_entry, cells), *titles, *_entries(section_text=example.table_section_text)],
    )


def _highlighted(example: _Example) -> list[_Cell]:
    for row, column in example.highlighted_cells:
        if not (0 <= row < len(example.table) and 0 <= column < len(example.table[row])):
            raise ItemError(f"the highlighted cell [{row}, {column}] is not in the table")
    return [example.table[row][column] for row, column in example.highlighted_cells]


def _cell_entry(cell: _Cell) -> _Entry:
    return "header" if cell.is_header else "cell", cell.value.replace("|", "-")


def _entries(**values: str | None) -> list[_Entry]:
    return [(attribute, value.replace("|", "-")) for attribute, value in values.items() if value]
