"""Scores a system's files, whichever format they have."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from semgauge.errors import InputError, warn
from semgauge.io.blocks import read_whole
from semgauge.io.inputs import FilePath, protect_input, source_name
from semgauge.kg import anyburl
from semgauge.kg.analyser import Analyser
from semgauge.kg.batches import Batches
from semgauge.kg.documents import parse_document
from semgauge.kg.options import Options, Side
from semgauge.kg.output import Output
from semgauge.kg.result import KgResult
from semgauge.kg.side_files import is_path
from semgauge.kg.triples import Triples


class SystemFiles:
    """Scores one system after another, with the same options and side files."""

    def __init__(self, options: Options) -> None:
        self._options, self._analyser = options, Analyser(options)
        self._batches: dict[str, Batches] = {}  # by the source of the gold triples

    def score(self, name: str, path: FilePath, gold: Any, head_path: FilePath | None) -> KgResult:
        predict = self._options.predict
        if head_path is None:
            output = self._read(path, gold, predict)
        elif predict == "head" or os.path.realpath(path) == os.path.realpath(head_path):
            raise InputError("beside head outputs, the system's own file must predict the tails")
        else:
            output = self._read(path, gold, "tail").with_heads(self._read(head_path, gold, "head"))
        return self._analyser.analyse(output, system_name=name)

    def _read(self, path: FilePath, given: Any, predict: Side | None) -> Output:
        is_own_gold = is_path(given) and os.fspath(given) == os.fspath(path)
        gold = None if is_own_gold else self._analyser.data.load("gold", given)
        source = source_name(path)
        if source.lower().endswith(".npy"):
            return self._rank_matrix(path, gold or self._analyser.data.split(), predict or "tail")
        if anyburl.is_ranking(data := read_whole(path)):
            return anyburl.read_ranking(data, source, gold, predict, self._options.ties)
        return self._analyser.read(parse_document(data, source), gold, predict or "tail")

    def _rank_matrix(self, path: FilePath, gold: Triples, predict: Side) -> Output:
        source = source_name(path)
        protect_input(path)
        try:
            scores = np.lib.format.open_memmap(path, mode="r")
        except Exception as error:  # numpy parses the header as Python, which fails in many ways
            raise InputError(f"cannot read an array: {error}", source) from None
        if gold.source not in self._batches:
            known, numbering = self._known(gold, source), self._analyser.data.numbering
            self._batches[gold.source] = Batches(numbering, known, check_known=False)
        batches = self._batches[gold.source]
        batches.clear()
        batches.add(scores, gold, predict, self._options.n_jobs, source)
        output = batches.output(self._options.ties or "realistic", source)
        # An earlier baseline may have the digest of the names as they were written.
        return output._replace(gold=gold._replace(source=source)) if gold.written else output

    def _known(self, gold: Triples, source: str) -> list[Triples]:
        data = self._analyser.data
        if not data.numbering.entities.listed:
            cause = "scores need --entities (entities=), to say which entity each column is"
            raise InputError(cause, source)
        if self._options.unfiltered:
            return []
        train, valid, test = map(data.triples, ("train", "valid", "test"))
        if train is None:
            cause = (
                "there are no train triples to filter by, so true answers would count as errors; "
                "give --train or --dataset, or for raw ranks --unfiltered (unfiltered=True)"
            )
            raise InputError(cause, source)
        if valid is None:  # some data sets have none
            message = f"{source}: the ranks are not filtered by any valid triples; see --valid"
            warn(message)
        return list(filter(None, [train, valid, test, gold]))
