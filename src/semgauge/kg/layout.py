"""ExplainaBoard's JSON layout, which scripts that read its reports expect."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from semgauge.kg.declarations import Declaration
from semgauge.kg.features import BUILT_IN
from semgauge.stats import Analysis, Bucket
from semgauge.stats.breakdown import WORST_ITEMS
from semgauge.stats.buckets import Key
from semgauge.stats.ranking import Places

if TYPE_CHECKING:
    from semgauge.kg.result import KgResult

TASK = "kg-link-tail-prediction"
_LEVEL = "example"
_CONFIGS = {"MRR": "MeanReciprocalRankConfig", "MR": "MeanRankConfig", "AMRI": "AMRIConfig"}


def report(result: KgResult, analysis: Analysis) -> dict[str, Any]:
    """`analysis` is the result's own, or its difference from another."""
    alpha = analysis.confidence.alpha
    declarations = {name: result.declarations[name] for name in analysis.buckets}
    level = {
        "name": _LEVEL,
        "features": {d.feature: _feature(d) for d in declarations.values()},
        "metric_configs": {name: _config(result.metrics[name]) for name in analysis.measures},
        "cls_name": "AnalysisLevel",
    }
    return {
        "task_name": TASK,
        "system_name": None,
        "dataset_name": None,
        "sub_dataset_name": None,
        "dataset_split": None,
        "source_language": "en",
        "target_language": "en",
        "confidence_alpha": alpha,
        **result.about,
        "source_tokenizer": {"cls_name": "SingleSpaceTokenizer"},
        "target_tokenizer": {"cls_name": "SingleSpaceTokenizer"},
        "analysis_levels": [level],
        "analyses": [
            _bucketing(declaration, len(analysis.buckets[name]))
            for name, declaration in declarations.items()
        ],
        "results": {
            "overall": {_LEVEL: _results(analysis.overall, alpha)},
            "analyses": [_breakdown(name, some, alpha) for name, some in analysis.buckets.items()],
            "cls_name": "Result",
        },
        "signature": result.signature,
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
    languages = {"source_language": "en", "target_language": "en"}
    if metric in _CONFIGS:
        return {**languages, "cls_name": _CONFIGS[metric]}
    return {**languages, "hits_k": int(metric.removeprefix("Hits")), "cls_name": "HitsConfig"}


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


def _breakdown(name: str, buckets: list[Bucket], alpha: float) -> dict[str, Any]:
    performances = [
        {
            "n_samples": bucket.size,
            "bucket_samples": bucket.worst,
            "results": _results(bucket, alpha),
            **_key(bucket.key),
            "cls_name": "BucketPerformance",
        }
        for bucket in buckets
    ]
    details = {"bucket_performances": performances, "cls_name": "BucketAnalysisDetails"}
    return {"name": name, "level": _LEVEL, "details": details, "cls_name": "AnalysisResult"}


def _results(bucket: Bucket, alpha: float) -> dict[str, Any]:
    results = {}
    for name, (score, low, high, p_value) in bucket.estimates.items():
        values: dict[str, Any] = {"score": {"value": score, "cls_name": "Score"}}
        if low is not None:
            interval = {"low": low, "high": high, "alpha": alpha, "cls_name": "ConfidenceInterval"}
            values["score_ci"] = interval
        if p_value is not None:
            values["p_value"] = {"value": p_value, "cls_name": "Score"}
        results[name] = {"values": values, "cls_name": "MetricResult"}
    return results
