"""Ranks batches of scores against the known triples, and gathers their ranks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, get_args

import numpy as np

from semgauge.errors import InputError
from semgauge.kg.known import KnownTriples
from semgauge.kg.numbering import Numbering
from semgauge.kg.options import Side, Ties
from semgauge.kg.output import Output
from semgauge.kg.ranks import KnownRows, Ranks, as_scores, rank_scores
from semgauge.kg.side_files import in_any_order
from semgauge.kg.triples import SIDES
from semgauge.options import one_of
from semgauge.run.chunks import check_counts
from semgauge.stats.arrays import Ints


class Batches:
    """The work behind a `Ranker`, and behind a file of scores."""

    def __init__(self, numbering: Numbering, known: Iterable[Any], check_known: bool) -> None:
        self.numbering, self._check_known = numbering, check_known
        self._known = KnownTriples([numbering.numbered("known", in_any_order(x)) for x in known])
        self._ranked: list[tuple[Ints, int, Ranks]] = []

    def add(
        self, scores: Any, triples: Any, predict: Side, n_jobs: int | None, source: str
    ) -> Ranks:
        side, matrix, entities = _side(predict), as_scores(scores, source), self.numbering.entities
        queries = self.numbering.numbered("triples", triples, checked=False)
        rows, columns = matrix.shape
        check_counts([(source, rows), ("the list of triples", len(queries))], "rows")
        if entities.listed:
            check_counts([(source, columns), ("the list of entities", entities.listed)], "columns")
            if (strangers := np.flatnonzero(queries[:, side] >= columns)).size:
                answer = list(entities)[queries[strangers[0], side]]
                cause = f"the answer {answer!r} is not an entity that has a column"
                raise InputError(cause, f"{source}[{strangers[0]}]")
        known_rows = self._known_rows(queries, side, columns)
        ranks = rank_scores(matrix, queries[:, side], known_rows, n_jobs, source)
        self._ranked.append((queries, side, ranks))
        return ranks

    def clear(self) -> None:
        self._ranked.clear()

    def ranks(self) -> Ranks:
        return Ranks.concatenate(ranks for _, _, ranks in self._ranked)

    def known_matrix(self, triples: Any, columns: int | None, predict: Side) -> Any:
        from scipy.sparse import csr_matrix

        queries = self.numbering.numbered("triples", triples, checked=False)
        columns = columns or self.numbering.entities.listed or self._known.entities
        bounds, answers = self._known_rows(queries, _side(predict), columns)(0, len(queries))
        return csr_matrix((np.ones(len(answers), bool), answers, bounds), (len(queries), columns))

    def output(self, ties: Ties, source: str = "scores") -> Output:
        ranks = self.ranks()
        ids = np.concatenate([queries for queries, _, _ in self._ranked])
        sides = np.concatenate([np.full(len(queries), side) for queries, side, _ in self._ranked])
        known = self._known.count()
        if self._check_known and len(ids) >= known and KnownTriples([ids]).count() == known:
            raise InputError(
                "the Ranker knows only the triples that it ranked, so true answers from train "
                "count as errors; give it the train, valid and test triples, or check_known=False"
            )
        settings: dict[str, object] = {"ranks": ties, "known_triples": known}
        gold = self.numbering.spelled(source, ids)
        if gold.has_times:
            settings["filter"] = "by_time"
        return Output(gold, sides, ranks.by_rule(ties), settings, ranks.candidates)

    def _known_rows(self, queries: Ints, side: int, columns: int) -> KnownRows:
        if self._check_known and (lacking := self._known.lacking(queries, side)).size:
            triple = self.numbering.spelled("", queries[lacking[:1]]).spelled(0)
            cause = (
                f"{triple} is not among the known triples, so other true answers would count as "
                "errors; give the Ranker the train, valid and test triples, or check_known=False"
            )
            if len(set(map(str.isdecimal, self.numbering.relations))) > 1:
                cause += "; if some triples have ids and others names, give relations= too"
            raise InputError(cause, f"triples[{lacking[0]}]")
        return self._known.answers(queries, side, columns)


def _side(predict: str) -> int:
    return SIDES.index(one_of("predict", predict, get_args(Side)))
