"""Link prediction's ranks, as a comparison takes them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from semgauge.kg.metrics import make_measure
from semgauge.stats import Buckets, ScoredSet


def samples(
    contents: Mapping[str, Any], label: Callable[[int], str], buckets: Mapping[str, Buckets]
) -> list[ScoredSet]:
    items, metrics = contents["items"], contents["metrics"]
    ranks = np.array(items["ranks"], np.float64)
    ranks[np.isnan(ranks)] = np.inf  # JSON has null for a rank beyond the list
    candidates = np.array(items["candidates"]) if "candidates" in items else None
    depth = contents["depth"]
    measures = [
        make_measure(name, metric, ranks, depth, candidates) for name, metric in metrics.items()
    ]
    mrr = next((name for name, metric in metrics.items() if metric == "MRR"), None)
    digest, main = contents["gold_digest"], mrr or measures[0].name
    features = {name: partial(buckets.__getitem__, name) for name in buckets}
    sample = ScoredSet(
        "", "example", digest, measures, main, "rank", 1 / ranks, label, features, ranks
    )
    if depth is not None:
        sample = sample._replace(floor=1 / (depth + 1))

    def beside(peers: Sequence[ScoredSet]) -> ScoredSet:
        """Beside a system with shorter lists, MRR is also cut off where that one's is."""
        if (floor := max(peer.floor for peer in peers)) == sample.floor:
            return sample
        least = round(1 / floor) - 1
        name = f"{main.removesuffix(f'@{depth}')}@{least}"
        cut = make_measure(name, "MRR", ranks, least, None)
        return sample._replace(measures=[*measures, cut], main=name)

    return [sample._replace(beside=beside) if mrr else sample]
