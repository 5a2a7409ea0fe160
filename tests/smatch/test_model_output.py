"""Graphs as language models write them: in JSON, on lines, amid text, and cut short."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import semgauge
from semgauge import InputError, smatch
from tests.smatch.strategies import CONVENTIONS, graphs

GOLDS = ["(a / ask-01\n  :ARG0 (b / boy))", "(r / rain-01)", '(c / city :name "Port Aster")']
GOOD = GOLDS[0]


@pytest.fixture
def gold(write):
    return write("gold.amr", "\n\n".join(f"# ::id {n}\n{x}" for n, x in enumerate(GOLDS)))


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


@pytest.mark.parametrize("name", ["out.jsonl", "out.txt"])
@pytest.mark.parametrize(
    "text",
    [
        lines({"id": n, "prediction": x, "loss": float("nan")} for n, x in enumerate(GOLDS)),
        "\n" + lines({"amr": x} for x in GOLDS).replace("\n", "\r\n\r\n"),
        json.dumps(GOLDS),
        json.dumps([{"output": x} for x in GOLDS], indent=2),
        json.dumps({"values": [{"generated": x} for x in GOLDS]}),
    ],
)
def test_json_on_either_side(write, gold, name, text):
    path = write(name, text)
    expected = smatch.score_files(gold, gold)
    for result in (smatch.score_files(path, gold), smatch.score_files(gold, path)):
        assert (result.f1, result.ids) == (1, expected.ids)
        assert (result.signature, result.gold_digest) == (expected.signature, expected.gold_digest)


def test_json_lines_of_strings_in_a_compressed_file(tmp_path, gold):
    path = tmp_path / "out.jsonl.gz"
    path.write_bytes(gzip.compress(lines([None, *GOLDS[1:]]).encode()))
    assert smatch.score_files(path, gold, on_error="zero").matched.tolist() == [0, 2, 3]


def test_one_file_may_hold_both_sides(write):
    def scored(name, **options):
        path = write("both.jsonl", lines([{"output": "(a / ask-01)", name: GOOD}]))
        return smatch.score_files(path, path, **options).recall

    assert scored("reference") == scored("amr", prediction_key="output") == 0.5
    assert scored("truth", gold_key="truth") == 0.5
    with pytest.raises(InputError, match=r"line 1: .*both output and amr.*--prediction-key"):
        scored("amr")
    with pytest.raises(InputError, match=r"no key 'truht'.*--gold-key"):
        scored("truth", gold_key="truht")


def test_a_fault_in_json_is_at_its_records_line(write, gold):
    path = write("out.jsonl", lines([GOOD, "(r / rain-01\n\n :r )", {"output": 3}]))
    with pytest.raises(InputError, match=r"(?s)line 2: the role.*line 3: expected a string"):
        smatch.score_files(path, gold)


def test_each_line_is_one_graph_whatever_it_holds(write, gold, tiny_blocks):
    for first in ("", "# none", '{"a": 1}', ":ARG0 (b / boy))", "(a / ask-01 :ARG0"):
        path = write("out.txt", f"{first}\n{GOLDS[1]}\n\n")
        result = smatch.score_files(path, gold, format="lines", on_error="zero")
        assert (result.matched.tolist(), result.broken) == ([0, 2, 0], (0, 2))
        assert result.signature == smatch.score(GOOD, GOOD, on_error="zero").signature


def test_blank_lines_past_the_last_gold_graph_are_no_items(write, gold):
    test = write("out.txt", f"{GOLDS[1]}\n" * 3 + "\n \n")
    for path in (gold, write("gold.json", json.dumps(GOLDS))):
        assert len(smatch.score_files(test, path, format="lines")) == 3


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (f"Here it is (in AMR/PENMAN), and (and/or) more:\n```penman\n{GOOD}\n```\nDone!", GOOD),
        (f"# ::snt A (c / cat).\n`{GOOD}` and (c / cat)", GOOD),
        ("The graph is (r/rain-01).", "(r / rain-01)"),
        (f"{GOOD})))", GOOD),
        (f"{GOOD[:-1]}</s>", GOOD),
        (f"{GOOD[:-2]}<|im_end|>\n(c / cat)", GOOD),
        (f"```\n{GOOD[:-1]}\n```\nThe :ARG0 asks :)", GOOD),
        (f"{GOOD[:-1]}\n\nNote: the :ARG0 (the boy) asks.", GOOD),
        (f"{GOOD[:-1]} I hope that helps", GOOD),
        *[(f"{GOOD[:-1]} {end}", GOOD) for end in (":", ":ARG1", ":ARG1 (", ":r (x", ":r (x /")],
        ('(c / city :name "Port As', '(c / city :name "Port As")'),
        ('(c / city :name "Aster)</s>', '(c / city :name "Aster")'),
        ('(c / <unk> :op1 "</s>`"', '(c / <unk> :op1 "</s>`")'),
        ("(a / x :r (b / y) :s (b / Y))", "(a / x :r (b / y) :s b)"),
        (
            "(a / x :r (b / y :n (n / z :op1 1)) :s (b / y :n (n / z :op1 1) :t (a / x",
            "(a / x :r (b / y :n (n / z :op1 1) :t a) :s b)",
        ),
    ],
)
def test_repair(text, meant):
    result = smatch.score([GOOD, text], [GOOD, meant], repair=True, fine=True)
    assert (result.f1, result.fine["Unlabeled"].f1, result.repaired) == (1, 1, (1,))
    assert result.signature.endswith("|repair:yes")


@pytest.mark.parametrize(
    "text",
    [
        "I cannot.",
        "(a /",
        "(a / x :r (a / y))",
        "(a / x y :r (b / z))",
        "(a / x :r :s (b / z)",
        '(a / x :r "open\n :s (b / z))',
    ],
)
def test_what_repair_would_have_to_guess_stays_broken(text):
    result = smatch.score(text, GOOD, repair=True, on_error="zero")
    assert (result.broken, result.repaired) == ((0,), ())


def test_gold_graphs_are_never_repaired():
    with pytest.raises(InputError, match=r"gold_graphs\[0\]: unbalanced"):
        smatch.score(GOOD, GOOD[:-1], repair=True)


@given(graphs(8), CONVENTIONS)
def test_repair_changes_no_sound_graph_and_finds_it_amid_text(text, convention):
    expected = smatch.explain(text, text, convention=convention)
    tests = [text, f"Sure:\n```\n{text.rstrip(')')}\n```"]
    result = smatch.score(tests, [text] * 2, convention=convention, repair=True, explain=True)
    assert (result.repaired, result.explanations) == ((1,), {0: expected, 1: expected})


@given(graphs(8), st.integers(0, 200))
def test_a_graph_that_is_cut_anywhere_after_its_first_concept_is_repaired(text, size):
    cut = text[: text.index("/") + 3 + size]
    assert smatch.score(cut, text, repair=True).test_triples[0] >= 2


def test_macro_f_and_the_share_of_broken_graphs_are_scores(write):
    good = smatch.score([GOOD] * 40, [GOOD] * 40, on_error="zero", macro=True)
    tests = [GOOD, "(a", "(a / ask-01)", "no"] * 10
    bad = smatch.score(tests, [GOOD] * 40, on_error="zero", macro=True)
    assert (bad.scores["macro_f1"], bad.scores["ill_formed"]) == (pytest.approx(5 / 12), 0.5)
    stored = semgauge.load(write("bad.json", json.dumps(bad.to_dict())))
    assert (stored.f1, stored.macro_f1, stored.ill_formed) == (bad.f1, bad.macro_f1, 0.5)
    comparison = semgauge.compare({"good": good, "bad": stored})
    for name in ("macro_f1", "ill_formed"):
        estimate = comparison.estimates["bad"][name]
        assert estimate.low < estimate.score == pytest.approx(bad.scores[name])
        assert comparison.differences["bad"][name].verdict == "worse"
    assert list(smatch.score(GOOD, GOOD).scores) == ["precision", "recall", "f1"]


def test_a_baseline_that_lacks_the_score_gives_it_from_its_broken_graphs(write):
    result = smatch.score([GOOD, "(a"] * 10, [GOOD] * 20, on_error="zero")
    earlier = result.to_dict()
    del earlier["scores"]["ill_formed"]
    baseline = semgauge.load(write("old.json", json.dumps(earlier)))
    semgauge.check_baseline(baseline, result)
    estimates = semgauge.compare({"old": baseline, "new": result}).estimates
    assert estimates["old"]["ill_formed"].score == 0.5


def test_repair_takes_the_answer_and_not_the_reasoning():
    graph = "(b / boat :mod (o / old))"
    output = f"<think>Is (s / ship) the root?</think>\n{graph}"
    assert smatch.score(output, graph, repair=True).f1 == 1


@pytest.mark.parametrize(("key", "named"), [("prediction", None), ("amr", None), ("own", "own")])
def test_a_file_that_holds_both_sides_is_not_scored_against_itself(write, key, named):
    both = write("both.jsonl", json.dumps({key: "(a / b)", "gold_amr": "(a / c)"}))
    with pytest.raises(InputError, match="--gold-key"):
        smatch.score_files(both, both, prediction_key=named)
    assert smatch.score_files(both, both, prediction_key=named, gold_key="gold_amr").f1 == 0.5


def test_an_empty_cell_of_a_data_frame_is_a_broken_graph():
    column = pytest.importorskip("pandas").Series(["(a / b)", None], dtype="string")
    assert smatch.score(column, ["(a / b)"] * 2, on_error="zero").broken == (1,)
