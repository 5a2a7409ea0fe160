"""Turns a system's rows into columns, and checks each."""

from __future__ import annotations

import math
import reprlib
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, compress, count
from numbers import Integral, Real
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from semgauge.errors import InputError, ItemError
from semgauge.kg.documents import NOT_FINITE, Document
from semgauge.kg.output import Output
from semgauge.kg.triples import GOLD_KEYS, HEAD, SIDES, TAIL, Triples, composed
from semgauge.run.chunks import as_list, check_counts
from semgauge.stats.arrays import Floats

MAX_RANK = 1e15
_TIME_KEYS = ("gold_time", "time", "timestamp", "date")
_BATCH = 1024  # rows that are Python objects at one time
_NONE = type(None)


def read_gold(document: Document) -> Triples:
    """With times, if the first row has one."""
    numbering, keys = _Numbering(), list(GOLD_KEYS)
    for first, columns in _batches(document, GOLD_KEYS + _TIME_KEYS):
        if not first:
            keys += [key for key in _TIME_KEYS if isinstance(columns[key][0], str | Integral)][:1]
        with _locating(document, first):
            numbering.add([_names(key, columns[key], None) for key in keys])
    return numbering.triples(document)


def read_output(
    document: Document,
    features: Sequence[str],
    load_gold: Callable[[], Triples] | None,
    predict: str = "tail",
) -> Output:
    """`load_gold` gives the gold fields of rows that have none, and `predict` their side."""
    numbering, gold = _Numbering(), None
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
                _names(key, columns[key], gold and (gold.names, gold.ids[first:, slot]))
                for slot, key in enumerate(GOLD_KEYS)
            ]
            numbering.add(fields)
            sides = _sides(columns["predict"], predict)
            answers = [fields[side][row] for row, side in enumerate(sides)]
            ranks, lists = _ranks(columns["true_rank"]), columns["predictions"]
            pieces.append(np.array([sides, ranks, *_find_answers(answers, lists)]))
            if not ranks.all():
                predicted.update(*filter(None, compress(lists, ranks == 0)))
            for name in features:
                values[name] += _feature_values(name, columns[name])
    triples = numbering.triples(document)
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


def check_gold(document: Document, output: Output, gold: Triples) -> None:
    """Row by row. An output for both sides may have each gold triple twice, once for each."""
    parts = [np.flatnonzero(output.sides == side) for side in (HEAD, TAIL)]
    if not len(gold.ids) == len(parts[0]) == len(parts[1]) == len(output.sides) / 2:
        parts = [np.arange(len(output.sides))]
    for rows in parts:
        own = output.gold.at(rows)
        if (row := own.first_difference(gold)) is not None:
            cause = (
                f"the gold triple is {own.spelled(row)}, but {gold.source} has {gold.spelled(row)}"
            )
            raise document.error(int(rows[row]), cause)


def name_of(value: Any, key: str, row: int) -> str:
    if isinstance(value, str | int | Integral) and not isinstance(value, bool):
        return str(value)
    cause = "is missing" if value is None else f"must be a string, not {_shown(value)}"
    raise ItemError(f"{key} {cause}", row)


class _Numbering:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._pieces: list[NDArray[np.int32]] = []

    def add(self, fields: list[list[str]]) -> None:
        number = self._numbers.__getitem__
        self._pieces.append(np.array([np.fromiter(map(number, f), np.int32) for f in fields]).T)

    def triples(self, document: Document) -> Triples:
        if not self._pieces:
            raise InputError("there are no examples", document.source)
        ids = np.concatenate(self._pieces)
        if "" in self._numbers:
            row, slot = np.argwhere(ids == self._numbers[""])[0].tolist()
            raise document.error(row, f"{(GOLD_KEYS + _TIME_KEYS)[slot]} is empty")
        return Triples.of(document.source, list(self._numbers), ids)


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
            raise document.error(first + len(rows), f"this is not a row: {error}") from None
        yield first, {key: list(map(attrgetter(slot), rows)) for key, slot in slots.items()}


def _converted(rows: list[Any], shape: Any) -> Iterator[Any]:
    return (msgspec.convert(row, shape) for row in rows)


def _shown(value: Any) -> str:
    return "NaN or Infinity" if type(value) is dict and value == NOT_FINITE else reprlib.repr(value)


def _names(key: str, values: list[Any], spare: tuple[list[str], Any] | None) -> list[str]:
    """`spare` is (names, each row's id), for the rows that have no value."""
    if set(map(type, values)) == {str}:
        return values
    return [
        spare[0][spare[1][row]] if value is None and spare else name_of(value, key, row)
        for row, value in enumerate(values)
    ]


def _sides(values: list[Any], default: str) -> list[int]:
    if values.count("tail") == len(values):
        return [TAIL] * len(values)
    sides = [default if value is None else value for value in values]
    sides = [side.strip().lower() if isinstance(side, str) else "" for side in sides]
    for row, side in enumerate(sides):
        if side not in SIDES:
            found = _shown(default if values[row] is None else values[row])
            raise ItemError(f"predict must be head, predicate or tail, not {found}", row)
    return list(map(SIDES.index, sides))


def _find_answers(answers: list[str], lists: list[Any]) -> tuple[list[int], list[int]]:
    """Each answer's place in its list, from 1, or 0; and each list's length, or -1 for none."""
    if (kinds := set(map(type, lists))) == {_NONE}:
        return [0] * len(lists), [-1] * len(lists)
    if kinds != {list} or not _are_ascii(chain(answers, *lists)):
        answers = list(map(composed, answers))
        lists[:] = [None if x is None else _entities(x, row) for row, x in enumerate(lists)]
    pairs = zip(answers, lists, strict=True)
    places = [
        listed.index(answer) + 1 if listed and answer in listed else 0 for answer, listed in pairs
    ]
    return places, [-1 if listed is None else len(listed) for listed in lists]


def _entities(listed: Any, row: int) -> list[str]:
    if type(listed) is list and _are_ascii(listed):
        return listed
    try:
        return [composed(name_of(x, "a prediction", row)) for x in as_list("predictions", listed)]
    except InputError as error:
        raise ItemError(str(error), row) from None


def _are_ascii(values: Iterable[Any]) -> bool:
    """Whether all are strings that need no normalising."""
    try:
        return "".join(values).isascii()
    except TypeError:
        return False


def _ranks(values: list[Any]) -> NDArray[np.float64]:
    """0 for none."""
    if not set(map(type, values)) <= {int, float, _NONE}:
        values = [_number(value, row) for row, value in enumerate(values)]
    for row, rank in enumerate(values):
        if rank is not None and not 1 <= rank <= MAX_RANK:
            raise ItemError(f"true_rank is {rank}, but ranks are finite and start at 1", row)
    return np.array([rank or 0 for rank in values], np.float64)


def _number(value: Any, row: int) -> float | None:
    try:
        if not isinstance(value, bool):
            return None if value is None else float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ItemError(f"true_rank must be a number, not {_shown(value)}", row)


def _feature_values(name: str, values: list[Any]) -> list[Any]:
    if _are_ascii(values) or set(map(type, values)) == {int}:
        return values
    plain = []
    for row, value in enumerate(values):
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, bool):
            value = str(value).lower()
        if not (isinstance(value, str) or (isinstance(value, Real) and math.isfinite(value))):
            found = "missing" if value is None else _shown(value)
            raise ItemError(
                f"the feature {name!r} must be a string or a number, but is {found}", row
            )
        plain.append(composed(value) if isinstance(value, str) else value)
    return plain


def _warn_of_contradictions(
    document: Document, given: Floats, places: Floats, lengths: Floats
) -> None:
    # A half rank comes from a tie, which the list has had to break one way or the other.
    disagrees = (given > 0) & np.where(places > 0, np.abs(places - given) > 0.5, given <= lengths)
    if disagrees.any():
        cause = (
            f"true_rank contradicts the list of predictions, here first of {disagrees.sum()} rows. "
            "The ranks are used, which is right if the lists are unfiltered or have ties"
        )
        warnings.warn(str(document.error(int(disagrees.argmax()), cause)), stacklevel=5)
