"""DocAMR: which sentences each node of a document is in, and which triples are coreference."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from semgauge.errors import ItemError
from semgauge.smatch.conventions import Kind
from semgauge.smatch.documents import Document
from semgauge.smatch.graphs import Graph

PARTS = {"coref": 1}
MAX_MEMBERSHIPS = 5_000_000  # of a node in a sentence

_ROOT = 0
_SENTENCE = re.compile("snt([0-9]{1,9})")
_SHARED_CONCEPTS = ("coref-entity", "implicit-role")
_LINKS = ("coref", "part", "subset")  # these may lead from one sentence into another
_ONE_WAY = ("domain-of", "consist-of", "prep-on-behalf-of", "prep-out-of")

_Edge = tuple[int, str, int]  # parent, role and child, as written


def document(graph: Graph, written: Graph) -> Document:
    """`written` is the same text, read with every triple kept and no role turned."""
    edges, shared = [], set()
    for kind, source, role, target in written.rows:
        if kind == Kind.RELATION:
            edges.append((source, written.labels[role], target))
        elif kind == Kind.INSTANCE and written.labels[target] in _SHARED_CONCEPTS:
            shared.add(source)
    sentences = _sentences(edges, len(graph.variables))
    chains, shared = shared, shared | _merged(edges, sentences)
    parts = [
        target in shared or (source in shared and graph.labels[role] == "coref")
        if kind == Kind.RELATION
        else kind == Kind.INSTANCE and source in chains
        for kind, source, role, target in graph.rows
    ]
    return Document(graph, sentences, parts)


def _sentences(edges: list[_Edge], nodes: int) -> list[list[int]]:
    steps = _steps(edges, nodes)
    tops = defaultdict(list)
    for parent, role, child in edges:
        if parent == _ROOT and (found := _SENTENCE.fullmatch(role)):
            tops[int(found[1])].append(child)
    sentences: list[list[int]] = [[] for _ in range(nodes)]
    memberships = 0
    for number in sorted(tops):
        members = _spread(steps, tops[number], {_ROOT}) - {_ROOT}
        for node in members:
            sentences[node].append(number)
        memberships += len(members)
        if memberships > MAX_MEMBERSHIPS:
            raise ItemError(
                f"the sentences together are past the limit of {MAX_MEMBERSHIPS:,} nodes, "
                "counting a node once for each sentence that reaches it"
            )
    return [numbers or [0] for numbers in sentences]


def _steps(edges: list[_Edge], nodes: int) -> list[list[int]]:
    """For each node, the nodes that a sentence goes on to from there."""
    steps: list[list[int]] = [[] for _ in range(nodes)]
    mentions = defaultdict(list)
    for parent, role, child in edges:
        if role in ("coref", "coref-of"):
            chain, mention = (parent, child) if role == "coref" else (child, parent)
            steps[mention].append(chain)
            mentions[chain].append(mention)
            continue
        steps[parent].append(child)
        if role in _LINKS or (role.endswith("-of") and role not in _ONE_WAY):
            steps[child].append(parent)
    reached = _spread(steps, [_ROOT], set()) if nodes else set()
    for chain in sorted(mentions):
        for mention in mentions[chain]:
            if chain in reached and mention not in reached:
                steps[chain].append(mention)
                _spread(steps, [mention], reached)
    return steps


def _spread(steps: list[list[int]], starts: Iterable[int], reached: set[int]) -> set[int]:
    """Add to `reached` all that can be reached from `starts` without passing through it."""
    waiting = list(starts)
    while waiting:
        node = waiting.pop()
        if node not in reached:
            reached.add(node)
            waiting += steps[node]
    return reached


def _merged(edges: list[_Edge], sentences: list[list[int]]) -> set[int]:
    """The nodes that stand for several mentions: their parents lie in different sentences."""
    numbers: dict[tuple[int, ...], int] = {}
    sets = [numbers.setdefault(tuple(own), len(numbers)) for own in sentences]
    others = defaultdict(set)
    for parent, role, child in edges:
        if sets[parent] != sets[child] and role.removesuffix("-of") not in _LINKS:
            others[child].add(sets[parent])
    return {node for node, found in others.items() if len(found) > 1 and len(sentences[node]) > 1}
