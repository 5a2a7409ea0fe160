"""Link prediction's ranks, as a comparison takes them."""

from __future__ import annotations

from functools import partial

import numpy as np

from semgauge.kg.metrics import make_measure
from semgauge.kg.result import KgResult
from semgauge.results.result import Result
from semgauge.stats import Sample
from semgauge.stats.sample import no_label


def samples(result: Result) -> list[Sample]:
    contents = result.contents()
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
    sample = Sample("", "example", digest, measures, main, "rank", 1 / ranks, no_label, {}, ranks)
    if depth is not None:
        sample = sample._replace(floor=1 / (depth + 1))
    if isinstance(result, KgResult):  # a stored one has neither triples nor features
        buckets = result.analysis.features
        features = {name: partial(buckets.__getitem__, name) for name in buckets}
        sample = sample._replace(label=partial(_label, result), features=features)

    def at_floor(floor: float) -> Sample:
        """Beside a system with shorter lists, MRR is also cut off where that one's is."""
        least = round(1 / floor) - 1
        name = f"{main.removesuffix(f'@{depth}')}@{least}"
        cut = make_measure(name, "MRR", ranks, least, None)
        return sample._replace(measures=[*measures, cut], main=name)

    return [sample._replace(at_floor=at_floor) if mrr else sample]


def _label(result: KgResult, index: int) -> str:
    names = list(result.gold.spelled(index))
    names[result.sides[index]] = f"[{names[result.sides[index]]}]"  # what is predicted
    return " \N{RIGHTWARDS ARROW} ".join(names)
