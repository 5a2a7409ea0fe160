"""ExplainaBoard's JSON layout, which scripts that read its reports expect."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec

from semgauge.errors import InputError
from semgauge.kg.declarations import Declaration
from semgauge.kg.features import BUILT_IN
from semgauge.stats import Analysis, Bucket
from semgauge.stats.breakdown import WORST_ITEMS
from semgauge.stats.buckets import Key
from semgauge.stats.ranking import Places

TASK = "kg-link-tail-prediction"
_LEVEL = "example"
_CONFIGS = {"MRR": "MeanReciprocalRankConfig", "MR": "MeanRankConfig"}

Value = TypeVar("Value")


class _Part(msgspec.Struct, tag_field="cls_name"):
    """Each is written with the name of its class, which is ExplainaBoard's."""


class Score(_Part):
    """A score in `report.results`."""

    value: float


class ConfidenceInterval(_Part):
    """An interval in `report.results`. It has a confidence of 1 - `alpha`."""

    low: float
    high: float
    alpha: float


class MetricResult(_Part):
    values: dict[str, Score | ConfidenceInterval]

    def get_value_or_none(self, kind: type[Value], name: str) -> Value | None:
        value = self.values.get(name)
        return value if isinstance(value, kind) else None

    def get_value(self, kind: type[Value], name: str) -> Value:
        if (value := self.get_value_or_none(kind, name)) is None:
            raise InputError(f"there is no {kind.__name__} named {name!r}")
        return value


class BucketPerformance(_Part):
    n_samples: int
    bucket_samples: list[int]
    results: dict[str, MetricResult]
    bucket_interval: list[float] | None
    bucket_name: str | None


class BucketAnalysisDetails(_Part):
    bucket_performances: list[BucketPerformance]


class AnalysisResult(_Part):
    name: str
    level: str
    details: BucketAnalysisDetails


class Results(_Part, tag="Result"):
    overall: dict[str, dict[str, MetricResult]]
    analyses: list[AnalysisResult]


def results(analysis: Analysis) -> Results:
    alpha = analysis.confidence.alpha

    def performance(bucket: Bucket) -> BucketPerformance:
        return BucketPerformance(
            bucket.size, bucket.worst, _scores(bucket, alpha), **_key(bucket.key)
        )

    analyses = [
        AnalysisResult(name, _LEVEL, BucketAnalysisDetails(list(map(performance, buckets))))
        for name, buckets in analysis.buckets.items()
    ]
    return Results({_LEVEL: _scores(analysis.overall, alpha)}, analyses)


def report(
    analysis: Analysis,
    metrics: Mapping[str, str],
    declarations: Mapping[str, Declaration],
    about: Mapping[str, Any],
) -> dict[str, Any]:
    """`analysis` is a system's own, or its difference from another."""
    languages = {key: about.get(key) or "en" for key in ("source_language", "target_language")}
    declarations = {name: declarations[name] for name in analysis.buckets}
    level = {
        "name": _LEVEL,
        "features": {d.feature: _feature(d) for d in declarations.values()},
        "metric_configs": {name: languages | _config(metrics[name]) for name in analysis.measures},
        "cls_name": "AnalysisLevel",
    }
    return {
        "task_name": TASK,
        "system_name": None,
        "dataset_name": None,
        "sub_dataset_name": None,
        "dataset_split": None,
        "confidence_alpha": analysis.confidence.alpha,
        **about,
        **languages,
        "source_tokenizer": {"cls_name": "SingleSpaceTokenizer"},
        "target_tokenizer": {"cls_name": "SingleSpaceTokenizer"},
        "analysis_levels": [level],
        "analyses": [
            _bucketing(declaration, len(analysis.buckets[name]))
            for name, declaration in declarations.items()
        ],
        "results": msgspec.to_builtins(results(analysis)),
        "cls_name": "SysOutputInfo",
    }


def ranking(rows: Iterable[Places]) -> list[dict[str, Any]]:
    return [
        {"feature_name": row.feature or "overall", **_key(row.key), "bucket_size": row.size}
        | {f"{name}_model_ranking": places for name, places in row.places.items()}
        for row in rows
    ]


def _key(key: Key) -> dict[str, Any]:
    if isinstance(key, str):
        return {"bucket_interval": None, "bucket_name": key}
    return {"bucket_interval": list(key), "bucket_name": None}


def _feature(declaration: Declaration) -> dict[str, Any]:
    built_in = BUILT_IN.get(declaration.feature)
    return {
        "description": declaration.description,
        "require_training_set": bool(built_in and built_in.needs_train),
        "dtype": declaration.dtype or ("float" if declaration.method == "continuous" else "string"),
        "max_value": None,
        "min_value": None,
        "cls_name": "Value",
    }


def _config(metric: str) -> dict[str, Any]:
    if metric.startswith("Hits"):
        return {"hits_k": int(metric.removeprefix("Hits")), "cls_name": "HitsConfig"}
    name = metric.partition("@")[0]
    return {"cls_name": _CONFIGS.get(name, f"{name}Config")}


def _bucketing(declaration: Declaration, count: int) -> dict[str, Any]:
    return {
        "description": declaration.description,
        "level": _LEVEL,
        "feature": declaration.feature,
        "method": declaration.method,
        "num_buckets": declaration.num_buckets or count,
        "setting": declaration.setting,
        "sample_limit": WORST_ITEMS,
        "cls_name": "BucketAnalysis",
    }


def _scores(bucket: Bucket, alpha: float) -> dict[str, MetricResult]:
    scores = {}
    for name, (score, low, high, p_value) in bucket.estimates.items():
        values: dict[str, Score | ConfidenceInterval] = {"score": Score(score)}
        if low is not None and high is not None:
            values["score_ci"] = ConfidenceInterval(low, high, alpha)
        if p_value is not None:
            values["p_value"] = Score(p_value)
        scores[name] = MetricResult(values)
    return scores
