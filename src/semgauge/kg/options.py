"""The options that the public functions share. `score` and `score_files` describe them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import msgspec

from semgauge.io.inputs import FilePath

Metrics = Iterable[str] | Mapping[str, str]
Features = Iterable[str] | Mapping[str, Any]
Lookup = FilePath | Mapping[Any, Any]
Side = Literal["head", "tail"]
Ties = Literal["realistic", "optimistic", "pessimistic"]
Split = Literal["train", "valid", "validation", "dev", "test"]
SortKey = Literal["key", "performance_value", "n_bucket_samples"]


class Options(msgspec.Struct, frozen=True, kw_only=True):
    predict: Side | None = None
    entities: Any = None
    relations: Any = None
    valid: Any = None
    unfiltered: bool = False
    ties: Ties | None = None
    n_jobs: int | None = None
    metrics: Metrics | None = None
    macro: bool = False
    features: Features | None = None
    num_buckets: int | Mapping[str, int] | None = None
    dataset: FilePath | None = None
    split: Split = "test"
    train: Any = None
    labels: Lookup | None = None
    types: Lookup | None = None
    sort_by: SortKey = "key"
    sort_by_metric: str | None = None
    sort_ascending: bool = False
    confidence_alpha: float
    seed: int
    system_details: Lookup | None = None

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Options:
        """Picks the options out of a public function's arguments."""
        return cls(**{name: arguments[name] for name in cls.__struct_fields__ if name in arguments})
