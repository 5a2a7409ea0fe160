"""Where the inputs of the tests and benchmarks lie."""

import csv
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests" / "cases"
EXAMPLES = ROOT / "examples"
SHARED = Path(os.environ.get("SEMGAUGE_SHARED", ROOT.parent / "shared"))
DATA = SHARED / "data"

needs_data = pytest.mark.data


def read_tsv(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def reference_files(folder):
    return sorted(folder.glob("references*.txt"), key=lambda path: int(path.stem[10:] or 0))


def read_graphs(path):
    return [text for text in path.read_text("utf-8").split("\n\n") if text.strip()]
