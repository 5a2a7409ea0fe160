"""Reads AnyBURL's ranking files: a triple, then a line of heads and a line of tails."""

from __future__ import annotations

import re
from typing import get_args

import numpy as np

from semgauge.errors import InputError
from semgauge.io import delimited
from semgauge.kg.options import Side, Ties
from semgauge.kg.output import Output
from semgauge.kg.queries import Queries
from semgauge.kg.triple_lists import triples_of
from semgauge.kg.triples import HEAD, SIDES, TAIL, TIME, Triples
from semgauge.options import one_of
from semgauge.stats.arrays import Ints

_SHARE_OF_TIES = {"realistic": 0.5, "optimistic": 0, "pessimistic": 1}  # that rank above the answer
_LABELS = {HEAD: "Heads:", TAIL: "Tails:"}


def is_ranking(data: bytes) -> bool:
    return bool(re.match(rb"\s*[^\s\[{][^\r\n]*[\r\n]+Heads:", data[: delimited.MAX_LINE_BYTES]))


def read_ranking(
    data: bytes, source: str, gold: Triples | None, predict: Side | None, ties: Ties | None
) -> Output:
    """Both sides by default: all the tails, then all the heads. `ties` go by confidence."""
    sides = [SIDES.index(one_of("predict", predict, get_args(Side)))] if predict else [TAIL, HEAD]
    share = None if ties is None else _SHARE_OF_TIES[one_of("ties", ties, _SHARE_OF_TIES)]
    text = delimited.checked_lines(data, source).decode().replace("\ufeff", "")
    lines = (
        (number, line.strip() if line.isascii() else delimited.clean(line))
        for number, line in enumerate(text.split("\n"), 1)
        if line and not line.isspace()
    )
    triples, found = [], {side: list[float]() for side in _LABELS}
    for number, line in lines:
        triples.append(triple := tuple(map(str.strip, _fields(line))))
        if len(triple) != 3 or not all(triple) or line.startswith(("Heads:", "Tails:")):
            raise InputError("expected head, relation and tail", source, number)
        for side, label in _LABELS.items():
            place, listed = next(lines, (number, ""))
            if not listed.startswith(label):
                cause = f"expected a line that starts with {label!r} for each triple"
                raise InputError(cause, source, place)
            try:
                found[side] += _rank(triple[side], _fields(listed[len(label) :].lstrip()), share)
            except ValueError:
                cause = "expected a confidence after each entity"
                raise InputError(cause, source, place) from None
    own = triples_of(source, triples, checked=False)
    rows = _rows_of(gold, own) if gold else np.arange(len(triples))
    ranks, lengths = np.concatenate([np.reshape(found[x], (-1, 2))[rows] for x in sides]).T
    return Output(
        own.at(np.tile(rows, len(sides))),
        np.repeat(sides, len(rows)),
        ranks.astype(np.float64),
        {"ranks": ties or "given"},
        lengths=lengths.astype(np.int64),
    )


def _fields(line: str) -> list[str]:
    return line.split("\t" if "\t" in line else None)


def _rank(answer: str, fields: list[str], share_of_ties: float | None) -> tuple[float, int]:
    """The answer's rank and the list's length. Entities and their confidences alternate."""
    entities = fields[::2]
    if len(fields) % 2:
        raise ValueError
    # Parsing every confidence would take most of the time, and only ties need them.
    may_tie = share_of_ties is not None and answer in entities
    confidences = list(map(float, fields[1::2] if may_tie else fields[-1:]))
    if answer not in entities:
        return np.inf, len(entities)
    if share_of_ties is None:
        return entities.index(answer) + 1, len(entities)
    own = confidences[entities.index(answer)]
    higher = sum(map(own.__lt__, confidences))
    return higher + 1 + share_of_ties * (confidences.count(own) - 1), len(entities)


def _rows_of(gold: Triples, own: Triples) -> Ints:
    """The file's row for each gold triple. AnyBURL's threads write them in any order."""
    ours, theirs = Queries.of(own), Queries.of(gold._replace(ids=gold.ids[:, :TIME]))
    if (rows := ours.places_of(theirs)) is None:
        lacking = np.flatnonzero(~np.isin(theirs.triples, ours.triples))
        cause = f"its {len(own.ids):,} triples are not the {len(gold.ids):,} of {gold.source}"
        cause += f"; it lacks {gold.spelled(lacking[0])}" if lacking.size else ""
        raise InputError(cause, own.source)
    return rows
