"""Link prediction's ranks, as a comparison takes them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from semgauge.analysis import Sample
from semgauge.kg.metrics import make_measure


def samples(contents: Mapping[str, Any]) -> list[Sample]:
    items, metrics = contents["items"], contents["metrics"]
    ranks = np.array(items["ranks"], np.float64)
    ranks[np.isnan(ranks)] = np.inf  # JSON has null for a rank beyond the list
    candidates = np.array(items["candidates"]) if "candidates" in items else None
    measures = [
        make_measure(name, metric, ranks, contents["depth"], candidates)
        for name, metric in metrics.items()
    ]
    main = next((name for name, metric in metrics.items() if metric == "MRR"), measures[0].name)
    digest = contents["gold_digest"]
    return [
        Sample("", "example", digest, measures, main, "rank", 1 / ranks, lambda _: "", {}, ranks)
    ]
