"""Ranks batches of scores against the known triples."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.kg.analyser import Analyser, Lookup, Metrics, SortKey, Split
from semgauge.kg.known import KnownTriples
from semgauge.kg.numbering import Numbering
from semgauge.kg.output import Output
from semgauge.kg.ranks import KnownRows, Ranks, Side, Ties, as_scores, rank_scores
from semgauge.kg.result import KgResult
from semgauge.kg.triples import SIDES, Triples
from semgauge.options import one_of
from semgauge.run.chunks import check_counts
from semgauge.stats.arrays import Ints


class Ranker:
    """Computes filtered ranks batch by batch, as in a training loop, and then scores them.

    Args:
        known: The triples to filter by: train, valid and test. Each is an array or a tensor of
            ids, in which an entity is its column of the scores. With `entities`, it may also be a
            file or a list of names. A fourth column is a time, and facts filter only at theirs.
        entities: Each column's name: a list, a file, or a mapping such as PyKEEN's `entity_to_id`.
        relations: The same for the ids of relations, such as PyKEEN's `relation_to_id`.
        check_known: Refuse to rank a triple that is not among the known ones. Turn it off to
            filter by train alone, or by nothing.

    Raises:
        InputError: The triples do not fit the entities, or their columns are in another order.

    Example:
        >>> train, test = [[0, 0, 1]], [[0, 0, 2]]
        >>> ranker = Ranker(train, test)
        >>> ranks = ranker.add([[0.7, 0.9, 0.5]], test, predict="tail")
        >>> ranker.score().mrr
        0.5
    """

    def __init__(
        self, *known: Any, entities: Any = None, relations: Any = None, check_known: bool = True
    ) -> None:
        self._numbering = Numbering(entities, relations)
        self._known = KnownTriples([self._numbering.numbered("known", part) for part in known])
        self._check_known = check_known
        self._batches: list[tuple[Ints, int, Ranks]] = []

    @classmethod
    def numbered_by(cls, numbering: Numbering, known: Sequence[Triples]) -> Ranker:
        """For the files of a run, whose lists of entities and relations are already read."""
        ranker = cls(check_known=False)
        ranker._numbering = numbering
        ranker._known = KnownTriples([numbering.numbered("known", part) for part in known])
        return ranker

    def known(self, triples: Any, columns: int | None = None, predict: Side = "tail") -> Any:
        """The known answers to these triples' queries, as a scipy matrix for `filtered_ranks`.

        By default it has as many `columns` as there are entities.
        """
        from scipy.sparse import csr_matrix

        queries = self._numbering.numbered("triples", triples, checked=False)
        columns = columns or self._numbering.entities.listed or self._known.entities
        bounds, answers = self._known_rows(queries, _side(predict), columns)(0, len(queries))
        return csr_matrix((np.ones(len(answers), bool), answers, bounds), (len(queries), columns))

    def add(
        self,
        scores: ArrayLike,
        triples: Any,
        predict: Side = "tail",
        *,
        n_jobs: int | None = None,
        source: str = "scores",
    ) -> Ranks:
        """Rank a batch, and keep its ranks for `score`.

        Args:
            scores: Row i scores each entity as the answer to `triples[i]`. Higher is better.
            triples: The true triples, in any form that the known ones take.
            predict: The side that is scored. For both, add each batch once for each.
            n_jobs: The number of threads. By default there is one for each CPU.
            source: What errors call the scores.

        Returns:
            The batch's ranks.

        Raises:
            InputError: A score is NaN, the shapes do not agree, or a triple is not a known one.
        """
        side, matrix, entities = _side(predict), as_scores(scores, source), self._numbering.entities
        queries = self._numbering.numbered("triples", triples, checked=False)
        rows, columns = matrix.shape
        check_counts([(source, rows), ("the list of triples", len(queries))], "rows")
        if entities.listed:
            check_counts([(source, columns), ("the list of entities", entities.listed)], "columns")
            if (strangers := np.flatnonzero(queries[:, side] >= columns)).size:
                cause = (
                    f"the answer {list(entities)[queries[strangers[0], side]]!r} is not an entity"
                )
                raise InputError(cause, f"{source}[{strangers[0]}]")
        known_rows = self._known_rows(queries, side, columns)
        ranks = rank_scores(matrix, queries[:, side], known_rows, n_jobs, source)
        self._batches.append((queries, side, ranks))
        return ranks

    def reset(self) -> None:
        """Forget the batches, as between epochs."""
        self._batches.clear()

    @property
    def ranks(self) -> Ranks:
        """Those of all the batches so far."""
        return Ranks.concatenate(ranks for _, _, ranks in self._batches)

    def score(
        self,
        ties: Ties = "realistic",
        *,
        metrics: Metrics | None = None,
        macro: bool = False,
        features: Iterable[str] | Mapping[str, Any] | None = None,
        num_buckets: int | Mapping[str, int] | None = None,
        dataset: FilePath | None = None,
        split: Split = "test",
        train: Any = None,
        labels: Lookup | None = None,
        types: Lookup | None = None,
        sort_by: SortKey = "key",
        sort_by_metric: str | None = None,
        sort_ascending: bool = False,
        confidence_alpha: float = 0.05,
        seed: int = 0,
        system_details: Lookup | None = None,
    ) -> KgResult:
        """Score the batches so far, under this rule for `ties`. The options are `kg.score`'s."""
        return Analyser(locals(), self._numbering).analyse(self.output(ties))

    def output(self, ties: Ties, source: str = "scores") -> Output:
        """The batches so far, not yet scored."""
        ranks = self.ranks
        ids = np.concatenate([queries for queries, _, _ in self._batches])
        sides = np.concatenate([np.full(len(queries), side) for queries, side, _ in self._batches])
        settings: dict[str, object] = {"ranks": ties, "known_triples": self._known.count()}
        gold = self._numbering.spelled(source, ids)
        if gold.has_times:
            settings["filter"] = "by_time"
        return Output(gold, sides, ranks.by_rule(ties), settings, ranks.candidates)

    def _known_rows(self, queries: Ints, side: int, columns: int) -> KnownRows:
        if self._check_known and (lacking := self._known.lacking(queries, side)).size:
            triple = self._numbering.spelled("", queries[lacking[:1]]).spelled(0)
            cause = (
                f"{triple} is not among the known triples, so the other true answers of its kind "
                "would count as errors; give the Ranker the train, valid and test triples, or "
                "check_known=False to filter by fewer"
            )
            raise InputError(cause, f"triples[{lacking[0]}]")
        return self._known.answers(queries, side, columns)


def _side(predict: str) -> int:
    return SIDES.index(one_of("predict", predict, get_args(Side)))
