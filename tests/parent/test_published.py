"""Data sets and outputs as they are published, from files and as Python objects."""

import gzip
import json
import re

import pytest

from semgauge import InputError, parent
from tests.parent.rows import assert_close, rows
from tests.places import DATA, needs_data, read_tsv

PUBLISHED = DATA / "parent" / "published"
OUTPUTS = ["The Blue Door is a pub.", 'Salt Cellar, the "old" cafe, is cheap.']
REFERENCES = [["Blue Door is a pub.", "A pub, the Blue Door."], ["Salt Cellar is a cheap cafe."]]
PAIRS = [
    [("name", "Blue Door"), ("type", "pub")],
    [("name", "Salt Cellar"), ("price", "£5, cheap")],
]
MEANINGS = ["name[Blue Door], type[pub]", "name[Salt Cellar], price[£5, cheap]"]
TRIPLES = [[("Blue_Door", "type", "pub")], [("Salt_Cellar", "price", '"cheap | low"')]]
LINES = [[" | ".join(triple) for triple in table] for table in TRIPLES]

CSV = f"""mr,ref
"{MEANINGS[0]}",{REFERENCES[0][0]}
"{MEANINGS[1]}",{REFERENCES[1][0]}
"{MEANINGS[0]}","{REFERENCES[0][1]}"
"""
XML = f"""<?xml version="1.0"?>
<benchmark><entries>
<entry category="Pub" size="1"><originaltripleset><otriple>a | b | c</otriple></originaltripleset>
<modifiedtripleset><mtriple>{LINES[0][0]}</mtriple></modifiedtripleset>
<lex lang="en">{REFERENCES[0][0]}</lex><lex lang="en"/>\
<lex lang="en">{REFERENCES[0][1]}</lex></entry>
<entry category="Cafe" size="1">\
<modifiedtripleset><mtriple>{LINES[1][0]}</mtriple></modifiedtripleset>
<lex lang="en"><template>X is a Y.</template><text>{REFERENCES[1][0]}</text></lex></entry>
</entries></benchmark>"""
DART = [
    {"tripleset": table, "annotations": [{"source": "made up", "text": text} for text in texts]}
    for table, texts in zip(TRIPLES, REFERENCES, strict=True)
]


def expected(tables):
    return rows(parent.score(OUTPUTS, REFERENCES, tables, tokenize="13a"))


@pytest.fixture
def outputs(write):
    return write("outputs.txt", "\n".join(OUTPUTS))


@pytest.mark.parametrize("small_blocks", [False, True])
@pytest.mark.parametrize(
    ("content", "tables"),
    [
        (CSV, PAIRS),
        (
            "\ufeffThe test set\r\n\r\n" + CSV.replace("mr,ref", "MR,Ref").replace("\n", "\r\n"),
            PAIRS,
        ),
        (re.sub(r'(?m)^(mr|".*?"),(.*)', r"\2,\1", CSV), PAIRS),
        (XML, TRIPLES),
        (XML.replace("is a pub", "<b>is</b> a pub"), TRIPLES),
        (json.dumps(DART), TRIPLES),
        (json.dumps(DART, indent=1), TRIPLES),
        ("\n".join(map(json.dumps, DART)), TRIPLES),
    ],
    ids=range(8),
)
def test_data_sets(write, outputs, content, tables, small_blocks, request):
    if small_blocks:
        request.getfixturevalue("tiny_blocks")
    for path in (write("gold", content), write("gold.gz", gzip.compress(content.encode()))):
        assert_close(rows(parent.score_files(outputs, None, path)), expected(tables))
        assert_close(rows(parent.Scorer.from_files(None, path).score(OUTPUTS)), expected(tables))


def test_features_come_with_the_records(write, outputs):
    xml, dart = (parent.score_files(outputs, None, write("a", x)) for x in (XML, json.dumps(DART)))
    assert (xml.features()["category"], xml.features()["size"]) == (["Pub", "Cafe"], [1, 1])
    assert dart.features()["source"] == ["made up"] * 2


def test_files_of_references_take_the_place_of_a_data_sets_own(write, outputs):
    for gold in (CSV, "MR\n" + "\n".join(MEANINGS), "\n".join(MEANINGS)):
        assert parent.score_files(outputs, outputs, write("gold", gold)).precision == 1


def test_a_language_must_be_chosen_among_several(write, outputs):
    path = write("gold", XML.replace('<lex lang="en"/>', '<lex lang="cy">Tafarn.</lex>'))
    with pytest.raises(InputError, match=r"line 3: .* cy and en; choose with --language"):
        parent.score_files(outputs, None, path)
    assert_close(rows(parent.score_files(outputs, None, path, language="EN")), expected(TRIPLES))
    with pytest.raises(InputError, match=r"line 6: .*--language"):
        parent.score_files(outputs, None, path, language="cy")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (XML.replace("<benchmark>", '<!DOCTYPE a [<!ENTITY b "c">]><benchmark>'), "2: .*DOCTYPE"),
        (XML.replace("Salt_", "&salt;"), "6: this is not valid XML: undefined entity"),
        (XML[:-20], "8: this is not valid XML"),
        (XML.replace("| type |", "type"), "4: expected 'head . relation . tail'"),
        (XML.replace("mtriple", "triple"), "3: the entry has no mtriple"),
        (XML.replace(REFERENCES[1][0], ""), "6: the example has no reference"),
        ("<benchmark>" * 200, "1: .*nested past the limit"),
        (CSV.replace("price[", "price "), "3: expected a table"),
        (CSV.replace("is a pub", "is, a pub"), "2: expected 2 fields"),
        (json.dumps([DART[0], {"tripleset": [["a"]]}], indent=1), "21: an entry has 1 member"),
        (json.dumps([DART[0], DART[1] | {"annotations": [7]}]), "1: the record is not laid out"),
        ("a_1:x\tb_1:y\na_1:x\tstray\n", "2: expected field_1:token"),
    ],
    ids=lambda text: text[-12:],
)
def test_a_malformed_record_has_its_place(write, outputs, content, message):
    with pytest.raises(InputError, match=f"gold, line {message}"):
        parent.score_files(outputs, outputs if "a_1" in content else None, write("gold", content))


def test_wikibio_boxes(write):
    box = "name_1:île\tname_2:verte\timage:<none>\ttime_1:9:30\tborn_on_1:1891\tborn_on_2::\n"
    texts = write("texts", "île verte\n")
    [why] = parent.score_files(texts, texts, write("box", box), explain=True).explanations.values()
    assert [x.entry for x in why.entries] == [[["name"], ["île", "verte"]], [["born_on"], ["1891"]]]


def quoted(text):
    return '"{}"'.format(text.replace('"', '""'))


def tsv(quote, end, order=1):
    pairs = list(zip(MEANINGS, OUTPUTS, strict=True))[::order]
    return end.join(["MR\toutput", *[f"{quote(a)}\t{quote(b)}" for a, b in pairs], ""])


@pytest.mark.parametrize(
    ("name", "content", "key"),
    [
        ("a", json.dumps(OUTPUTS), None),
        ("a", json.dumps(OUTPUTS, indent=2), None),
        ("a.jsonl", "\n\n".join(map(json.dumps, OUTPUTS)), None),
        ("a", "\n".join(json.dumps({"text": x, "loss": float("nan")}) for x in OUTPUTS), None),
        ("a", json.dumps([{"output": x} for x in OUTPUTS], indent=1), None),
        ("a", json.dumps({"name": "x", "values": [{"generated": x} for x in OUTPUTS]}), None),
        ("a", json.dumps({"values": [{"text": "", "mine": x} for x in OUTPUTS]}, indent=1), "mine"),
        ("a", "\n".join(map(json.dumps, OUTPUTS)), None),
        ("a", "\n\ufeff".join(json.dumps({"text": x}) for x in OUTPUTS), None),
        ("a", json.dumps([{"mr": MEANINGS[i], "output": OUTPUTS[i]} for i in (1, 0)]), None),
        ("a", tsv(quoted, "\n", -1).replace("\t", ",").partition("\n")[2], None),
        ("a", tsv(quoted, "\n").replace("output", "Mine"), "mine"),
        ("a", tsv(str, "\r\r\n"), None),
        ("a", "\ufeff" + tsv(quoted, "\r\n"), None),
        ("a", tsv("'{}'".format, "\n"), None),
        ("a", tsv(quoted, "\n", -1), None),
        ("a", tsv(quoted, "\n").partition("\n")[2], None),
        ("a", tsv(quoted, "\n").replace("\t", ","), None),
    ],
    ids=range(18),
)
def test_outputs(write, name, content, key):
    records = [{"mr": x, "references": y} for x, y in zip(MEANINGS, REFERENCES, strict=True)]
    for gold in (CSV, "\n".join(map(json.dumps, records))):
        paths = write(name, content), None, write("gold", gold)
        assert_close(rows(parent.score_files(*paths, prediction_key=key)), expected(PAIRS))


@pytest.mark.parametrize("first", ['"Blue Door"', "[unk] is a pub", '{"a": 1}', "[", "name[x], a"])
def test_a_text_that_starts_like_something_else_is_a_text(write, first):
    result = parent.score_files(write("a", f"{first}\nit is.\n"), None, write("gold", CSV))
    assert_close(rows(result), rows(parent.score([first, "it is."], REFERENCES, PAIRS)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            '{"text": "a"}\n{"text": "a", "output": "b"}',
            "2: .*both output and text.*--prediction-key",
        ),
        ('{"text": "a"}\n{"mine": "b"}', "2: .*none of the keys .* but mine"),
        ('{"text": "a"}\n{"text": null}', "2: expected a text in quotes, but found null"),
        ('{"text": "a"}\n{"text": "b"', "2: expected one value in JSON"),
        (tsv(str, "\n").replace("Salt Cellar]", "Sand]"), "3: this output is for 'name.Sand"),
    ],
    ids=range(5),
)
def test_bad_outputs(write, content, message):
    with pytest.raises(InputError, match=f"a.jsonl, line {message}"):
        parent.score_files(write("a.jsonl", content), None, write("gold", CSV))


@pytest.mark.parametrize(
    ("record", "tables"),
    [
        (lambda i: {"meaning_representation": MEANINGS[i], "references": REFERENCES[i]}, PAIRS),
        (lambda i: {"input": LINES[i], "target": "no", "references": REFERENCES[i]}, TRIPLES),
        (
            lambda i: {
                "modified_triple_sets": {"mtriple_set": [LINES[i]]},
                "lex": {"text": REFERENCES[i]},
            },
            TRIPLES,
        ),
        (lambda i: DART[i], TRIPLES),
        (lambda i: {"tripleset": TRIPLES[i], "annotations": {"text": REFERENCES[i]}}, TRIPLES),
        (
            lambda i: {
                "column_header": [name for name, _ in PAIRS[i]] + ["image"],
                "content": [value for _, value in PAIRS[i]] + ["<none>"],
                "references": REFERENCES[i],
            },
            PAIRS,
        ),
    ],
)
def test_records_in_memory(record, tables):
    records = [record(0), record(1)]
    for references in (None, REFERENCES):
        assert_close(rows(parent.score(OUTPUTS, references, records)), expected(tables))


def test_tables_in_memory():
    assert_close(rows(parent.score(OUTPUTS, REFERENCES, MEANINGS)), expected(PAIRS))
    assert_close(rows(parent.score(OUTPUTS, REFERENCES, LINES)), expected(TRIPLES))
    context = [[("[TABLECONTEXT]", *pair) for pair in table] for table in PAIRS]
    assert_close(rows(parent.score(OUTPUTS, REFERENCES, context)), expected(PAIRS))


def test_a_totto_example_in_memory_is_as_in_its_file(write):
    example = {
        "table": [[{"value": "Blue Door"}, {"value": "fee £ 5 paid", "is_header": True}]],
        "highlighted_cells": [[0, 0]],
        "sentence_annotations": [{"final_sentence": "Blue Door costs £5."}],
        "overlap_subset": True,
    }
    files = write("outputs", "Blue Door paid £5."), None, write("dev", json.dumps(example))
    turned = {"sentence_annotations": {"final_sentence": ["Blue Door costs £5."]}}
    for record in (example, example | turned | {"overlap_subset": "True"}):
        result = parent.score(["Blue Door paid £5."], None, [record], convention="totto")
        assert_close(rows(result), rows(parent.score_files(*files, convention="totto")))
        assert list(result.subsets) == ["overlap"]


@needs_data
@pytest.mark.parametrize(
    ("data", "gold", "output"),
    [
        ("e2e", "testset_w_refs.csv", "outputs/{}.tsv"),
        ("webnlg2020", "test.xml", "outputs/{}/primary.en"),
        ("dart", "test.first1000.xml", "{}.first1000.txt"),
    ],
)
def test_published_figures(data, gold, output):
    wanted = {x["system"]: x for x in read_tsv(PUBLISHED / "expected.tsv") if x["data"] == data}
    paths = {name: PUBLISHED / data / output.format(name) for name in wanted}
    for name, result in parent.score_systems(
        paths, None, PUBLISHED / data / gold, bleu=True
    ).items():
        for score in ("precision", "recall", "f1"):
            assert result.scores[score] == pytest.approx(float(wanted[name][score]), abs=1e-9)
        assert 100 * result.bleu == pytest.approx(float(wanted[name]["bleu"]), abs=1e-6)


@needs_data
def test_the_published_boxes_are_the_prepared_tables(write):
    summaries = PUBLISHED / "wikibio" / "test.summary"
    prepared = (DATA / "parent" / "wikibio" / "tables.jl").read_text("utf-8").split("\n")[:100]
    one, other = (
        parent.score_files(summaries, summaries, path, explain=True).to_dict()
        for path in (PUBLISHED / "wikibio" / "test.box", write("tables", "\n".join(prepared)))
    )
    assert one == other


@needs_data
@pytest.mark.parametrize(
    ("name", "language", "count"),
    [
        ("webnlg_other/2017_test.first200.xml", None, 200),
        ("webnlg_other/2023_ru_dev.first100.xml", "ru", 100),
        ("dart/dev.every10th.json", None, 277),
    ],
)
def test_other_published_files_are_read(name, language, count):
    assert len(parent.Scorer.from_files(None, PUBLISHED / name, language=language)) == count
