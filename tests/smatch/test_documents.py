"""DocAMR and UMR."""

import itertools
import json
import shutil
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import semgauge
from semgauge import InputError, smatch
from semgauge.smatch import docamr
from semgauge.smatch.conventions import Kind
from semgauge.smatch.graphs import graphs_of
from semgauge.smatch.settings import make_settings
from tests.places import DATA, EXAMPLES, needs_data, read_graphs, read_tsv

DOG = """(d / document
    :snt1 (b / bark-01 :ARG0 (x / dog :coref-of (c / coref-entity)))
    :snt2 (s / sleep-01 :ARG0 (y / pet :coref-of c) :ARG1-of (k / deep-02)))"""
RAIN = "(s1f / fall-01 :ARG1 (s1r / rain))"
UMR_PATHS = [EXAMPLES / "documents" / f"{side}.umr" for side in ("test", "gold")]


def counts(result):
    columns = result and (result.matched, result.test_triples, result.gold_triples)
    return result and tuple(int(column.sum()) for column in columns)


def read_document(text):
    def graph(convention):
        reader = make_settings(convention=convention).reader()
        reader.read_strings([text])
        return graphs_of(reader)(0)

    return docamr.document(graph("standard"), graph("generic"))


def umr(*sentences):
    """Each sentence is its graph, and its document-level annotation."""
    return "".join(
        f"# :: snt1\nWords: w\n\n# sentence level graph:\n{graph}\n\n# alignment:\nx: 0-0\n\n"
        f"# document level annotation:\n{links}\n\n"
        for graph, links in sentences
    )


def score_document(test, gold, **options):
    return smatch.score(test, gold, format="umr", document=True, **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (DOG, {"d": [0], "x": [1], "c": [1, 2], "k": [2]}),
        ("(d / d :snt7 (a / a :r (p / p :r (q / q))) :snt3 (b / b :mod p))", {"q": [3, 7]}),
        ("(d / d :snt1 (a / a :snt2 (e / e)) :snt1 (b / b) :r (o / o))", {"e": [1], "o": [0]}),
        ("(d / d :snt1 (a / a :part (p / p)) :snt2 (b / b :r p))", {"a": [1, 2], "b": [2]}),
        ("(d / d :snt1 (a / a :r-of (p / p)) :snt2 (b / b :r p))", {"a": [1, 2]}),
        ("(d / d :snt1 (a / a :consist-of (p / p)) :snt2 (b / b :r p))", {"a": [1]}),
        ("(d / d :snt1 (c / c :coref (m / m) :coref b) :snt2 (b / b))", {"m": [1, 2], "b": [2]}),
    ],
)
def test_the_sentences_of_nodes(text, expected):
    document = read_document(text)
    found = dict(zip(document.graph.variables, document.sentences, strict=True))
    assert {name: found[name] for name in expected} == expected


def test_only_nodes_of_one_sentence_are_mapped():
    test, gold = (
        f"(d / document :snt{a} (x / a :r 1) :snt{b} (y / b :r 2))" for a, b in ("12", "21")
    )
    assert counts(smatch.score(test, gold)) == (6, 8, 8)
    for solver in ("exact", "hillclimb"):
        result = smatch.score(test, gold, sentence_bound=True, solver=solver, explain=True)
        assert (counts(result), result.parts) == ((4, 8, 8), {})
        assert result.explanations[0].mapping == {"d": "d", "x": "y", "y": "x"}
        assert result.signature.endswith("|sentence_bound:yes")


def test_coreference_triples():
    merged = "(d / document :snt1 (a / a :r (p / he)) :snt2 (b / b :s p))"
    result = smatch.score([DOG, merged], [DOG, merged], coref_subscore=True)
    assert result.gold_triples.tolist() == [15, 9]
    assert result.parts["coref"].matched.tolist() == [3, 2]
    assert smatch.score("(a / b)", "(a / b)", coref_subscore=True).parts == {"coref": None}


@st.composite
def small_documents(draw):
    concepts = st.sampled_from(["a", "b", "coref-entity"])
    roles = st.sampled_from(["r", "r", "r-of", "coref", "coref-of", "part"])
    ends = st.sampled_from("pqxy")

    def node(name, inner=""):
        edges = draw(st.lists(st.tuples(roles, ends), max_size=2))
        return f"({name} / {draw(concepts)} {inner} {' '.join(f':{r} {x}' for r, x in edges)})"

    first, second = (node(top, f":{draw(roles)} {node(leaf)}") for top, leaf in ("pq", "xy"))
    return f"(d / document :snt1 {first} :snt{draw(st.integers(1, 3))} {second})"


@given(small_documents(), small_documents())
def test_counts_equal_those_of_brute_force(test_text, gold_text):
    test, gold = read_document(test_text), read_document(gold_text)

    def spelled(document, names):
        labels = document.graph.labels
        return [
            (kind, names[a], labels[role], names[b] if kind == Kind.RELATION else labels[b], part)
            for (kind, a, role, b), part in zip(document.graph.rows, document.parts, strict=True)
        ]

    def value(mapping):
        pairs = zip(test.sentences, mapping, strict=True)
        allowed = [x if set(own) & set(gold.sentences[x]) else None for own, x in pairs]
        tests, golds = spelled(test, allowed), spelled(gold, range(5))
        return tuple(
            sum(min(own.count(row), other.count(row)) for row in set(own))
            for least in (0, 1)
            for own, other in [[[x[:4] for x in rows if x[4] >= least] for rows in (tests, golds)]]
        )

    result = smatch.score(test_text, gold_text, coref_subscore=True)
    coref = result.parts["coref"]
    found = result.matched[0], coref.matched[0] if coref else 0
    assert found == max(map(value, itertools.permutations(range(5))))


def test_docamr_must_be_text():
    with pytest.raises(InputError, match=r"test_graphs\[0\]: expected PENMAN text"):
        smatch.score([[("d", "instance", "document")]], DOG, sentence_bound=True)


def test_broken_docamr_graphs_are_treated_as_any_others():
    options = {"coref_subscore": True, "on_error": "zero", "skip_broken_gold": True}
    result = smatch.score(["(a", DOG[:-2], DOG], [DOG, DOG, "(a"], repair=True, **options)
    assert (result.broken, result.repaired, result.skipped) == ((0,), (1,), (2,))
    assert (counts(result), counts(result.parts["coref"])) == ((15, 15, 30), (3, 3, 6))


def test_sentences_that_all_reach_everything_are_refused(monkeypatch):
    monkeypatch.setattr(docamr, "MAX_MEMBERSHIPS", 6)
    with pytest.raises(InputError, match="past the limit of 6 nodes"):
        smatch.score(DOG, DOG, sentence_bound=True)


def test_umr_sentences_are_pairs(write):
    text = (
        "# a title\n# meta-info\n# :: snt9\tRain fell\n# sentence level graph:\n# a remark\n"
        "(x / / :r (y / #tag) :s s2a)\n# alignment:\nx: 1-1 (\n"
        "\ufeff# :: snt9\nWords: Nothing  here\n# sentence level graph:\n\n# alignment:\n"
    )
    path = write("gold.umr", text.replace("\n", "\r\n"))
    result = smatch.score_files(path, path)
    assert (result.matched.tolist(), result.broken) == ([5, 0], ())
    assert result.sentences == ("Rain fell", "Nothing here")
    assert result.to_dict() == smatch.score(text, text, format="umr").to_dict()


@pytest.mark.parametrize("document", [False, True])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (umr((RAIN, ""), ("(a / b\n :r )", "")), "test.umr, line 18: the role ':r' has no value"),
        (umr((RAIN, "")), "unequal numbers of sentences: .*test.umr has 1, but"),
        (RAIN, "test.umr: this is not UMR"),
        (umr((RAIN, "")) + f"# sentence level graph:\n{RAIN}", "line 13: expected '# :: snt'"),
    ],
    ids=["broken", "short", "amr", "header"],
)
def test_faults_in_umr(write, text, cause, document):
    gold = write("gold.umr", umr((RAIN, ""), (RAIN, "")))
    with pytest.raises(InputError, match=cause):
        smatch.score_files(write("test.umr", text), gold, document=document)


def test_a_umr_file_of_another_name_is_named_in_one_line(write):
    path = write("gold.txt", umr((RAIN, "")))
    with pytest.raises(InputError, match=r"^[^\n]*this file is in UMR; give --format umr[^\n]*$"):
        smatch.score_files(path, path, on_error="zero")


def test_the_parts_of_a_umr_document():
    links = """(s1s0 / sentence :temporal ((document-creation-time :before s1f))
        :modal ((root :modal author) (author :full-affirmative s1f)))"""
    result = score_document(text := umr((RAIN, links)), text)
    parts = {name: counts(part) for name, part in result.parts.items()}
    assert parts == {"sentence": (4,) * 3, "temporal": (1,) * 3, "modal": (2,) * 3, "coref": None}
    assert counts(result) == (7, 7, 7)
    assert counts(score_document(text, text, justrelation=True)) == (1, 1, 1)


@pytest.mark.parametrize(
    ("test", "gold", "expected"),
    [
        (":temporal ((a :after b))", ":temporal ((b :before a))", (1, 1, 1)),
        (":temporal ((a :before b))", ":temporal ((b :before a))", (0, 1, 1)),
        (":temporal ((a :overlap b) (b :overlap a))", ":temporal ((b :overlap a))", (1, 1, 1)),
        (":temporal ((a :overlap now))", ":temporal ((Now :overlap a))", (1, 1, 1)),
        (":temporal ((a :before now))", ":temporal ((now :before a))", (0, 1, 1)),
        (":coref ((a :same-event a))", ":coref((a:same-event a)", (1, 1, 1)),
        (":coref ((a :r b))", ":modal ((a :r b))", (0, 1, 1)),
        (":modal ((x :r y) (x :r y)) # (a :r b)", ":modal (x :r y (a :r b))", (1, 1, 2)),
        ("(a :r b) :modal ((a :r) stray (a b))", "", (0, 0, 0)),
    ],
)
def test_document_links(test, gold, expected):
    texts = (umr(("(a / a)", ""), ("(b / b)", links)) for links in (test, gold))
    result = score_document(*texts, explain=True)
    assert tuple(count - 4 for count in counts(result)) == expected
    assert len(result.explanations[0].matched) == result.matched[0]


def test_a_document_past_the_limit_is_refused():
    text = umr(*[("(a / b" + "".join(f" :r (v{n} / c)" for n in range(999)) + ")", "")] * 50)
    with pytest.raises(InputError, match=r"document.* is past the limit of 49,999 nodes"):
        score_document(text, text)


def test_links_are_compared_in_nfc():
    text = umr(("(s1\u010d / a)", ":modal ((r\u00e9 :r s1\u010d))"))
    assert counts(score_document(unicodedata.normalize("NFD", text), text)) == (3, 3, 3)


def test_one_explanation_is_of_one_pair():
    with pytest.raises(InputError, match="several sentences"):
        smatch.explain(*[umr((RAIN, ""), (RAIN, ""))] * 2, format="umr")


def test_a_link_names_the_nearest_variable():
    first, second = ":coref ((x :r z))", ":coref ((x :s y) (x :t x))"
    text = umr(("(x / a)", first), ("(x / b)", ""), ("(y / c)", second), ("(z / d :r (y / e))", ""))
    assert smatch.explain(text, text, format="umr", document=True).matched[-3:] == [
        ("x", ":coref:r", "z"),
        ("x@2", ":coref:s", "y"),
        ("x@2", ":coref:t", "x@2"),
    ]


@pytest.mark.parametrize(("better", "worse"), [("coref", "temporal"), ("temporal", "modal")])
@pytest.mark.parametrize("ends", ["pq", "qp"])
def test_ties_go_to_coreference_then_to_time(better, worse, ends):
    graph = "(a / and :op (p / x) :op (q / x))"
    test, gold = (umr((graph, f":{better} ((p :r k)) :{worse} (({x} :r k))")) for x in ends)
    result = score_document(test, gold)
    assert (result.parts[better].f1, result.parts[worse].f1) == (1, 0)


def test_a_document_loses_only_the_sentence_whose_gold_graph_is_broken():
    def text(second, third="(c / c)"):
        links = ":coref ((a :r c) (b :r c))"
        return umr(("(a / a)", ""), (second, ":modal ((x :r y))"), (third, links))

    result = score_document(text("(b / b)"), text("(b / b :r)"), skip_broken_gold=True)
    assert (counts(result), result.skipped, result.graph_count) == ((5, 5, 5), (0,), 2)
    result = score_document(text("(b / b)", "(c / c :r)"), text("(b / b)"), on_error="zero")
    assert (counts(result), result.ill_formed) == ((5, 7, 9), pytest.approx(1 / 3))


@pytest.mark.parametrize("document", [False, True])
def test_folders_of_umr_files_are_compared_stored_and_explained(tmp_path, write, document):
    for side, path in zip(("test", "gold"), UMR_PATHS, strict=True):
        (tmp_path / side).mkdir()
        (tmp_path / side / "empty.umr").touch()
        (tmp_path / side / "README").write_text(side)
        for number in range(8):
            shutil.copy(path, tmp_path / side / f"{number}.umr")
    folders = tmp_path / "test", tmp_path / "gold"
    options = {"document": document, "keep_input": True, "on_error": "zero"}
    results = smatch.score_systems(folders, folders[1], **options)
    alone = smatch.score_files(*UMR_PATHS, document=document)
    assert counts(results["test"]) == tuple(8 * count for count in counts(alone))
    assert results["test"].ids[1] == ("1" if document else "0:2")
    assert results["test"].explain(0).surplus[0] == ("s1a", ":aspect", '"activity"')
    stored = semgauge.load(write("gold.json", json.dumps(results["gold"].to_dict())))
    assert (stored.f1, stored.gold_digest) == (1, results["test"].gold_digest)
    comparison = semgauge.compare({"gold": stored, "test": results["test"]})
    assert comparison.differences["test"]["temporal" if document else "f1"].verdict == "worse"
    assert "activity" in comparison.to_html()


@pytest.mark.parametrize(
    "options",
    [
        {"document": True},
        {"format": "umr", "sentence_bound": True},
        {"format": "umr", "pair_by": "id"},
        {"coref_subscore": True, "fine": True},
    ],
)
def test_options_that_do_not_go_together(options):
    with pytest.raises(InputError, match=r"--|fine"):
        smatch.score(DOG, DOG, **options)


@needs_data
@pytest.mark.parametrize(("convention", "prefix"), [("standard", ""), ("smatch-1.0.4", "v104_")])
def test_docamr_reference_values(convention, prefix):
    paths = [DATA / "documents" / f"docamr.{side}.amr" for side in ("test", "gold")]
    result = smatch.score_files(*paths, coref_subscore=True, convention=convention)
    rows = read_tsv(DATA / "documents" / "docamr.expected.tsv")
    for part, own in ((result, prefix), (result.parts["coref"], f"{prefix}coref_")):
        columns = part.matched, part.test_triples, part.gold_triples
        for name, column in zip(("matched", "test", "gold"), columns, strict=True):
            assert column.tolist() == [int(row[own + name]) for row in rows]
    assert result.unproven == 0
    for row, *texts in zip(rows, *map(read_graphs, paths), strict=True):
        pairs = itertools.product(*[map(set, read_document(x).sentences) for x in texts])
        assert sum(not a.isdisjoint(b) for a, b in pairs) == int(row["allowed_pairs"])


@needs_data
@pytest.mark.parametrize("name", ["en", "est"])
def test_umr_reference_values(name):
    def expected(level):
        rows = read_tsv(DATA / "documents" / f"{name}.{level}.tsv")
        return [(int(row["matched"]), int(row["test"]), int(row["gold"])) for row in rows]

    paths = [DATA / "documents" / f"{name}.{side}.umr" for side in ("test", "gold")]
    result, whole = smatch.score_files(*paths), smatch.score_files(*paths, document=True)
    rows = zip(result.matched, result.test_triples, result.gold_triples, strict=True)
    assert list(rows) == expected("sentences")
    assert list(map(counts, [whole, *whole.parts.values()])) == expected("document")
    assert result.unproven == whole.unproven == 0
