import csv
import io
import json

import pytest

from semgauge.report.cells import PValue, Score
from semgauge.report.table import Table
from semgauge.report.text import width

TABLE = Table(
    "Scores",
    ["system", "f1", "p"],
    [
        ["a", Score(0.5, 0.25, 0.75), None],
        ["b", Score(0.875, 0.8, 0.9, "better", is_best=True), PValue(0.0001)],
    ],
    note="A note.",
)


def named(text):
    return Table(text, ["name"], [[text]], note=text)


def test_text():
    assert str(TABLE).splitlines() == [
        "Scores",
        "system                         f1        p",
        "a        0.5000  [0.2500, 0.7500]      n/a",
        "b        0.8750\N{UPWARDS ARROW} [0.8000, 0.9000]   <0.001",
        "A note.",
    ]
    assert named("a\x1b[2J\nb").to_text().splitlines()[2] == "a [2J b"


@pytest.mark.parametrize("name", ["s", "long_" * 60, "\u6f22" * 90], ids=len)
@pytest.mark.parametrize("count", [1, 30])
def test_lines_fit_a_terminal_and_lose_no_number(name, count):
    rows = [
        [f"{name}{row}", *[Score(row + column / 100, 0, 9) for column in range(count)]]
        for row in range(5)
    ]
    text = Table(name * 3, ["system", *[name] * count], rows, note=name * 9).to_text()
    assert max(map(width, text.splitlines())) <= 120
    assert all(text.count(f" {cell.number} [") == 1 for row in rows for cell in row[1:])
    assert len({line.split()[0] for line in text.splitlines() if "[" in line}) == 5


@pytest.mark.parametrize(
    ("p", "relation"),
    [
        (PValue(0.0114), "= 0.011"),
        (PValue(0.0114, True), "≤ 0.012"),
        (PValue(1e-300, True), "≤ 0.001"),
        (PValue(1e-5), "< 0.001"),
    ],
)
def test_a_bound_is_rounded_up(p, relation):
    assert p.relation == relation


def test_markdown():
    assert TABLE.to_markdown().splitlines()[2:6] == [
        "| system | f1 | p |",
        "| --- | --: | --: |",
        "| a | 0.5000 [0.2500, 0.7500] | n/a |",
        "| b | \N{UPWARDS ARROW}**0.8750** [0.8000, 0.9000] | &lt;0.001 |",
    ]
    assert r"| \<b\>\*a\*\|\[x\](y)\$ |" in named("<b>*a*|[x](y)$").to_markdown()


def test_latex():
    assert TABLE.to_latex().splitlines()[2:] == [
        r"\begin{tabular}{lr@{\hspace{.7em}}rr}",
        r"\toprule",
        r"system & \multicolumn{2}{c}{f1} & p \\",
        r"\midrule",
        r"a & 0.5000 & {\scriptsize [0.2500, 0.7500]} & n/a \\",
        r"b & \textbf{0.8750}\rlap{$^{\uparrow}$} & {\scriptsize [0.8000, 0.9000]} & $<$0.001 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]
    lines = named("[5%] \\input{a_b}\n$#&").to_latex().splitlines()
    assert lines[-3] == r"{[}5\%{]} \textbackslash{}input\{a\_b\} \$\#\& \\"
    assert [line[0] for line in lines[:3]] == ["%", "%", "\\"]


def test_csv_json_and_pandas_are_plain_data():
    columns = ["system", "f1", "f1 low", "f1 high", "f1 verdict", "p"]
    assert TABLE.to_csv().splitlines()[::2] == [",".join(columns), "b,0.875,0.8,0.9,better,0.0001"]
    assert json.loads(TABLE.to_json())["rows"][0] == ["a", 0.5, 0.25, 0.75, None, None]
    assert TABLE.to_pandas().columns.tolist() == columns


def test_no_text_is_a_formula_but_numbers_keep_their_sign():
    texts = ["=1+1", "+a", "-a", "@a", "\t=a", 'a,"=b"']
    table = Table("", ["=name", "x"], [[text, Score(-0.5)] for text in texts])
    names, numbers = zip(*csv.reader(io.StringIO(table.to_csv())), strict=True)
    assert names == ("'=name", "'=1+1", "'+a", "'-a", "'@a", "' =a", 'a,"=b"')
    assert set(numbers[1:]) == {"-0.5"}


def test_html():
    assert named("<i>&").to_html().count("&lt;i&gt;&amp;") == 3
    assert '<b>0.8750</b><span class="better"' in TABLE._repr_html_()
