"""Reads ToTTo's own JSON Lines."""

from __future__ import annotations

from collections.abc import Iterable

import msgspec

from semgauge.errors import ItemError
from semgauge.parent.batch import Batch

_Entry = tuple[str, str]


class _Cell(msgspec.Struct, gc=False):
    value: str
    is_header: bool = False


class _Annotation(msgspec.Struct, gc=False):
    final_sentence: str


class _Example(msgspec.Struct):
    table: list[list[_Cell]]
    highlighted_cells: list[tuple[int, int]]
    sentence_annotations: list[_Annotation]
    table_page_title: str | None = None
    table_section_title: str | None = None
    table_section_text: str | None = None
    overlap_subset: bool | None = None


_decode = msgspec.json.Decoder(_Example).decode


def read_examples(lines: Iterable[bytes], batch: Batch) -> None:
    precision_tables = batch.table_column("precision_tables")
    references = batch.reference_column("references")
    for line in lines:
        try:
            example = _decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            if line.isspace():
                raise ItemError("the line is blank, but every example needs a table") from None
            raise ItemError(f"expected a ToTTo example in JSON on one line: {error}") from None
        titles = _entries(
            page_title=example.table_page_title, section_title=example.table_section_title
        )
        cells = [cell for row in example.table for cell in row]
        if not batch.with_attributes:  # only the tokens matter then, and one string is quicker
            cells = [_Cell(" ".join([cell.value for cell in cells]))]
        text = _entries(section_text=example.table_section_text)
        precision_tables.add_tables([[*map(_cell_entry, cells), *titles, *text]])
        references.add_text_lists([[note.final_sentence for note in example.sentence_annotations]])
        batch.overlap.append(example.overlap_subset)
        # This comes last: the length of this column tells which line was at fault.
        batch.tables.add_tables([[*map(_cell_entry, _highlighted(example)), *titles]])


def _highlighted(example: _Example) -> list[_Cell]:
    for row, column in example.highlighted_cells:
        if not (0 <= row < len(example.table) and 0 <= column < len(example.table[row])):
            raise ItemError(f"the highlighted cell [{row}, {column}] is not in the table")
    return [example.table[row][column] for row, column in example.highlighted_cells]


def _cell_entry(cell: _Cell) -> _Entry:
    return "header" if cell.is_header else "cell", cell.value.replace("|", "-")


def _entries(**values: str | None) -> list[_Entry]:
    return [(attribute, value.replace("|", "-")) for attribute, value in values.items() if value]
