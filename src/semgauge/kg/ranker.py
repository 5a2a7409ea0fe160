"""Ranks batches of scores against the known triples."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath, source_name
from semgauge.kg import side_files
from semgauge.kg.analyser import Analyser, Lookup, Metrics, SortKey, Split
from semgauge.kg.features import distinct
from semgauge.kg.ranks import KnownRows, Ranks, Side, Ties, as_array, as_scores, rank_scores
from semgauge.kg.result import KgResult
from semgauge.kg.rows import HEAD, PREDICATE, SIDES, TAIL, Output, Triples
from semgauge.options import one_of
from semgauge.run.chunks import check_counts
from semgauge.stats.arrays import Ints


class Ranker:
    """Computes filtered ranks batch by batch, as in a training loop, and then scores them.

    Args:
        known: The triples to filter by: train, valid and test. Each is an (n, 3) array of
            numbers, in which an entity is its column of the scores.
        entities: The name of each column. With it, triples are files or lists of names.

    Raises:
        InputError: The triples, or later the scores, do not fit the entities.

    Example:
        >>> train, test = [[0, 0, 1]], [[0, 0, 2]]
        >>> ranker = Ranker(train, test)
        >>> ranks = ranker.add([[0.7, 0.9, 0.5]], test, predict="tail")
        >>> ranker.score().scores["MRR"]
        0.5
    """

    def __init__(self, *known: Any, entities: Any = None) -> None:
        self._entities = None if entities is None else side_files.load_entities(entities)
        self._numbers = {name: column for column, name in enumerate(self._entities or ())}
        self._relations: dict[str, int] = {}
        parts = [self._numbered("known", triples) for triples in known]
        for triples, ids in zip(known, parts, strict=True):
            if self._entities and not (ids[:, ::2] < len(self._entities)).all(axis=1).any():
                source = source_name(triples) if side_files.is_path(triples) else "known"
                cause = "no triple joins two of the entities; columns are head, relation and tail"
                raise InputError(cause, getattr(triples, "source", source))
        self._known = np.concatenate([np.empty((0, 3), np.int64), *parts])
        self._indexes: dict[int, tuple[Ints, int, int]] = {}
        self._batches: list[tuple[Ints, int, Ranks]] = []

    def known(self, triples: Any, columns: int | None = None, predict: Side = "tail") -> Any:
        """The known answers to these triples' queries, as a scipy matrix for `filtered_ranks`."""
        from scipy.sparse import csr_matrix

        queries = self._numbered("triples", triples)
        columns = (
            columns or len(self._entities or ()) or int(self._known[:, ::2].max(initial=0)) + 1
        )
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
        """Rank a batch, in which row i scores each entity as the head or tail of triples[i]."""
        side, scores = _side(predict), as_scores(scores, source)
        queries = self._numbered("triples", triples)
        rows, columns = scores.shape
        check_counts([(source, rows), ("the list of triples", len(queries))], "rows")
        if self._entities is not None:
            check_counts(
                [(source, columns), ("the list of entities", len(self._entities))], "columns"
            )
            if (strangers := np.flatnonzero(queries[:, side] >= columns)).size:
                name = list(self._numbers)[queries[strangers[0], side]]
                raise InputError(
                    f"the answer {name!r} is not an entity", f"{source}[{strangers[0]}]"
                )
        known_rows = self._known_rows(queries, side, columns)
        ranks = rank_scores(scores, queries[:, side], known_rows, n_jobs, source)
        self._batches.append((queries, side, ranks))
        return ranks

    def reset(self) -> None:
        """Forget the batches, as between epochs."""
        self._batches.clear()

    @property
    def ranks(self) -> Ranks:
        return Ranks.concatenate(ranks for _, _, ranks in self._batches)

    def score(
        self,
        ties: Ties = "realistic",
        *,
        metrics: Metrics | None = None,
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
        return self.analyse(Analyser(locals()), ties, "scores")

    def analyse(self, analyser: Analyser, ties: str, source: str) -> KgResult:
        ranks = self.ranks
        chosen = getattr(ranks, one_of("ties", ties, get_args(Ties))).astype(np.float64)
        ids = np.concatenate([queries for queries, _, _ in self._batches])
        sides = np.concatenate([np.full(len(queries), side) for queries, side, _ in self._batches])
        if self._entities is None:
            used = distinct(ids.ravel())
            names, ids = list(map(str, used.tolist())), used.searchsorted(ids)
        else:
            # An entity and a relation that have one name get one id, as they do in files.
            places = dict(self._numbers)
            relations = [places.setdefault(name, len(places)) for name in self._relations]
            names, ids[:, PREDICATE] = list(places), np.array(relations)[ids[:, PREDICATE]]
        output = Output(Triples(source, names, ids), sides, chosen, None, {}, ranks.candidates)
        ranking = {"ranks": ties, "known_triples": len(self._known)}
        return analyser.analyse(output, analyser.declared, ranking)

    def _numbered(self, name: str, given: Any) -> Ints:
        """Entities beyond the list of them get numbers past its end."""
        if self._entities is None:
            ids = as_array(side_files.unframed(given))
            if ids.dtype.kind not in "iu" or ids.ndim != 2 or ids.shape[1] != 3 or (ids < 0).any():
                cause = "expected rows of three numbers from 0; for names, give `entities`"
                raise InputError(cause, name)
            return ids.astype(np.int64)
        triples = side_files.load_triples(name, given)
        ids = triples.ids.astype(np.int64)
        for numbers, slots in ((self._numbers, [HEAD, TAIL]), (self._relations, [PREDICATE])):
            used = np.flatnonzero(np.bincount(ids[:, slots].ravel()))
            renumbered = np.zeros(len(triples.names), np.int64)
            renumbered[used] = [numbers.setdefault(triples.names[i], len(numbers)) for i in used]
            ids[:, slots] = renumbered[ids[:, slots]]
        return ids

    def _known_rows(self, queries: Ints, side: int, columns: int) -> KnownRows:
        """Known triples are sorted as numbers: the given entity, the relation, and the answer."""
        if side not in self._indexes:
            given, relation, answer = (self._known[:, slot] for slot in (TAIL - side, 1, side))
            relations, span = (int(x.max(initial=0)) + 1 for x in (relation, self._known[:, ::2]))
            if relations * (span + 1) ** 2 >= 2**63:
                raise InputError("there are too many entities and relations to index", "known")
            keys = distinct((given * relations + relation) * span + answer)
            self._indexes[side] = keys, relations, span
        keys, relations, span = self._indexes[side]
        given, relation = queries[:, TAIL - side], queries[:, PREDICATE]
        lowest = np.where((relation < relations) & (given < span), given * relations + relation, -1)
        firsts = keys.searchsorted(lowest * span)
        sizes = keys.searchsorted(lowest * span + min(columns, span)) - firsts

        def known_rows(start: int, stop: int) -> tuple[Ints, Ints]:
            counts = sizes[start:stop]
            bounds = np.concatenate([[0], np.cumsum(counts)])
            places = np.arange(bounds[-1]) + np.repeat(firsts[start:stop] - bounds[:-1], counts)
            return bounds, keys[places] - np.repeat(lowest[start:stop] * span, counts)

        return known_rows


def _side(predict: str) -> int:
    return SIDES.index(one_of("predict", predict, get_args(Side)))
