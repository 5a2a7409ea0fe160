"""Joins the graphs of sentences into the graph of a document."""

import re

from tests.places import DATA, read_graphs
from tests.smatch.twin import TOKEN


def joined(sentences):
    branches = (f":snt{k} {_renamed(text, k)}" for k, text in enumerate(sentences, 1))
    return "(doc / document\n  " + "\n  ".join(branches) + ")"


def reference_sentences(name):
    """(test graphs, gold graphs)"""
    sides = (read_graphs(DATA / "amr" / f"{name}.{side}.amr") for side in ("test", "gold"))
    return [[graph for text in side if (graph := _uncommented(text))] for side in sides]


def reference_document(row):
    """The pair that a row of documents.tsv describes."""
    start = int(row["start"])
    tests, golds = (side[start:][: int(row["count"])] for side in reference_sentences(row["set"]))
    return joined(tests[::-1] if row["order"] == "reversed" else tests), joined(golds)


def _uncommented(text):
    return re.sub(r"(?m)^#.*", "", text).strip()


def _renamed(text, number):
    tokens = TOKEN.findall(text)
    variables = {tokens[i - 1] for i, token in enumerate(tokens) if token == "/"}
    return " ".join(
        f"{token}_{number}" if token in variables and tokens[i - 1] != "/" else token
        for i, token in enumerate(tokens)
    )
