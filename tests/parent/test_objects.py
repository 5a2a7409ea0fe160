"""Examples in memory: their shapes, their faults, the scorer and explanations."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from semgauge import InputError, parent
from tests.generate import parent_examples
from tests.parent import twin
from tests.parent.rows import assert_close, rows

PREDICTIONS, REFERENCES, TABLES = parent_examples(5, references=2, entries=3, length=8)
EXPECTED = [twin.score(*example) for example in zip(PREDICTIONS, REFERENCES, TABLES, strict=True)]
TABLE = [("name", "blue door"), ("type", "pub")]


def joined(texts):
    return [" ".join(text) for text in texts]


@pytest.mark.parametrize("predictions", [PREDICTIONS, joined(PREDICTIONS)])
@pytest.mark.parametrize(
    "references",
    [
        REFERENCES,
        list(map(joined, REFERENCES)),
        list(zip(*REFERENCES, strict=True)),
        list(zip(*map(joined, REFERENCES), strict=True)),
        [*zip(*map(joined, REFERENCES), strict=True), [""] * 5],
        [[[]] * 5, *zip(*REFERENCES, strict=True)],
        [[None, *joined(texts), float("nan"), pd.NA, ""] for texts in REFERENCES],
        np.array(list(map(joined, REFERENCES))),
    ],
)
def test_shapes_of_references(predictions, references):
    assert_close(rows(parent.score(predictions, references, TABLES)), EXPECTED)


@pytest.mark.parametrize("shape", [list, joined, lambda texts: list(map(np.array, texts))])
def test_one_reference_each(shape):
    firsts = [texts[0] for texts in REFERENCES]
    expected = list(map(twin.score_reference, PREDICTIONS, firsts, TABLES))
    assert_close(rows(parent.score(iter(PREDICTIONS), shape(firsts), tuple(TABLES))), expected)


def test_square_references_warn_unless_the_layout_is_stated():
    inputs = PREDICTIONS[:2], REFERENCES[:2], TABLES[:2]
    with pytest.warns(UserWarning, match="references_layout") as caught:
        assert_close(rows(parent.score(*inputs)), EXPECTED[:2])
    assert caught[0].filename == __file__
    turned = list(zip(*REFERENCES[:2], strict=True))
    result = parent.score(inputs[0], turned, inputs[2], references_layout="per_position")
    assert_close(rows(result), EXPECTED[:2])


def test_a_token_with_a_space_is_not_taken_for_a_text():
    text = ["he", "likes", "new york", "."]
    assert parent.score([text], [text], [[("city", ["york"])]]).precision == 1
    with pytest.raises(InputError, match="references_layout"):
        parent.Scorer([text], [TABLE])
    with pytest.raises(InputError, match="references_layout"):
        parent.score(["he likes it"], [text], [TABLE])


def test_references_may_come_from_iterators():
    references = [map(" ".join, texts) for texts in REFERENCES]
    assert_close(rows(parent.score(PREDICTIONS, references, TABLES)), EXPECTED)


def test_numbers_are_tokens_and_missing_values_are_left_out():
    table = {"year": 1950, "ids": np.array([7, 8]), "height": 1.5, "a": None, "b": float("nan")}
    assert (
        parent.score([[1950, 7, np.int64(8), 1.5]], [["1950", 7, "8", "1.5"]], [table]).recall == 1
    )


def test_parent_returns_floats_or_lists():
    means = parent.parent(PREDICTIONS, REFERENCES, TABLES)
    lists = parent.parent(PREDICTIONS, REFERENCES, TABLES, avg_results=False, use_tqdm="classic")
    assert list(map(type, (*means, *lists))) == [float] * 3 + [list] * 3
    assert_close(means, np.mean(EXPECTED, axis=0))


@pytest.mark.parametrize(
    ("predictions", "references", "tables", "message"),
    [
        (["a"], ["a", "b"], [TABLE], "tables has 1, but references has 2"),
        ([], [], [], "no examples"),
        (["a"], pd.DataFrame({"a": ["b"]}), [TABLE], "found a data frame"),
        ([["a whole sentence"]], ["a"], [TABLE], "a list of sentences"),
        ("a b", ["a"], [TABLE], "predictions: expected a list, but found a str"),
        (["a", None], ["a", "a"], [TABLE] * 2, r"predictions\[1\]: expected a string or a list"),
        ([[b"a"]], ["a"], [TABLE], r"predictions\[0\]: expected a token"),
        (["a"], ["a"], [[("a",)]], r"tables\[0\]: an entry has 1 member;"),
        (["a"], ["a"], [["ab"]], r"tables\[0\]: expected an entry"),
        (["a"], ["a"], [[("k", [b"x"])]], r"tables\[0\]: expected a token"),
        (["a"], None, [TABLE], "a Scorer can score by the tables alone"),
        (["a"], ["a"], ["name blue"], r"tables\[0\]: expected a table"),
        (
            ["a"] * 3000,
            ["a"] * 2999 + [" "],
            [TABLE] * 3000,
            r"references\[2999\]: .* no reference",
        ),
    ],
)
def test_bad_input(predictions, references, tables, message):
    with pytest.raises(InputError, match=message):
        parent.score(predictions, references, tables)


@pytest.mark.parametrize(
    "option",
    [
        {"lambda_weight": 1.5},
        {"lambda_weight": "best"},
        {"smoothing": float("nan")},
        {"max_order": 0},
        {"max_order": 2.5},
        {"convention": "other"},
        {"entailment_fn": "cooccurrence"},
        {"entailment_fn": lambda ngram, table: 2},
        {"mention_fn": lambda entry, text: None},
        {"mention_fn": "lcs"},
        {"references_layout": "rows"},
        {"explain": 1},
    ],
)
def test_bad_options(option):
    with pytest.raises(InputError, match=next(iter(option)).removesuffix("_fn")):
        parent.score(["a"], ["a"], [TABLE], **option)


def test_a_users_function_sees_each_ngram_once_and_its_errors_pass():
    seen = []

    def entailment(ngram, table):
        assert table == [[["name"], ["blue", "door"]], [["type"], ["pub"]]]
        seen.append(ngram)
        return 1

    parent.score(["a a b"], [["a a b", "b a"]], [TABLE], entailment_fn=entailment, max_order=2)
    assert sorted(seen) == [("a",), ("a", "a"), ("a", "b"), ("b",), ("b", "a")]
    with pytest.raises(ZeroDivisionError):
        parent.score(["a"], ["a"], [TABLE], mention_fn=lambda entry, text: 1 / 0)


def test_conventions_differ_in_case_and_tokens():
    def precision(convention, prediction):
        return parent.score(
            [prediction],
            ["the pub ."],
            [TABLE],
            convention=convention,
            tokenize="none",
            max_order=1,
        )

    assert precision("kaijuml", "The pub.").precision == 0
    assert precision("google", "The pub.").precision == 0.5
    assert precision("totto", "The pub.").precision == 1
    assert precision("totto", ["The", "pub."]).precision == 0.5
    # An empty prediction is "<null>", and so is the padding of the references.
    assert precision("totto", " ").precision == precision("totto", []).precision == 1


def test_result_is_frozen_picklable_and_signed():
    result = pickle.loads(pickle.dumps(parent.score(PREDICTIONS, REFERENCES, TABLES, explain=[1])))
    assert json.loads(json.dumps(result.to_dict()))["scores"] == result.scores
    assert "convention:kaijuml|lambda:0.5|smoothing:1e-05|order:4" in repr(result)
    with pytest.raises(AttributeError):
        result.signature = ""
    result.f_scores[:] = 7  # a copy, which torch.from_numpy takes with no warning
    assert result.f_scores.max() <= 1


@pytest.mark.parametrize("options", [{}, {"convention": "totto"}, {"mention_fn": twin.lcs_share}])
def test_scorer_equals_scoring_afresh(options):
    scorer = pickle.loads(pickle.dumps(parent.Scorer(REFERENCES, TABLES, **options)))
    whole = parent.score(PREDICTIONS, REFERENCES, TABLES, **options)
    assert scorer.score(PREDICTIONS).to_dict() == whole.to_dict()
    order = np.array([3, 3, 0, 4] * 800)
    assert_close(rows(scorer.score([PREDICTIONS[i] for i in order], order)), rows(whole)[order])
    n_best = parent.score(PREDICTIONS, [REFERENCES[2]] * 5, [TABLES[2]] * 5, **options)
    assert_close(rows(scorer.score(PREDICTIONS, 2)), rows(n_best))


def test_threads_can_share_a_scorer():
    scorer = parent.Scorer(REFERENCES, TABLES)
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda _: scorer.score(PREDICTIONS * 99, [*range(5)] * 99), range(16))
        for result in results:
            assert_close(rows(result), EXPECTED * 99)


@pytest.mark.parametrize("indices", [None, 5, -1, [0, 1], [0.5], ["0"]])
def test_scorer_refuses_bad_indices(indices):
    with pytest.raises(InputError, match=r"indices|the scorer has 5"):
        parent.Scorer(REFERENCES, TABLES).score(["a"], indices)


def test_explanation():
    prediction, references = "the blue door is a cheap cafe", ["the blue door is a pub", "a pub"]
    explanation = parent.explain(prediction, references, TABLE, max_order=2)
    assert explanation.unsupported_tokens == ["cheap", "cafe"]
    assert [(entry[1], cover) for entry, cover in explanation.entries] == [
        (["blue", "door"], 1),
        (["pub"], 0),
    ]
    first, second = explanation.references
    assert first.order_precisions == pytest.approx([5 / 7, 4 / 6])
    assert first.order_recalls == pytest.approx([2 / 3, 4 / 5])
    assert second.order_recalls == [0, 1e-5]
    assert (
        explanation.f1
        == first.f1
        == parent.score([prediction], [references], [TABLE], max_order=2).f1
    )
    assert parent.Scorer([references], [TABLE], max_order=2).explain(prediction, 0) == explanation
    assert "unsupported: cheap cafe" in str(explanation)


@pytest.mark.parametrize("convention", ["kaijuml", "google", "totto"])
def test_explanations_agree_with_the_scores(convention):
    predictions = ["", "A &amp;amp; b.", *PREDICTIONS[2:]]
    result = parent.score(predictions, REFERENCES, TABLES, convention=convention, explain=True)
    assert [list(why[:3]) for why in result.explanations.values()] == rows(result).tolist()


def test_n_best_lists_and_masks_are_refused():
    texts = [" ".join(tokens) for tokens in PREDICTIONS]
    with pytest.raises(InputError, match="each is a list of sentences"):
        parent.score([[text, f"{text} again"] for text in texts], REFERENCES, TABLES)
    with pytest.raises(InputError, match="indices: expected whole numbers"):
        parent.Scorer(REFERENCES, TABLES).score(texts, np.arange(5) > 2)


@pytest.mark.parametrize("shape", [str, str.split])
def test_a_files_byte_order_mark_is_no_part_of_a_text(shape):
    def score(mark):
        texts = [shape(f"{mark}a b \ufeff c")]
        return parent.score(texts, [shape(f"{mark}a b c d")], [{"k": "\ufeff"}], explain=True)

    assert score("\ufeff").explanations == score("").explanations
    assert score("").explanations[0].table_recall == 1
