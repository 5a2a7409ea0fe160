"""Reads a system's rows, or rows of gold triples, a batch at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import compress
from numbers import Integral
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np

from semgauge._kernels.kg import FieldReader
from semgauge.errors import InputError, ItemError, warn
from semgauge.kg import row_values
from semgauge.kg.documents import Document
from semgauge.kg.output import Output
from semgauge.kg.triples import GOLD_KEYS, Triples
from semgauge.run.chunks import check_counts
from semgauge.stats.arrays import Floats

_TIME_KEYS = ("gold_time", "time", "timestamp", "date")
_BATCH = 1024  # rows that are Python objects at one time


def read_gold(document: Document) -> Triples:
    """With times, if the first row has one."""
    reader, keys = None, list(GOLD_KEYS)
    for first, columns in _batches(document, GOLD_KEYS + _TIME_KEYS):
        if reader is None:
            keys += [key for key in _TIME_KEYS if isinstance(columns[key][0], str | Integral)][:1]
            reader = FieldReader(len(keys))
        with _locating(document, first):
            fields = [row_values.names(key, columns[key], None) for key in keys]
        reader.add_rows(list(zip(*fields, strict=True)))
    return _triples(reader, document)


def read_output(
    document: Document,
    features: Sequence[str],
    load_gold: Callable[[], Triples] | None,
    predict: str = "tail",
) -> Output:
    """`load_gold` gives the gold fields of rows that have none, and `predict` their side."""
    reader, gold = FieldReader(len(GOLD_KEYS)), None
    values: dict[str, list[Any]] = {name: [] for name in features}
    pieces, predicted = [], set[str]()
    keys = (*GOLD_KEYS, "predict", "predictions", "true_rank", *features)
    for first, columns in _batches(document, keys):
        with _locating(document, first):
            if gold is None and load_gold and any(None in columns[key] for key in GOLD_KEYS):
                gold = load_gold()
                check_counts(
                    [(document.source, len(document.rows)), (gold.source, len(gold.ids))], "rows"
                )
            fields = [
                row_values.names(key, columns[key], gold and (gold.names, gold.ids[first:, slot]))
                for slot, key in enumerate(GOLD_KEYS)
            ]
            reader.add_rows(list(zip(*fields, strict=True)))
            sides = row_values.sides(columns["predict"], predict)
            answers = [fields[side][row] for row, side in enumerate(sides)]
            ranks, lists = row_values.ranks(columns["true_rank"]), columns["predictions"]
            pieces.append(np.array([sides, ranks, *row_values.find_answers(answers, lists)]))
            if not ranks.all():
                predicted.update(*filter(None, compress(lists, ranks == 0)))
            for name in features:
                values[name] += row_values.feature(name, columns[name])
    triples = _triples(reader, document)
    side_numbers, given, listed, sizes = np.concatenate(pieces, axis=1)
    if (unranked := np.flatnonzero((given == 0) & (sizes < 0))).size:
        raise document.error(int(unranked[0]), "the row has neither true_rank nor predictions")
    _warn_of_contradictions(document, given, listed, sizes)
    return Output(
        triples,
        side_numbers.astype(np.int64),
        np.where(given > 0, given, np.where(listed > 0, listed, np.inf)),
        {"ranks": "given"},
        lengths=sizes.astype(np.int64),
        predicted=frozenset(predicted),
        features=values,
    )


def _triples(reader: FieldReader | None, document: Document) -> Triples:
    if reader is None or not document.rows:
        raise InputError("there are no examples", document.source)
    with _locating(document, 0):
        return Triples.read_by(reader, document.source)


@contextmanager
def _locating(document: Document, first: int) -> Iterator[None]:
    """Gives an ItemError within a batch its row."""
    try:
        yield
    except ItemError as error:
        raise document.error(first + error.index, error.cause) from None


def _batches(document: Document, keys: Sequence[str]) -> Iterator[tuple[int, dict[str, list[Any]]]]:
    """(the first row, a column for each key), with None for what a row lacks."""
    slots = {key: f"slot{number}" for number, key in enumerate(dict.fromkeys(keys))}
    shape = msgspec.defstruct(
        "Row",
        [(slot, Any, msgspec.field(default=None, name=key)) for key, slot in slots.items()],
        gc=False,
    )
    decode = msgspec.json.Decoder(shape).decode
    for first in range(0, len(document.rows), _BATCH):
        batch = document.rows[first : first + _BATCH]
        rows: list[Any] = []
        try:
            rows.extend(map(decode, batch) if document.is_file else _converted(batch, shape))
        except (msgspec.MsgspecError, RecursionError) as error:
            cause = f"expected a row with keys such as gold_head and true_rank: {error}"
            raise document.error(first + len(rows), cause) from None
        yield first, {key: list(map(attrgetter(slot), rows)) for key, slot in slots.items()}


def _converted(rows: list[Any], shape: Any) -> Iterator[Any]:
    return (msgspec.convert(row, shape) for row in rows)


def _warn_of_contradictions(
    document: Document, given: Floats, places: Floats, lengths: Floats
) -> None:
    # A half rank comes from a tie, which the list has had to break one way or the other.
    disagrees = (given > 0) & np.where(places > 0, np.abs(places - given) > 0.5, given <= lengths)
    if disagrees.any():
        cause = (
            f"true_rank contradicts the list of predictions in {disagrees.sum()} rows from here "
            "on. The ranks are used, which is right if the lists are unfiltered or have ties"
        )
        warn(str(document.error(int(disagrees.argmax()), cause)))
