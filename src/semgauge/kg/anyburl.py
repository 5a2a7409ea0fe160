"""Reads AnyBURL's ranking files: a triple, then a line of heads and a line of tails."""

from __future__ import annotations

import re
from typing import NamedTuple, get_args

import numpy as np

from semgauge.errors import InputError
from semgauge.io import delimited
from semgauge.kg.documents import document_of
from semgauge.kg.options import Side, Ties
from semgauge.kg.output import Output
from semgauge.kg.queries import Queries
from semgauge.kg.rows import read_output
from semgauge.kg.triple_lists import triples_of
from semgauge.kg.triples import GOLD_KEYS, TIME, Triples
from semgauge.options import one_of

_SHARE_OF_TIES = {"realistic": 0.5, "optimistic": 0, "pessimistic": 1}  # that rank above the answer


def is_ranking(data: bytes) -> bool:
    return bool(re.match(rb"\s*[^\s\[{][^\r\n]*[\r\n]+Heads:", data[: delimited.MAX_LINE_BYTES]))


class _Answers(NamedTuple):
    entities: list[str]  # the best first
    confidences: list[float]


class Ranking(NamedTuple):
    triples: Triples
    answers: list[dict[str, _Answers]]  # for each triple, by side

    @classmethod
    def read(cls, data: bytes, source: str) -> Ranking:
        text = delimited.checked_lines(data, source).decode().replace("\ufeff", "")
        lines = (pair for pair in enumerate(text.split("\n"), 1) if pair[1].strip())
        triples, answers = [], []
        for number, line in lines:
            triples.append(line.strip().split("\t" if "\t" in line.strip() else None))
            if len(triples[-1]) != 3 or line.startswith(("Heads:", "Tails:")):
                raise InputError("expected head, relation and tail", source, number)
            heads, tails = next(lines, (number, "")), next(lines, (number, ""))
            answers.append(
                {
                    "head": _answers("Heads:", source, *heads),
                    "tail": _answers("Tails:", source, *tails),
                }
            )
        return cls(triples_of(source, triples, checked=False), answers)

    def in_order_of(self, gold: Triples) -> Ranking:
        """AnyBURL's threads write the triples in any order."""
        ours, theirs = Queries.of(self.triples), Queries.of(gold._replace(ids=gold.ids[:, :TIME]))
        if (places := ours.places_of(theirs)) is None:
            lacking = np.flatnonzero(~np.isin(theirs.triples, ours.triples))
            cause = (
                f"its {len(ours.sides):,} triples are not the {len(gold.ids):,} of {gold.source}"
            )
            cause += f"; it lacks {gold.spelled(lacking[0])}" if lacking.size else ""
            raise InputError(cause, self.triples.source)
        return Ranking(self.triples.at(places), [self.answers[place] for place in places])

    def output(self, predict: Side | None, ties: Ties | None) -> Output:
        """Both sides by default: all the tails, then all the heads. `ties` go by confidence."""
        sides = [one_of("predict", predict, get_args(Side))] if predict else ["tail", "head"]
        lists = [(side, row, x[side]) for side in sides for row, x in enumerate(self.answers)]
        rows = [
            dict(zip(GOLD_KEYS, self.triples.spelled(row), strict=True))
            | {"predict": side, "predictions": listed.entities}
            for side, row, listed in lists
        ]
        output = read_output(document_of(self.triples.source, rows), [], None)
        if ties is None:
            return output
        share = _SHARE_OF_TIES[one_of("ties", ties, _SHARE_OF_TIES)]
        for row in np.flatnonzero(np.isfinite(output.ranks)):
            confidences = lists[row][2].confidences
            own = confidences[int(output.ranks[row]) - 1]
            higher = sum(confidence > own for confidence in confidences)
            output.ranks[row] = higher + 1 + share * (confidences.count(own) - 1)
        return output._replace(settings={"ranks": ties})


def _answers(label: str, source: str, number: int, line: str) -> _Answers:
    if not line.startswith(label):
        raise InputError(
            f"expected a line that starts with {label!r} for each triple", source, number
        )
    listed = line[len(label) :].strip()
    fields = listed.split("\t" if "\t" in listed else None)
    try:
        confidences = list(map(float, fields[1::2]))
    except ValueError:
        confidences = []
    if 2 * len(confidences) != len(fields):
        raise InputError("expected a confidence after each entity", source, number)
    return _Answers(fields[::2], confidences)
