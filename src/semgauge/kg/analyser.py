"""Turns a system's ranks into a result: its scores, overall and by bucket."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from semgauge.errors import InputError
from semgauge.kg.declarations import Declaration, declared_features
from semgauge.kg.documents import Document, read_json
from semgauge.kg.features import BUILT_IN, built_in_features
from semgauge.kg.metrics import DEFAULTS, MACRO, Ranked, parse_metrics, score_named, with_macro
from semgauge.kg.numbering import Numbering
from semgauge.kg.options import Options
from semgauge.kg.output import Output
from semgauge.kg.queries import Queries
from semgauge.kg.result import KgResult
from semgauge.kg.rows import read_output
from semgauge.kg.side_data import SideData
from semgauge.kg.train_counts import TrainCounts
from semgauge.kg.triples import SIDES, Triples
from semgauge.kg.vocabulary import check_vocabulary
from semgauge.options import one_of
from semgauge.results.result import make_signature
from semgauge.stats import Analysis, Bucketing, Buckets, Confidence, Feature, Order


class Analyser:
    """It checks the options first, and then serves any number of systems."""

    def __init__(self, options: Options, numbering: Numbering | None = None) -> None:
        self._options = options
        self._metrics = parse_metrics(options.metrics or ())
        self._declared = declared_features(options.features, None, "features")
        self._confidence = Confidence.checked(options.confidence_alpha, options.seed)
        self.data = SideData(options, numbering)
        details = options.system_details
        if details is not None and not isinstance(details, Mapping):
            details = read_json(details, dict[str, Any], "a JSON object")
        self._about = {
            "dataset_name": options.dataset and str(options.dataset),
            "dataset_split": options.dataset and options.split,
            "system_details": msgspec.to_builtins(dict(details or {}), enc_hook=_plain),
        }

    def read(self, document: Document, gold: Triples | None, predict: str = "tail") -> Output:
        named = {declaration.feature for declaration in self._declared}
        declared = [d for d in document.features if d.feature not in named] + self._declared
        # A declaration with no type or description only says how to bucket a built-in feature.
        own = [d.feature for d in declared if d.feature not in BUILT_IN or d.dtype or d.description]
        load_gold = (lambda: gold) if gold else self.data.split if self._options.dataset else None
        output = read_output(document, list(dict.fromkeys(own)), load_gold, predict)
        if gold:
            output.check_gold(self.data.named_like(output.gold, gold), document)
        return output._replace(declared=declared)

    def analyse(self, output: Output, **about: Any) -> KgResult:
        """`about` has further names for the report."""
        options, gold, train = self._options, output.gold, self.data.train_counts(output.gold)
        if train:
            train.check_direction(gold)
        check_vocabulary(output, train.names if train else ())
        ranked, metrics = self._ranked(output)
        declarations, buckets = self._buckets(output, train)
        sort_metric = options.sort_by_metric and score_named(options.sort_by_metric, metrics)
        analysis = Analysis(
            [ranked.measure(name, metric) for name, metric in metrics.items()],
            buckets,
            np.argsort(-output.ranks, kind="stable"),
            self._confidence,
            Order(options.sort_by, sort_metric, options.sort_ascending),
        )
        sides = "+".join(SIDES[side] for side in np.flatnonzero(np.bincount(output.sides)))
        settings = {
            "sides": sides if gold.has_names or output.has_sides else "unknown",
            "alpha": self._confidence.alpha,
            "seed": self._confidence.seed,
        }
        return KgResult(
            make_signature("kg", {**output.settings, **settings}),
            [array("d", output.ranks.tobytes())],
            _scores={name: x.score for name, x in analysis.overall.estimates.items()},
            analysis=analysis,
            gold=gold,
            sides=output.sides,
            depth=output.depth,
            candidates=output.candidates,
            empty=output.empty,
            metrics=metrics,
            declarations=declarations,
            about=self._about | about,
        )

    def _ranked(self, output: Output) -> tuple[Ranked, dict[str, str]]:
        """The columns that scores are made of, and the metrics that they can tell."""
        defaults = DEFAULTS if output.candidates is None else (*DEFAULTS, "AMRI")
        wanted = self._metrics or parse_metrics(defaults)
        wanted = with_macro(wanted) if self._options.macro else wanted
        units = relations = None
        if output.has_sides or any(MACRO in metric for metric in wanted.values()):
            queries = Queries.of(output.gold, output.sides)
            units, relations = queries.units(), queries.relations if output.gold.has_names else None
        ranked = Ranked(output.ranks, output.depth, output.candidates, units, relations)
        return ranked, ranked.knowable(wanted, output.gold.source)

    def _buckets(
        self, output: Output, train: TrainCounts | None
    ) -> tuple[dict[str, Declaration], dict[str, Buckets]]:
        """Both by title: the feature's name, with a number if it is bucketed in several ways."""
        features = dict(built_in_features(output, train, self.data.labels, self.data.type_levels))
        declared = output.declared or self._declared
        named = {declaration.feature for declaration in declared}
        wanted = [*(Declaration(name) for name in features if name not in named), *declared]
        features |= {name: Feature.of(values) for name, values in output.features.items()}
        counts, source = self._options.num_buckets, output.gold.source
        for name in counts if isinstance(counts, Mapping) else ():
            one_of("a feature in num_buckets", name, features)
        declarations, buckets, uses = {}, {}, Counter[str]()
        for declaration in wanted:
            if (name := declaration.feature) not in features:
                if name not in BUILT_IN:
                    raise InputError(f"only rows can have a feature such as {name!r}", source)
                continue  # its input is absent
            if name not in output.features:
                description, method, _ = BUILT_IN[name]
                declaration = msgspec.structs.replace(declaration, description=description)
            else:
                method = declaration.usual_method(features[name].values)
            uses[name] += 1
            title = name if uses[name] == 1 else f"{name} ({uses[name]})"
            declarations[title] = done = declaration.completed(method, counts)
            try:
                bucketing = Bucketing(done.method or method, done.num_buckets, done.setting)
                buckets[title] = bucketing.apply(features[name])
            except InputError as error:
                raise InputError(f"the feature {name!r}: {error}", source) from None
        return declarations, buckets


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
