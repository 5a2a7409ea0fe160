"""Gives each entity its column of the scores, whether triples have names or ids."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semgauge.errors import InputError
from semgauge.kg.arrays import coded
from semgauge.kg.columns import check_id_columns
from semgauge.kg.side_files import load_names, load_triples
from semgauge.kg.triple_lists import id_rows
from semgauge.kg.triples import ENDS, HEAD, PREDICATE, TAIL, TIME, Triples
from semgauge.stats.arrays import Ints


class _Names(dict[str, int]):
    """Numbers names from 0. Those beyond the given list get the numbers past its end."""

    def __init__(self, noun: str, given: Any) -> None:
        listed = [] if given is None else load_names(noun, given)
        super().__init__(zip(listed, range(len(listed)), strict=True))
        self.noun, self.listed = noun, len(listed)

    def __missing__(self, name: str) -> int:
        if name[:1] + name[-1:] == "<>" and name[1:-1] in self:  # an IRI, listed with no brackets
            return self[name[1:-1]]
        self[name] = len(self)
        return self[name]

    def numbers(self, codes: NDArray[Any], names: Sequence[str] | None = None) -> Ints:
        """The number of each code's name. With no `names`, a code's digits are its name."""
        used, places = coded(codes)
        spelled = map(str if names is None else names.__getitem__, used.tolist())
        return np.fromiter(map(self.__getitem__, spelled), np.int64, len(used))[places]

    def check_ids(self, ids: NDArray[Any], source: str) -> None:
        if self.listed and (most := ids.max(initial=0)) >= self.listed:
            cause = f"it has the id {most}, but the {self.noun} go from 0 to {self.listed - 1}"
            raise InputError(cause, source)


class Numbering:
    """With no list of entities, triples must be ids, and an entity's id is its column."""

    def __init__(self, entities: Any, relations: Any) -> None:
        self.entities = _Names("entities", entities)
        self.relations, self._times = _Names("relations", relations), _Names("times", None)
        self._are_ids: dict[bool, bool] = {}  # for integers, and for digits in text

    def numbered(self, name: str, given: Any, *, checked: bool = True) -> Ints:
        """Rows of head, relation, tail and any time. `checked` judges unnamed columns."""
        if (ids := id_rows(given)) is not None and self._reads_as_ids(ids, True, name):
            if checked:
                check_id_columns(ids, name)
            return np.column_stack([self._from_ids(ids, name), self._times.numbers(ids[:, TIME:])])
        triples = load_triples(name, given, checked=checked)
        numbers, source = triples.numbers(), triples.source
        times = self._times.numbers(triples.ids[:, TIME:], triples.names)
        if numbers is not None and self._reads_as_ids(numbers, triples.are_numbers, source):
            return np.column_stack([self._from_ids(numbers, source), times])
        if not self.entities.listed:
            raise InputError("expected rows of ids from 0; for names, give entities= too", source)
        ends = self.entities.numbers(triples.ids[:, ENDS], triples.names)
        if not (ends < self.entities.listed).all(axis=1).any() and checked:
            cause = (
                f"no triple joins two of the entities: it has {triples.spelled(0)}, and they are "
                f"like {next(iter(self.entities))!r}; its columns must be head, relation and tail"
            )
            raise InputError(cause, source)
        relations = self.relations.numbers(triples.ids[:, PREDICATE], triples.names)
        return np.column_stack([ends[:, 0], relations, ends[:, 1], times])

    def spelled(self, source: str, numbered: Ints) -> Triples:
        """Undoes `numbered`. An entity and a relation of one name get one id, as in files."""
        names: list[str] = []
        ids = np.empty_like(numbered)
        kinds = self.entities, self.relations, self._times
        for known, slots in zip(kinds, (ENDS, slice(1, 2), slice(TIME, None)), strict=True):
            used, places = coded(numbered[:, slots])
            ids[:, slots] = places + len(names)
            names += map(list(known).__getitem__ if known else str, used.tolist())
        return Triples.of(source, names, ids)

    def named(self, triples: Triples) -> Triples:
        """With names in place of ids, if they are ids and there are names to give."""
        if not (self.entities.listed or self.relations.listed) or triples.numbers() is None:
            return triples
        return self.spelled(triples.source, self.numbered(triples.source, triples))

    def _from_ids(self, ids: NDArray[Any], source: str) -> Ints:
        numbered = ids[:, :TIME].astype(np.int64)
        if numbered.min(initial=0) < 0:
            raise InputError(f"ids start at 0, but it has {numbered.min()}", source)
        self.entities.check_ids(numbered[:, ENDS], source)
        self.relations.check_ids(numbered[:, PREDICATE], source)
        if not self.relations.listed:
            numbered[:, PREDICATE] = self.relations.numbers(numbered[:, PREDICATE])
        return numbered

    def _reads_as_ids(self, numbers: NDArray[Any], are_integers: bool, source: str) -> bool:
        """Whether these are ids, and not entities that are named by numbers.

        The first input decides for the later ones.
        """
        if not self.entities.listed or not len(numbers) or (are_integers and self.relations.listed):
            return True
        if are_integers not in self._are_ids:
            used = coded(numbers[:, [HEAD, TAIL]])[0]
            columns = np.array([self.entities.get(str(number), -1) for number in used.tolist()])
            could_be_names = (columns >= 0).mean() > 0.5
            could_be_ids = used[-1] < self.entities.listed and (columns != used).any()
            if are_integers and could_be_names and could_be_ids:
                cause = (
                    "its integers could be ids, or the names of the entities; "
                    "give relations= too if they are ids, and strings if they are names"
                )
                raise InputError(cause, source)
            relation = str(numbers[0, PREDICATE])
            is_stranger = self.relations.listed > 0 and relation not in self.relations
            self._are_ids[are_integers] = not could_be_names or is_stranger
        return self._are_ids[are_integers]
