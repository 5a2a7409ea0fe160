"""Analyses outputs under one set of options, reading each side file once."""

from __future__ import annotations

import os
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, get_args

import msgspec
import numpy as np

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.kg import catalogue, side_files
from semgauge.kg.declarations import Declaration, declared_features
from semgauge.kg.documents import Document, read_json
from semgauge.kg.features import BUILT_IN, TrainCounts, built_in_features
from semgauge.kg.metrics import (
    DEFAULT_METRICS,
    MACRO,
    Ranked,
    parse_metrics,
    score_named,
    with_macro,
)
from semgauge.kg.numbering import Numbering
from semgauge.kg.output import Output
from semgauge.kg.queries import Queries
from semgauge.kg.result import KgResult
from semgauge.kg.rows import check_gold, read_output
from semgauge.kg.triples import SIDES, Triples
from semgauge.kg.vocabulary import check_vocabulary
from semgauge.options import one_of
from semgauge.results.result import make_signature
from semgauge.stats import Analysis, Bucketing, Buckets, Confidence, Feature, Order

Metrics = Iterable[str] | Mapping[str, str]
Lookup = FilePath | Mapping[Any, Any]
Split = Literal["train", "valid", "validation", "dev", "test"]
SortKey = Literal["key", "performance_value", "n_bucket_samples"]


class Analyser:
    """Made from a public function's arguments, by name. Those that it lacks count as not given."""

    def __init__(self, options: Mapping[str, Any], numbering: Numbering | None = None) -> None:
        option: Callable[[str], Any] = dict(options).get
        self._option = option
        self._metrics = parse_metrics(option("metrics") or ())
        self._declared = declared_features(option("features"), None, "features")
        self._dataset = option("dataset")
        self._split = one_of("split", options.get("split", "test"), get_args(Split))
        self._triple_files: dict[str, Triples] = {}
        self._numbering = numbering
        self._counts: dict[bool, TrainCounts | None] = {}
        self._confidence = Confidence.checked(option("confidence_alpha"), option("seed"))
        labels, types, details = self.side_file("labels"), option("types"), option("system_details")
        self._labels = {} if labels is None else side_files.load_labels(labels)
        self._type_levels = None if types is None else side_files.load_type_levels(types)
        if details is not None and not isinstance(details, Mapping):
            details = read_json(details, dict[str, Any], "a JSON object")
        self._details = msgspec.to_builtins(dict(details or {}), enc_hook=_plain)

    def side_file(self, part: str) -> Any:
        """The option of this name, or else the data set's file, or None."""
        given = self._option(part)
        return catalogue.find(self._dataset, part) if given is None and self._dataset else given

    @property
    def numbering(self) -> Numbering:
        if self._numbering is None:
            self._numbering = Numbering(self.side_file("entities"), self.side_file("relations"))
        return self._numbering

    def triples(self, part: str) -> Triples | None:
        return self.load_triples(part, self.side_file(part))

    def load_triples(self, name: str, given: Any) -> Triples | None:
        """A file is read once, however many systems or roles it serves."""
        if not side_files.is_path(given):
            return None if given is None else side_files.load_triples(name, given)
        if (path := os.fspath(given)) not in self._triple_files:
            self._triple_files[path] = side_files.load_triples(name, path)
        return self._triple_files[path]

    def load_split(self) -> Triples:
        part = self._split if self._split in ("train", "test") else "valid"
        gold = (
            self.load_triples("gold", catalogue.find(self._dataset, part))
            if self._dataset
            else None
        )
        if gold is None:
            raise InputError(f"the gold triples are needed: give a file or a data set's {part}")
        return gold

    def read(self, document: Document, gold: Triples | None, predict: str = "tail") -> Output:
        named = {declaration.feature for declaration in self._declared}
        declared = [d for d in document.features if d.feature not in named] + self._declared
        # A declaration with no type or description only says how to bucket a built-in feature.
        own = [d.feature for d in declared if d.feature not in BUILT_IN or d.dtype or d.description]
        load_gold = (lambda: gold) if gold else self.load_split if self._dataset else None
        output = read_output(document, list(dict.fromkeys(own)), load_gold, predict)
        if gold:
            check_gold(document, output, self._named_like(output.gold, gold))
        return output._replace(declared=declared)

    def analyse(self, output: Output) -> KgResult:
        option, gold, train = self._option, output.gold, self._train_counts(output.gold)
        if train:
            train.check_direction(gold)
        check_vocabulary(output, train.names if train else ())
        ranked, metrics = self._ranked(output)
        declarations, buckets = self._bucket(output, train)
        sort_metric = option("sort_by_metric") and score_named(option("sort_by_metric"), metrics)
        analysis = Analysis(
            [ranked.measure(name, metric) for name, metric in metrics.items()],
            buckets,
            np.argsort(-output.ranks, kind="stable"),
            self._confidence,
            Order(option("sort_by") or "key", sort_metric, option("sort_ascending")),
        )
        sides = "+".join(SIDES[side] for side in np.flatnonzero(np.bincount(output.sides)))
        settings = {
            "sides": sides if gold.has_names or "+" in sides else "unknown",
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
            empty=[] if output.lengths is None else _unanswered(output),
            metrics=metrics,
            declarations=declarations,
            about={
                "dataset_name": self._dataset and str(self._dataset),
                "dataset_split": self._dataset and self._split,
                "system_details": self._details,
            },
        )

    def _ranked(self, output: Output) -> tuple[Ranked, dict[str, str]]:
        defaults = DEFAULT_METRICS + (() if output.candidates is None else ("AMRI",))
        wanted = self._metrics or parse_metrics(defaults)
        wanted = with_macro(wanted) if self._option("macro") else wanted
        units = relations = None
        if output.sides.min() != output.sides.max() or any(MACRO in x for x in wanted.values()):
            queries = Queries.of(output.gold, output.sides)
            units, relations = queries.units(), queries.relations if output.gold.has_names else None
        ranked = Ranked(output.ranks, output.depth, output.candidates, units, relations)
        return ranked, ranked.knowable(wanted, output.gold.source)

    def _named_like(self, gold: Triples, other: Triples) -> Triples:
        """Beside names, ids get theirs from the lists of entities and relations."""
        if other.numbers() is None or (gold.numbers() is not None and self._numbering is None):
            return other
        return self.numbering.named(other)

    def _train_counts(self, gold: Triples) -> TrainCounts | None:
        if (key := gold.numbers() is None) not in self._counts:
            if (train := self.triples("train")) is None and self._dataset:
                raise InputError("the folder has no train file", str(self._dataset))
            self._counts[key] = train and TrainCounts(self._named_like(gold, train))
        return self._counts[key]

    def _bucket(
        self, output: Output, train: TrainCounts | None
    ) -> tuple[dict[str, Declaration], dict[str, Buckets]]:
        features = dict(built_in_features(output, train, self._labels, self._type_levels))
        declared = list(output.declared or self._declared)
        named = {declaration.feature for declaration in declared}
        wanted = [Declaration(name) for name in features if name not in named] + declared
        features |= {name: Feature.of(values) for name, values in output.features.items()}
        counts = self._option("num_buckets")
        for name in counts if isinstance(counts, Mapping) else ():
            one_of("a feature in num_buckets", name, features)
        declarations: dict[str, Declaration] = {}
        buckets: dict[str, Buckets] = {}
        uses: Counter[str] = Counter()
        for declaration in wanted:
            if (name := declaration.feature) not in features:
                if name not in BUILT_IN:
                    raise InputError(f"scores have no feature {name!r}", output.gold.source)
                continue  # its input is absent
            uses[name] += 1
            title = name if uses[name] == 1 else f"{name} ({uses[name]})"
            done = _completed(declaration, features[name], name not in output.features, counts)
            try:
                bucketing = Bucketing(done.method or "", done.num_buckets, done.setting)
                declarations[title], buckets[title] = done, bucketing.apply(features[name])
            except InputError as error:
                raise InputError(f"the feature {name!r}: {error}", output.gold.source) from None
        return declarations, buckets


def _completed(
    declaration: Declaration,
    feature: Feature,
    is_built_in: bool,
    counts: int | Mapping[str, int] | None,
) -> Declaration:
    """With a method: strings go by value, and numbers by range."""
    name, description = declaration.feature, declaration.description
    if is_built_in:
        description, method, _ = BUILT_IN[name]
    elif declaration.dtype in ("string", "str", "bool"):
        method = "discrete"
    elif declaration.dtype or not any(isinstance(value, str) for value in feature.values):
        method = "continuous"
    else:
        method = "discrete"
    method = declaration.method or ("fixed" if declaration.setting else method)
    count = counts.get(name) if isinstance(counts, Mapping) else None
    if counts is not None and not isinstance(counts, Mapping) and method == "continuous":
        count = counts
    return msgspec.structs.replace(
        declaration,
        description=description,
        method=method,
        num_buckets=declaration.num_buckets if count is None else count,
    )


def _unanswered(output: Output) -> list[int]:
    rows: list[int] = np.flatnonzero((output.lengths == 0) & np.isinf(output.ranks)).tolist()
    return rows


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
