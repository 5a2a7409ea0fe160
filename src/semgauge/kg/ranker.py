"""Filtered ranks in a training loop."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from semgauge.io.inputs import FilePath
from semgauge.kg.analyser import Analyser
from semgauge.kg.batches import Batches
from semgauge.kg.numbering import Numbering
from semgauge.kg.options import Features, Lookup, Metrics, Options, Side, SortKey, Split, Ties
from semgauge.kg.ranks import Ranks
from semgauge.kg.result import KgResult


class Ranker:
    """Computes filtered ranks batch by batch, as in a training loop, and then scores them.

    Args:
        known: The triples to filter by: train, valid and test. Each is an array or a tensor of
            ids, in which an entity is its column of the scores. With `entities`, it may also be a
            file or a list of names. A fourth column is a time: a fact then filters only
            the queries of its own time.
        entities: Each column's name: a list, a file, or a mapping such as PyKEEN's `entity_to_id`.
        relations: The same for the ids of relations, such as PyKEEN's `relation_to_id`.
        check_known: Refuse to rank a triple that is not among the known ones, and to score if no
            others are known. Turn it off to filter by one split alone, or by nothing.

    Raises:
        InputError: The triples do not fit the entities, or their columns are in another order.

    Examples:
        >>> train, test = [[0, 0, 1]], [[0, 0, 2]]
        >>> ranker = Ranker(train, test)
        >>> ranks = ranker.add([[0.7, 0.9, 0.5]], test, predict="tail")
        >>> ranker.score().mrr
        0.5
    """

    def __init__(
        self, *known: Any, entities: Any = None, relations: Any = None, check_known: bool = True
    ) -> None:
        self._batches = Batches(Numbering(entities, relations), known, check_known)

    def known(self, triples: Any, columns: int | None = None, predict: Side = "tail") -> Any:
        """The known answers to these triples' queries, as a scipy matrix for `filtered_ranks`.

        By default it has as many `columns` as there are entities.
        """
        return self._batches.known_matrix(triples, columns, predict)

    def add(
        self,
        scores: ArrayLike,
        triples: Any,
        predict: Side = "tail",
        *,
        n_jobs: int | None = None,
    ) -> Ranks:
        """Rank a batch, and keep its ranks for `score`.

        Args:
            scores: Row i scores each entity as the answer to `triples[i]`. Higher is better.
            triples: The true triples, in any form that the known ones take.
            predict: The side that is scored. For both, add each batch once for each.
            n_jobs: The number of threads. By default there is one for each CPU.

        Returns:
            The batch's ranks.

        Raises:
            InputError: A score is NaN, the shapes do not agree, or a triple is not a known one.
        """
        return self._batches.add(scores, triples, predict, n_jobs, "scores")

    def reset(self) -> None:
        """Forget the batches, as between epochs."""
        self._batches.clear()

    @property
    def ranks(self) -> Ranks:
        """The ranks of all the batches so far."""
        return self._batches.ranks()

    def score(
        self,
        ties: Ties = "realistic",
        *,
        metrics: Metrics | None = None,
        macro: bool = False,
        features: Features | None = None,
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
        """Score the batches so far. The further options are those of `kg.score`.

        Args:
            ties: Where an answer ranks among candidates with the same score: in the middle
                ("realistic"), first ("optimistic") or last ("pessimistic").

        Returns:
            The scores with their intervals, each feature's buckets, and each query's rank.

        Raises:
            InputError: No batch has been added, only the ranked triples are known, or an option is
                at fault.
        """
        analyser = Analyser(Options.among(locals()), self._batches.numbering)
        return analyser.analyse(self._batches.output(ties))
