import json
import shutil

import pytest

from tests.generate import graph_pairs, write_graphs
from tests.places import EXAMPLES

SMATCH = "smatch", "-f", EXAMPLES / "amr" / "test.amr", EXAMPLES / "amr" / "gold.amr"
ANNOTATORS = EXAMPLES / "amr" / "annotators"
TABLE = """\
            first  second  consensus

first                0.76       0.88

second       0.76               0.88

consensus    0.88    0.88           \n
"""


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], "F-score: 0.87\n"),
        (["--pr", "--significant", 4], "Precision: 0.8824\nRecall: 0.8571\nF-score: 0.8696\n"),
        (["--ms"], "F-score: 0.82\nF-score: 0.93\nF-score: 0.82\n"),
        (["-ms", "--justinstance"], "F-score: 0.75\nF-score: 0.83\nF-score: 0.80\n"),
        (["--justattribute"], "F-score: 1.00\n"),
        (["--justrelation", "-r", 0, "--solver", "hillclimb"], "F-score: 0.88\n"),
        (["--convention", "isi"], "Document F-score: 0.84\n"),
    ],
)
def test_output(run, flags, expected):
    status, out, err = run(*SMATCH, *flags)
    assert (status, out) == (0, expected)
    assert err.startswith("semgauge:")
    assert err.count("\n") == 1


def test_verbose_output_goes_to_standard_error(run):
    _, out, err = run(*SMATCH, "-v")
    assert out == "F-score: 0.87\n"
    assert "mapping: v1=w v2=k v3=r v4=l" in err
    assert "search:" not in err
    assert run(*SMATCH, "--vv")[2].count("search:") == 3


def test_explain(run):
    out = run(*SMATCH, "--explain", 2)[1]
    assert out.startswith("F-score: 0.87\n\npair 2 (::id lighthouse.2)\nsentence: The ferry")
    assert out.endswith("  - c :instance country\nsurplus: 1\n  + v3 :instance island\n")
    assert run(*SMATCH, "--explain")[1].count("mapping:") == 3
    assert "cannot explain item 4" in run(*SMATCH, "--explain", 4)[2]


def test_fine_shows_what_does_not_apply(run, write):
    graph = write("graph.amr", "(a / b)")
    lines = run("smatch", "-f", graph, graph, "--fine")[1].splitlines()
    assert "Concepts         -> P: 1.000,  R: 1.000,  F: 1.000" in lines
    assert "Wikification     -> n/a" in lines


def test_broken_and_unproven_pairs_are_counted(run, tmp_path):
    tests, golds = graph_pairs(3, 60, None)
    paths = write_graphs(tmp_path, ["(a / b", *tests[1:]], golds)
    status, _, err = run("smatch", "-f", *paths, "--on-error", "zero", "--budget", 1)
    assert status == 0
    assert "1 of 3 test graphs are broken" in err
    assert "warning: 2 of 3 pairs are unproven, so the corpus F lies between 0." in err


@pytest.mark.parametrize("flags", [["--significant", -1], ["-r", -1], ["--fine", "--justrelation"]])
def test_bad_flags(run, flags):
    assert run(*SMATCH, *flags)[:2] == (2, "")


def test_a_table_of_the_pairs(run):
    out = run(*SMATCH, "--ms", "--output-format", "csv", "--significant", 2)[1]
    assert out.splitlines()[:2] == [
        "pair,id,precision,recall,f1,matched,test_triples,gold_triples",
        "1,lighthouse.1,0.88,0.78,0.82,7,8,9",
    ]
    both = *SMATCH[:3], EXAMPLES / "amr" / "other.amr", SMATCH[3]
    rows = json.loads(run(*both, "--ms", "--output-format", "json")[1])["items"]["rows"]
    assert [row[:2] for row in rows] == [[x, n] for x in ("test", "other") for n in (1, 2, 3)]


def test_what_was_broken_repaired_or_left_out_is_counted_and_explained(run, write):
    test = write("test.txt", "(a / b\n(a / b)\nno\n")
    gold = write("gold.amr", "(a / b)\n(a :r)\n(a / b)\n")
    flags = "--repair", "--skip-broken-gold", "--on-error", "zero", "--format", "lines"
    _, out, err = run("smatch", "-f", test, gold, *flags, "--ms", "--explain")
    assert out.startswith("F-score: 1.00\nF-score: n/a\nF-score: 0.00\nRepaired: 1\nSkipped: 1\n")
    assert f"pair 3\nbroken: {test}, line 3: expected '(' to start a graph" in out
    assert err.splitlines()[:3] == [
        "1 of 2 test graphs are broken, and were scored as having no triples: 3",
        "1 of 2 test graphs were repaired: 1",
        "1 of 3 gold graphs are broken, and were left out: 2",
    ]


def test_a_part_with_nothing_to_score(run, write):
    graph = write("graph.amr", "(d / document :snt1 (a / b))")
    assert run("smatch", "-f", graph, graph, "--coref-subscore", "--pr")[1] == (
        "Overall Score:\nPrecision: 1.00\nRecall: 1.00\nF-score: 1.00\n"
        "Coref Score\nPrecision: n/a\nRecall: n/a\nF-score: n/a\n"
    )


def test_table(run, write, monkeypatch):
    assert run("smatch-table", "--fd", ANNOTATORS, "-f", "s1", "s2")[:2] == (0, TABLE)
    monkeypatch.chdir(ANNOTATORS)
    _, out, err = run("smatch-table", "--fl", write("ids", "\ufeffs1\r\n s2"), "-f", "other", "-v")
    assert out == TABLE
    assert "s2: first has 7 triples, second has 7, and 5 match" in err


def test_table_of_chosen_users_as_json(run):
    users = "consensus", "second", "absent"
    _, out, err = run("smatch-table", "--fd", ANNOTATORS, "-f", "s2", "-p", *users, "--json")
    table = json.loads(out)
    assert (table["users"], table["pairs"][0]["scores"]["f1"]) == (["second", "consensus"], 1)
    assert "leaving out absent, who lacks s2" in err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "only second has all the ids"),
        ("\n(a / b", "s1.txt, line 2: unbalanced"),
        ("(a / b)\n(c / d)", "s1.txt: expected one graph, but found 2"),
    ],
)
def test_table_faults(run, tmp_path, content, message):
    folder = shutil.copytree(ANNOTATORS, tmp_path / "users")
    (folder / "first" / "s1.txt").unlink()
    if content:
        (folder / "first" / "s1.txt").write_text(content)
    status, out, err = run("smatch-table", "--fd", folder, "-f", "s1", "-p", "first", "second")
    assert (status, out) == (2, "")
    assert message in err
