"""BLEU's counts against the twin, and its score against sacreBLEU."""

import json

import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

import semgauge
from semgauge import parent
from tests.parent import twin
from tests.places import EXAMPLES


def texts(shortest):
    words = st.sampled_from("abc")
    return st.lists(words, min_size=shortest, max_size=6) | st.lists(
        words, min_size=60, max_size=70
    )


@given(
    st.lists(
        st.tuples(texts(0), st.lists(texts(1), min_size=1, max_size=3)), min_size=1, max_size=3
    ),
    st.sampled_from([1, 4, 6]),
)
def test_counts_and_score(examples, max_order):
    predictions, references = zip(*examples, strict=True)
    inputs = predictions, references, [{"k": "a"}] * len(examples)
    options = {"references_layout": "per_example", "max_order": max_order}
    result = parent.score(*inputs, bleu=True, **options)
    counts = list(result.item_columns().values())[3:]
    assert list(map(list, zip(*counts, strict=True))) == [twin.bleu_counts(*x) for x in examples]
    assert result.f1 == parent.score(*inputs, **options).f1
    streams = [[" ".join(x[k]) if k < len(x) else None for x in references] for k in range(3)]
    peer = sacrebleu.corpus_bleu(list(map(" ".join, predictions)), streams).score / 100
    assert result.bleu == pytest.approx(peer, abs=1e-12)
    assert result.measures()[3].score == pytest.approx(peer, abs=1e-12)


def test_bleu_is_stored_and_compared_and_a_baseline_need_not_have_it(run, write):
    folder = EXAMPLES / "parent" / "raw"
    command = "parent", "-t", folder / "test.xml", "-p"
    old = write("old.json", run(*command, folder / "chat.jsonl", "--json", "--bleu")[1])
    plain = write("plain.json", run(*command, folder / "chat.jsonl", "--json")[1])
    for baseline, has_bleu in ((old, True), (plain, False)):
        out = run(*command, folder / "fluent.txt", "--bleu", "--baseline", baseline, "--json")[1]
        assert ("bleu" in json.loads(out)["comparison"]["differences"]["fluent"]) == has_bleu
    assert semgauge.load(old).bleu == json.loads(old.read_text())["scores"]["bleu"]
