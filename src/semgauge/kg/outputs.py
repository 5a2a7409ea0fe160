"""Scores a system's file, whichever format it has."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from semgauge.errors import InputError
from semgauge.io.blocks import read_whole
from semgauge.io.inputs import FilePath, source_name
from semgauge.kg import side_files
from semgauge.kg.analyser import Analyser
from semgauge.kg.documents import parse_document
from semgauge.kg.ranker import Ranker
from semgauge.kg.result import KgResult
from semgauge.kg.rows import Triples


class OutputFiles:
    """Made from the arguments of `score_files` or `score_systems`, by name."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options, self._analyser = dict(options), Analyser(options)

    def score(self, name: str, path: FilePath, gold_path: FilePath | None) -> KgResult:
        analyser, source = self._analyser, source_name(path)
        if gold_path is not None and os.fspath(gold_path) == os.fspath(path):
            gold_path = None  # it agrees with itself
        gold = analyser.load_triples("gold", gold_path)
        if source.lower().endswith(".npy"):
            result = self._score_matrix(path, gold or analyser.load_split())
        else:
            document = parse_document(read_whole(path), source)
            result = analyser.analyse_document(document, gold, self._options["predict"])
        return result.described(system_name=name)

    @cached_property
    def _entities(self) -> list[str]:
        if (entities := self._analyser.side_file("entities")) is None:
            raise InputError("scores need `entities`: a file with the entity of each column")
        return side_files.load_entities(entities)

    def _score_matrix(self, path: FilePath, gold: Triples) -> KgResult:
        source, entities, options = source_name(path), self._entities, self._options
        try:
            scores = np.lib.format.open_memmap(path, mode="r")
        except Exception as error:  # numpy parses the header as Python, which fails in many ways
            raise InputError(f"cannot read an array: {error}", source) from None
        known = {part: self._analyser.triples(part) for part in ("train", "valid", "test")}
        if lacking := [part for part in ("train", "valid") if known[part] is None]:
            message = f"{source}: the ranks are not filtered by any {' or '.join(lacking)} triples"
            warnings.warn(message, stacklevel=4)
        ranker = Ranker(*filter(None, known.values()), gold, entities=entities)
        ranker.add(scores, gold, options["predict"], n_jobs=options["n_jobs"], source=source)
        return ranker.analyse(self._analyser, options["ties"], source)
