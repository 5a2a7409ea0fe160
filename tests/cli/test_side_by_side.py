"""The flags for comparing systems, which all four commands share."""

import csv
import gzip
import io
import json
import subprocess
import sys

import pytest

from semgauge.io.names import distinct_names
from tests.commands import LIGHTHOUSES, SYSTEMS, command
from tests.places import EXAMPLES

TERSE, CHATTY = SYSTEMS["parent"]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("metric", SYSTEMS)
def test_every_format_holds_the_same_scores(run, metric):
    def output(*flags):
        status, out, _ = run(*command(metric, *SYSTEMS[metric]), "--ci", *flags)
        assert status == 0
        return out

    estimates = json.loads(output("--json"))["comparison"]["estimates"]
    rows = list(csv.DictReader(io.StringIO(output("--output-format=csv"))))
    assert [row["system"] for row in rows] == list(estimates)
    name, estimate = next(iter(estimates[rows[1]["system"]].items()))
    assert [float(rows[1][name + part]) for part in ("", " low", " high")] == [
        estimate[part] for part in ("score", "low", "high")
    ]
    assert json.loads(output("--output-format=json"))["scores"]["rows"][1][1] == estimate["score"]
    for kind in ("text", "markdown", "latex"):
        assert f"[{estimate['low']:.4f}, " in output("--output-format", kind)


@pytest.mark.parametrize("metric", SYSTEMS)
def test_a_page_leaves_standard_output_as_it_was(run, tmp_path, metric):
    alone = command(metric, SYSTEMS[metric][0])
    assert run(*alone, "--html", "new/page.html")[:2] == run(*alone)[:2]
    assert (tmp_path / "new" / "page.html").read_text("utf-8").startswith("<!doctype html>")


def test_intervals_follow_the_originals_lines_and_need_no_seed(run):
    plain, first, again, other = (
        run(*command("parent", TERSE), *flags)[1]
        for flags in ([], ["--ci"], ["--ci"], ["--ci", "--seed=1"])
    )
    assert first.startswith(plain + "\nPARENT on 90 examples")
    assert first == again == other.replace("seed 1", "seed 0")


def test_the_gold_side_is_read_once_and_may_be_a_pipe(tmp_path):
    arguments = "smatch", "-f", *SYSTEMS["smatch"], "-", "--html", "page.html", "--ms"
    out = subprocess.check_output(
        [sys.executable, "-m", "semgauge", *arguments],
        input=(EXAMPLES / "amr" / "gold.amr").read_bytes(),
    ).decode()
    assert out.splitlines()[:2] == ["== test", "F-score: 0.82"]
    assert "want-01" in (tmp_path / "page.html").read_text("utf-8")


def test_buckets_by_field_and_by_own_features(run, write):
    write("length.txt", "\ufeff1\r\n\r\n2.5\r\n \r\n")
    write("a.gz", gzip.compress(b"sea\nsea\n=land"))
    flags = "--buckets", "::id", "--feature-file", "length.txt", "--feature-file", "topic=a.gz"
    out = run(*command("smatch", SYSTEMS["smatch"][0]), *flags, "--output-format=csv")[1]
    assert [row[:3] for row in csv.reader(io.StringIO(out))][3:] == [
        ["::id", "lighthouse.3", "1"],
        ["length", "1", "1"],
        ["length", "2.5", "1"],
        ["length", "unknown", "1"],
        ["topic", "'=land", "1"],
        ["topic", "sea", "2"],
    ]


def test_features_are_named_apart(run, write):
    paths = [write(f"{folder}/f.txt", "a\n" * 90) for folder in ("lr=1", "b")]
    flags = [f"--feature-file={path}" for path in paths]
    out = run(*command("parent", TERSE), *flags, "--output-format=csv")[1]
    assert [line.split(",")[0] for line in out.splitlines()] == ["feature", "lr=1_f", "b_f"]


def test_several_systems_in_the_destination(run, tmp_path):
    run(*command("parent", TERSE, CHATTY), "--dest", "both.json")
    run(*command("parent", CHATTY), "--dest", "one.json")
    both, one = (json.loads((tmp_path / name).read_text()) for name in ("both.json", "one.json"))
    assert (list(both), both["chatty"]) == (["terse", "chatty"], one)


@pytest.mark.parametrize("metric", ["parent", "kg"])
def test_a_regression_run(run, write, metric):
    worse, better = SYSTEMS[metric]
    write("good.json", run(*command(metric, better), "--json")[1])
    write("bad.json", run(*command(metric, worse), "--json")[1])
    gate = "--fail-on-regression", "--score", {"parent": "recall", "kg": "MR"}[metric]
    status, out, err = run(*command(metric, worse), "--baseline", "good.json", *gate)
    assert (status, "is worse than baseline" in err) == (1, True)
    assert "The items that differ most from baseline" in out + err
    assert run(*command(metric, worse), "--baseline", "good.json")[0] == 0
    assert run(*command(metric, better), "--baseline", "bad.json", *gate)[0] == 0
    assert run(*command(metric, better), "--baseline", "good.json", *gate)[0] == 0


def test_each_of_several_systems_is_tested_against_its_own_baseline(run, write):
    def scoring(*systems):
        return *command("parent", *systems), "--names", "large", "small"

    write("old.json", run(*scoring(CHATTY, TERSE), "--json")[1])
    gate = "--baseline=old.json", "--fail-on-regression", "--score=recall"
    assert run(*scoring(CHATTY, TERSE), *gate)[0] == 0
    status, out, err = run(*scoring(TERSE, TERSE), *gate, "--json")
    assert (status, "large is worse than baseline" in err, "small is" in err) == (1, True, False)
    whole = json.loads(out)
    assert whole["comparison"]["systems"] == ["large", "small"]
    assert whole["baselines"]["small"]["differences"]["small"]["recall"]["difference"] == 0
    out = run(*scoring(TERSE, CHATTY), *gate, "--show=tests", "--output-format=csv")[1]
    verdicts = [(row[0], row[5]) for row in csv.reader(io.StringIO(out)) if row[1] == "recall"]
    assert verdicts == [("large", "worse"), ("small", "better")]
    status, _, err = run(*command("parent", CHATTY, TERSE), *gate)
    assert (status, "it holds large, small" in err) == (2, True)


def test_a_baseline_lends_no_stale_field(run, write):
    def scoring(genre):
        gold = write("gold.amr", f"# ::genre {genre}\n(a / b)\n")
        return "smatch", "-f", write("test.amr", "(a / b)\n"), gold, "--buckets", "::genre"

    write("old.json", run(*scoring("news"), "--json")[1])
    out = run(*scoring("blog"), "--baseline=old.json")[1]
    assert ("blog" in out, "news" in out) == (True, False)


@pytest.mark.parametrize("metric", SYSTEMS)
def test_systems_take_names_and_a_repeated_flag_adds_to_its_list(run, metric):
    flags = "--names=a & b", "--names=c", "--show=scores", "--show=tests", "--output-format=json"
    tables = json.loads(run(*command(metric, *SYSTEMS[metric]), *flags)[1])
    assert list(tables) == ["scores", "tests"]
    assert [row[0] for row in tables["scores"]["rows"]] == ["a & b", "c"]


def test_data_sets_are_read_once_for_several_files_of_vectors(run, monkeypatch):
    pairs = (EXAMPLES / "wordsim" / "datasets" / "harbour.csv").read_bytes()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(pairs)))
    vectors = [SYSTEMS["wordsim"][1]] * 2
    status, out, _ = run("wordsim", "--vectors", *vectors, "--names", "a", "b", "--datasets", "-")
    assert (status, out.count("0.9711")) == (0, 2)


def test_no_system_is_lost_to_a_repeated_flag(run):
    first, second = SYSTEMS["kg"]
    out = run(*command("kg", first), "--system-outputs", second, "--json")[1]
    assert list(json.loads(out)["systems"]) == ["frequency", "neighbours"]


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["r/bart/1/p.txt", "r/bart/2/p.txt", "r/t5/1/p.txt"], "bart_1_p bart_2_p t5_1_p"),
        (["a/out/p.txt", "b/out/p.txt"], "a_p b_p"),
        (["lr0.01", "lr0.1.txt.gz"], "lr0.01 lr0.1"),
        pytest.param(
            ["/dev/fd/63", "/dev/fd/62"],
            "pipe_1 pipe_2",
            marks=pytest.mark.skipif(sys.platform == "win32", reason="it has no /dev/fd"),
        ),
        (["p.txt", "p.out"], "p.txt p.out"),
        (["p.txt", "p.txt"], "p_1 p_2"),
    ],
)
def test_names_tell_runs_apart(paths, names):
    assert distinct_names(paths) == names.split()


@pytest.mark.parametrize(
    ("lines", "labels"),
    [
        (['"a, b"', '""', '"say ""x"""'], ["a, b", 'say "x"', "unknown"]),
        (["100%;;", "2%;;", "#N/A;;"], ["2", "100", "unknown"]),
        (["1", "1.0", "10"], ["1", "10"]),
        (["11_1", "3_1", "9_1", "10_1", "4_1"], ["3_1", "4_1", "9_1", "10_1", "11_1"]),
    ],
)
def test_features_as_spreadsheets_save_them(run, write, lines, labels):
    write("f.csv", "\n".join(lines * (90 // len(lines))))
    out = run(*command("parent", TERSE), "--feature-file=f.csv", "--output-format=csv")[1]
    assert [row[1] for row in csv.reader(io.StringIO(out))][1:] == labels


def test_a_gate_that_could_not_fail_is_an_error(run, write):
    rows = json.loads(SYSTEMS["kg"][1].read_text())
    write(
        "listed.json",
        json.dumps(
            [row | {"true_rank": None, "predictions": row["predictions"][:2]} for row in rows]
        ),
    )
    write("old.json", run(*command("kg", SYSTEMS["kg"][1]), "--json")[1])
    gate = *command("kg", "listed.json"), "--baseline", "old.json", "--fail-on-regression"
    status, _, err = run(*gate, "--score=MRR")
    assert (status, "cannot test listed against baseline by MRR" in err) == (2, True)
    status, _, err = run(*gate)
    assert (status, "no significant fall in MRR@2" in err) == (0, True)
    status, out, err = run(*gate, "--score=Hits1", "--json")
    assert (status, "no significant fall in Hits1" in err) == (0, True)
    assert json.loads(out)["comparison"]["changed_items"] == {"listed": []}

    gate = *command("parent", CHATTY, TERSE), "--score=recall", "--fail-on-regression"
    assert run(*gate, "--confidence-alpha=0.0005")[0] == 1
    status, _, err = run(*gate, "--confidence-alpha=0.005", "--resamples=100")
    assert (status, "it takes at least 400" in err) == (2, True)


def test_the_seed_may_differ_unless_it_affects_the_scores(run, write):
    for solver, expected in (("exact", 0), ("hillclimb", 2)):
        scoring = *command("smatch", SYSTEMS["smatch"][0]), "--solver", solver
        write("old.json", run(*scoring, "--json")[1])
        assert run(*scoring, "--baseline=old.json", "--seed=1")[0] == expected


def test_a_fall_within_chance_passes(run, write):
    write("old.json", run(*command("parent", CHATTY), "--json")[1])
    lines = CHATTY.read_text().splitlines()
    new = write("new.txt", "\n".join([*lines[:41], "nothing", *lines[42:]]))
    flags = "--baseline", "old.json", "--fail-on-regression", "--json"
    status, out, _ = run(*command("parent", new), *flags)
    [changed] = json.loads(out)["comparison"]["changed_items"]["new"]
    assert (status, changed["number"], changed["scores"]["new"]) == (0, 41, 0)


def test_a_baseline_of_other_gold_or_settings_is_refused(run, write):
    write("old.json", run(*command("parent", TERSE), "--json")[1])
    references = (LIGHTHOUSES / "references.txt").read_text().replace("granite", "marble", 1)
    edited = "-r", write("references.txt", references), "-t", LIGHTHOUSES / "tables.jl"
    for arguments, message in [
        (["parent", "-p", TERSE, *edited], "against other gold data"),
        ([*command("parent", TERSE), "--max_order=2"], "other settings: order 4 against 2"),
        (command("smatch", SYSTEMS["smatch"][0]), "metric parent against smatch"),
    ]:
        status, out, err = run(*arguments, "--baseline", "old.json")
        assert (status, out) == (2, "")
        assert "old.json: the baseline" in err
        assert message in err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--fail-on-regression"], "needs --baseline"),
        (["--show", "tests"], "at least two systems"),
        (["--json", "--output-format=csv"], "choose one"),
        (["--feature-file=a=x", "--feature-file=a=y"], "have the same name"),
        (["--confidence-alpha=0.95", "--ci"], "95% intervals have 0.05"),
        (["--names", "a", "b"], "a different name for each of the 1"),
        (["--names=../a"], "must be fit to name a file"),
        (["--score=bleu"], "score must be one of"),
        (["--feature-file", "columns.txt"], "line 1: '0,news' seems to be several columns"),
        (["--feature-file", "stray.txt"], "line 90: '?' is not a number"),
        (["--html", TERSE], "would overwrite this input"),
        (["--feature-file", "commas.txt"], "line 2: '1,500' could have a decimal comma"),
        (
            ["--feature-file", "header.txt"],
            "each of the 90 items, with no header, but there are 91",
        ),
    ],
)
def test_bad_flags(run, write, flags, message):
    write("commas.txt", "900\n1,500\nNA\n-\n")
    write("columns.txt", "".join(f"{number},news\n" for number in range(90)))
    write("stray.txt", "\n".join([*map(str, range(89)), "?"]))
    write("header.txt", "size\n" + "1\n" * 90)
    status, out, err = run(*command("parent", TERSE), *flags)
    assert (status, out, message in err) == (2, "", True)
