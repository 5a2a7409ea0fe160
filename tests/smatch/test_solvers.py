"""Both solvers, against brute force and against an integer program."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semgauge import InputError, smatch
from semgauge._kernels.solver import Aligner
from semgauge.smatch.settings import DEFAULTS
from tests.generate import Words, graph_pairs, penman_text, random_graph
from tests.smatch import twin
from tests.smatch.strategies import CONVENTIONS, graphs


def dense_graph(rng, size, extra_edges, roles="r", concepts="a"):
    """With so few labels the bound is weak, and the solver has to branch."""
    edges = [(rng.randrange(node), rng.choice(roles), node) for node in range(1, size)]
    edges += [
        (rng.randrange(size), rng.choice(roles), rng.randrange(size)) for _ in range(extra_edges)
    ]
    return penman_text((rng.choices(concepts, k=size), edges))


@given(graphs(), graphs(), CONVENTIONS)
def test_exact_equals_brute_force(test, gold, convention):
    triples = twin.triples(test, convention), twin.triples(gold, convention)
    result = smatch.score(test, gold, convention=convention, explain=True)
    assert result.matched == result.upper_bound == twin.brute_force(*triples, convention)
    assert (result.test_triples, result.gold_triples) == tuple(t.total() for t in triples)
    explanation = result.explanations[0]
    assert twin.matches(*triples, explanation.mapping, convention) == result.matched
    assert len(explanation.matched) == result.matched


@given(st.integers(0, 10**6), st.integers(2, 12), st.sampled_from(["r", "rs"]), CONVENTIONS)
@pytest.mark.parametrize("repeated", ["", " :q 1 :q 1"])  # which the clique search leaves alone
def test_exact_equals_brute_force_on_dense_graphs(repeated, seed, extra_edges, roles, convention):
    rng = random.Random(seed)
    pair = [dense_graph(rng, rng.randint(4, 6), extra_edges, roles) for _ in range(2)]
    pair = [f"{text[:-1]}{repeated})" for text in pair]
    result = smatch.score(*pair, convention=convention)
    best = twin.brute_force(*[twin.triples(text, convention) for text in pair], convention)
    assert result.matched == result.upper_bound == best


@given(st.integers(0, 10**6))
def test_exact_equals_brute_force_where_one_node_is_worth_hundreds_of_triples(seed):
    """Its slacks are then too long for one key of the assignment's search."""
    rng = random.Random(seed)

    def heavy_graph():
        labels = (f"a{' :p 1' * rng.randrange(40)}{' :q 1' * rng.randrange(40)}" for _ in range(5))
        return dense_graph(rng, 5, 2, concepts=list(labels))

    pair, convention = (heavy_graph(), heavy_graph()), "smatch-1.0.4"
    result = smatch.score(*pair, convention=convention)
    best = twin.brute_force(*[twin.triples(text, convention) for text in pair], convention)
    assert result.matched == result.upper_bound == best


@pytest.mark.parametrize("nodes", [16, 32, 70])  # about the ends of the assignment's blocks
def test_each_instruction_set_makes_the_same_search(nodes):
    reader = DEFAULTS.reader()
    for side in graph_pairs(8, nodes, None):
        reader.read_strings(side)
    outcomes = []
    for widest in range(3):
        aligner, searches = Aligner(True, 4, 300, 0, False, lambda: None, widest), []
        outcomes.append((aligner.align(*reader.arrays(), None, searches), searches))
    assert outcomes[0] == outcomes[1] == outcomes[2]
    assert any(steps for _, steps, _ in searches)


@given(graphs(), graphs(), CONVENTIONS, st.integers(0, 5), st.integers(0, 2**64 - 1))
def test_the_climb_scores_its_own_mapping_and_never_passes_the_optimum(
    test, gold, convention, restarts, seed
):
    triples = twin.triples(test, convention), twin.triples(gold, convention)
    options = {"convention": convention, "restarts": restarts, "seed": seed}
    result = smatch.score(test, gold, solver="hillclimb", explain=True, **options)
    assert twin.matches(*triples, result.explanations[0].mapping, convention) == result.matched
    assert result.matched <= twin.brute_force(*triples, convention) <= result.upper_bound


@pytest.mark.parametrize(("nodes", "error_rate"), [(20, None), (35, None), (60, 0.4)])
def test_exact_equals_an_integer_program(nodes, error_rate):
    tests, golds = graph_pairs(6, nodes, error_rate)
    result = smatch.score(tests, golds)
    best = map(twin.integer_program, map(twin.triples, tests), map(twin.triples, golds))
    assert result.matched.tolist() == result.upper_bound.tolist() == list(best)


def test_the_clique_search_equals_an_integer_program_up_to_a_full_word():
    rng = random.Random(0)
    tests, golds = (
        [dense_graph(rng, 8 + size % 5, 1, "rst", "abcdefgh") for size in range(60)] for _ in "tg"
    )
    result = smatch.score(tests, golds, explain=True)
    for index, pair in enumerate(
        zip(map(twin.triples, tests), map(twin.triples, golds), strict=True)
    ):
        found = twin.matches(*pair, result.explanations[index].mapping, "standard")
        assert result.matched[index] == found == twin.integer_program(*pair)
    assert 15 < sum(not explanation.steps for explanation in result.explanations.values()) < 55


def test_branching_equals_an_integer_program_and_any_budget_brackets_it():
    rng = random.Random(0)
    tests, golds = ([dense_graph(rng, 10, 7, "rs", "ab") for _ in range(10)] for _ in range(2))
    best = np.array(
        list(map(twin.integer_program, map(twin.triples, tests), map(twin.triples, golds)))
    )
    result = smatch.score(tests, golds, explain=True)
    assert result.matched.tolist() == result.upper_bound.tolist() == best.tolist()
    steps = max(explanation.steps for explanation in result.explanations.values())
    for budget in range(1, steps - 1, 1 + steps // 40):
        with pytest.warns(UserWarning, match="pairs are unproven, so the corpus F lies between"):
            cut_short = smatch.score(tests, golds, budget=budget, restarts=0, explain=True)
        assert (cut_short.matched <= best).all()
        assert (best <= cut_short.upper_bound).all()
        assert cut_short.f1 <= result.f1 <= cut_short.f1_upper_bound
        assert all(explanation.steps <= budget for explanation in cut_short.explanations.values())


def test_names_branch_order_and_sides_do_not_change_the_count():
    rng = random.Random(1)
    words = Words(rng, 30)
    for _ in range(30):
        test, gold = (random_graph(rng, words, 25) for _ in range(2))
        plain = smatch.score(penman_text(test), penman_text(gold))
        turned = smatch.score(penman_text(gold, "x", rng), penman_text(test, "y", rng))
        assert plain.matched == turned.matched


def test_a_pairs_result_depends_on_that_pair_and_the_seed_alone():
    tests, golds = graph_pairs(40, 30, None)

    def climb(tests, golds, seed=0):
        return smatch.score(tests, golds, solver="hillclimb", seed=seed).matched.tolist()

    assert climb(tests, golds) == climb(tests[::-1], golds[::-1])[::-1]
    assert climb(tests, golds) == [climb(*pair)[0] for pair in zip(tests, golds, strict=True)]
    assert climb(tests, golds) != climb(tests, golds, seed=1)


def test_restarts_help():
    tests, golds = graph_pairs(40, 30, None)
    totals = [smatch.score(tests, golds, solver="hillclimb", restarts=r).f1 for r in (0, 4, 300)]
    assert totals[0] < totals[1] < totals[2] <= smatch.score(tests, golds).f1


def star(size, concept):
    return "(r / root " + " ".join(f":op (v{i} / {concept(i)})" for i in range(size)) + ")"


@pytest.mark.parametrize("solver", ["exact", "hillclimb"])
def test_large_graphs(solver):
    rng = random.Random(0)
    graph = random_graph(rng, Words(rng, 2000), 2500)
    result = smatch.score(penman_text(graph), penman_text(graph, "w", rng), solver=solver)
    assert result.f1 == 1 if solver == "exact" else result.f1 > 0.99
    result = smatch.score(star(600, lambda i: i % 7), star(500, lambda i: i % 5), solver=solver)
    assert result.matched == 2 + 500 + 5 * 86


def test_too_many_matches_of_repeated_triples_are_refused():
    repeated = f"(a / b{' :r 1' * 1000})"
    assert smatch.score(repeated, repeated).f1 == 1
    with pytest.raises(InputError, match="past the limit"):
        smatch.score(repeated, repeated, convention="smatch-1.0.4")
