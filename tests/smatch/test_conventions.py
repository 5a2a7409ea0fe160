"""The conventions for graphs of any kind, and Smatch++'s."""

import json

import penman
import pytest
from penman import transform
from penman.models import amr

from semgauge import InputError, smatch
from semgauge.smatch.conventions import CONVENTIONS
from tests.places import DATA, needs_data, read_graphs

# Smatch++ 1.8 leaves these roles' reifications, as penman writes them, as they are.
KEPT = {":cause", ":cost", ":degree", ":employed-by", ":meaning", ":role", ":subset", ":superset"}


def triples(graph, convention):
    return set(smatch.explain(graph, graph, convention=convention).matched)


def reified(text):
    graph = transform.reify_edges(penman.decode(text, model=amr.model), amr.model)
    return penman.encode(graph, model=amr.model)


def test_generic_has_no_top_and_turns_no_role():
    assert triples("(a / x :part-of (b) :mod 4) (c / y :r b)", "generic") == {
        ("a", ":instance", "x"),
        ("a", ":part-of", "b"),
        ("a", ":mod", '"4"'),
        ("c", ":instance", "y"),
        ("c", ":r", "b"),
    }
    assert smatch.score("(a :part-of (b))", "(b :part (a))", convention="generic").f1 == 0


def test_generic_triples_need_no_concepts():
    graph = [(1, "r", 2), (2, "r", 3), (2, "s", '"1"'), (2, "t", 4), (3, "instance", None)]
    assert triples(graph, "generic") == {
        ("1", ":r", "2"),
        ("2", ":r", "3"),
        ("2", ":s", '"1"'),
        ("2", ":t", '"4"'),
    }
    text = '(x :r (y :r (z) :s "1" :t 4))'
    result = smatch.score([graph, penman.decode(text), []], [text, text, []], convention="generic")
    assert (result.matched.tolist(), result.f1) == ([4, 4, 0], 1)


def test_generic_graphs_in_files(write):
    forest = write("forest", "# ::id 1\n(a / x)\n(b / y :r a)\n\n# ::id 2\n(c)\n")
    graphs = [[["p", "instance", "x"], ["q", "r", "p"]], [["p", "instance", None]]]
    result = smatch.score_files(write("t.json", json.dumps(graphs)), forest, convention="generic")
    assert (result.matched.tolist(), result.gold_triples.tolist()) == ([2, 0], [3, 0])


def test_a_convention_fits_its_format():
    with pytest.raises(InputError, match="for PENMAN, convention must be one of"):
        smatch.score("(a / b)", "(a / b)", convention="pmb-5")
    with pytest.raises(InputError, match="only for AMR"):
        smatch.score("(a)", "(a)", convention="generic", fine=True)


@pytest.mark.parametrize("role", sorted({role for role, *_ in amr.reifications} - KEPT))
@pytest.mark.parametrize("form", ["(a / x {} (b / y))", "(a / x {}-of (b / y))", "(a / x {} 4)"])
def test_smatchpp_turns_a_reified_relation_back_into_an_edge(role, form):
    text = form.format(role)
    assert smatch.score(reified(text), text, convention="smatchpp").f1 == 1
    assert smatch.score(reified(text), text, convention="isi").f1 < 1


@pytest.mark.parametrize(
    "text",
    [
        "(r / have-mod-91 :ARG1 (a / x) :ARG2 (b / y))",
        "(a / x :ARG1-of (r / have-mod-91 :ARG2 (b / y) :polarity -))",
        "(a / x :ARG0 (r / have-mod-91 :ARG1 a :ARG2 (b / y)))",
        "(a / x :ARG1-of (r / have-mod-91 :ARG3 (b / y)))",
        "(a / x :ARG1-of (r / have-mod-91 :ARG1 (b / y)))",
        "(a / x :ARG1-of (r / cause-01 :ARG0 (b / y)))",
    ],
)
def test_smatchpp_keeps_a_node_that_says_more_than_an_edge(text):
    assert triples(text, "smatchpp") == triples(text, "isi")


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("(a / x :r 1 :r 1 :s (b / y :s-of a))", "(a / x :r 1 :s (b / y))"),
        ("(a / x :domain (b / y))", "(a / x :mod-of (b / y))"),
        ("(a / x :ARG2-of (r / have-quant-91 :ARG1 4))", "(a / x :quant-of 4)"),
        (
            "(a / x :time (b / y) :ARG1-of (r / be-temporally-at-91 :ARG2 b))",
            "(a / x :time (b / y))",
        ),
        ("(a / o'clock :op1 \"it's\")", "(a / oclock :op1 its)"),
    ],
)
def test_smatchpp_reads_these_alike(text, same):
    assert triples(text, "smatchpp") == triples(same, "smatchpp")


def test_each_reification_has_its_own_concept():
    concepts = [concept for concept, *_ in CONVENTIONS["smatchpp"].reifications]
    assert len(set(concepts)) == len(concepts) == 28


@needs_data
def test_smatchpp_reference_values():
    tests, golds = (read_graphs(DATA / "amr" / f"lpp_parser.{x}.amr") for x in ("test", "gold"))
    result = smatch.score(tests, golds, convention="smatchpp")
    counts = result.matched, result.test_triples, result.gold_triples
    assert [int(column.sum()) for column in counts] == [
        5852,
        7940,
        7866,
    ]  # as smatchpp 1.8 gives them
