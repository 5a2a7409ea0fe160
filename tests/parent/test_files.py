"""The formats that have an example on each line, and their faults."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import semgauge
from semgauge import InputError, parent
from tests.generate import parent_examples, write_google_files, write_lines, write_parent_files
from tests.parent.rows import assert_close, rows

EXAMPLES = parent_examples(6, references=2, entries=3, length=8)


def totto_line(cells, sentences, highlighted=((0, 0),), **fields):
    return json.dumps(
        {
            "table": [[{"value": cell, "is_header": False} for cell in cells]],
            "highlighted_cells": highlighted,
            "sentence_annotations": [{"final_sentence": sentence} for sentence in sentences],
        }
        | fields
    )


def write_totto_files(folder, predictions, reference_lists, tables):
    lines = [
        totto_line([" ".join(value) for _, value in table], map(" ".join, texts))
        for table, texts in zip(tables, reference_lists, strict=True)
    ]
    outputs = write_lines(folder / "outputs.txt", map(" ".join, predictions))
    return outputs, [], write_lines(folder / "dev.jsonl", lines)


WRITERS = {"kaijuml": write_parent_files, "google": write_google_files, "totto": write_totto_files}


@pytest.mark.parametrize("convention", WRITERS)
@pytest.mark.parametrize("file_format", ["kaijuml", "google"])
def test_any_convention_reads_either_plain_format(tmp_path, convention, file_format, tiny_blocks):
    paths = WRITERS[file_format](tmp_path, *EXAMPLES)
    expected = parent.score(*EXAMPLES, convention=convention, explain=True).to_dict()
    result = parent.score_files(*paths, format=file_format, convention=convention, explain=True)
    assert result.to_dict() == expected
    scorer = parent.Scorer.from_files(*paths[1:], format=file_format, convention=convention)
    assert scorer.score(EXAMPLES[0]).to_dict()["items"] == expected["items"]


@pytest.mark.parametrize("change", [-1, 1])
@pytest.mark.parametrize("convention", WRITERS)
def test_misaligned_files_give_both_counts(tmp_path, convention, change):
    predictions, references, tables = WRITERS[convention](tmp_path, *EXAMPLES)
    for path in (predictions, *references, tables):
        whole = path.read_text("utf-8")
        write_lines(path, (2 * whole.splitlines())[: 6 + change])
        with pytest.raises(InputError, match="unequal numbers of examples") as caught:
            parent.score_files(predictions, references, tables, convention=convention)
        assert f"{path} has {6 + change}" in str(caught.value)
        assert "has 6" in str(caught.value)
        path.write_text(whole, "utf-8")


@pytest.mark.parametrize(
    ("convention", "line", "message"),
    [
        ("kaijuml", "", "the line is blank"),
        ("kaijuml", '[["a", "b"]', "expected a table in JSON"),
        ("kaijuml", '[["a", "b"]] [["a", "b"]]', "expected a table in JSON"),
        ("kaijuml", "[" * 100_000, "expected a table in JSON"),
        ("kaijuml", '[["a", "b", "c", "d"]]', "4 members"),
        ("kaijuml", '[["a", [["b"]]]]', "expected a token"),
        ("kaijuml", "7", "expected a table"),
        ("google", "", "no entry with a value"),
        ("google", "a|||b\tc", "1 member"),
        ("google", "a|||b|||c|||d", "4 members"),
        ("totto", " ", "the line is blank"),
        ("totto", "{}", "expected a ToTTo example"),
        ("totto", totto_line(["a"], ["a"], [(0, 1)]), r"cell \[0, 1\] is not in the table"),
        ("totto", totto_line(["a"], ["a"], [(0, -1)]), "is not in the table"),
        ("totto", totto_line(["a"], []), "no reference"),
        ("totto", totto_line(["", "a"], ["a"]), "no entry with a value"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_table_is_named(tmp_path, convention, line, message):
    predictions, references, tables = WRITERS[convention](tmp_path, *EXAMPLES)
    lines = tables.read_text("utf-8").splitlines()
    write_lines(tables, [*lines[:3], line, *lines[4:]])
    with pytest.raises(InputError, match=f"{tables.name}, line 4: .*{message}"):
        parent.score_files(predictions, references, tables, convention=convention)
    with pytest.raises(InputError, match=f"{tables.name}, line 4: .*{message}"):
        parent.Scorer.from_files(references, tables, convention=convention)


def test_json_numbers_keep_their_spelling_among_pairs_triples_and_objects(write):
    tables = '[["k", [1.50, 1e3]]]\n[[1.50, "k", 1e3]]\n{"k": "1.50", "n": 1e3, "m": null}\n'
    texts = write("texts", "1.50 1e3\n" * 3)
    assert parent.score_files(texts, texts, write("tables", tables)).recall == 1


def test_google_tables_pass_over_empty_entries(write):
    texts = write("texts", "a b\n")
    tables = write("tables", "\tk|||a\t\tempty|||\ta|||r|||b\t\n")
    assert parent.score_files(texts, texts, tables, convention="google").recall == 1


def test_totto_builds_its_two_tables(write):
    titles = {"table_page_title": "Harbour", "table_section_title": "", "table_section_text": "Old"}
    lines = [
        totto_line(["A|B", "", "Pier."], ["Harbour a - b"], [(0, 0), (0, 1)], **titles, **subset)
        for subset in ({"overlap_subset": True}, {"overlap_subset": False}, {})
    ]
    predictions = ["Old pier.", "a-b harbour", ""]
    paths = write("outputs", "\n".join([*predictions, ""])), None, write("dev", "\n".join(lines))
    expected = parent.score(
        predictions,
        [["Harbour a - b", "<null>", "<null>"]] * 3,
        [[("cell", "a-b"), ("page_title", "harbour")]] * 3,
        precision_tables=[[("cells", "a-b pier . harbour old")]] * 3,
        references_layout="per_example",
        convention="totto",
    )
    for explain in (False, True):
        result = parent.score_files(*paths, convention="totto", explain=explain)
        assert_close(rows(result), rows(expected))
        assert_close(rows(result.subsets["overlap"]), rows(expected)[:1])
        assert_close(rows(result.subsets["non-overlap"]), rows(expected)[1:2])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[1]", "expected a JSON object of counts"),
        ('{"a": 1,\n"b": NaN}', "not valid JSON, near .*NaN"),
        ('{"a": -1}', "expected a JSON object of counts"),
        ('{"a": 1, "a|||x": 2}', "counted more often"),
        (b'{"\xe9": 1}', "save the file as UTF-8"),
    ],
)
def test_bad_counts(write, content, message):
    with pytest.raises(InputError, match=f"counts.json.*: .*{message}"):
        parent.score(
            *EXAMPLES,
            entailment_fn="cooccurrence",
            cooccurrence_counts=write("counts.json", content),
        )


def test_shards_with_byte_order_marks_may_be_joined(write):
    marked, tables = write("texts", "\ufeffa b c d\n" * 2), write("tables", '{"k": "a"}\n' * 2)
    plain = write("plain", "a b c d\n" * 2)
    assert (
        parent.score_files(marked, plain, tables).f1 == parent.score_files(plain, marked, tables).f1
    )
    assert parent.score_files(marked, plain, tables).f1 == pytest.approx(1)


def test_tabs_in_references_need_a_word_on_what_they_mean(write, run):
    texts, tables = write("texts", "a b\n"), write("tables", '{"k": "a"}')
    files = "parent", "--json", "-p", texts, "-t", tables, "-r", write("tabs", "a b\tb c\n")
    status, _, error = run(*files)
    assert status == 2
    assert "--reference-separator" in error
    for separator, count in (("tab", 2), ("\\t", 2), ("none", 1), (" b", 2)):
        printed = json.loads(run(*files, "--reference-separator", separator)[1])
        assert printed["features"]["references"] == [count]


@pytest.mark.parametrize("file_format", WRITERS)
def test_the_format_is_told_from_the_file(tmp_path, file_format):
    paths = WRITERS[file_format](tmp_path, *EXAMPLES)
    stated = parent.score_files(*paths, format=file_format)
    assert parent.score_files(*paths).to_dict() == stated.to_dict()


def test_tables_as_python_writes_them(write):
    tables = write("tables", '\ufeff{"a": true, "b": NaN, "c": ["NaN x", false]}\n' * 2)
    texts = write("texts", "true NaN x false\n" * 2)
    assert parent.score_files(texts, texts, tables).recall == 1


@pytest.mark.parametrize("convention", ["kaijuml", "google"])
def test_reference_files_in_another_order_are_the_same_gold_if_no_score_can_change(
    tmp_path, convention
):
    predictions, references, tables = write_parent_files(tmp_path, *EXAMPLES)
    one, turned, fewer = (
        parent.score_files(predictions, paths, tables, convention=convention)
        for paths in (references, references[::-1], references[:1] * 2)
    )
    (tmp_path / "old.json").write_text(json.dumps(one.to_dict()))
    for other in [fewer] if convention == "kaijuml" else [fewer, turned]:
        with pytest.raises(InputError, match="other gold data"):
            semgauge.check_baseline(one, other)
    if convention == "kaijuml":
        semgauge.check_baseline(old := semgauge.load(tmp_path / "old.json"), turned)
        assert semgauge.compare({"a": old, "b": turned}).differences["b"]["f1"].difference == 0


TOKENS = st.lists(st.sampled_from([*'ab ,[]"\\é\u0301', "x" * 15]), max_size=3).map("".join)
VALUES = st.lists(TOKENS | st.integers(0, 9), max_size=3) | TOKENS | st.booleans() | st.none()


@given(st.lists(VALUES), st.booleans(), st.sampled_from([",", ", ", " ,  "]))
def test_pairs_in_a_file_are_read_as_the_same_objects_are(write, values, escapes, comma):
    table = [["k", value] for value in ["a", *values]]
    line = json.dumps(table, ensure_ascii=escapes, separators=(comma, ":"))
    texts = write("texts", "a b")
    for tokenize in ("none", "13a"):
        read = parent.score_files(texts, texts, write("tables", line), tokenize=tokenize)
        assert (
            read.to_dict() == parent.score(["a b"], ["a b"], [table], tokenize=tokenize).to_dict()
        )


@pytest.mark.parametrize("line", ["The Pub|||is|||old\tarea|||\t|||x", "name_1:The\tname_2:Pub"])
def test_empty_values_and_the_marks_of_joined_files(write, line):
    texts, tables = write("texts", "The Pub.\n" * 2), write("tables", f"\ufeff{line}\n" * 2)
    references = write("references", "The Pub.\t\tA pub.\n" * 2)
    one, other = rows(parent.score_files(texts, references, tables, reference_separator="\t"))
    assert one.tolist() == other.tolist()


def test_a_file_that_is_replaced_before_the_workers_open_it(tmp_path, monkeypatch):
    paths = write_parent_files(tmp_path, *parent_examples(3000))
    right, run_job = parent.score_files(*paths).f1, parent.api.run_job

    def replace_first(*arguments):
        other = write_lines(tmp_path / "other", paths[0].read_text().splitlines()[::-1])
        other.replace(paths[0])
        return run_job(*arguments)

    monkeypatch.setattr("semgauge.run.parallel.OFFSET_SECONDS", 0)
    monkeypatch.setattr(parent.api, "run_job", replace_first)
    assert parent.score_files(*paths, n_jobs=2).f1 == right


@pytest.mark.parametrize("line", ["7\ta cheap pub .", "a cheap pub .\t-0.25"])
def test_predictions_with_a_further_column_are_refused(write, line):
    gold = write("references.txt", "a cheap pub .\n"), write("tables.jl", '{"type": "pub"}\n')
    with pytest.raises(InputError, match=r"columns\.tsv.*keep only the column of texts"):
        parent.score_files(write("columns.tsv", line + "\n"), *gold)
    assert parent.score_files(write("tokens.txt", "a\tcheap\tpub\t.\n"), *gold).precision == 1
