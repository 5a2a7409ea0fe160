"""Results, explanations, the fine-grained scores, matrices and the original's functions."""

import doctest
import inspect
import json
import pickle
import random
import typing

import pytest

from semgauge import InputError, smatch
from semgauge.smatch.settings import OPTIONS
from tests.generate import Words, graph_pairs, penman_text, random_graph
from tests.places import DATA, EXAMPLES, ROOT, needs_data, read_graphs

PATHS = EXAMPLES / "amr" / "test.amr", EXAMPLES / "amr" / "gold.amr"
TESTS, GOLDS = map(read_graphs, PATHS)
TEST = "(w / want-01 :ARG0 (b / boy :mod 2) :ARG1 (g / go-02 :ARG0 b :polarity -))"
GOLD = "(x / want-01 :ARG0 (y / girl) :ARG1 (z / go-01 :ARG0 y :polarity - :time (n / now)))"


def counts(result):
    return result and tuple(
        int(column.sum()) for column in (result.matched, result.test_triples, result.gold_triples)
    )


def test_corpus_scores_come_from_the_sums():
    result = smatch.score_files(*PATHS)
    assert counts(result) == (30, 34, 35)
    assert result.scores == pytest.approx({"precision": 30 / 34, "recall": 30 / 35, "f1": 60 / 69})
    assert result.f_scores == pytest.approx([14 / 17, 14 / 15, 9 / 11])
    assert result.to_dict() == smatch.score(TESTS, GOLDS).to_dict()


def test_results_pickle_and_become_json():
    result = smatch.score(TESTS, GOLDS, fine=True, explain=[1])
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    whole = json.loads(json.dumps(result.to_dict()))
    assert whole["items"]["ids"] == ["lighthouse.1", "lighthouse.2", "lighthouse.3"]
    assert whole["explanations"][0]["missing"] == [["c", ":instance", "country"]]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("instance", (1, 3, 4)), ("attribute", (2, 3, 2)), ("relation", (3, 3, 4))],
)
def test_just_one_kind(kind, expected):
    option = {f"just{kind}": True}
    assert counts(smatch.score(TEST, GOLD, **option)) == expected
    assert smatch.get_amr_match(TEST, GOLD, **option) == expected
    assert list(smatch.score_amr_pairs([TEST], [GOLD], **option)) == [smatch.compute_f(*expected)]


@pytest.mark.parametrize(
    "options",
    [
        {"solver": "ilp"},
        {"convention": "1.0.4"},
        {"restarts": -1},
        {"budget": 0},
        {"seed": 0.5},
        {"on_error": "skip"},
        {"n_jobs": "2"},
        {"justinstance": True, "justrelation": True},
        {"fine": True, "justrelation": True},
        {"explain": [3]},
    ],
)
def test_bad_options(options):
    with pytest.raises(InputError, match=next(iter(options))):
        smatch.score(TESTS, GOLDS, **options)


def test_explanation():
    explanation = smatch.explain(TEST, GOLD)
    assert explanation.mapping == {"w": "x", "b": "y", "g": "z"}
    assert len(explanation.matched) == explanation.upper_bound == 6
    assert explanation.surplus == [
        ("b", ":instance", "boy"),
        ("b", ":domain-of", '"2"'),
        ("g", ":instance", "go-02"),
    ]
    assert explanation.missing == [
        ("y", ":instance", "girl"),
        ("z", ":instance", "go-01"),
        ("n", ":instance", "now"),
        ("z", ":time", "n"),
    ]


def test_fine_scores():
    assert {
        name: counts(part) for name, part in smatch.score(TEST, GOLD, fine=True).fine.items()
    } == {
        "Unlabeled": (6, 9, 10),
        "No WSD": (7, 9, 10),
        "Concepts": (1, 3, 4),
        "Named Ent.": None,
        "Names": None,
        "Negations": (0, 1, 1),
        "Wikification": None,
        "Reentrancies": (3, 7, 7),
        "SRL": (4, 9, 9),
    }


@pytest.mark.parametrize(
    ("name", "test", "gold", "expected"),
    [
        ("Unlabeled", "(a / x :mod (b / y))", "(a / x :poss (b / y))", (4, 4, 4)),
        ("Unlabeled", "(a / x :r-of (b / y))", "(a / x :s (b / y))", (3, 4, 4)),
        ("Unlabeled", "(a / x :r (b / y) :s b)", "(a / x :r (b / y) :s b)", (5, 5, 5)),
        ("No WSD", "(a / x-02 :r x-02)", "(a / x-91 :r x-01)", (2, 3, 3)),
        ("Concepts", "(a / x :r (b / x))", "(a / X)", (1, 1, 1)),
        ("Named Ent.", "(a / city :name (n / name))", "(n / name :name-of (a / city))", (1, 1, 1)),
        ("Names", '(a / x :name (n / m :op2 "B" :op1 "A"))', '(a / x :name "a b")', (1, 1, 1)),
        ("Names", '(a / x :name (n / m :op1 "A"))', '(a / x :name (n / m :op1 "B"))', (0, 1, 1)),
        ("Wikification", '(a / x :wiki "P" :r (b / y :wiki -))', '(a / z :wiki "P")', (1, 2, 1)),
        ("Reentrancies", "(a / x :mod (b / y) :mod (c / z))", "(a / x :r (b / y) :s b)", None),
        ("SRL", "(a / x :ARG0-of (b / y) :r (c / z))", "(b / y :ARG0 (a / x))", (4, 4, 4)),
    ],
)
def test_fine_rules(name, test, gold, expected):
    assert counts(smatch.score(test, gold, fine=True).fine[name]) == expected


def test_fine_scores_ignore_branch_order_and_neighbouring_pairs():
    rng = random.Random(0)
    graphs = [random_graph(rng, Words(rng, 20), 20) for _ in range(20)]
    texts = [penman_text(graph) for graph in graphs]
    reordered = smatch.score(texts, [penman_text(graph, "w", rng) for graph in graphs], fine=True)
    assert {part.f1 for part in reordered.fine.values() if part} == {1}
    tests = ["(broken", *texts[:-1]]
    together = smatch.score(tests, texts, fine=True, on_error="zero").fine
    for index, pair in enumerate(zip(tests, texts, strict=True)):
        for name, part in smatch.score(*pair, fine=True, on_error="zero").fine.items():
            assert part is None or part.f_scores[0] == together[name].f_scores[index]


@needs_data
def test_fine_scores_beside_amrlibs():
    def fine(name, **options):
        paths = (DATA / "amr" / f"{name}.{side}.amr" for side in ("test", "gold"))
        parts = smatch.score_files(*paths, fine=True, **options).fine
        return {name: part and round(part.f1, 4) for name, part in parts.items()}

    ours = fine("lpp_parser", convention="smatch-1.0.4")
    sets = {"Concepts": 0.8360, "Named Ent.": 0.4545, "Negations": 0.7418, "Wikification": None}
    assert {name: ours[name] for name in sets} == sets
    climbed = {"Unlabeled": 0.8008, "No WSD": 0.7560, "Reentrancies": 0.6340, "SRL": 0.7076}
    assert all(bound <= ours[name] < bound + 0.007 for name, bound in climbed.items())
    assert fine("lpp_versions")["Wikification"] == 0.9828


def test_pairwise_equals_scoring_each_pair():
    rows, columns = graph_pairs(12, 9, 0.3)

    def each(rows, columns):
        return [smatch.score([row] * len(columns), columns).f_scores.tolist() for row in rows]

    assert smatch.pairwise(rows[:5], columns).tolist() == each(rows[:5], columns)
    assert smatch.pairwise(rows).tolist() == each(rows, rows)
    assert smatch.pairwise([], columns).shape == (0, 12)
    with pytest.raises(InputError, match=r"others\[1\]: unbalanced"):
        smatch.pairwise(rows, [TEST, "(a / b"])
    with pytest.warns(UserWarning, match="unproven"):
        smatch.pairwise(*graph_pairs(3, 60, None), budget=1)


def test_score_amr_pairs_reads_open_files():
    with open(PATHS[0]) as test, open(PATHS[1], "rb") as gold:
        assert list(smatch.score_amr_pairs(test, gold)) == [smatch.compute_f(30, 34, 35)]
    with pytest.raises(InputError, match="f2, line 3: unbalanced"):
        list(smatch.score_amr_pairs([TEST, "", TEST], [TEST, "", "(a / b"]))


def test_get_amr_match_names_a_broken_graph():
    with pytest.raises(InputError, match="cur_amr2 of pair 7: unbalanced"):
        smatch.get_amr_match(cur_amr1=TEST, cur_amr2="(a / b", sent_num=7)


def test_the_originals_settings_are_refused_with_advice():
    with pytest.raises(AttributeError, match=r"no setting single_score: .*f_scores"):
        smatch.single_score = False
    with pytest.raises(AttributeError, match="no cache to clear"):
        smatch.match_triple_dict.clear()


@pytest.mark.parametrize(("value", "same"), [("Gull_", "gull"), ("e\u0301", "É")])
def test_get_best_match_compares_labels_as_the_original_reader_gives_them(value, same):
    test = [("instance", "a0", "name")], [("op1", "a0", value)], []
    gold = [("instance", "b0", "name")], [("op1", "b0", same)], []
    assert smatch.get_best_match(*test, *gold, "a", "b") == ([0], 2)


def test_compute_f():
    assert smatch.compute_f(2, 4, 8) == (0.5, 0.25, 1 / 3)
    assert smatch.compute_f(0, 0, 3) == smatch.compute_f(0, 2, 3) == (0, 0, 0)


def test_get_best_match():
    test = (
        [("instance", "a0", "want-01"), ("instance", "a1", "Boy"), ("instance", "a2", "cat")],
        [("TOP", "a0", "top")],
        [("ARG0", "a0", "a1")],
    )
    gold = (
        [("instance", "b0", "boy"), ("instance", "b1", "want-01")],
        [("TOP", "b1", "top")],
        [("arg0", "b1", "b0")],
    )
    assert smatch.get_best_match(*test, *gold, "a", "b") == ([1, 0, -1], 4)
    assert smatch.get_best_match(*test, *gold, "a", "b", False, False, True) == ([1, 0, -1], 1)
    assert smatch.get_best_match([], [], [], *gold, "a", "b") == ([], 0)
    with pytest.raises(InputError, match="expected nodes from x0 to x2"):
        smatch.get_best_match(*test, *gold, "x", "b")


@pytest.mark.parametrize("name", [name for name in smatch.__all__ if name.islower()])
def test_public_functions_name_type_and_show_their_options(name, monkeypatch):
    function = getattr(smatch, name)
    parameters = inspect.signature(function).parameters
    assert name in dir(smatch)
    assert set(typing.get_type_hints(function)) == {*parameters, "return"}
    assert all(parameters[x].default == OPTIONS[x] for x in OPTIONS.keys() & parameters.keys())
    with pytest.raises(TypeError, match=rf"^{name}\(\) got an unexpected keyword"):
        function(covention="isi")
    monkeypatch.chdir(ROOT)
    [example] = doctest.DocTestFinder().find(function, globs={name: function})
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted > failed == 0


def test_the_result_types_have_type_hints():
    assert typing.get_type_hints(smatch.SmatchResult)["broken"] == tuple[int, ...]
    assert typing.get_type_hints(smatch.Explanation)["fault"] == str | None
