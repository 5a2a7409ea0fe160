"""Which test graph meets which gold graph: records, ids and sentences, in files and in lists."""

import json
import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import penman
import pytest

from semgauge import InputError, compare, smatch
from tests.places import EXAMPLES

GRAPHS = {name: f"({name} / {name}-01 :ARG0 (x / {name * 2}))" for name in "abcdefgh"}
GOOD = GRAPHS["a"]


def with_ids(names):
    return [f"# ::id {name}\n{GRAPHS.get(name, GOOD)}" for name in names]


def with_sentences(names):
    return [f"# ::snt It is {name}.\n{GRAPHS.get(name, GOOD)}" for name in names]


@pytest.fixture(params=["files", "lists", "objects", "json"])
def score(request, write, tiny_blocks):
    """Scores two lists of texts, through each interface."""

    def as_json(text):
        name = penman.decode(text).metadata.get("id")
        return json.dumps({"id": name, "output": text.partition("\n")[2] if name else text})

    def scored(tests, golds, **options):
        if request.param == "lists":
            return smatch.score(tests, golds, **options)
        if request.param == "objects":
            return smatch.score(*[list(map(penman.decode, x)) for x in (tests, golds)], **options)
        text = "\n".join(map(as_json, tests)) if request.param == "json" else "\n\n".join(tests)
        return smatch.score_files(write("test", text), write("gold", "\n\n".join(golds)), **options)

    return scored


@pytest.mark.parametrize("order", ["acb", "bcz", "aac"])
def test_an_id_at_another_place_is_an_error(score, order):
    with pytest.raises(InputError, match=r"same id at different places.*--pair-by id"):
        score(with_ids(order), with_ids("abc"))
    assert len(score(with_ids(order), with_ids("abc"), pair_by="position")) == 3


def test_an_id_is_found_elsewhere_though_its_own_place_has_none():
    with pytest.raises(InputError, match="'b' is graph 3 in the first and graph 2 in the second"):
        smatch.score([GOOD, GOOD, *with_ids("b")], [*with_ids("ab"), GOOD])


def test_unrelated_ids_pair_by_position(score):
    assert score(with_ids("xyz"), with_ids("uvw")).ids == ("u", "v", "w")


@pytest.mark.parametrize(
    ("test", "gold"),
    [
        ("bca", "abc"),
        ("ba", "ab"),
        ("abcdfghz", "abcdefgh"),
        ("badcz", "abcde"),
        ("abcda", "abcde"),
        ("bacdefgh", "abcdefgh"),
        ("fghstuvw", "abcdefgh"),
    ],
)
def test_sentences_at_other_places_are_an_error(score, test, gold):
    with pytest.raises(InputError, match=r"sentences at different places.*--pair-by"):
        score(with_sentences(test), with_sentences(gold))
    assert score(with_sentences(test), with_sentences(gold), pair_by="position").f1 < 1


def test_sentences_show_a_shift_despite_tokenising_and_unrelated_ids():
    tests = [f"# ::id {n}\n# ::snt it is {x} .\n{GOOD}" for n, x in enumerate("bca")]
    with pytest.raises(InputError, match="3 of their sentences"):
        smatch.score(tests, with_sentences("abc"))


def test_other_sentences_pair_by_position_though_gold_has_a_few_of_them():
    assert smatch.score(with_sentences("xyz"), with_sentences("uuw")).f1 == 1
    assert len(smatch.score(with_sentences("hbdstuvw"), with_sentences("abcdefgh"))) == 8


def test_pairing_by_id(score):
    result = score(with_ids("ca"), with_ids("abc"), pair_by="id", on_error="zero", explain=True)
    assert (result.matched.tolist(), result.broken, result.ids) == ([4, 0, 4], (1,), tuple("abc"))
    assert "no test graph with this id" in result.explanations[1].fault
    assert result.gold_digest == smatch.score(with_ids("abc"), with_ids("abc")).gold_digest
    with pytest.raises(InputError, match=r"no test graph with this id \(graph 2, ::id b\)"):
        score(with_ids("ca"), with_ids("abc"), pair_by="id")


def test_test_graphs_that_gold_lacks_are_counted(score):
    with pytest.warns(
        UserWarning, match="1 of the 3 graphs .* not scored.* the first is 'c'"
    ) as caught:
        assert score(with_ids("cba"), with_ids("ab"), pair_by="id").f1 == 1
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("tests", "cause"),
    [
        (with_ids("aa"), "graph 1 has the id 'a' too"),
        ([GOOD, *with_ids("b")], "has no id"),
        (with_ids("xy"), "no id here is in"),
    ],
)
def test_ids_that_cannot_pair(score, tests, cause):
    with pytest.raises(InputError, match=cause):
        score(tests, with_ids("ab"), pair_by="id", on_error="zero")


def test_a_fault_is_found_at_its_own_line_after_pairing_by_id(write):
    test = write("test", f"# ::id b\n(b / b\n :r )\n\n# ::id a\n{GOOD}")
    with pytest.raises(InputError, match="test, line 3: the role ':r' has no value"):
        smatch.score_files(test, write("gold", "\n\n".join(with_ids("ab"))), pair_by="id")


@pytest.mark.parametrize("header", ["# ::id {}", "# ::snt {}", "# ::tok {0}\n# ::id {0} ::date 1"])
@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "body",
    [
        "",
        "Sure!\n\n{0}",
        "{0}\n\nThat is the graph.\n\n(I hope.)",
        "{0}\n\n{0}",
        "```\n{0}\n```\n# Notes\n1) one",
        "(a / b :r\n\n",
        "".join(f"(n{i} / a :r\n" for i in range(6000)),
    ],
    ids=lambda body: body[:20],
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_record_runs_from_one_header_to_the_next(write, header, between, body, place):
    def file(name, bodies):
        records = [f"{header.format(n)}\n{text}".strip() for n, text in enumerate(bodies)]
        return write(name, between.join(records))

    bodies = [body.format(GOOD) if n == place else GOOD for n in range(3)]
    result = smatch.score_files(file("test", bodies), file("gold", [GOOD] * 3), on_error="zero")
    assert result.broken == (place,)
    assert result.matched.tolist() == [4 * (n != place) for n in range(3)]


def test_a_file_may_have_headers_for_only_some_graphs(write, tiny_blocks):
    some = write("some", f"# ::id a\n{GOOD}\n\n{GRAPHS['b']}\n\n# ::id c\n{GRAPHS['c']}")
    chatty = write("chatty", "\n\nDone.\n\n".join(with_ids("abc")))
    results = smatch.score_systems([some, chatty], some, on_error="zero")
    assert (results["some"].f1, results["chatty"].broken) == (1, (0, 1))


@pytest.mark.parametrize("on_error", ["raise", "zero"])
def test_such_a_file_may_come_through_a_pipe(write, monkeypatch, tiny_blocks, on_error):
    some = write("some", f"# ::id a\n{GOOD}\n\n{GRAPHS['b']}\n\n# ::id c\n{GRAPHS['c']}")
    for paths in (("-", some), (some, "-")):
        with open(some) as pipe:
            monkeypatch.setattr("sys.stdin", pipe)
            assert smatch.score_files(*paths, on_error=on_error).matched.tolist() == [4] * 3


def test_stray_text_in_a_gold_file_breaks_one_record_too(write):
    test, gold = (write(x, f"\n\n{x}\n\n".join(with_ids("ab"))) for x in ("#", "Done."))
    result = smatch.score_files(test, gold, skip_broken_gold=True)
    assert (result.f1, result.skipped) == (1, (0,))


def test_unequal_counts_name_the_ways_out(write):
    with pytest.raises(InputError, match=r"has 1, but .* has 2.*--pair-by id.*--format lines"):
        smatch.score_files(write("test", GOOD), write("gold", f"{GOOD}\n{GOOD}"))


@pytest.mark.parametrize("text", ["No graph (sorry).", "# ::id a", '{"output": "A sentence."}'])
def test_a_file_in_which_nothing_starts_a_graph_is_an_error(write, text):
    with pytest.raises(InputError, match="nothing here even starts a graph"):
        smatch.score_files(write("test", text), write("gold", GOOD), on_error="zero")
    assert smatch.score_files(write("cut", "(a / b"), write("gold", GOOD), on_error="zero").f1 == 0
    assert smatch.score(text, GOOD, on_error="zero").ill_formed == 1


def test_the_error_for_a_broken_graph_says_how_to_let_it_pass():
    with pytest.raises(InputError, match=r"test_graphs.*--on-error zero"):
        smatch.score("(a / b", GOOD)
    with pytest.raises(InputError, match=r"gold_graphs.*--skip-broken-gold"):
        smatch.score(GOOD, "(a / b", on_error="zero")


def test_pairwise_scores_a_broken_graph_zero():
    graphs = [GOOD, "(a / b", None]
    assert smatch.pairwise(graphs, on_error="zero").tolist() == [[1, 0, 0], [0] * 3, [0] * 3]
    assert smatch.pairwise([GOOD], graphs, on_error="zero").tolist() == [[1, 0, 0]]
    assert smatch.pairwise([GOOD, GOOD[:-2]], repair=True).min() == 1


@pytest.mark.parametrize("word", ["café", "Ångström", "한국", "й", "\u2126", "がっこう"])
def test_text_is_compared_in_nfc(score, word):
    def graph(form, other):
        own, reference = (unicodedata.normalize(x, word) for x in (form, other))
        return f'# ::id {own}\n({own} / {own} :{own} "{own} x" :r {reference})'

    result = score([graph("NFD", "NFD")], [graph("NFC", "NFD")], pair_by="id")
    assert (result.matched.tolist(), result.f1) == ([4], 1)


@pytest.mark.parametrize("records", [with_ids("abc"), [GRAPHS[name] for name in "abc"]])
@pytest.mark.parametrize("end", ["\n\n", "\n"])
def test_joined_files_keep_their_byte_order_marks(write, records, end, tiny_blocks):
    joined = "".join(f"\ufeff{record}{end}" for record in records)
    expected = smatch.score(records, records).to_dict()
    assert smatch.score_files(path := write("joined", joined), path).to_dict() == expected
    assert list(smatch.score_amr_pairs(joined.splitlines(), records)) == [(1, 1, 1)]


def test_pairs_with_a_broken_gold_graph_can_be_left_out():
    tests, golds = [GOOD, GOOD, "(a", "(a", GRAPHS["b"]], [GOOD, "(a", "(a", GOOD, GOOD]
    options = {"on_error": "zero", "macro": True, "fine": True}
    result = smatch.score(tests, golds, skip_broken_gold=True, explain=[1], **options)
    kept = smatch.score([tests[0], *tests[3:]], [GOOD] * 3, **options)
    assert (result.skipped, result.broken, result.scores) == ((1, 2), (3,), kept.scores)
    assert result.fine["SRL"].scores == kept.fine["SRL"].scores
    assert result.f_scores.tolist() == pytest.approx([1, *[float("nan")] * 2, 0, 0.5], nan_ok=True)
    assert result.explanations[1].fault.startswith("gold_graphs[1]: unbalanced")
    assert result.signature == kept.signature + "|skip_broken_gold:yes"
    assert smatch.score(tests[:3], golds[:3], skip_broken_gold=True).f1 == 1
    with pytest.raises(InputError, match="no sound gold graph"):
        smatch.score(GOOD, "(a", skip_broken_gold=True)


def test_pairs_that_are_left_out_widen_no_interval():
    tests = list(GRAPHS.values()) * 4
    golds = [GOOD if number % 3 else graph for number, graph in enumerate(tests)]
    options = {"on_error": "zero", "macro": True, "skip_broken_gold": True}
    with_skipped, without = (
        compare({"x": smatch.score(tests + [GOOD] * n, golds + ["(a"] * n, **options)}).estimates[
            "x"
        ]
        for n in (60, 0)
    )
    assert with_skipped == without


@pytest.mark.parametrize(
    ("test", "gold", "options"),
    [
        ("amr/model.jsonl", "amr/gold.amr", {"pair_by": "id", "repair": True}),
        ("sbn/test.txt", "sbn/gold.sbn", {}),
        ("documents/test.amr", "documents/gold.amr", {"coref_subscore": True}),
        ("documents/test.umr", "documents/gold.umr", {}),
        ("documents/test.umr", "documents/gold.umr", {"document": True}),
    ],
)
def test_every_format_goes_to_other_processes(test, gold, options):
    class Pickling(ThreadPoolExecutor):
        def submit(self, *task):
            return super().submit(lambda: pickle.loads(pickle.dumps(call(pickle.dumps(task)))))

    def call(task):
        function, *arguments = pickle.loads(task)
        return function(*arguments)

    paths = EXAMPLES / test, EXAMPLES / gold
    with Pickling(2) as executor:
        result = smatch.score_files(*paths, executor=executor, explain=True, **options)
    assert result.to_dict() == smatch.score_files(*paths, explain=True, **options).to_dict()


def test_folders_are_paired_by_the_names_of_their_files(tmp_path):
    for side, names in (("test", "ab"), ("gold", "ab"), ("short", "a")):
        (tmp_path / side).mkdir()
        (tmp_path / side / ".hidden").write_text("no graph")
        for name in names:
            (tmp_path / side / f"{name}.{side}").write_text("\n\n".join(with_ids(name + "c")))
    result = smatch.score_files(tmp_path / "test", tmp_path / "gold")
    assert (result.f1, result.ids) == (1, tuple("acbc"))
    with pytest.raises(InputError, match=r"short: the folder has no file to pair with .*b\.gold"):
        smatch.score_files(tmp_path / "short", tmp_path / "gold")
    with pytest.raises(InputError, match="expected a folder"):
        smatch.score_files(tmp_path / "test" / "a.test", tmp_path / "gold")
