"""Small awkward inputs, through the command and through `parent()`."""

import json

import pytest

from semgauge import InputError
from semgauge.parent import parent
from tests.parent.rows import assert_close, expected_rows
from tests.places import CASES, read_tsv, reference_files

ERRORS = {
    "empty_table": ["tables.jl, line 2", "no entry"],
    "latin1_bytes": ["predictions.txt, line ", "save the file as UTF-8"],
    "references_too_short": ["has 3", "references0.txt has 2"],
    "second_ref_file_short": ["has 3", "references1.txt has 2"],
    "predictions_too_short": ["tables.jl has 3", "predictions.txt has 2"],
    "tables_too_short": ["tables.jl has 2", "predictions.txt has 3"],
    "example_without_reference": ["references0.txt, line 2", "no reference"],
    "empty_files": ["no examples"],
}
RIGHT = {case["name"]: case["right"] for case in read_tsv(CASES / "parent" / "cases.tsv")}


@pytest.mark.parametrize("small_blocks", [False, True])
@pytest.mark.parametrize("name", [name for name in RIGHT if not name.startswith("api_")])
def test_files(name, small_blocks, run, request):
    if small_blocks:
        request.getfixturevalue("tiny_blocks")
    folder = CASES / "parent" / name
    status, out, err = run(
        *("parent", "--json", "-p", folder / "predictions.txt", "-t", folder / "tables.jl"),
        *("-r", *reference_files(folder)),
    )
    if RIGHT[name] == "error":
        assert (status, out) == (2, "")
        assert all(words in err for words in ERRORS[name]), err
    else:
        assert status == 0
        assert_close(list(json.loads(out)["items"].values()), expected_rows(folder / RIGHT[name]).T)


@pytest.mark.parametrize("name", [name for name in RIGHT if name.startswith("api_")])
def test_calls(name):
    folder = CASES / "parent" / name
    arguments = json.loads((folder / "call.json").read_text("utf-8"))
    if RIGHT[name] == "error":
        with pytest.raises(InputError, match=r"references\[0\]: the example has no reference"):
            parent(**arguments)
    else:
        assert_close(parent(**arguments, avg_results=False), expected_rows(folder / RIGHT[name]).T)
