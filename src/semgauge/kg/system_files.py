"""Scores a system's files, whichever format they have."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from semgauge.errors import InputError
from semgauge.io.blocks import read_whole
from semgauge.io.inputs import FilePath, protect_input, source_name
from semgauge.kg import anyburl
from semgauge.kg.analyser import Analyser
from semgauge.kg.batches import Batches
from semgauge.kg.documents import parse_document
from semgauge.kg.output import Output
from semgauge.kg.result import KgResult
from semgauge.kg.triples import Triples


class SystemFiles:
    """Made from the arguments of `score_files` or `score_systems`, by name."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options, self._analyser = dict(options), Analyser(options)
        self._batches: dict[str, Batches] = {}  # by the file of gold triples
        self._first_ranking: Triples | None = None

    def score(
        self, name: str, path: FilePath, gold: FilePath | None, head_path: FilePath | None
    ) -> KgResult:
        predict = self._options["predict"]
        if head_path is None:
            output = self._read(path, gold, predict)
        elif predict == "head" or os.path.realpath(path) == os.path.realpath(head_path):
            raise InputError("beside head outputs, the system's own file must predict the tails")
        else:
            output = self._read(path, gold, "tail").with_heads(self._read(head_path, gold, "head"))
        return self._analyser.analyse(output).described(system_name=name)

    def _read(self, path: FilePath, gold_path: FilePath | None, predict: Any) -> Output:
        analyser, source = self._analyser, source_name(path)
        if gold_path is not None and os.fspath(gold_path) == os.fspath(path):
            gold_path = None  # it agrees with itself
        gold = analyser.load_triples("gold", gold_path)
        if source.lower().endswith(".npy"):
            return self._rank_matrix(path, gold or analyser.load_split(), predict or "tail")
        if not anyburl.is_ranking(data := read_whole(path)):
            return analyser.read(parse_document(data, source), gold, predict or "tail")
        # AnyBURL's threads write the triples in any order, so all files are put in one.
        ranking = anyburl.Ranking.read(data, source)
        gold = self._first_ranking = gold or self._first_ranking or ranking.triples
        return ranking.in_order_of(gold).output(predict, self._options["ties"])

    def _rank_matrix(self, path: FilePath, gold: Triples, predict: Any) -> Output:
        source = source_name(path)
        protect_input(path)
        try:
            scores = np.lib.format.open_memmap(path, mode="r")
        except Exception as error:  # numpy parses the header as Python, which fails in many ways
            raise InputError(f"cannot read an array: {error}", source) from None
        if gold.source not in self._batches:
            known = self._known(gold, source)
            self._batches[gold.source] = Batches(self._analyser.numbering, known, check_known=False)
        batches = self._batches[gold.source]
        batches.clear()
        batches.add(scores, gold, predict, self._options["n_jobs"], source)
        output = batches.output(self._options["ties"] or "realistic", source)
        # An earlier baseline may have the digest of the names as they were written.
        return output._replace(gold=gold._replace(source=source)) if gold.written else output

    def _known(self, gold: Triples, source: str) -> list[Triples]:
        analyser = self._analyser
        if not analyser.numbering.entities.listed:
            cause = "scores need `entities`: a file with the entity of each column"
            raise InputError(cause, source)
        if self._options["unfiltered"]:
            return []
        train, valid, test = map(analyser.triples, ("train", "valid", "test"))
        if train is None:
            cause = (
                "there are no train triples to filter by, so true answers would count as errors; "
                "give --train or --dataset, or for raw ranks --unfiltered (unfiltered=True)"
            )
            raise InputError(cause, source)
        if valid is None:  # some data sets have none
            message = f"{source}: the ranks are not filtered by any valid triples; see --valid"
            warnings.warn(message, stacklevel=6)
        return list(filter(None, [train, valid, test, gold]))
