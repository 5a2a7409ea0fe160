"""Hits@k, MRR, MR and the adjusted mean rank index, as measures over ranks."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from semgauge.errors import InputError
from semgauge.kg.rows import Output
from semgauge.stats import Measure

if TYPE_CHECKING:
    from semgauge.stats.arrays import Floats, Ints

DEFAULT_METRICS = ("Hits1", "Hits2", "Hits3", "Hits5", "Hits10", "MRR", "MR")
_ALIASES = {"MEANRECIPROCALRANK": "MRR", "MEANRANK": "MR"}
# ExplainaBoard takes these as metrics, and its report keeps them as the names.
_CONFIGS = {"HitsConfig": "Hits5", "MeanReciprocalRankConfig": "MRR", "MeanRankConfig": "MR"}


def adjusted_index(means: Floats) -> Floats:
    """From the mean rank, and the one that chance gives. With one candidate it is 1."""
    index: Floats = 1 - (means[0] - 1) / np.maximum(means[1] - 1, 1e-300)
    return index


def parse_metrics(metrics: Iterable[str] | Mapping[str, str]) -> dict[str, str]:
    """{the name to show: the metric in its usual spelling}"""
    if isinstance(metrics, Mapping):
        return {name: _spelled(metric) for name, metric in metrics.items()}
    names = [metrics] if isinstance(metrics, str) else metrics
    return {name if name in _CONFIGS else _spelled(name): _spelled(name) for name in names}


def make_measures(output: Output, wanted: Mapping[str, str]) -> dict[str, tuple[str, Measure]]:
    """{name: (metric, measure)}, for what the ranks can tell."""
    ranks, depth = output.ranks, output.depth
    measures, lacking = {}, []
    for name, metric in wanted.items():
        is_listed = metric.startswith("Hits") and int(metric[4:]) <= (depth or 0)
        if depth is not None and not is_listed:
            lacking.append(name)
            if metric != "MRR":
                continue
            name = f"{name}@{depth}"
        measures[name] = metric, make_measure(name, metric, ranks, depth, output.candidates)
    if lacking:
        cause = (
            f"{', '.join(lacking)} cannot be known: {np.isinf(ranks).sum()} of {len(ranks)} rows "
            f"have no true_rank and an answer beyond their list, the shortest of which has {depth}"
        )
        if not measures:
            raise InputError(cause, output.gold.source)
        warnings.warn(f"{output.gold.source}: {cause}", stacklevel=4)
    return measures


def make_measure(
    name: str, metric: str, ranks: Floats, depth: int | None, candidates: Ints | None
) -> Measure:
    """With a `depth`, only the ranks up to it are known."""
    if metric.startswith("Hits"):
        hits = (ranks <= int(metric[4:])).astype(np.float64)
        return Measure(name, hits[None], is_proportion=True)
    if metric == "MRR":
        return Measure(name, ((ranks <= (depth or np.inf)) / ranks)[None])
    if metric == "MR":
        return Measure(name, ranks[None], False, (1, np.inf))
    if candidates is None:
        raise InputError("AMRI needs the numbers of candidates, which come with ranking scores")
    return Measure(name, np.array([ranks, (candidates + 1) / 2]), True, (-1, 1), adjusted_index)


def _spelled(metric: str) -> str:
    plain = re.sub(r"[@_ ]", "", str(_CONFIGS.get(metric, metric))).upper()
    plain = _ALIASES.get(plain, plain)
    if hits := re.fullmatch(r"HITS0*([1-9][0-9]{0,14})", plain):
        return f"Hits{hits[1]}"
    if plain not in ("MRR", "MR", "AMRI"):
        raise InputError(f"a metric is Hits<k>, MRR, MR or AMRI, not {metric!r}")
    return plain
