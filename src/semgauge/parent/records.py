"""Reads a data set's own records, as its authors or Hugging Face's `datasets` lay them out."""

import re
from collections.abc import Callable, Iterable, Mapping
from reprlib import repr as brief
from typing import Any, NamedTuple

from semgauge.errors import ItemError
from semgauge.parent.batch import Batch

Record = Mapping[str, Any]

_SLOT = r"[^\[\],\t\n]+\[[^\[\]]*\]"
#: E2E's meaning representation, such as `name[Blue Door], near[the quay]`.
MEANING = f"{_SLOT}(?:(?: *,)?{_SLOT})*,? *"
_REFERENCE_KEYS = ("references", "ref", "human_reference", "target", "target_text")
_NO_FEATURES: Record = {}


class Example(NamedTuple):
    table: Any
    references: Any = None  # a text or a list of texts
    features: Record = _NO_FEATURES
    precision_table: Any = None


def is_record(value: Any) -> bool:
    """As against a table, which may be a mapping too."""
    if type(value) is list:
        return False
    return isinstance(value, str) or (isinstance(value, Mapping) and _reader(value) is not None)


def add_records(
    records: Iterable[Any],
    batch: Batch,
    with_references: bool,
    read: Callable[[Any], Example] | None = None,
) -> None:
    references = batch.reference_column("references") if with_references else None
    for record in records:
        try:
            example = read(record) if read else _example(record)
        except (KeyError, IndexError, TypeError, AttributeError) as error:
            fault = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise ItemError(f"the record is not laid out as its data set's are: {fault}") from None
        if batch.features and (example.precision_table is None) != (not batch.precision_tables):
            raise ItemError("this record is of another data set than those before it")
        if example.precision_table is not None:
            batch.add_tables("precision_tables", [example.precision_table])
        if references is not None:
            references.add_text_lists([example.references])
        batch.features.append(example.features)
        # This comes last: the length of this column tells which record was at fault.
        batch.add_tables("tables", [example.table])


def _example(record: Any) -> Example:
    if isinstance(record, str):
        return Example(_e2e_table(record))
    if not isinstance(record, Mapping) or (read := _reader(record)) is None:
        return Example(record)
    example = read(record)
    if example.references is None:  # GEM's training rows have an empty list, and a target
        given = (record[key] for key in _REFERENCE_KEYS if record.get(key) is not None)
        example = example._replace(references=next(filter(len, given), None))
    return example


def _reader(record: Record) -> Callable[[Record], Example] | None:
    if not _LAYOUTS.keys().isdisjoint(record):
        for key, (kind, read) in _LAYOUTS.items():
            if key in record and kind(record[key]):
                return read
    return None


def _e2e_table(meaning: str) -> list[tuple[str, str]]:
    if not re.fullmatch(MEANING, meaning.strip()):
        raise ItemError(
            "expected a table (a list of entries, a mapping, or a string such as "
            f"'name[Blue Door], area[quay]'), but found {brief(meaning)}"
        )
    return re.findall(r"([^\[\],]+)\[([^\[\]]*)\]", meaning)


def _e2e(record: Record) -> Example:
    return Example(_e2e_table(record.get("mr") or record["meaning_representation"]))


def _webnlg(record: Record) -> Example:
    features = {name: record[name] for name in ("category", "size") if name in record}
    if "modified_triple_sets" not in record:  # as GEM has it
        return Example(record["input"], None, features)
    texts = record.get("lex", {})
    if len(languages := {x for x in texts.get("lang", ()) if x}) > 1:
        cause = f"the references are in several languages ({', '.join(sorted(languages))})"
        raise ItemError(f"{cause}; pass those of one as the references")
    return Example(record["modified_triple_sets"]["mtriple_set"][0], texts.get("text"), features)


def _dart(record: Record) -> Example:
    notes = record.get("annotations", [])
    texts, sources = (_column(notes, name) for name in ("text", "source"))
    source = next(iter(sources), record.get("source"))
    return Example(record["tripleset"], texts or None, {"source": source})


def _wikibio(record: Record) -> Example:
    table = record["input_text"]["table"] if "input_text" in record else record
    headers, values = table["column_header"], table["content"]
    if len(headers) != len(values):
        raise ItemError(f"column_header has {len(headers)} items, but content has {len(values)}")
    return Example([pair for pair in zip(headers, values, strict=True) if pair[1] != "<none>"])


def _totto(record: Record) -> Example:
    from semgauge.parent.totto import converted

    return Example(*converted(record))


def _column(rows: Any, name: str) -> list[Any]:
    """`datasets` turns a list of objects into an object of lists."""
    return list(rows.get(name, ())) if isinstance(rows, Mapping) else [x.get(name) for x in rows]


def _is_list(value: Any) -> bool:
    return not isinstance(value, str) and hasattr(value, "__len__")


def _is_meaning(value: Any) -> bool:
    return isinstance(value, str) and "[" in value


def _is_triples(value: Any) -> bool:
    return _is_list(value) and " | " in str(next(iter(value), ""))


# The key that marks a layout, what it must hold, and the reader.
_LAYOUTS: dict[str, tuple[Callable[[Any], bool], Callable[[Record], Example]]] = {
    "mr": (_is_meaning, _e2e),
    "meaning_representation": (_is_meaning, _e2e),
    "modified_triple_sets": (_is_list, _webnlg),
    "input": (_is_triples, _webnlg),
    "tripleset": (_is_list, _dart),
    "input_text": (lambda value: isinstance(value, Mapping), _wikibio),
    "column_header": (_is_list, _wikibio),
    "highlighted_cells": (_is_list, _totto),
}
