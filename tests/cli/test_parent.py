import json

import pytest

from tests.generate import parent_examples, write_parent_files
from tests.places import DATA, EXAMPLES, needs_data, reference_files

FOLDER = EXAMPLES / "parent"
PARENT = "parent", "-p", FOLDER / "predictions.txt", "-t", FOLDER / "tables.jl"
PARENT += ("-r", *reference_files(FOLDER))
MEANS = """\
PARENT-precision: - - - 0.778
PARENT-recall:  - - - - 0.72
PARENT-fscore:  - - - - 0.745
"""


def test_the_means_are_printed_as_the_original_prints_them(run, write):
    assert run(*PARENT)[1] == run(*PARENT, "--avg_results", "--tqdm", "False")[1] == MEANS
    text = write("text", "a b c d\n")
    out = run("parent", "-p", text, "-r", text, "-t", write("table", '{"k": "a"}'))[1]
    assert (
        out
        == "PARENT-precision: - - - 1.0\nPARENT-recall:  - - - - 1.0\nPARENT-fscore:  - - - - 1.0\n"
    )


def test_options_reach_the_signature(run):
    err = run(*PARENT, "--lambda_weight", "heuristic", "--smoothing", 0.1, "--max_order", 2)[2]
    assert "|lambda:heuristic|smoothing:0.1|order:2|" in err


def test_dest(run, tmp_path):
    dest = tmp_path / "new" / "folder" / "scores.json"
    whole = json.loads(run(*PARENT, "--json")[1])
    assert run(*PARENT, "--dest", dest)[:2] == (0, "")
    assert json.loads(dest.read_text()) == whole["items"]
    status, _, err = run(*PARENT, "--dest", dest, "--max_order", 1)
    assert (status, "exists already" in err) == (2, True)
    assert json.loads(dest.read_text()) == whole["items"]
    assert run(*PARENT, "--dest", dest, "--avg_results")[:2] == (0, MEANS)
    means = dict(zip(["precisions", "recalls", "f_scores"], whole["scores"].values(), strict=True))
    assert json.loads(dest.read_text()) == means


def test_dest_never_overwrites_an_input(run, write):
    predictions = write("predictions", "a\nb\nc\n")
    assert run(*PARENT, "-p", predictions, "--dest", predictions, "--avg_results")[0] == 2
    assert predictions.read_text() == "a\nb\nc\n"


def test_explain(run):
    out = run(*PARENT, "--explain", 2)[1]
    assert out.startswith(f"{MEANS}\nexample 2\n")
    assert "unsupported: , friendly station\n" in out
    assert "  0.50  near | the harbour\n" in out


def test_googles_flags_and_line(run, write):
    flags = "parent", "--convention", "google", "--max_order", 1
    flags += ("--generations", write("generations", "Pub Inn\n"))
    flags += ("--references", write("references", "a pub\tbar\n"))
    flags += ("--tables", write("tables", "type|||pub\n"))
    counts = "--cooccurrence_counts", write("counts", '{"pub": 4, "pub|||inn": 2}')
    _, out, err = run(*flags, *counts)
    assert out == "Precision = 0.5000 Recall = 1.0000 F-score = 0.6667\n"
    assert "warning: cooccurrence_counts is not used" in err
    out = run(*flags, *counts, "--entailment_fn", "cooccurrence")[1]
    assert out == "Precision = 0.7500 Recall = 1.0000 F-score = 0.8571\n"


@needs_data
def test_tottos_lines(run):
    raw = DATA / "parent" / "totto" / "raw"
    files = "-p", raw / "output_sample.txt", "-t", raw / "dev_sample.jsonl"
    assert run("parent", "--convention", "totto", *files)[1].splitlines() == [
        "Computing PARENT (overall)",
        "Evaluated 5 examples.",
        "Precision = 76.11 Recall = 43.83 F-score = 53.34",
        "Computing PARENT (overlap subset)",
        "Evaluated 3 examples.",
        "Precision = 71.40 Recall = 31.35 F-score = 41.34",
        "Computing PARENT (non-overlap subset)",
        "Evaluated 2 examples.",
        "Precision = 83.17 Recall = 62.56 F-score = 71.35",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (PARENT[:5], "needs a file of references"),
        ((*PARENT, "--format", "totto"), "set the format to kaijuml or google"),
        ((*PARENT, "--lambda_weight", 2), "from 0 to 1"),
        ((*PARENT, "--lambda_weight", "high"), "a number or 'heuristic'"),
        ((*PARENT, "--dest", FOLDER), "cannot write the file"),
    ],
)
def test_bad_flags(run, arguments, message):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_explanations_of_all_examples_are_streamed_and_the_same(run, tmp_path, tiny_blocks):
    predictions, references, tables = write_parent_files(tmp_path, *parent_examples(250, entries=2))
    command = "parent", "-p", predictions, "-r", *references, "-t", tables, "--explain"
    assert run(*command) == run(*command, *range(1, 251))


def test_two_outputs_cannot_share_a_file(run, tmp_path):
    status, _, error = run(*PARENT, "--dest", tmp_path / "out", "--html", tmp_path / "out")
    assert (status, "other output" in error) == (2, True)
    assert "f_scores" in (tmp_path / "out").read_text()
