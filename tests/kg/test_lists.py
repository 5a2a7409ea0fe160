"""Lists of predictions: short ones, other vocabularies, Unicode, and AnyBURL's files."""

import json
import warnings

import pytest

import semgauge
from semgauge import InputError, kg
from tests.kg.rows import make_rows

RANKING = (
    "a r b\nHeads: c\t0.9\ta\t0.5\td\t0.5\t\nTails: b\t1.0E-4\t\n"
    "c s d\nHeads: \nTails: a\t0.3\tb\t0.3\td\t0.3\t\n"
)


def listed(answers, lists):
    triples = [("h", "r", answer) for answer in answers]
    return make_rows(triples, true_rank=[None] * len(lists), predictions=lists)


def test_an_answer_absent_from_a_short_or_empty_list_is_a_miss():
    rows = listed("bcda", [["c", "d", "b"], ["d"], [], ["a"]])
    with pytest.warns(UserWarning, match="Hits5, Hits10, MRR, MR cannot be known.* list has 3"):
        result = kg.score(rows)
    assert result.scores == {"Hits1": 0.25, "Hits2": 0.25, "Hits3": 0.5, "MRR@3": 1 / 3}
    assert result.to_dict()["empty"] == [2]
    with pytest.raises(InputError, match="every list of predictions is empty"):
        kg.score(rows[2:3])


@pytest.mark.parametrize(
    ("answers", "lists"),
    [
        (["oak", "1984"] + [f"e{i}" for i in range(9)], [[1984, 1, 2]] * 11),  # columns
        ([f"/m/{i}" for i in range(20)], [["oak bay"]] * 20),  # labels
        (["001", "002", "003", "100"], [[1, 2, 3, 100]] * 4),  # zeros that were lost
        (["<urn:oak>"], [["urn:oak"]]),
        (["Oak_Bay"], [["oak bay"]]),
    ],
)
def test_predictions_in_another_vocabulary(answers, lists):
    rows = listed(answers, lists)
    with pytest.raises(InputError, match=r"rows: the predictions, such as .* are not named as"):
        kg.score(rows, metrics="Hits1")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*contradicts")
        assert kg.score([row | {"true_rank": 10} for row in rows]).mr == 10


def test_a_system_that_is_always_wrong_scores_0():
    rows = listed([f"e{i}" for i in range(30)], [["hub"]] * 30)
    assert kg.score(rows, metrics="Hits1", train=[("h", "r", "hub")]).hits1 == 0


def test_names_are_compared_in_nfc_and_without_byte_order_marks(write):
    composed, apart = "\xcele", "I\u0302le"
    rows = listed([composed, apart, "b"], [[apart], [composed], ["\ufeffb"]])
    rows = [row | {"kind": row["gold_tail"]} for row in rows]
    text = "".join(f"\ufeff{json.dumps(row)}\n" for row in rows)
    options = {"features": "kind", "labels": {apart: "two words"}, "train": [("h", "r", apart)]}
    for result in (kg.score(rows, **options), kg.score_files(write("joined", text), **options)):
        assert result.hits1 == 1
        for feature in ("kind", "tail_entity_length", "tail_fre"):
            assert [bucket.size for bucket in result.buckets[feature]] == [1, 2]


def test_nan_is_read_only_where_it_is_not_needed(write):
    [row] = listed("a", [["a"]])
    row |= {"scores": [float("-inf")], "loss": float("nan")}
    assert kg.score_files(write("rows.json", json.dumps([row]))).mrr == 1
    for key in ("true_rank", "gold_head", "predictions", "predict"):
        with pytest.raises(InputError, match=f"row 1: {key}"):
            kg.score_files(write("rows.json", json.dumps([row | {key: float("nan")}])))


@pytest.mark.parametrize(
    ("options", "ranks"),
    [
        ({}, [1, 3, 2, None]),
        ({"predict": "head"}, [2, None]),
        ({"ties": "realistic"}, [1, 2, 2.5, None]),
        ({"ties": "optimistic"}, [1, 1, 2, None]),
    ],
)
def test_anyburl(write, options, ranks):
    path = write("ranking", "\ufeff" + RANKING.replace("\n", "\r\n"))
    assert kg.score_files(path, metrics="Hits3", **options).to_dict()["items"]["ranks"] == ranks


def test_anyburls_triples_may_come_in_any_order(write):
    lines = RANKING.splitlines(True)
    paths = write("one", RANKING), write("other", "".join(lines[3:] + lines[:3]))
    results = kg.score_systems(paths, metrics="Hits2")
    assert kg.compare(results).difference.overall.estimates["Hits2"].score == 0
    by_gold = kg.score_files(paths[0], write("gold", "c s d\na r b"), predict="tail")
    assert by_gold.ranks.tolist() == [3, 1]
    with pytest.raises(InputError, match=r"its 2 triples are not the 3 .* lacks \('e', 'r', 'b'\)"):
        kg.score_files(paths[0], write("gold", "c s d\na r b\ne r b"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RANKING + "e r b\nHeads: \n", "line 7: expected a line that starts with 'Tails:'"),
        (RANKING.replace("\t0.9", ""), "line 2: expected a confidence"),
        (RANKING.replace("c s d", "c s"), "line 4: expected head, relation and tail"),
    ],
)
def test_broken_rankings(write, text, message):
    with pytest.raises(InputError, match=message):
        kg.score_files(write("ranking", text))


def test_mrr_may_be_asked_for_with_a_cut_off():
    assert kg.score_ranks([1, 2, 4, 10], metrics="mrr_at_3").scores == {"MRR@3": 0.375}
    rows = listed("bc", [["c", "b", "d"], ["d"]])
    with pytest.warns(UserWarning, match="MRR@4, MRR cannot be known"):
        result = kg.score(
            rows,
            metrics=["MRR@1", "MRR@4", "MRR"],
            sort_by="performance_value",
            sort_by_metric="MRR",
        )
    assert result.scores == {"MRR@1": 0, "MRR@3": 0.25}
    assert (result.mrr_at_3, result.buckets["true_link"][0].size) == (0.25, 2)
    with pytest.raises(AttributeError, match="no MRR; it has MRR@1, MRR@3"):
        _ = result.mrr


@pytest.mark.parametrize(("asked", "meant"), [("H@1", "Hits1"), ("mrr", "MRR@2")])
@pytest.mark.filterwarnings("ignore:.*cannot be known")
def test_a_comparison_takes_any_spelling_of_a_score(asked, meant):
    result = kg.score(listed("bc", [["c", "b"], ["d"]]))
    assert semgauge.compare({"a": result, "b": result}, score=asked).main_scores == [meant]
