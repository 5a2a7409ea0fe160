"""Pairs that are too large to search whole, and are solved by parts."""

import random
from collections import Counter

import pytest

from semgauge import smatch
from semgauge._kernels.solver import Aligner
from semgauge.smatch.settings import DEFAULTS
from tests.generate import graph_pairs
from tests.places import DATA, needs_data, read_tsv
from tests.smatch import twin
from tests.smatch.joining import joined, reference_document

pytestmark = pytest.mark.filterwarnings("ignore:.*unproven")
LEAST_BUDGET = 10_000  # a lower one gives a large pair no less work


def shuffled_document(sentences, error_rate=0.3):
    """(test, gold, the matches of aligning each sentence with its own, less their TOPs)"""
    tests, golds = graph_pairs(sentences, 9, error_rate)
    apart = smatch.score(tests, golds).matched.sum() - sentences
    random.Random(0).shuffle(tests)
    return joined(tests), joined(golds), apart


@pytest.mark.parametrize("convention", ["standard", "smatch-1.0.4"])
@pytest.mark.parametrize("solver", ["exact", "hillclimb"])
@pytest.mark.parametrize("sentences", [80, 300])  # with and without a search for the bound
def test_shuffled_sentences_find_their_own(sentences, solver, convention):
    test, gold, apart = shuffled_document(sentences)
    options = {"solver": solver, "convention": convention, "budget": LEAST_BUDGET}
    result = smatch.score(test, gold, explain=True, **options)
    triples = twin.triples(test, convention), twin.triples(gold, convention)
    mapping = result.explanations[0].mapping
    assert len(set(mapping.values())) == len(mapping)
    assert twin.matches(*triples, mapping, convention) == result.matched <= result.upper_bound
    assert result.matched > (apart if solver == "exact" else 0.98 * apart)


def test_a_raised_budget_closes_the_bound():
    test, gold, _ = shuffled_document(130, 0.1)
    low, high = (smatch.score(test, gold, budget=budget) for budget in (LEAST_BUDGET, 40_000))
    assert low.matched <= high.upper_bound < low.upper_bound
    assert high.upper_bound <= 1.002 * high.matched


@pytest.mark.parametrize("seed", range(3))
def test_the_bound_of_a_large_pair_holds_for_an_integer_program(seed):
    """Padding that can match nothing makes a hard pair large, and leaves its optimum as it was."""
    [test], [gold] = graph_pairs(1, 30, None, seed)
    best = twin.integer_program(twin.triples(test), twin.triples(gold))
    padded = (
        text[:-1] + "".join(f" :{side} ({side}{i} / {side})" for i in range(650)) + ")"
        for text, side in ((test, "left"), (gold, "right"))
    )
    result = smatch.score(*padded, explain=True)
    assert result.explanations[0].steps
    assert result.matched == result.upper_bound == best


def test_the_result_depends_on_neither_the_processor_nor_the_other_pairs():
    test, gold, _ = shuffled_document(80)
    outcomes = []
    for widest, (tests, golds) in enumerate([([], []), graph_pairs(3, 30, None)]):
        reader, searches = DEFAULTS.reader(), []
        reader.read_strings([*tests, test, *golds, gold])
        aligner = Aligner(True, 4, LEAST_BUDGET, 0, False, lambda: None, 2 * widest)
        counts = aligner.align(*reader.arrays(), None, searches)
        outcomes.append(([column[-1] for column in counts], searches[-1]))
    assert outcomes[0] == outcomes[1]


def test_restarts_help_a_large_climb():
    test, gold, _ = shuffled_document(150, 0.6)
    few, many = (smatch.score(test, gold, solver="hillclimb", restarts=r) for r in (0, 20))
    assert few.matched < many.matched


def test_a_root_with_thousands_of_like_edges():
    def star(size, concepts):
        return "(r / root" + "".join(f" :op (v{i} / c{i % concepts})" for i in range(size)) + ")"

    shared = Counter(i % 7 for i in range(5000)) & Counter(i % 5 for i in range(4900))
    result = smatch.score(star(5000, 7), star(4900, 5))
    assert result.matched == result.upper_bound == 2 + 4900 + shared.total()


def test_a_crowded_pair_does_no_worse_than_chance():
    def crowded(seed):
        rng = random.Random(seed)
        edges = [(i, ":r", k) for i in range(200) for k in range(200) if rng.random() < 0.5]
        return [(i, ":instance", "c") for i in range(200)] + edges

    assert smatch.score([crowded(1)], [crowded(2)], budget=LEAST_BUDGET).f1 > 0.5


@needs_data
@pytest.mark.parametrize("number", [0, 4, 5])
def test_reference_documents(number):
    row = read_tsv(DATA / "amr" / "documents.tsv")[number]
    result = smatch.score(*reference_document(row))
    assert (result.test_triples, result.gold_triples) == (int(row["test"]), int(row["gold"]))
    assert 0.998 * int(row["best_known"]) <= result.matched <= int(row["upper_bound"])
    assert int(row["best_known"]) <= result.upper_bound
