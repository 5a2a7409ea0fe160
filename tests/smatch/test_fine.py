"""The fine-grained scores, against their definitions in plain Python."""

import re
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from semgauge import smatch
from tests.generate import penman_text
from tests.smatch import twin

CONCEPTS = ["go-01", "go-02", "go", "-1", "go-", "a-very-long-concept-01", "a-very-long-concept-7"]
EDGE_ROLES = ["arg0", "arg1", "name", "polarity", "wiki", "ar"]
ATTRIBUTE_ROLES = ["op1", "op2", "op10", "op", "name", "polarity", "wiki"]


@st.composite
def graphs(draw):
    """(concepts, edges, attributes)"""
    concepts = draw(st.lists(st.sampled_from(CONCEPTS), min_size=1, max_size=4))
    nodes, roles = st.integers(0, len(concepts) - 1), st.sampled_from(EDGE_ROLES)
    edges = [(draw(st.integers(0, n - 1)), draw(roles), n) for n in range(1, len(concepts))]
    edges += draw(st.lists(st.tuples(nodes, roles, nodes), max_size=4))
    constants = st.sampled_from(["x", "y", "x y"])
    attributes = st.tuples(nodes, st.sampled_from(ATTRIBUTE_ROLES), constants)
    return concepts, edges, draw(st.lists(attributes, max_size=5))


def text(concepts, edges, attributes):
    labels = list(concepts)
    for node, role, value in attributes:
        labels[node] += f' :{role} "{value}"'
    return penman_text((labels, edges))


def subgraph(concepts, edges):
    nodes = {node for source, _, target in edges for node in (source, target)}
    last = {(s, role): concepts[t] for s, role, t in sorted(edges, key=lambda e: concepts[e[2]])}
    return Counter(
        [(("instance", concepts[node]), (node,)) for node in nodes]
        + [(("relation", role), (source, target)) for source, role, target in edges]
        + [(("attribute", role, concept), (source,)) for (source, role), concept in last.items()]
    )


def views(concepts, edges, attributes):
    def having(wanted):
        return {concepts[node] for node, role, _ in edges + attributes if role == wanted}

    def name(node):
        ops = [(int(r[2:]), x) for n, r, x in attributes if n == node and re.fullmatch(r"op\d+", r)]
        return " ".join(word for _, word in sorted(ops))

    def unlabeled(triples):
        return [(source, "r", target) for source, _, target in triples]

    def parents(node):
        return {source for source, _, target in edges if target == node}

    stems = [re.sub(r"(?<=.)-\d+$", "-01", concept) for concept in concepts]
    return {
        "Unlabeled": twin.triples(text(concepts, unlabeled(edges), unlabeled(attributes))),
        "No WSD": twin.triples(text(stems, edges, attributes)),
        "Concepts": set(concepts),
        "Named Ent.": having("name"),
        "Names": {(concepts[s], name(t)) for s, role, t in edges if role == "name"}
        | {(concepts[node], value) for node, role, value in attributes if role == "name"},
        "Negations": having("polarity"),
        "Wikification": {value for _, role, value in attributes if role == "wiki"},
        "Reentrancies": subgraph(concepts, [e for e in edges if len(parents(e[2])) > 1]),
        "SRL": subgraph(concepts, [edge for edge in edges if edge[1].startswith("arg")]),
    }


def counts(test, gold):
    if isinstance(test, set):
        return len(test & gold), len(test), len(gold)
    return twin.brute_force(test, gold), test.total(), gold.total()


@given(st.lists(st.tuples(graphs(), graphs()), min_size=1, max_size=3))
def test_fine_scores_equal_their_definitions(pairs):
    tests, golds = ([text(*graph) for graph in side] for side in zip(*pairs, strict=True))
    for name, part in smatch.score(tests, golds, fine=True).fine.items():
        expected = [counts(views(*test)[name], views(*gold)[name]) for test, gold in pairs]
        found = [(0, 0, 0)] * len(pairs)
        if part is not None:
            found = list(zip(part.matched, part.test_triples, part.gold_triples, strict=True))
        assert (name, found) == (name, expected)
