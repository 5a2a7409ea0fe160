"""Link prediction's ranks, as a comparison takes them."""

from __future__ import annotations

from functools import partial

import numpy as np

from semgauge.analysis import Sample
from semgauge.kg.metrics import make_measure
from semgauge.kg.result import KgResult
from semgauge.result import Result


def samples(result: Result) -> list[Sample]:
    contents = result.contents()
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
    sample = Sample(
        "", "example", digest, measures, main, "rank", 1 / ranks, lambda _: "", {}, ranks
    )
    if contents["depth"] is not None:
        sample = sample._replace(floor=1 / (contents["depth"] + 1))
    if isinstance(result, KgResult):  # a stored one has neither triples nor features
        buckets = result.analysis.features
        features = {name: partial(buckets.__getitem__, name) for name in buckets}
        sample = sample._replace(label=partial(_label, result), features=features)
    return [sample]


def _label(result: KgResult, index: int) -> str:
    names = list(result.gold.spelled(index))
    names[result.sides[index]] = f"[{names[result.sides[index]]}]"  # what is predicted
    return " \N{RIGHTWARDS ARROW} ".join(names)
