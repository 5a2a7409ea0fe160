"""Link prediction's ranks, as a comparison takes them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from semgauge.kg.metrics import Ranked, score_named
from semgauge.kg.queries import Queries
from semgauge.stats import Buckets, ScoredSet


def stored_queries(contents: Mapping[str, Any]) -> Queries | None:
    """Results that version 0.1.0 stored have none."""
    if "queries" not in contents:
        return None
    queries = Queries(**{key: np.array(x, np.int64) for key, x in contents["queries"].items()})
    if {column.shape for column in queries} != {(len(contents["items"]["ranks"]),)}:
        raise ValueError("its columns differ in length")
    return queries


def scored_sets(
    contents: Mapping[str, Any], label: Callable[[int], str], buckets: Mapping[str, Buckets]
) -> list[ScoredSet]:
    items, metrics, depth = contents["items"], contents["metrics"], contents["depth"]
    ranks = np.array(items["ranks"], np.float64)
    ranks[np.isnan(ranks)] = np.inf  # JSON has null for a rank beyond the list
    candidates = np.array(items["candidates"]) if "candidates" in items else None
    queries = stored_queries(contents)
    ranked = Ranked(
        ranks, depth, candidates, queries and queries.units(), queries and queries.relations
    )
    measures = [ranked.measure(name, metric) for name, metric in metrics.items()]
    mrr = next((name for name, metric in metrics.items() if metric == "MRR"), None)
    digest, main = contents["gold_digest"], mrr or measures[0].name
    features = {name: partial(buckets.__getitem__, name) for name in buckets}
    scored = ScoredSet(
        "", "example", digest, measures, main, "rank", 1 / ranks, label, features, ranks
    )
    floor = -np.inf if depth is None else 1 / (depth + 1)
    scored = scored._replace(floor=floor, respell=partial(score_named, metrics=metrics))

    def beside(peers: Sequence[ScoredSet]) -> ScoredSet:
        """Beside a system with shorter lists, MRR is also cut off where that one's is."""
        if (highest := max(peer.floor for peer in peers)) == floor:
            return scored
        least = round(1 / highest) - 1
        name = f"{main.removesuffix(f'@{depth}')}@{least}"
        cut = ranked._replace(depth=least).measure(name, "MRR")
        return scored._replace(measures=[*(x for x in measures if x.name != name), cut], main=name)

    return [scored._replace(beside=beside) if mrr else scored]
