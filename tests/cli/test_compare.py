"""The command `compare`, and the flags for many systems and for regression runs."""

import csv
import io
import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from matplotlib.image import imread

from tests.commands import LIGHTHOUSES, SYSTEMS, command
from tests.generate import link_prediction

TERSE, CHATTY = SYSTEMS["parent"]
RUNS = sorted(LIGHTHOUSES.glob("sampled_*"))
TABLE = "system,item,x\na,1,0.5\na,2,1.5\nb,2,2.5\nb,1,1.5\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows_of(out):
    return list(csv.DictReader(io.StringIO(out)))


@pytest.mark.parametrize(
    "saved",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", ";").replace(".", ","),
        "Ratings\n\n" + TABLE.replace(",", "\t").replace("system", "System"),
        ',system,item,x,text\n0,a,1,.5,"one,\nline"\n1,a,2,1.5,\n2,b,2,2.5,c\n3,b,1,1.5,d\n4,b,3,NA',
    ],
)
def test_a_table_as_users_save_it(run, write, saved):
    out = run("compare", write("t.csv", saved), "--output-format=csv")[1]
    assert out.splitlines() == ["system,x,x verdict", "a,1.0,", "b,2.0,same"]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("a,1,0.5\n", "expected the columns system and item"),
        ("system,item\na,1\n", "there are no scores"),
        (TABLE + "b,3,good\n", "line 6: expected a number under 'x', but found 'good'"),
        (TABLE + "b,1,3\n", "line 6: b has the item '1' twice"),
        (TABLE + "b,3,inf\n", "line 6: x is infinite"),
        (TABLE + ",3,1\n", "line 6: the system is missing"),
        (TABLE + "B,3,1\n", "line 6: 'B' and 'b' seem to be one system"),
        (TABLE + "b,Total,4\n", "line 6: this seems to be a row of totals"),
        ("system,item,x,y\na,1,1,85%\n", "line 2: expected a number under 'y'"),
        ('{"f1": 1}', "there is no format_version"),
    ],
)
def test_a_bad_table(run, write, saved, message):
    status, out, err = run("compare", write("t.csv", saved))
    assert (status, out, message in err) == (2, "", True)


def test_a_long_table_is_read_in_pieces(run, write):
    late = ["", '"two\nlines, ""quoted"""']
    rows = [f"{s},q{i},{i % 5 + k},{late[k]}" for k, s in enumerate("ab") for i in range(9000)]
    saved = "\n".join(["Title", "system,item,x,text", *rows, ""])
    flags = "--output-format=csv", "--show"
    out = run("compare", write("t.csv", saved), *flags, "scores")[1]
    assert [row["x"] for row in rows_of(out)] == ["2.0", "3.0"]
    last = rows_of(run("compare", "t.csv", *flags, "worst")[1])[-1]
    assert (last["item"], last["text"]) == ("q45", 'two lines, "quoted"')
    for row in ("b,q7,1", "b,new,good", "b,new,1,2,3"):
        assert "line 27003: " in run("compare", write("t.csv", saved + row))[2]


def test_a_threshold_for_own_scores_may_lie_beyond_those_seen(run, write):
    losses = write("t.csv", "system,item,loss\na,1,0.5\na,2,0.25\n")
    assert run("compare", losses, "--lower-is-better=loss", "--fail-under=2")[0] == 0


def test_json_has_no_raw_control_characters(run, write):
    name = "a\x7f\x9b\xa3"
    for flag in ("--json", "--output-format=json"):
        out = run("compare", write("t.csv", TABLE.replace("a,", f"{name},")), flag)[1]
        assert "a\\u007f\\u009b\xa3" in out


@pytest.mark.parametrize("metric", SYSTEMS)
def test_stored_results_give_the_leaderboard_of_fresh_ones(run, write, metric):
    first, second = SYSTEMS[metric]
    four = *command(metric, first, first, second, second), "--names", *"abcd"
    write("all.json", run(*four, "--json")[1])
    fresh = run(*four, "--output-format=csv")[1]
    assert "rank best" in fresh
    assert run("compare", "all.json", "--output-format=csv", "--html=page.html")[1] == fresh
    for flags in ([], ["--ci"], ["--ci", "--buckets"] * (metric != "wordsim")):
        out = run(*four, *flags, "--output-format=text")[1]
        assert max(map(len, out.splitlines())) <= 120


def test_stored_results_and_a_table_side_by_side(run, write):
    for path in (TERSE, CHATTY):
        write(f"{path.stem}.json", run(*command("parent", path), "--json")[1])
    files = "terse.json", "chatty.json", "terse.json", LIGHTHOUSES / "edits.csv"
    status, out, err = run("compare", *files, "--lower-is-better", "edits")
    assert (status, "no result named careless" in err) == (0, True)
    assert re.search(r"system +precision +recall +f1 +edits\nterse .*\nchatty .*\nArrows", out)
    assert "Correlations" in out


def test_digits_and_percent(run):
    flags = *command("kg", *SYSTEMS["kg"]), "--output-format=csv"
    plain, shown = (rows_of(run(*flags, *x)[1])[0] for x in ([], ["--percent", "--digits=1"]))
    assert float(shown["MRR"]) == round(100 * float(plain["MRR"]), 1)
    assert float(shown["MR"]) == round(float(plain["MR"]), 1)


def test_ci_changes_only_what_is_shown(run):
    flags = *command("parent", TERSE, CHATTY, *RUNS), "--buckets", "--json"
    assert run(*flags)[1] == run(*flags, "--ci")[1]


def test_items_are_shown_with_their_own_text(run):
    flags = "--show", "worst", "--output-format=csv"
    for row in rows_of(run(*command("parent", TERSE, CHATTY), *flags)[1]):
        lines = (LIGHTHOUSES / f"{row['system']}.txt").read_text().splitlines()
        assert row["text"] == lines[int(row["item"]) - 1]


def test_a_small_fall_can_pass(run, write):
    write("old.json", run(*command("parent", CHATTY), "--json")[1])
    gate = *command("parent", TERSE), "--baseline=old.json", "--score=recall"
    assert run(*gate, "--fail-on-regression", "--min-difference=0.14")[0] == 1
    status, _, err = run(*gate, "--fail-on-regression", "--min-difference=0.15")
    assert (status, "passes, within --min-difference 0.15" in err) == (0, True)
    assert run(*gate, "--min-difference=15", "--percent")[0] == 2


def test_a_floor_needs_no_baseline(run, write):
    scoring = command("parent", CHATTY)
    assert [run(*scoring, "--fail-under", x)[0] for x in (0.78, 0.79, 79, "nan")] == [0, 1, 2, 2]
    write("old.json", run(*scoring, "--json")[1])
    assert run(*command("parent", TERSE), "--baseline=old.json", "--fail-under=0.8")[0] == 0
    ranks = *command("kg", SYSTEMS["kg"][1]), "--score=MR", "--fail-under"
    assert [run(*ranks, x)[0] for x in (1, 50)] == [1, 0]


def test_groups_are_tested_against_their_own_baselines(run, write):
    def scoring(*systems):
        return *command("parent", *systems), "--names", "a1", "a2", "b", "--group=a=a1,a2"

    write("old.json", run(*scoring(*RUNS), "--json")[1])
    gate = "--baseline=old.json", "--fail-on-regression"
    assert run(*scoring(RUNS[1], RUNS[0], RUNS[2]), *gate)[0] == 0
    status, _, err = run(*scoring(CHATTY, CHATTY, RUNS[2]), *gate)
    assert (status, "a is worse than baseline" in err, "b is" in err) == (1, True, False)


def test_broken_outputs_are_counted(run, write):
    broken = write("new.amr", "(a / b)\n\n(a / b c)\n\n(a / b)\n")
    flags = "--on-error=zero", "--fail-under=0", "--ci"
    status, out, err = run(*command("smatch", broken), *flags)
    assert (status, *["Broken outputs: 1 in new." in x for x in (out, err)]) == (0, True, True)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
@pytest.mark.parametrize(("count", "scores"), [(2, 3), (21, 3), (21, 12)])
def test_latex_fits_a_two_column_paper(run, write, count, scores):
    values = np.random.default_rng(0).random((count, 30, scores)).round(2)
    lines = [
        ",".join(map(str, [f"Sys_{system}&{'W' * (system % 9)}", item, *values[system, item]]))
        for system, item in np.ndindex(count, 30)
    ]
    write("t.csv", "\n".join([",".join(["system,item", *"abcdefghijkl"[:scores]]), *lines]))
    write("f.txt", "\n".join(map(str, range(30))))
    floats = []
    for kind in ("scores", "leaderboard", "buckets"):
        flags = "--ci", "--feature-file=f.txt", "--output-format=latex", "--show", kind
        table = run("compare", "t.csv", *flags)[1]
        name = "table*" if "table*" in table else "table"
        floats.append(f"\\begin{{{name}}}\n{table}\\end{{{name}}}")
    start = r"\documentclass[twocolumn]{article}\usepackage{booktabs}\begin{document}"
    write("paper.tex", "\n".join([start, *floats, r"\end{document}"]))
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], capture_output=True)
    assert (done.returncode, b"Overfull \\hbox" in done.stdout) == (0, False)


@pytest.mark.parametrize("count", [2, 9])
def test_figures_take_a_size_and_skip_single_buckets_and_note_glyphs_once(run, write, count):
    rows = [
        row | {"one": "x", "script": "\u6f22\u5b57\u0915"[i % 3]}
        for i, row in enumerate(link_prediction(30, 50, 3))
    ]
    paths = [write(f"{i}.json", json.dumps(rows)) for i in range(count)]
    flags = "--features", "one", "script", "--figure-size=3.5x2", "--output-dir=out"
    status, _, err = run("kg", "--system-outputs", *paths, *flags)
    assert (status, err.count("warning"), err.count("font lacks")) == (0, 1, 1)
    [folder] = paths[0].parent.glob("out/figures/*_vs_*")
    assert imread(folder / "script.png").shape[:2] == (400, 700)
    assert not (folder / "one.png").exists()
