"""Smatch's rows, as a comparison takes them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from semgauge.stats import Buckets, Measure, ScoredSet, buckets_of
from semgauge.stats.buckets import numbers_or_names

if TYPE_CHECKING:
    from semgauge.stats.arrays import Floats

_ROUNDED_ZERO = 1e-12  # takes in what rounding leaves of a mean of zeros


def scored_sets(contents: Mapping[str, Any], label: Callable[[int], str]) -> list[ScoredSet]:
    items, counts = contents["items"], _counts(contents)
    measures = [
        Measure(name, counts, combine=combine)
        for name, combine in (("precision", _precision), ("recall", _recall), ("f1", _f1))
    ]
    graphs = np.asarray(items.get("graphs", np.ones(counts.shape[1])))
    measures += _pair_measures(contents, counts, graphs)
    main = "macro_f1" if "|format:sbn|" in contents["signature"] else "f1"
    parts = contents.get("fine", {}) | contents.get("parts", {})
    measures += [Measure(name, _counts(part), combine=_f1) for name, part in parts.items() if part]
    if not graphs.all():  # the pairs that are left out are not resampled
        measures = [measure._replace(answered=graphs > 0) for measure in measures]
    features: dict[str, Any] = {
        name: partial(_buckets, name, values, graphs)
        for name, values in contents.get("features", {}).items()
    }
    if sentences := items.get("sentences"):
        features["sentence_length"] = lambda: _buckets(
            "", [len(text.split()) if text else None for text in sentences], graphs
        )

    digest, own = contents["gold_digest"], np.nan_to_num(_f1(counts), nan=1.0)
    own[graphs == 0] = np.nan  # a pair that is left out
    scored = ScoredSet("", "pair", digest, measures, main, "F", own, label, features)
    return [scored._replace(left_out=int((graphs == 0).sum()))]


def _pair_measures(
    contents: Mapping[str, Any], counts: Floats, graphs: Floats
) -> Iterator[Measure]:
    if "macro_f1" in contents["scores"]:
        own = np.where(graphs > 0, np.nan_to_num(_f1(counts)), np.nan)
        yield Measure.mean("macro_f1", own)._replace(is_proportion=False)
    # By the signature, since a stored result may list the broken graphs and lack this score.
    if "|on_error:zero" in contents["signature"] and "|part:" not in contents["signature"]:
        broken = np.bincount(np.array(contents.get("broken", []), np.intp), minlength=len(graphs))
        if graphs.max() > 1:
            yield Measure.ratio("ill_formed", broken, graphs, higher_is_better=False)
        else:
            shares = np.where(graphs > 0, broken, np.nan)
            yield Measure.mean("ill_formed", shares, higher_is_better=False)


def _buckets(name: str, values: Any, graphs: Floats) -> Buckets:
    if not graphs.all():  # a broken gold graph has no size
        values = [value if count else None for value, count in zip(values, graphs, strict=True)]
    return buckets_of(numbers_or_names(values) if name.startswith("::") else values)


def _counts(contents: Mapping[str, Any]) -> Floats:
    names = "matched", "test_triples", "gold_triples"
    return np.array([contents["items"][name] for name in names], np.float64)


def _precision(means: Floats) -> Floats:
    return _share(means[0], means[1], means)


def _recall(means: Floats) -> Floats:
    return _share(means[0], means[2], means)


def _f1(means: Floats) -> Floats:
    return _share(2 * means[0], means[1] + means[2], means)


def _share(part: Floats, whole: Floats, means: Floats) -> Floats:
    """0 of nothing, but no score where neither side has a triple, as with negations is common."""
    of_nothing = np.where(means[1] + means[2] > _ROUNDED_ZERO, np.inf, np.nan)
    return part / np.where(whole > _ROUNDED_ZERO, whole, of_nothing)
