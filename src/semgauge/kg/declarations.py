"""The features that users declare, in any of the forms that ExplainaBoard has had."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from semgauge.errors import InputError


class Declaration(msgspec.Struct, frozen=True):
    """A feature, and how to bucket it. What is None follows from its values."""

    feature: str
    dtype: str | None = None
    description: str | None = None
    method: str | None = None
    num_buckets: int | None = None
    setting: list[Any] | None = None

    def usual_method(self, values: Iterable[Any]) -> str:
        """Strings are bucketed by value, and numbers by range."""
        if self.dtype:
            return "discrete" if self.dtype in ("string", "str", "bool") else "continuous"
        return "discrete" if any(isinstance(value, str) for value in values) else "continuous"

    def completed(self, usual_method: str, counts: int | Mapping[str, int] | None) -> Declaration:
        """With a method, and with the number of buckets that the option `counts` gives it."""
        method = self.method or ("fixed" if self.setting else usual_method)
        if isinstance(counts, Mapping):
            count = counts.get(self.feature)
        else:
            count = counts if method == "continuous" else None
        count = self.num_buckets if count is None else count
        return msgspec.structs.replace(self, method=method, num_buckets=count)


def declared_features(features: Any, analyses: Any, source: str) -> list[Declaration]:
    """`features` are names, or a mapping from each to its details, perhaps under "example".

    Each of `analyses` adds details to the feature that it names.
    """
    try:
        if isinstance(features, str):
            features = [features]
        if not isinstance(features, Mapping):
            features = {name: {} for name in features or ()}
        level = features.get("example")
        if isinstance(level, Mapping) and all(isinstance(x, Mapping) for x in level.values()):
            features = level
        analyses = [analysis for analysis in analyses or () if "feature" in analysis]
        analysed = {analysis["feature"] for analysis in analyses}
        wanted = [{"feature": name} for name in features if name not in analysed] + analyses
        return [
            msgspec.convert(
                {**(features.get(asked["feature"]) or {}), **_given(asked)},
                Declaration,
                strict=False,  # a number of buckets may be "2" or 2.0
            )
            for asked in wanted
        ]
    except (TypeError, AttributeError, msgspec.ValidationError) as error:
        raise InputError(f"cannot read the declared features: {error}", source) from None


def _given(details: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in details.items() if value is not None}
