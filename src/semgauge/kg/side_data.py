"""What a system is judged with: triples, names, labels and types, each read once."""

from __future__ import annotations

import os
from typing import Any, get_args

from semgauge.errors import InputError
from semgauge.kg import catalogue, side_files
from semgauge.kg.numbering import Numbering
from semgauge.kg.options import Options, Split
from semgauge.kg.train_counts import TrainCounts
from semgauge.kg.triples import Triples
from semgauge.options import one_of


class SideData:
    """Each part comes from the option of its name, or else from the data set."""

    def __init__(self, options: Options, numbering: Numbering | None = None) -> None:
        self._options = options
        one_of("split", options.split, get_args(Split))
        labels, types = self._given("labels"), options.types
        self.labels = {} if labels is None else side_files.load_labels(labels)
        self.type_levels = None if types is None else side_files.load_type_levels(types)
        self._files: dict[str, Triples] = {}
        self._counts: dict[bool, TrainCounts | None] = {}
        self._numbering = numbering

    @property
    def numbering(self) -> Numbering:
        if self._numbering is None:
            self._numbering = Numbering(self._given("entities"), self._given("relations"))
        return self._numbering

    def triples(self, part: str) -> Triples | None:
        """Those of "train", "valid" or "test"."""
        return self.load(part, side_files.in_any_order(self._given(part)))

    def load(self, name: str, given: Any) -> Triples | None:
        """A file is read once, however many systems or roles it serves."""
        if not side_files.is_path(given):
            return None if given is None else side_files.load_triples(name, given)
        if (path := os.fspath(given)) not in self._files:
            self._files[path] = side_files.load_triples(name, path)
        return self._files[path]

    def split(self) -> Triples:
        """The data set's gold triples."""
        dataset, split = self._options.dataset, self._options.split
        part = split if split in ("train", "test") else "valid"
        if gold := self.load("gold", catalogue.find(dataset, part) if dataset else None):
            return gold
        raise InputError(
            "the gold triples are needed: give --custom-dataset-paths (gold=), or a --dataset "
            f"with a {part} file"
        )

    def named_like(self, gold: Triples, other: Triples) -> Triples:
        """`other`, with names in place of its ids if the gold has names."""
        if other.numbers() is None or (gold.numbers() is not None and self._numbering is None):
            return other
        return self.numbering.named(other)

    def train_counts(self, gold: Triples) -> TrainCounts | None:
        if (has_names := gold.numbers() is None) not in self._counts:
            if (train := self.triples("train")) is None and self._options.dataset:
                raise InputError("the folder has no train file", str(self._options.dataset))
            self._counts[has_names] = train and TrainCounts(self.named_like(gold, train))
        return self._counts[has_names]

    def _given(self, part: str) -> Any:
        given, dataset = getattr(self._options, part, None), self._options.dataset
        return catalogue.find(dataset, part) if given is None and dataset else given
