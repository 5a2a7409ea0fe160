"""The one reader of delimited tables."""

import csv
import io
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semgauge import InputError
from semgauge.io.delimited import read_table
from semgauge.kg.side_files import load_labels, load_triples

WANTED = "system|model", "item"
CELLS = st.text('ab ,;\t"\né', max_size=6).map(lambda text: f"x{text}x")


def read(text, wanted=WANTED, **options):
    return read_table(text.encode(), "table", wanted, **options)


@given(
    st.lists(st.tuples(CELLS, CELLS), max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_what_csv_writes_is_read_back_with_its_lines(rows, delimiter, quoting):
    writer = csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting)
    writer.writerows([("Item", "model"), *rows])
    table = read(text.getvalue(), multiline=True)
    assert (table.places, table.rows) == ((1, 0), rows)
    breaks = ["".join(row).count("\n") for row in rows]
    assert table.lines == [2 + row + sum(breaks[:row]) for row in range(len(rows))]


def test_titles_padding_and_joined_files():
    part = "\ufeffsystem;item;F_1;\r\n;;;\r\n{} ; 1 ;{};\r\n"
    table = read("Scores, 2nd run\n" + part.format("e\u0301", "0,5") + part.format('"b"', "#N/A"))
    assert (table.header, table.header_line, table.lines) == (("system", "item", "F_1"), 2, [4, 7])
    assert table.column(0) == ["é", "b"]
    assert table.place("f 1") == table.place("3") == table.place(3) == 2
    assert str(table.numbers(2, "a score")) == "[0.5, nan]"


def test_stray_quotes_between_tabs_are_text():
    assert read('"a\tb"\t"c" d\t"e"', ()).rows == [('"a', 'b"', '"c" d', "e")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("system,model,item\n", "line 1: either 'system' or 'model' could be meant"),
        ("system,item,f\na,1,0,5\n", "line 2: expected 3 fields, but found 4; quote any"),
        ("system,item,f\n\na,1\n", "line 3: expected 3 fields, but found 2"),
        ('system,item,f\n"a,1,2\n', "line 2: a quote is not closed"),
        ("system,item,f\na,1,high\n", "line 2: expected a score, but found 'high'"),
        ("system;item;f\na;1;1.5\na;2;1,500\n", "line 3: .* one decimal mark"),
        ("system,item,g\n", "line 1: there is no column 'f'; the header has system, item, g"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        (table := read(text)).numbers(table.place("f"), "a score")


def test_triples_and_labels_are_in_nfc_and_may_be_joined(write):
    triples = load_triples("train", write("train", "é\tr\tb\n\ufeffb\tr\te\u0301\n"))
    assert (triples.names, triples.ids.tolist()) == (["é", "r", "b"], [[0, 1, 2], [2, 1, 0]])
    assert load_labels(write("labels", "a\tA\n\ufeffe\u0301\tE\n")) == {"a": "A", "é": "E"}


def test_it_imports_no_numpy():
    code = "import sys, semgauge.io.delimited; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
