"""Turns a system's rows into columns, and checks each."""

from __future__ import annotations

import math
import reprlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from numbers import Integral, Real
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
import numpy as np

from semgauge.errors import InputError, ItemError
from semgauge.kg.documents import Document
from semgauge.run.chunks import as_list, check_counts

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from semgauge.stats.arrays import Floats

GOLD_KEYS = ("gold_head", "gold_predicate", "gold_tail")
SIDES = ("head", "predicate", "tail")
HEAD, PREDICATE, TAIL = range(3)
_BATCH = 1024  # rows that are Python objects at one time
_NONE = type(None)


class Triples(NamedTuple):
    source: str
    names: list[str]  # of entities and relations
    ids: NDArray[np.integer[Any]]  # rows of head, relation and tail

    def spelled(self, row: int) -> tuple[str, ...]:
        return tuple(self.names[number] for number in self.ids[row])

    def numbered_as(self, names: Sequence[str]) -> NDArray[np.int64]:
        """For each of our names, its place among these, or -1."""
        places = dict(zip(names, count()))
        return np.array([places.get(name, -1) for name in self.names], np.int64)

    def first_difference(self, other: Triples) -> int | None:
        check_counts([(self.source, len(self.ids)), (other.source, len(other.ids))], "rows")
        differs = (self.numbered_as(other.names)[self.ids] != other.ids).any(axis=1)
        return int(differs.argmax()) if differs.any() else None


class Output(NamedTuple):
    """What a system did on each example."""

    gold: Triples
    sides: NDArray[np.int64]  # HEAD, PREDICATE or TAIL
    ranks: NDArray[np.float64]  # infinite if only known to lie beyond the list
    depth: int | None  # if there are such ranks: the length of the shortest of their lists
    features: dict[str, list[Any]]  # the declared ones' values
    candidates: NDArray[np.int64] | None = None
    contradiction: str | None = None  # between the ranks and the lists, to warn of


def read_gold(document: Document) -> Triples:
    numbering = _Numbering()
    for first, columns in _batches(document, GOLD_KEYS):
        with _locating(document, first):
            numbering.add([_names(key, columns[key], None) for key in GOLD_KEYS])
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
    pieces = []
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
            places, lengths = _find_answers(answers, columns["predictions"])
            pieces.append(np.array([sides, _ranks(columns["true_rank"]), places, lengths]))
            for name in features:
                values[name] += _feature_values(name, columns[name])
    triples = numbering.triples(document)
    side_numbers, given, listed, sizes = np.concatenate(pieces, axis=1)
    ranks, depth = _settle_ranks(document, given, listed, sizes)
    warning = _contradiction(document, given, listed, sizes)
    return Output(triples, side_numbers.astype(np.int64), ranks, depth, values, None, warning)


def check_gold(document: Document, own: Triples, gold: Triples) -> None:
    if (row := own.first_difference(gold)) is not None:
        cause = f"the gold triple is {own.spelled(row)}, but {gold.source} has {gold.spelled(row)}"
        raise document.error(row, cause)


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
            raise document.error(row, f"{GOLD_KEYS[slot]} is empty")
        return Triples(document.source, list(self._numbers), ids)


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


def _name(value: Any, key: str, row: int) -> str:
    if isinstance(value, str | Integral) and not isinstance(value, bool):
        return str(value)
    cause = "is missing" if value is None else f"must be a string, not {reprlib.repr(value)}"
    raise ItemError(f"{key} {cause}", row)


def _names(key: str, values: list[Any], spare: tuple[list[str], Any] | None) -> list[str]:
    """`spare` is (names, each row's id), for the rows that have no value."""
    if set(map(type, values)) == {str}:
        return values
    return [
        spare[0][spare[1][row]] if value is None and spare else _name(value, key, row)
        for row, value in enumerate(values)
    ]


def _sides(values: list[Any], default: str) -> list[int]:
    if values.count("tail") == len(values):
        return [TAIL] * len(values)
    sides = [default if value is None else value for value in values]
    sides = [side.strip().lower() if isinstance(side, str) else "" for side in sides]
    for row, side in enumerate(sides):
        if side not in SIDES:
            found = reprlib.repr(default if values[row] is None else values[row])
            raise ItemError(f"predict must be head, predicate or tail, not {found}", row)
    return list(map(SIDES.index, sides))


def _find_answers(answers: list[str], lists: list[Any]) -> tuple[list[int], list[int]]:
    """Each answer's place in its list, from 1, or 0; and each list's length."""
    if set(map(type, lists)) != {list} or not set(map(type, chain.from_iterable(lists))) <= {str}:
        for row, listed in enumerate(lists):
            try:
                entities = [] if listed is None else as_list("predictions", listed)
            except InputError as error:
                raise ItemError(str(error), row) from None
            lists[row] = [_name(entity, "a prediction", row) for entity in entities]
    pairs = zip(answers, lists, strict=True)
    places = [listed.index(answer) + 1 if answer in listed else 0 for answer, listed in pairs]
    return places, list(map(len, lists))


def _ranks(values: list[Any]) -> NDArray[np.float64]:
    """0 for none."""
    if not set(map(type, values)) <= {int, float, _NONE}:
        values = [_number(value, row) for row, value in enumerate(values)]
    for row, rank in enumerate(values):
        if rank is not None and not 1 <= rank <= 1e15:
            raise ItemError(f"true_rank is {rank}, but ranks are finite and start at 1", row)
    return np.array([rank or 0 for rank in values], np.float64)


def _number(value: Any, row: int) -> float | None:
    try:
        if not isinstance(value, bool):
            return None if value is None else float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ItemError(f"true_rank must be a number, not {reprlib.repr(value)}", row)


def _feature_values(name: str, values: list[Any]) -> list[Any]:
    if set(map(type, values)) <= {str, int}:
        return values
    plain = []
    for row, value in enumerate(values):
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, bool):
            value = str(value).lower()
        if not (isinstance(value, str) or (isinstance(value, Real) and math.isfinite(value))):
            found = "missing" if value is None else reprlib.repr(value)
            raise ItemError(
                f"the feature {name!r} must be a string or a number, but is {found}", row
            )
        plain.append(value)
    return plain


def _contradiction(
    document: Document, given: Floats, places: Floats, lengths: Floats
) -> str | None:
    # A half rank comes from a tie, which the list has had to break one way or the other.
    disagrees = (given > 0) & np.where(places > 0, np.abs(places - given) > 0.5, given <= lengths)
    cause = (
        f"true_rank contradicts the list of predictions, here first of {disagrees.sum()} rows. "
        "The ranks are used, which is right if the lists are unfiltered or have ties"
    )
    return str(document.error(int(disagrees.argmax()), cause)) if disagrees.any() else None


def _settle_ranks(
    document: Document, given: Floats, places: Floats, lengths: Floats
) -> tuple[Floats, int | None]:
    ranks = np.where(given > 0, given, np.where(places > 0, places, np.inf))
    unknown = np.flatnonzero(np.isinf(ranks))
    if not len(unknown):
        return ranks, None
    shortest = int(unknown[lengths[unknown].argmin()])
    if not lengths[shortest]:
        raise document.error(shortest, "the row has neither true_rank nor predictions")
    return ranks, int(lengths[shortest])
