"""The solvers where mapped nodes must share a sentence, and where some triples break ties."""

import random
from array import array
from collections import Counter
from itertools import accumulate, chain, product
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semgauge._kernels.solver import Aligner
from tests.smatch import twin

INSTANCE, RELATION = 0, 4


class Graph(NamedTuple):
    triples: list[tuple[int, int, int, int]]  # kind, source, role, target
    sentences: list[list[int]]  # by node
    priorities: list[int]  # by triple


def random_graph(rng, nodes, edges, sentences, labels=2):
    triples = [(INSTANCE, node, 0, rng.randint(1, labels)) for node in range(nodes)]
    triples += [
        (RELATION, rng.randrange(nodes), rng.randint(1, labels), rng.randrange(nodes))
        for _ in range(edges)
    ]
    sizes = rng.choices([0, 1, 2], [1, 12, 5], k=nodes)
    numbers = [sorted(set(rng.choices(range(0, 7 * sentences, 7), k=size))) for size in sizes]
    return Graph(triples, numbers, rng.choices(range(4), k=len(triples)))


def align(test, gold, *, exact=True, multiplies=False, restricted=True, ties=False):
    """(matched, upper bound, mapping)"""
    triples = array("i", chain(*test.triples, *gold.triples))
    size, nodes = len(test.triples), len(test.sentences)
    extents = array("q", [0, size, 0, nodes, size, len(gold.triples), nodes, len(gold.sentences)])
    lists = test.sentences + gold.sentences
    sentences = array("q", accumulate(map(len, lists), initial=0)), array("i", chain(*lists))
    priorities, searches = bytes(test.priorities + gold.priorities), []
    [matched], _, _, [bound] = Aligner(exact, 4, 10_000, 0, multiplies, lambda: None).align(
        triples,
        extents,
        None,
        searches,
        sentences if restricted else None,
        priorities if ties else None,
    )
    return matched, bound, searches[0][0]


def matches(test, gold, mapping, multiplies=False, priority=0):
    def counted(graph):
        rows = zip(graph.triples, graph.priorities, strict=True)
        return Counter(triple for triple, own in rows if priority in (0, own))

    golds, total = counted(gold), 0
    for (kind, source, role, target), count in counted(test).items():
        other = golds[kind, mapping[source], role, mapping[target] if kind == RELATION else target]
        total += count * other if multiplies else min(count, other)
    return total


def is_allowed(test, gold, mapping, restricted=True):
    mapped = [(row, column) for row, column in enumerate(mapping) if column >= 0]
    return len({column for _, column in mapped}) == len(mapped) and (
        not restricted or all(set(test.sentences[i]) & set(gold.sentences[k]) for i, k in mapped)
    )


def all_mappings(test, gold, restricted=True):
    for mapping in product(range(-1, len(gold.sentences)), repeat=len(test.sentences)):
        if is_allowed(test, gold, mapping, restricted):
            yield mapping


@st.composite
def small_pairs(draw):
    rng = random.Random(draw(st.integers(0, 10**6)))
    sentences = rng.randint(1, 3)
    return [random_graph(rng, rng.randint(2, 5), rng.randint(0, 12), sentences) for _ in "tg"]


@given(small_pairs(), st.booleans(), st.booleans())
def test_both_solvers_against_brute_force(pair, exact, multiplies):
    best = max(matches(*pair, mapping, multiplies) for mapping in all_mappings(*pair))
    matched, bound, mapping = align(*pair, exact=exact, multiplies=multiplies)
    assert is_allowed(*pair, mapping)
    assert matches(*pair, mapping, multiplies) == matched <= best <= bound
    assert matched == bound or not exact


@given(small_pairs(), st.booleans(), st.booleans())
def test_ties_are_broken_as_by_brute_force(pair, restricted, multiplies):
    def levels(mapping):
        return [matches(*pair, mapping, multiplies, priority) for priority in range(4)]

    matched, bound, mapping = align(*pair, multiplies=multiplies, restricted=restricted, ties=True)
    assert is_allowed(*pair, mapping, restricted)
    assert levels(mapping) == max(map(levels, all_mappings(*pair, restricted)))
    assert matched == bound == levels(mapping)[0]


@pytest.mark.parametrize("seed", range(6))
def test_a_restriction_that_forbids_nothing_changes_no_count(seed):
    """No sentence has every node, so the sparse tables are used, on a pair that has to branch."""
    rng = random.Random(seed)
    test, gold = (
        random_graph(rng, 11, 18, 1)._replace(sentences=[[0, 1], [1, 2], [0, 2]] * 3 + [[0, 1]] * 2)
        for _ in "tg"
    )
    assert align(test, gold)[:2] == align(test, gold, restricted=False)[:2]


@pytest.mark.parametrize("exact", [True, False])
def test_a_large_pair_of_overlapping_sentences(exact):
    """Too many triples could match for one table, so it is solved by parts."""
    rng = random.Random(0)
    test, gold = (random_graph(rng, 1300, 1300, 3) for _ in "tg")
    matched, bound, mapping = align(test, gold, exact=exact)
    assert is_allowed(test, gold, mapping)
    assert 1300 < matches(test, gold, mapping) == matched <= bound


def chained_document(rng, sentences):
    """Sentences of four nodes, with edges within each and to the next two."""
    nodes = 4 * sentences
    triples = [(INSTANCE, node, 0, rng.randint(1, 4)) for node in range(nodes)]
    for node in range(nodes):
        reach = min(rng.choice([4, 4, 8, 12]), nodes - node // 4 * 4)
        triples.append((RELATION, node, rng.randint(1, 2), node // 4 * 4 + rng.randrange(reach)))
    return Graph(triples, [[node // 4] for node in range(nodes)], [0] * len(triples))


def integer_program(test, gold, multiplies):
    """Each label takes in the sentences of its nodes, so that only allowed pairs can match."""

    def counted(graph):
        found = Counter()
        for kind, source, role, target in graph.triples:
            ends = (source, target) if kind == RELATION else (source,)
            label = kind, role or target, len(set(ends)), *(graph.sentences[x][0] for x in ends)
            found[label, ends] += 1
        return found

    convention = "smatch-1.0.4" if multiplies else "standard"
    return twin.integer_program(counted(test), counted(gold), convention)


@pytest.mark.parametrize("multiplies", [False, True])
@pytest.mark.parametrize("sentences", [3, 10, 40, 300])
def test_sentences_that_edges_join_equal_an_integer_program(sentences, multiplies):
    rng = random.Random(sentences)
    for _ in range(max(40 // sentences, 1)):
        pair = [chained_document(rng, sentences) for _ in "tg"]
        matched, bound, mapping = align(*pair, multiplies=multiplies)
        assert is_allowed(*pair, mapping)
        assert matches(*pair, mapping, multiplies) == matched == bound
        assert matched == integer_program(*pair, multiplies)
