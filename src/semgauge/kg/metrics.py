"""Hits@k, MRR, the mean ranks and the adjusted mean rank index, as measures over ranks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from semgauge.errors import InputError, warn
from semgauge.stats import Measure, geometric_mean, mean_over_groups
from semgauge.stats.arrays import Floats, Ints

DEFAULTS = ("Hits1", "Hits2", "Hits3", "Hits5", "Hits10", "MRR", "MR")
MACRO = "macro_"
# ExplainaBoard takes these as metrics, and its report keeps them as the names.
_CONFIGS = {"HitsConfig": "Hits5", "MeanReciprocalRankConfig": "MRR", "MeanRankConfig": "MR"}
_SPELLINGS = {  # in lower case with no marks; the longest are PyKEEN's
    "MRR": "mrr|meanreciprocalrank|inverseharmonicmeanrank",
    "MR": "mr|(arithmetic)?meanrank",
    "GMR": "gmr|geometricmeanrank",
    "AMRI": "amri|adjusted(arithmetic)?meanrankindex",
}
_FEWEST_FOR_MEAN_RANK = 500  # triples; with fewer, a rare huge rank defeats any interval


class Ranked(NamedTuple):
    """The columns that the metrics are made of."""

    ranks: Floats
    depth: int | None  # the length of the longest list, if some answers are not in their lists
    candidates: Ints | None
    units: Ints | None  # each row's triple, if some have several rows
    relations: Ints | None

    def measure(self, name: str, metric: str) -> Measure:
        ranks = self.ranks
        if metric.startswith(MACRO):
            if self.relations is None:
                raise InputError("an average over relations needs the gold triples")
            plain = self.measure(name, metric.removeprefix(MACRO))
            return mean_over_groups(plain, self.relations, name)
        if metric.startswith("Hits"):
            hits = (ranks <= _cut_off(metric)).astype(np.float64)
            measure = Measure(name, hits[None], is_proportion=True)
        elif metric.startswith("MRR"):
            measure = Measure(
                name, ((ranks <= (_cut_off(metric) or self.depth or np.inf)) / ranks)[None]
            )
        elif metric == "GMR":
            measure = geometric_mean(name, ranks)
        elif metric == "MR":
            measure = Measure(name, ranks[None], False, (1, np.inf))
        elif self.candidates is None:
            raise InputError("AMRI needs each query's number of candidates; give scores, not ranks")
        else:
            columns = np.array([ranks, (self.candidates + 1) / 2])
            measure = Measure(name, columns, True, (-1, 1), adjusted_index)
        if metric in ("MR", "AMRI"):
            measure = measure._replace(fewest_units=_FEWEST_FOR_MEAN_RANK)
        return measure._replace(units=self.units)

    def knowable(self, wanted: Mapping[str, str], source: str) -> dict[str, str]:
        """The metrics that cut-off lists can tell. With lists of 10, MRR becomes MRR@10."""
        if self.depth is None:
            return dict(wanted)
        if not self.depth:
            raise InputError("every list of predictions is empty", source)
        metrics, lacking = {}, []
        for name, metric in wanted.items():
            if 0 < _cut_off(metric) <= self.depth:
                metrics[name] = metric
                continue
            lacking.append(name)
            if metric.removeprefix(MACRO) == "MRR":
                metrics[f"{name}@{self.depth}"] = metric
        cause = (
            f"{', '.join(lacking)} cannot be known: {np.isinf(self.ranks).sum()} of "
            f"{len(self.ranks)} rows have no true_rank and an answer that is not in their list, "
            f"and the longest list has {self.depth}"
        )
        if not metrics:
            raise InputError(cause, source)
        if lacking:
            warn(f"{source}: {cause}")
        return metrics


def adjusted_index(means: Floats) -> Floats:
    """AMRI, from the mean rank and the mean rank by chance. With one candidate it is 1."""
    index: Floats = 1 - (means[0] - 1) / np.maximum(means[1] - 1, 1e-300)
    return index


def parse_metrics(metrics: Iterable[str] | Mapping[str, str]) -> dict[str, str]:
    """Each metric in its usual spelling, by the name that its score is shown under."""
    if isinstance(metrics, Mapping):
        return {name: _checked(metric) for name, metric in metrics.items()}
    names = [metrics] if isinstance(metrics, str) else metrics
    return {name if name in _CONFIGS else _checked(name): _checked(name) for name in names}


def with_macro(metrics: Mapping[str, str]) -> dict[str, str]:
    """These, and then the average over relations of each that has one."""
    macros = {MACRO + name: MACRO + x for name, x in metrics.items() if usual_spelling(MACRO + x)}
    if not macros and not any(metric.startswith(MACRO) for metric in metrics.values()):
        raise InputError("only Hits<k>, MRR and MR can be averaged over relations")
    return {**metrics, **macros}


def usual_spelling(metric: str) -> str | None:
    """`H@10` and `hits_at_10` are `Hits10`. None if it is no metric."""
    plain = re.sub(r"[-@_ ]", "", str(_CONFIGS.get(metric, metric))).lower()
    prefix, plain = MACRO * plain.startswith("macro"), plain.removeprefix("macro")
    if cut := re.fullmatch(r"(mrr|h|hits?)(?:at)?0*([1-9][0-9]{0,14})", plain):
        return prefix + ("MRR@" if cut[1] == "mrr" else "Hits") + cut[2]
    known = ("MRR", "MR") if prefix else _SPELLINGS
    return next((prefix + name for name in known if re.fullmatch(_SPELLINGS[name], plain)), None)


def score_named(asked: str, metrics: Mapping[str, str]) -> str:
    """The score that a user means, by its name or by any spelling of its metric."""
    meant = usual_spelling(asked) or asked
    names = [name for name, metric in metrics.items() if metric == meant]
    return next((name for name in (asked, meant, *names) if name in metrics), meant)


def _cut_off(metric: str) -> int:
    """The k of Hits<k> and of MRR@<k>, and 0 for the other metrics."""
    return int("".join(filter(str.isdecimal, metric)) or 0)


def _checked(metric: str) -> str:
    if (spelled := usual_spelling(metric)) is None:
        raise InputError(f"a metric is Hits<k>, MRR, MRR@<k>, MR, GMR or AMRI, not {metric!r}")
    return spelled
