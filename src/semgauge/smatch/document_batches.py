"""Reads and aligns the documents of one chunk: each system's, and last the gold ones."""

from __future__ import annotations

from abc import ABC, abstractmethod
from array import array
from collections.abc import Container, Mapping, Sequence

from semgauge.errors import ItemError
from semgauge.run.chunks import Chunk
from semgauge.smatch import docamr, umr
from semgauge.smatch.batches import Scored, read_parts
from semgauge.smatch.documents import Document, align
from semgauge.smatch.graphs import Labels, explained, graphs_of, overlap
from semgauge.smatch.objects import is_missing
from semgauge.smatch.pairing import check_sizes
from semgauge.smatch.reading import Reading, Spot, read_part
from semgauge.smatch.records import Records
from semgauge.smatch.settings import Settings


class DocumentBatch(ABC):
    readings: list[Reading]
    _parts: Mapping[str, int]  # those to score, each with its number in `Document.parts`

    def __init__(self, settings: Settings, chunk: Chunk) -> None:
        self._settings, self._chunk = settings, chunk
        self._golds: list[Document] = []
        self._sizes: list[int] = []

    @abstractmethod
    def _document(self, side: int, position: int, left_out: Container[Spot]) -> Document: ...

    def score(self, system: int, left_out: Container[Spot]) -> Scored:
        settings, chunk = self._settings, self._chunk
        aligner, gold_side = settings.aligner(), len(chunk.parts) - 1
        columns, *parts = [tuple(array("q") for _ in range(4)) for _ in range(1 + len(self._parts))]
        scored = Scored(columns, dict(zip(self._parts, parts, strict=True)), {})
        for position in range(chunk.size):
            try:
                if position == len(self._golds):
                    self._golds.append(self._document(gold_side, position, left_out))
                test, gold = self._document(system, position, left_out), self._golds[position]
                matched, bound, search = align(aligner, test, gold)
            except ItemError as error:
                raise ItemError(error.cause, position) from None
            rows = [(matched, len(test.graph.rows), len(gold.graph.rows), bound)]
            for number in self._parts.values():
                own, golds = test.part(number), gold.part(number)
                found = overlap(own, golds, search[0], settings)[0].total()
                most = (
                    found if matched == bound else max(found, min(len(own.rows), len(golds.rows)))
                )
                rows.append((found, len(own.rows), len(golds.rows), most))
            for counts, row in zip((columns, *parts), rows, strict=True):
                for column, count in zip(counts, row, strict=True):
                    column.append(count)
            if (index := chunk.first + position) in chunk.explained:
                explanation = explained(test.graph, gold.graph, settings, bound, search)
                scored.explanations[index] = explanation
        return scored

    def describe_gold(self) -> tuple[int, array[int], Sequence[int]]:
        digest = sum(
            gold.digest(index) for index, gold in enumerate(self._golds, self._chunk.first)
        )
        traits = array("i", [trait for gold in self._golds for trait in gold.traits()])
        return digest, traits, self._sizes


class DocAmrBatch(DocumentBatch):
    """Each item is one graph, whose root has a `:sntN` for each sentence."""

    def __init__(self, settings: Settings, chunk: Chunk) -> None:
        super().__init__(settings, chunk)
        for records in map(Records.of, chunk.parts.values()):
            for position, graph in enumerate(records.values):
                if not (isinstance(graph, str) or is_missing(graph)):
                    cause = "expected PENMAN text, since sentences depend on how roles are written"
                    raise records.error(position, cause)
        rules = settings.convention._replace(
            turns_roles=False, mod_is_domain=False, reifications=()
        )
        reader, self.readings = read_parts(settings, chunk)
        written, _ = read_parts(settings._replace(convention=rules, triples="all"), chunk)
        self._graph, self._written = graphs_of(reader), graphs_of(written)
        self._parts = docamr.PARTS if settings.coref_subscore else {}

    def _document(self, side: int, position: int, left_out: Container[Spot]) -> Document:
        number = side * self._chunk.size + position
        document = docamr.document(self._graph(number), self._written(number))
        return document if self._parts else document._replace(parts=bytes(len(document.parts)))


class UmrBatch(DocumentBatch):
    """Each item is the text of a UMR file."""

    _parts = umr.PARTS

    def __init__(self, settings: Settings, chunk: Chunk) -> None:
        super().__init__(settings, chunk)
        reader, self.readings = settings.reader(), []
        # For each side and item: its annotation, and the reader's number for its first graph.
        self._texts: list[list[tuple[umr.Annotation, int]]] = []
        for side, records in enumerate(map(Records.of, chunk.parts.values()), 1):
            reader.is_gold = side == len(chunk.parts)
            reading: Reading = [], []
            texts = []
            for position, (text, place) in enumerate(
                zip(records.values, records.places, strict=True)
            ):
                texts.append((annotation := umr.annotation(text, place), len(reader)))
                faults, repaired = read_part(reader, annotation.graphs)
                reading[0].extend(x._replace(spot=(position, x.spot[0])) for x in faults)
                reading[1].extend((position, sentence) for sentence, _ in repaired)
            self.readings.append(reading)
            self._texts.append(texts)
        for pair in zip(*self._texts, strict=True):
            check_sizes([annotation.graphs for annotation, _ in pair], "sentences")
        self._sizes = [len(annotation.graphs) for annotation, _ in self._texts[-1]]
        self._graph = graphs_of(reader)
        self._labels = self._graph(0).labels if len(reader) else Labels([""])

    def _document(self, side: int, position: int, left_out: Container[Spot]) -> Document:
        annotation, first = self._texts[side][position]
        graphs = [
            None if (position, number) in left_out else self._graph(first + number)
            for number in range(len(annotation.graphs))
        ]
        return umr.document(annotation, graphs, self._labels, self._settings.kinds)
