"""Tells what the columns of triples are: by a header, or else by checking what they hold."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semgauge.errors import InputError
from semgauge.io import delimited
from semgauge.kg.arrays import coded, distinct
from semgauge.kg.triples import HEAD, PREDICATE, TAIL, TIME, Triples

HEADERS = (
    "(head|gold head|subject|source|head entity)( id)?",
    "(relation|gold predicate|predicate|rel|link)( id)?",
    "(tail|gold tail|object|target|tail entity)( id)?",
)
_TIME_HEADER = r".*\b(time|timestamp|date|datetime|year)s?\b.*|ts|day|start|end|since|until"
_ADVICE = "add a header that names the columns head, relation and tail"
_ENOUGH_ROWS = 20  # to judge the order of the columns by


def named_columns(header: delimited.Row, source: str, line: int | None = None) -> tuple[int, ...]:
    """The places of head, relation, tail and any time, if the header names the first three."""
    places = delimited.named_places(header, HEADERS, source, line)
    return places and places + delimited.named_places(header, [_TIME_HEADER], source, line)


def checked_columns(triples: Triples) -> Triples:
    """For input with no header: refuse a wrong order, and drop a constant fifth column."""
    if triples.has_times:
        _check_times(triples)
        triples = triples._replace(ids=triples.ids[:, : TIME + 1])
    if len(triples.ids) >= _ENOUGH_ROWS:
        numbers = triples.numbers()
        place = _relations_by_names(triples) if numbers is None else _relations_by_ids(numbers)
        _refuse_order(place, triples.source)
    return triples


def check_id_columns(ids: NDArray[Any], source: str) -> None:
    """The same check of the order, for an array of ids."""
    if len(ids) >= _ENOUGH_ROWS:
        _refuse_order(_relations_by_ids(ids), source)


def _refuse_order(relations: int, source: str) -> None:
    if relations != PREDICATE:
        cause = f"the relations seem to be in column {relations + 1}, and not in the second"
        raise InputError(f"{cause}; put the columns in order, or {_ADVICE}", source)


def _check_times(triples: Triples) -> None:
    ids, source = triples.ids, triples.source
    if (ids[:, TIME + 1 :] != ids[0, TIME + 1 :]).any():
        raise InputError(f"the meaning of a fifth column is not known; {_ADVICE}", source)
    times = {triples.names[number] for number in coded(ids[:, TIME])[0].tolist()}
    if times == {"1", "-1"} or all(re.fullmatch(r"[01][.,]\d+", time) for time in times):
        cause = "the fourth column should have times, but seems to have labels or weights"
        raise InputError(f"{cause}; remove it, or {_ADVICE}", source)
    firsts = [triples.names[number] for number in ids[:_ENOUGH_ROWS, HEAD].tolist()]
    counts = [[str(start + row) for row in range(_ENOUGH_ROWS)] for start in (0, 1)]
    if firsts in counts and len(coded(ids[:, HEAD])[0]) == len(ids):
        raise InputError(f"the first column numbers the rows; remove it, or {_ADVICE}", source)


def _relations_by_names(triples: Triples) -> int:
    """Heads and tails share names, which relations do not. Failing that, relations are few."""
    used = np.zeros((3, len(triples.names)), bool)
    for column in range(3):
        used[column, triples.ids[:, column]] = True
    if (used[HEAD] & used[TAIL]).any():
        return PREDICATE
    shared, sizes = (used & used[PREDICATE]).sum(axis=1), used.sum(axis=1)
    for place in (HEAD, TAIL):
        if not shared[place] and shared[TAIL - place] >= 3:
            return place
    return TAIL if 10 * sizes[TAIL] <= min(sizes[:TAIL]) else PREDICATE


def _relations_by_ids(ids: NDArray[Any]) -> int:
    """Heads and tails have about one range, and relations quite another."""
    ranges = [int(ids[:, column].max()) + 1 for column in range(3)]
    middle = ranges[PREDICATE]
    for place in (HEAD, TAIL):
        odd, other = ranges[place], ranges[TAIL - place]
        if not 8 <= min(middle, other) >= 0.8 * max(middle, other):
            continue
        if 2 * odd <= middle:
            return place
        # More relations than entities are rare, and the start of a sorted file can look so too.
        if odd >= 2 * middle and np.array_equal(
            distinct(ids[:, PREDICATE]), distinct(ids[:, TAIL - place])
        ):
            return place
    return PREDICATE
