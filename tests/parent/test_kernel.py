"""The kernels against their twin."""

import pickle
import random
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semgauge import parent
from semgauge._kernels.parent import Column
from semgauge.parent.cooccurrence import load_counts
from tests.parent import twin
from tests.parent.rows import assert_close, rows

# Sizes on both sides of the 15 bytes that fit in a key, and tokens that differ only at an end.
WORDS = [
    "a",
    "b",
    "c",
    "é",
    "a\0",
    "|",
    "x" * 15,
    "x" * 16,
    "y" + "x" * 15,
    "x" * 31 + "я",
    "\ud800",
]
SPACES = [chr(code) for code in range(sys.maxunicode + 1) if chr(code).isspace()]
words = st.sampled_from(WORDS)


@st.composite
def texts(draw, least=0):
    """Short ones, and ones on both sides of the 64 tokens where the method changes."""
    size = draw(st.integers(least, 8) | st.integers(62, 66) | st.integers(126, 200))
    vocabulary = draw(st.lists(words, min_size=1, max_size=6))
    return random.Random(draw(st.integers(0, 999))).choices(vocabulary, k=size)


members = st.lists(words, max_size=4) | texts()
tables = st.lists(st.lists(members, min_size=2, max_size=3), min_size=1, max_size=4).filter(
    lambda table: any(map(twin.value, table))
)
reference_lists = st.lists(texts(), min_size=1, max_size=3).filter(any)
options = st.fixed_dictionaries(
    {
        "lambda_weight": st.sampled_from([0.5, 0, 1, 0.8, None]),
        "smoothing": st.sampled_from([1e-5, 0, 0.1, 1e-300]),
        "max_order": st.sampled_from([1, 2, 4, 4, 7, 70]),
    }
)


def score(prediction, references, table, **settings):
    result = parent.score(
        [prediction], [references], [table], references_layout="per_example", **settings
    )
    return rows(result)[0]


@given(texts(), reference_lists, tables, options)
def test_overlap(prediction, references, table, options):
    assert_close(
        score(prediction, references, table, **options),
        twin.score(prediction, references, table, **options),
    )


@given(texts(), reference_lists, tables, tables, options)
def test_best_reference_with_two_tables(prediction, references, table, precision_table, options):
    options["precision_tables"] = [precision_table]
    actual = score(prediction, references, table, convention="google", **options)
    del options["precision_tables"]
    each = [
        twin.score_reference(prediction, text, table, precision_table, **options)
        for text in references
        if text
    ]
    best = max(f for _, _, f in each)
    assert any(actual == pytest.approx(scores, abs=1e-12) for scores in each)
    assert actual[2] == pytest.approx(best, abs=1e-12)


@given(texts(), reference_lists, tables, options, st.integers(0, 999))
def test_cooccurrence(prediction, references, table, options, seed):
    rng = random.Random(seed)
    known = [*WORDS[:5], *WORDS[6:-1], "a_b", "a_a"]
    counts = {b: rng.choice([0, 5, 9]) for b in rng.sample(known, 6)}
    counts |= {f"{b}|||{x}": rng.randint(0, counts[b]) for b in counts for x in WORDS[:-1:2]}
    assert_close(
        score(
            prediction,
            references,
            table,
            entailment_fn="cooccurrence",
            cooccurrence_counts=counts,
            **options,
        ),
        twin.score(
            prediction, references, table, entailment_fn=twin.cooccurrence(counts), **options
        ),
    )


@given(texts(), reference_lists, tables, options, st.booleans(), st.booleans())
def test_users_functions(prediction, references, table, options, own_entailment, own_mention):
    if own_entailment:
        options["entailment_fn"] = lambda ngram, table: (
            len(set(ngram) & set(table[0][0])) / len(ngram)
        )
    if own_mention:
        options["mention_fn"] = lambda entry, text: (len(entry[-2]) + len(text)) % 3 / 2
    assert_close(
        score(prediction, references, table, **options),
        twin.score(prediction, references, table, **options),
    )


@given(st.lists(st.sampled_from(SPACES + WORDS) | st.text(max_size=20), max_size=60).map("".join))
def test_strings_split_and_lower_as_python_does(text):
    column = Column()
    column.add_texts([text])
    assert column.tokens(0) == text.split()
    column.lower()
    assert column.tokens(0) == unicodedata.normalize("NFC", text).lower().split()


@given(st.lists(st.text(st.characters(), max_size=40), min_size=1))
def test_listed_tokens_keep_their_text(tokens):
    column = Column()
    column.add_texts([tokens])
    assert column.tokens(0) == tokens


def test_every_character_splits_and_lowers_as_python_does():
    text = " ".join(f"A{chr(code)}" for code in range(0x20000))
    column = Column()
    column.add_texts([text])
    column.lower()
    assert column.tokens(0) == unicodedata.normalize("NFC", text).lower().split()


def test_long_texts_with_many_distinct_tokens():
    rng = random.Random(0)
    reference = [f"w{rng.randrange(3000)}" for _ in range(4000)]
    prediction = reference[1500:] + reference[:700]
    table = [[["k"], reference[i : i + 90 : 2]] for i in range(0, 4000, 1000)]
    assert_close(score(prediction, [reference], table), twin.score(prediction, [reference], table))


def test_an_order_past_every_text_costs_nothing():
    precision, recall, _ = score(["a"], [["a"]], [[["k"], ["a"]]], max_order=10**9)
    assert precision == pytest.approx(1e-5)
    assert recall == 1


def test_tokens_with_bars_have_counts():
    counts = {"|": 4, "||||x": 1}
    precision, _, _ = score(
        ["x"], [["y"]], [[["k"], ["|"]]],
        entailment_fn="cooccurrence", cooccurrence_counts=counts, max_order=1,
    )  # fmt: skip
    assert precision == pytest.approx(0.25)


def test_counts_survive_pickling():
    counts, _ = load_counts({"b" * 20: 4, f"{'b' * 20}|||x": 1})
    assert pickle.loads(pickle.dumps(counts)).__reduce__() == counts.__reduce__()
