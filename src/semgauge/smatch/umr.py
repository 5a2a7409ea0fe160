"""UMR: cuts a file into its sentences, and joins their graphs into one graph of the document."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semgauge._kernels.graphs import MAX_NODES, MAX_TRIPLES
from semgauge.errors import InputError, ItemError
from semgauge.smatch.conventions import Kind
from semgauge.smatch.documents import Document
from semgauge.smatch.fields import composed
from semgauge.smatch.graphs import Graph, Labels, Row
from semgauge.smatch.objects import Absent
from semgauge.smatch.records import Place, Records

PARTS = {"sentence": 0, "temporal": 2, "modal": 3, "coref": 1}

_HEADER = re.compile(
    r"^[ \t\ufeff]*#[ \t]*(?:(?P<sentence>::[ \t]*snt)|(?P<graph>sentence level graph)"
    r"|(?P<links>document level annotation)|alignment)[0-9]*(?P<rest>.*)\n?",
    re.MULTILINE | re.IGNORECASE,
)
_WORDS = re.compile("^Words:(.*)", re.MULTILINE)
_CONTENT = re.compile(r"^[^\S\n]*[^\s#\ufeff]", re.MULTILINE)
_NAME = r"[^\s():]+"
_GROUP_OR_LINK = re.compile(
    rf":(temporal|modal|coref)\s*(?=\()|\(\s*({_NAME})\s*:({_NAME})\s+({_NAME})\s*(?=[()])"
)
_VARIABLE = re.compile(r"\(\s*([^\s():/]+)\s*/")
_UNDIRECTED = ("same-entity", "same-event", "overlap")
_LEFT_OUT = -1  # in place of a node


class Annotation(NamedTuple):
    """A file's sentence graphs, and each sentence's block of document-level annotation."""

    graphs: Records
    links: list[str]


def annotation(text: str, place: Place) -> Annotation:
    """`place` is the whole text's."""
    graphs = Records(place.source, [], [])
    links: list[str] = []
    line = 1
    for header, block in _blocks(text):
        line += header[0].count("\n") if links else text.count("\n", 0, header.end())
        if header["sentence"]:
            words = _WORDS.search(block)
            sentence = " ".join((words[1] if words else header["rest"]).split()).lstrip(": ")
            name = place.id and f"{place.id}:{len(links) + 1}"
            graphs.values.append(Absent(None))
            graphs.places.append(Place(place.source, line, name, sentence or None))
            links.append("")
        elif not links:
            raise InputError("expected '# :: snt' before this block", place.source, line - 1)
        elif header["graph"] and _CONTENT.search(block):
            if not isinstance(graphs.values[-1], Absent):
                cause = "expected '# :: snt' before a second sentence level graph"
                raise InputError(cause, place.source, line - 1)
            graphs.values[-1] = block
            graphs.places[-1] = graphs.places[-1]._replace(line=line)
        elif header["links"]:
            links[-1] += block
        line += block.count("\n")
    if not links and _CONTENT.search(text):
        raise InputError("this is not UMR: no line starts with '# :: snt'", place.source)
    return Annotation(graphs, links)


def document(
    annotated: Annotation, graphs: Sequence[Graph | None], labels: Labels, kinds: int
) -> Document:
    """`graphs` has None for a sentence that is left out, and with it every link to its nodes."""
    rows: list[Row] = []
    variables: list[str] = []
    sentences: list[Sequence[int]] = []
    nodes = _Nodes()
    for number, graph in enumerate(graphs):
        if graph is None:
            text = annotated.graphs.values[number]
            for name in _VARIABLE.findall(composed(text)) if isinstance(text, str) else ():
                nodes.add(name, number, _LEFT_OUT)
            continue
        first = len(variables)
        rows += [
            (kind, first + source, role, first + target if kind == Kind.RELATION else target)
            for kind, source, role, target in graph.rows
        ]
        for name in graph.variables:
            is_reused = nodes.add(name, number, len(variables))
            variables.append(f"{name}@{number + 1}" if is_reused else name)
        sentences += [(number + 1,)] * len(graph.variables)
    # A link between two constants needs no mapping. It hangs on a node that always finds its like.
    anchor = len(variables)
    links: dict[Row, int] = {}
    for number, block in enumerate(annotated.links):
        for group, source, role, target in () if graphs[number] is None else _links(block):
            ends = nodes.find(source, number), nodes.find(target, number)
            if _LEFT_OUT not in ends:
                row = _row(
                    *ends, labels.number(f"{group}:{role}"), role in _UNDIRECTED, anchor, labels
                )
                if kinds >> row[0] & 1:
                    links[row] = PARTS[group]
    # The solver also gets the anchor, and a mirror image of each link that has no direction.
    if len(variables) >= MAX_NODES or len(rows) + len(links) > MAX_TRIPLES // 2:
        limits = f"{MAX_NODES - 1:,} nodes or {MAX_TRIPLES // 2:,} triples"
        raise ItemError(f"the document, or its gold one, is past the limit of {limits}")
    undirected = {row[2] for row in links if labels[row[2]].partition(":")[2] in _UNDIRECTED}
    whole = Graph([*rows, *links], [*variables, "document"], labels, undirected)
    return Document(whole, [*sentences, (0,)], [0] * len(rows) + [*links.values()])


class _Nodes:
    """Finds variables by name. Real files use a name again in a later sentence."""

    def __init__(self) -> None:
        self._sentences: dict[str, list[int]] = defaultdict(list)
        self._nodes: dict[tuple[str, int], int] = {}

    def add(self, name: str, sentence: int, node: int) -> bool:
        """Sentences come in order. Returns whether an earlier one has the name."""
        self._sentences[name].append(sentence)
        self._nodes[name, sentence] = node
        return len(self._sentences[name]) > 1

    def find(self, name: str, sentence: int) -> int | str:
        """The node in this sentence, or the nearest before, or after; else the constant."""
        if name not in self._sentences:
            return name.lower()
        numbers = self._sentences[name]
        return self._nodes[name, numbers[max(bisect_right(numbers, sentence) - 1, 0)]]


def _blocks(text: str) -> Iterator[tuple[re.Match[str], str]]:
    headers = list(_HEADER.finditer(text))
    stops = [header.start() for header in headers[1:]] + [len(text)]
    return ((x, text[x.end() : stop]) for x, stop in zip(headers, stops, strict=False))


def _links(block: str) -> Iterator[tuple[str, str, str, str]]:
    """Each one's group, source, role and target. Nesting is ignored: real files get it wrong."""
    group = None
    for found, source, role, target in _GROUP_OR_LINK.findall(
        re.sub("#.*|\ufeff", "", composed(block))
    ):
        group = found or group
        if group and not found:
            role = role.lower()
            yield (
                (group, target, "before", source)
                if role == "after"
                else (group, source, role, target)
            )


def _row(
    source: int | str,
    target: int | str,
    role: int,
    is_undirected: bool,
    anchor: int,
    labels: Labels,
) -> Row:
    if is_undirected:  # one spelling for both directions
        source, target = sorted((source, target), key=lambda end: (isinstance(end, str), end))
    if isinstance(source, int):
        if isinstance(target, int):
            return Kind.RELATION, source, role, target
        return Kind.ATTRIBUTE, source, role, labels.number(target)
    if isinstance(target, int):
        return Kind.REVERSED_ATTRIBUTE, target, role, labels.number(source)
    return Kind.ATTRIBUTE, anchor, role, labels.number(f"{source} {target}")
