"""Rows in every layout, the files beside them, and the features and options."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest

from semgauge import InputError, kg
from semgauge.kg.side_files import load_labels, load_names, load_triples
from tests.generate import link_prediction
from tests.kg.rows import TRIPLES, make_rows, sizes

ROWS = make_rows(kind=["x", "y", "x"])
KIND = {"kind": {"dtype": "string", "description": "a kind"}}
LAYOUTS = [
    ROWS,
    {"user_defined_features_configs": KIND, "predictions": ROWS},
    {"metadata": {"custom_features": KIND}, "examples": ROWS},
    {"metadata": {"custom_features": {"example": KIND}}, "examples": ROWS},
    {
        "metadata": {"custom_analyses": [{"feature": "kind"}, {"cls_name": "Combo"}]},
        "examples": ROWS,
    },
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, write):
    text = "\ufeff\n" + json.dumps(layout, indent=1).replace("\n", "\r\n")
    for result in (kg.score(layout), kg.score_files(write("output.json", text))):
        assert result.scores["Hits2"] == 1 / 3
        assert result.scores["MR"] == 14.5
        assert [result.gold.spelled(row) for row in range(3)] == TRIPLES
        assert layout is ROWS or sizes(result, "kind") == {"x": 2, "y": 1}


@pytest.mark.parametrize("count", [1, 3])
def test_json_lines(write, count):
    rows = make_rows(predictions=[["b c"], ["x"], []])[:count]
    path = write("output.jsonl", "\n\n".join(map(json.dumps, rows)))
    assert kg.score_files(path).scores == kg.score(rows).scores


def test_frames_arrays_and_numbers_for_names():
    rows = make_rows([(1, 0, np.int64(2))] * 2, true_rank=[None, np.float32(2)])
    rows[0]["predictions"] = ["x", 6, 2]
    rows[1]["predictions"] = np.array([5, 2])
    assert kg.score(rows).ranks.tolist() == [3, 2]
    assert (
        kg.score(pd.DataFrame(ROWS), features="kind").to_dict()
        == kg.score(ROWS, features=["kind"]).to_dict()
    )


def test_each_side_has_its_own_answer():
    rows = make_rows(
        [("h", "r", "t")] * 3, predict=["head", "Predicate", None], true_rank=[None] * 3
    )
    assert kg.score([row | {"predictions": ["t", "h", "r"]} for row in rows]).ranks.tolist() == [
        2,
        3,
        1,
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"true_rank": 0.5}, "start at 1"),
        ({"true_rank": True}, "must be a number"),
        ({"true_rank": "first"}, "must be a number"),
        ({"true_rank": 10**400}, "start at 1"),
        ({"true_rank": None, "predictions": None}, "neither true_rank nor predictions"),
        ({"gold_tail": None}, "gold_tail is missing"),
        ({"gold_head": 1.5}, "gold_head must be a string"),
        ({"predict": "both"}, "predict must be"),
        ({"predictions": "a b"}, "expected a list"),
        ({"predictions": [["a", 0.9]]}, "a prediction must be a string"),
        ({"kind": None}, "'kind' must be a string or a number, but is missing"),
        (None, "expected a row with keys"),
    ],
)
def test_a_bad_row_is_named(write, change, cause):
    rows = [row | {"kind": "x"} for row in link_prediction(1500, 50, 5)]
    rows[1300] = change and rows[1300] | change
    with pytest.raises(InputError, match=rf"rows\[1300\]: .*{cause}"):
        kg.score(rows, features=["kind"])
    with pytest.raises(InputError, match=f"output.json, row 1301: .*{cause}"):
        kg.score_files(write("output.json", json.dumps(rows)), features=["kind"])


def test_nan_in_memory_is_named():
    with pytest.raises(InputError, match=r"rows\[1\]: true_rank is nan"):
        kg.score(make_rows(true_rank=[1, float("nan"), 1]))


@pytest.mark.parametrize(
    "text",
    [
        "007\tr\tb c\n7\ts\t007\nd\tr\té",
        "\ufeff\r\nHead;Relation;Tail;\r\n007;r;b c;\r\n;;;\r\n 7 ; s ; 007 ;\r\nd;r;é;\r\n\r\n",
        'head,tail,relation\n"007","b c","r"\n7,007,s\nd,é,r\n',
        "Test triples\nSaved,today\n\n,Tail_ID,note,head_id,Relation\n"
        "0,b c,,007,r\n,,,,\n1,007,x,7,s\n2,é,,d,r\n",
        '"007" , "r" , "b c"\n"7" , "s" , "007"\nd,r,é\n',
        json.dumps({"examples": make_rows()}),
        "\n".join(map(json.dumps, make_rows())),
    ],
)
def test_gold_triples_as_people_save_them(write, text):
    gold = write("gold", text)
    bare = [{"true_rank": row["true_rank"]} for row in ROWS]
    assert (
        kg.score(bare, gold).to_dict() == kg.score(ROWS, gold).to_dict() == kg.score(ROWS).to_dict()
    )
    with pytest.raises(InputError, match=r"unequal numbers of rows: rows has 2, but .*gold has 3"):
        kg.score(bare[:2], gold)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b c\n\na b\n", "line 3: .* found 2"),
        ("a\tb\tc\td", "line 1: .* found 4"),
        ("\n", "no triples"),
        ("head,relation,tail\n", "no triples"),
        ("a,b,c\nhead,relation,tail\nd,e,f", "line 2: this is a header"),
        ("tail,relation,head\na,b,c\noak, east,b,c", "line 3: expected 3 fields, but found 4"),
        ("id,head,relation,tail\n0,a,b,c\n1,a,,c", "line 3: .* found 2"),
    ],
)
def test_bad_triples(write, text, message):
    with pytest.raises(InputError, match=message):
        load_triples("train", write("train", text))


@pytest.mark.parametrize(
    "text",
    [
        'a\t5" disc, used\r\n\r\nb\tB\tignored\nc\t\n',
        'a,"5"" disc, used"\nb,B\n',
        'a,"5"" disc, used",x,\rb,B,y,\r',
        'Our labels\n\nLABEL;note;ID\n"5"" disc, used";;a\nB;x;b\n',
        json.dumps({"a": '5" disc, used', "b": {"label": "B", "more": [1]}, "c": {"label": None}}),
    ],
)
def test_labels(write, text):
    assert load_labels(write("labels", text)) == {"a": '5" disc, used', "b": "B"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,oak bay\nb,oak bay, east\n", "line 2: .* quote any field with ','"),
        ("b,oak bay, east\na,oak bay\n", "line 1: .* quote any field with ','"),
        ("id,label\nb,oak bay, east\n", "line 2: .* quote any field with ','"),
        ("id\tlabel\n", "no labels"),
        ("", "no labels"),
        ('{"a": {"name": "oak bay"}}', "no labels"),
    ],
)
def test_bad_labels(write, text, message):
    with pytest.raises(InputError, match=message):
        load_labels(write("labels", text))


@pytest.mark.parametrize(
    "text",
    [
        '"oak, east",r,"5"" nails"\n"""Al"" Oak",r,b\n',
        'oak, east\tr\t5" nails\n"Al" Oak\tr\tb\n',
    ],
)
def test_names_keep_their_commas_and_quotes(write, text):
    triples = load_triples("train", write("train", text))
    assert list(map(triples.spelled, range(2))) == [
        ("oak, east", "r", '5" nails'),
        ('"Al" Oak', "r", "b"),
    ]


def test_an_empty_name_is_an_error():
    with pytest.raises(InputError, match=r"rows\[1\]: gold_tail is empty"):
        kg.score(make_rows([("a", "r", "b"), ("a", "r", "")]))


@pytest.mark.parametrize("count", ["1", 1.0])
def test_a_number_of_buckets_however_it_is_spelled(count):
    result = kg.score(ROWS, features={"kind": {"num_buckets": count}})
    assert sizes(result, "kind") == {"x": 2, "other": 1}


@pytest.mark.parametrize(
    "text", ["[PAD]\nApollo 0\nroute,1\n", "[PAD]\t\n\t\nApollo 0\t\nroute,1\t"]
)
def test_entities_that_only_look_numbered(write, text):
    assert load_names("entities", write("entities", text)) == ["[PAD]", "Apollo 0", "route,1"]


@pytest.mark.parametrize(
    "text",
    [
        "b\na, c\n\n",
        "1\ta, c\n0\tb\n",
        "a, c\t1\nb\t0",
        "2\na, c\t1\t\nb\t0\t",
        "Entities\nid;label\n1;a, c\n0;b\n",
        'entity,id\n"a, c",1\nb,0\n',
        '["b", "a, c"]',
        '{"a, c": 1, "b": 0}',
    ],
)
def test_entities(write, text):
    assert load_names("entities", write("entities", text)) == ["b", "a, c"]


def test_built_in_features():
    train = [("a", "likes", "b"), ("b", "likes", "a"), ("a", "likes", "c"), ("c", "likes", "d")]
    train += [
        ("a", "in", "x"),
        ("b", "in", "x"),
        ("c", "in", "x"),
        ("x", "in", "x"),
        ("a", "is", "a"),
    ]
    result = kg.score(
        make_rows(
            [("a", "likes", "x"), ("b", "in", "x"), ("new one", "is", "a"), ("a", "new", "b")]
        ),
        train=train,
        labels={"x": "two  spaces"},
        types={"x": ["thing", "place", None], "a": [None]},
    )
    assert sizes(result, "tail_entity_length") == {(1, 1): 2, (3, 3): 2}
    assert sizes(result, "head_entity_length") == {(1, 1): 3, (2, 2): 1}
    assert sizes(result, "tail_fre") == {(1, 1): 1, (2, 2): 1, (4, 4): 2}
    assert sizes(result, "head_fre") == {(0, 0): 1, (2, 2): 1, (4, 4): 2}
    assert sizes(result, "link_fre") == {(0, 0): 1, (1, 1): 1, (4, 4): 2}
    assert sizes(result, "symmetry") == {"symmetric": 1, "asymmetric": 2, "unknown": 1}
    assert sizes(result, "relation_category") == {"1-1": 2, "N-1": 1, "unknown": 1}
    assert sizes(result, "entity_type_level") == {"1": 2, "unknown": 2}


def test_declared_bucketings():
    rows = make_rows(size=[1, 2.5, 9], flag=[True, False, True])
    analyses = [
        {"feature": "size", "method": "fixed", "setting": [[0, 3]]},
        {"feature": "size", "num_buckets": 2},
        {"feature": "true_link", "num_buckets": 1},
    ]
    result = kg.score(
        {"metadata": {"custom_analyses": analyses}, "examples": rows}, features=["flag"]
    )
    assert sizes(result, "size") == {(0, 3): 2, "other": 1}
    assert sizes(result, "size (2)") == {(1, 2.5): 2, (9, 9): 1}
    assert sizes(result, "true_link") == {"r": 2, "other": 1}
    assert sizes(result, "flag") == {"false": 1, "true": 2}
    assert len(kg.score(rows, features="size", num_buckets=np.int64(1)).buckets["size"]) == 1
    assert (
        len(kg.score(rows, num_buckets={"tail_entity_length": 1}).buckets["tail_entity_length"])
        == 1
    )


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        ({"sort_ascending": False}, ["r", "s"]),
        ({"sort_by": "n_bucket_samples", "sort_ascending": True}, ["s", "r"]),
        ({"sort_by": "performance_value", "sort_by_metric": "MR"}, ["r", "s"]),
        ({"sort_by": "performance_value", "sort_by_metric": "Hits3"}, ["s", "r"]),
    ],
)
def test_sorting(options, keys):
    assert list(sizes(kg.score(ROWS, **options), "true_link")) == keys


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": ["Hits0"]}, "a metric is"),
        ({"metrics": ["AMRI"]}, "number of candidates"),
        ({"sort_by": "size"}, "sort_by"),
        ({"sort_by": "performance_value", "sort_by_metric": "Hits4"}, "sort_by_metric"),
        ({"confidence_alpha": 0}, "confidence_alpha"),
        ({"num_buckets": {"typo": 2}}, "num_buckets"),
        ({"features": {"kind": {"dtype": "float"}}}, "'kind': ranges need numbers"),
        ({"features": {"kind": 3}}, "declared features"),
        ({"train": [("a", "b", "r")]}, "none of the relations .* head, relation and tail"),
        ({"labels": {"0": "an index"}}, "labels: its ids"),
        ({"dataset": "yago"}, "neither a folder nor a known data set"),
        ({"types": {"a": "person"}}, "lists of types"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        kg.score(ROWS, **options)


def test_results_pickle_and_list_their_worst_rows():
    result = kg.score(ROWS, metrics=["hits@3", "mrr"], system_details={"lr": 0.1})
    assert list(result.scores) == ["Hits3", "MRR"]
    assert result.buckets["true_link"][0].worst == [2, 0]
    comparison = kg.compare({"a": result, "b": result})
    assert pickle.loads(pickle.dumps(comparison)).to_dict() == comparison.to_dict()


def test_only_runs_on_the_same_examples_are_compared():
    heads = [row | {"predict": "head"} for row in ROWS]
    with pytest.raises(InputError, match=r"same examples: only a has 007 . r . \[b c\]"):
        kg.compare({"a": kg.score(ROWS), "b": kg.score(heads)})
    with pytest.raises(InputError, match="at least two"):
        kg.compare({"a": kg.score(ROWS)})


def test_side_inputs_from_pandas_and_numpy(tmp_path):
    train = pd.DataFrame(TRIPLES, columns=["Head", "relation", "tail"])[
        ["tail", "Head", "relation"]
    ]
    result = kg.score(
        ROWS, train=train, labels=pd.Series({"d": "x y"}), system_details={"lr": np.float32(1)}
    )
    plain = kg.score(ROWS, train=TRIPLES, labels={"d": "x y"}, system_details={"lr": 1})
    result.write_to_directory(tmp_path)
    assert json.loads((tmp_path / "system_analysis.json").read_text()) == plain.to_report()


def test_meta_analyses_need_the_same_examples_in_any_order():
    flips = kg.RankFlippingMetaAnalysis(kg.score(ROWS), kg.score(ROWS[::-1]))
    assert flips.run_meta_analysis("true_link")["MR"]["ranking_tied"] == 2
    with pytest.raises(InputError, match="feature must be one of"):
        flips.run_meta_analysis("typo")
    with pytest.raises(InputError, match="not reports on the same examples"):
        kg.RankingMetaAnalysis({"a": kg.score(ROWS[:2]), "b": kg.score(ROWS[1:])})
