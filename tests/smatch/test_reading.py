"""The PENMAN reader, the cutting of files into graphs, and graphs as objects."""

import re

import penman
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semgauge import InputError, smatch
from semgauge._kernels.graphs import MAX_NODES, MAX_TRIPLES
from tests.places import EXAMPLES, read_graphs
from tests.smatch import twin
from tests.smatch.strategies import CONVENTIONS, graphs, read_triples

GOOD = "(a / ask-01 :ARG0 (b / boy))"


@given(graphs(8), CONVENTIONS, st.sampled_from([" ", "\t", "\r\n", "\xa0", "\u3000 ", "\n # (\n"]))
def test_triples_equal_the_twins(text, convention, space):
    text = space.join(twin.TOKEN.findall(text))
    assert read_triples(text, convention) == twin.triples(text, convention)


@given(graphs(), st.data())
def test_damaged_graphs_are_broken_just_when_the_twin_says_so(text, data):
    tokens = twin.TOKEN.findall(text)
    for _ in range(data.draw(st.integers(1, 2))):
        at = data.draw(st.integers(0, len(tokens) - 1))
        tokens[at : at + 1] = data.draw(st.lists(st.sampled_from([*"():", "v0", ":r"]), max_size=2))
    text = " ".join(tokens)
    if not re.search(r"(:\S+|/) /", text):  # the kernel takes a slash as a value
        try:
            expected = twin.triples(text)
        except twin.BrokenGraphError:
            expected = None
        assert read_triples(text, "standard") == expected


@given(st.text('()/:"\\~#ab \n\r\0é\u2028', max_size=40))
def test_any_text_gives_a_result_or_our_error(text):
    result = smatch.score(text, GOOD, on_error="zero")
    assert (result.test_triples == 0) == bool(result.broken)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("(a/b:r(c/d):t c)", "(a / b :r (c / d) :t c)"),
        ("(a / b :time 12:30 :r 1/2 :s x~y)", '(a / b :time "12:30" :r "1/2" :s "x~y")'),
        ("(a / b :r -:s 3)", "(a / b :r - :s 3)"),
        ("(a / b :r #tag) # a remark", '(a / b :r "#tag")'),
        ("(a / b :r c :s (c / d))", "(a / b :s (c / d) :r c)"),
    ],
)
def test_spellings_of_one_graph(text, same):
    assert read_triples(text, "standard") == twin.triples(same)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("(a / b\n :r (c / d)", 1, "not closed"),
        ("(a / b\n :r (c / d)))", 2, r"a '\)' closes nothing"),
        ("(a / b)\n :r (c / d))", 2, "closed before ':r"),
        ("(a / b) (c / d)", 1, "closed before"),
        ('(a / b\n :r "x)', 2, "string .* is not closed"),
        ("(a / b\n : c)", 2, "a role is empty"),
        ("(a / b\n :r :s c)", 2, "the role ':r' has no value"),
        ("(a / b :r (c\n))", 1, "the variable 'c' has no '/' and concept"),
        ("(a / b\n :r (a / c))", 2, "'a' is defined twice"),
        ("(a / b c)", 1, "expected a role"),
        ("()", 1, "expected a variable"),
        ("(a / b)\n</s>", 2, "closed before '</s>'"),
        ("```\n(a / b)\n```", 1, "to start a graph"),
        ("None", 1, r"expected '\(' to start a graph"),
        ("# ::id lost", 1, "there is no graph"),
    ],
)
def test_a_broken_graph_is_named_and_shifts_nothing(write, text, line, cause):
    test = write("test.amr", f"{GOOD}\n\n{text}\n\n# ::id last\n{GOOD}\n")
    gold = write("gold.amr", f"{GOOD}\n" * 3)
    with pytest.raises(InputError, match=rf"test.amr, line {2 + line}: .*{cause}.*\(graph 2"):
        smatch.score_files(test, gold)
    result = smatch.score_files(test, gold, on_error="zero")
    assert (result.matched.tolist(), result.broken) == ([4, 0, 4], (1,))
    with pytest.raises(InputError, match=cause):
        smatch.score_files(gold, test, on_error="zero")


@pytest.mark.parametrize(
    "broken",
    ["(a / b :r (c / d", "(a / b :r", "(a / b :r (", "(a /", '(a / b :r "x', "(a / b))", "?"],
)
def test_broken_lines_in_a_file_with_no_blank_lines(write, broken, tiny_blocks):
    test = write("test.amr", "\n".join([GOOD, broken, GOOD, broken, broken, GOOD, broken]))
    result = smatch.score_files(test, write("gold.amr", f"{GOOD}\n" * 7), on_error="zero")
    assert result.broken == (1, 3, 4, 6)


@pytest.mark.parametrize(
    "layout",
    [
        "(a / ask-01\n:ARG0\n(b / boy))",
        "(a / ask-01 :ARG0\n(b / boy)\n)",
        "(a\n/ ask-01\n\n  :ARG0 (b /\nboy))",
        "(a / ask-01 :ARG0\n\n  # (inner\n(\nb / boy))",
        "  \t(a / ask-01 :ARG0 (b / boy))  # done (",
        "# title\n\n# ::id 1\n# ::id 1\n\n(a / ask-01 :ARG0 (b / boy))\n# after",
    ],
)
@pytest.mark.parametrize("between", ["\n", "\n\n", "\n \n\n\t\n"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_layouts(write, layout, between, line_end, tiny_blocks):
    test = write("test.amr", "\ufeff" + between.join([layout] * 3).replace("\n", line_end))
    assert smatch.score_files(test, write("gold.amr", f"{GOOD}\n" * 3)).matched.tolist() == [4] * 3


def test_one_run_lists_ten_broken_graphs_and_counts_the_rest(write, tiny_blocks):
    path = write("both.amr", f"{GOOD}\n\n(a / b\n\n" * 12)
    with pytest.raises(InputError) as caught:
        smatch.score_files(path, write("gold.amr", f"{GOOD}\n" * 25))
    *listed, count, unequal = str(caught.value).splitlines()
    assert [re.search(r"line (\d+)", line)[1] for line in listed] == list(map(str, range(3, 40, 4)))
    assert count == "12 broken items in all"
    assert re.search("has 24, but .* has 25", unequal)


def test_ids_and_sentences_are_kept():
    result = smatch.score(
        ["# ::snt Of the test.\n(a / b)", "# ::id t2\n(a / b)", "(a / b)"],
        ["# ::id g1 ::date 1\n(a / b)", "# ::snt-type x\n# ::snt At 9 :: é. \n(a / b)", "(a / b)"],
    )
    assert result.ids == ("g1", "t2", None)
    assert result.sentences == ("Of the test.", "At 9 :: é.", None)


@pytest.mark.parametrize(
    "text",
    [
        "(a / b" + "".join(f" :r (v{i} / a)" for i in range(MAX_NODES)) + ")",
        "(a / b" + " :r 1" * MAX_TRIPLES + ")",
        "".join(f"(v{i} / a :r " for i in range(5001)) + "1" + ")" * 5001,
        [(node, "instance", "a") for node in range(MAX_NODES + 1)],
    ],
    ids=["nodes", "triples", "depth", "objects"],
)
def test_a_graph_past_a_limit_is_broken(text):
    with pytest.raises(InputError, match="past the limit of"):
        smatch.score([text], [GOOD])
    assert smatch.score([text, GOOD], [GOOD] * 2, on_error="zero", repair=True).broken == (0,)


def test_the_deepest_graph():
    deep = "".join(f"(v{i} / c{i} :r{i} " for i in range(4999)) + "(z / z)" + ")" * 4999
    assert smatch.score(deep, deep).f1 == 1


@pytest.mark.parametrize("convention", ["standard", "isi"])
def test_penman_graphs_equal_their_text(convention):
    texts = read_graphs(EXAMPLES / "amr" / "gold.amr")
    texts.append('(t / table :consist-of (w / wood :mod 4 :ARG0-of t) :name "w" :r "a \\" b")')
    objects = list(map(penman.decode, texts))
    result = smatch.score(objects, texts, convention=convention)
    assert result.f1 == 1
    assert smatch.score([texts[0], *objects[1:]], objects, convention=convention).ids == result.ids


def test_triples_need_not_be_connected():
    triples = [("a", ":ARG0", "b"), ("b", ":instance", "boy"), ("a", "instance", "ask-01")]
    assert smatch.score([triples], [GOOD]).f1 == 1
    apart = [*triples, ("c", ":instance", "cat"), ("c", ":quant", 2)]
    assert smatch.explain(apart, GOOD).surplus == [
        ("c", ":instance", "cat"),
        ("c", ":quant", '"2"'),
    ]


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        (None, "expected a string, a penman.Graph"),
        ([], "there is no graph"),
        ([("a", ":r", "b")], "'a' has no"),
        ([("a", ":instance", None)], "is not complete"),
        ([("a", ":instance", "x"), ("a", ":instance", "y")], "defined twice"),
    ],
)
def test_broken_objects(graph, cause):
    with pytest.raises(InputError, match=rf"test_graphs\[1\]: .*{cause}"):
        smatch.score([GOOD, graph], [GOOD, GOOD])
    assert smatch.score([GOOD, graph], [GOOD, GOOD], on_error="zero").broken == (1,)


@pytest.mark.parametrize("graph", [[GOOD], GOOD.encode(), penman.parse(GOOD)], ids=type)
def test_a_wrong_type_is_refused_even_where_broken_graphs_score_zero(graph):
    with pytest.raises(InputError, match="expected a string"):
        smatch.score([graph], [GOOD], on_error="zero")


def test_triples_may_come_from_an_iterator():
    result = smatch.score([iter(penman.decode(GOOD).triples)], [GOOD], fine=True)
    assert result.fine["SRL"].f1 == result.f1 == 1


@pytest.mark.parametrize(
    ("text", "broken"),
    [
        (f"{GOOD}\n</s>\n\n{GOOD}\n\nHere it is:\n{GOOD}", (0, 2)),
        (f"# ::id 1\nHere:\n{GOOD}\n# ::id 2\n{GOOD}\n# ::id 3\n{GOOD}\n</s>", (0, 2)),
        (f"# ::id 1\n(a / b :r\n\n# ::id 2\n(c / d))\n\n{GOOD}", (0, 1)),
        (f"# a title\n?\n{GOOD}\n{GOOD}", (0,)),
        (f"{GOOD}\n?\n?\n", (1, 2)),
    ],
)
def test_stray_text_shifts_nothing(write, text, broken, tiny_blocks):
    paths = write("test.amr", text), write("gold.amr", f"{GOOD}\n" * 3)
    assert smatch.score_files(*paths, on_error="zero").broken == broken


def test_unequal_counts_name_the_first_suspect(write):
    paths = write("test.amr", f"A title\n\n{GOOD}"), write("gold.amr", GOOD)
    with pytest.raises(InputError, match=r"(?s)unequal numbers.*test\.amr, line 1: expected"):
        smatch.score_files(*paths, on_error="zero")


def test_a_string_may_start_with_its_files_byte_order_mark():
    result = smatch.score("\ufeff(a / b)", "\ufeff# ::id 1\n(a / b)")
    assert (result.f1, result.ids) == (1, ("1",))
