"""Triples in other formats, as ids, with times, and with their columns in another order."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semgauge import InputError, kg
from semgauge.io.delimited import split_row
from semgauge.kg.side_files import load_names, load_triples
from semgauge.kg.triples import composed
from tests.kg.rows import make_rows, sizes
from tests.places import EXAMPLES

RNG = np.random.default_rng(0)
IDS = RNG.permutation(np.unique(RNG.integers([15, 3, 15], size=(200, 3)), axis=0))
TRAIN, TEST, SCORES = IDS[30:], IDS[:30], RNG.random((30, 15))
ENTITIES, RELATIONS = [f"e{i}" for i in range(15)], ["r0", "r1", "r2"]
RANKS = kg.Ranker(TRAIN, TEST).add(SCORES, TEST).realistic.tolist()


def named(ids):
    return [(ENTITIES[h], RELATIONS[r], ENTITIES[t]) for h, r, t in ids]


def lines(rows, template):
    return "".join(template.format(*row) + "\n" for row in rows)


def spelled(triples):
    return [triples.spelled(row) for row in range(len(triples.ids))]


@given(
    st.lists(
        st.tuples(
            *[
                st.text(min_size=1, max_size=40).filter(
                    lambda x: composed(x).strip("\0") == composed(x) != ""
                )
            ]
            * 3
        ),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from(
        [list, iter, np.array, np.asfortranarray, lambda x: np.array(x, object), pd.DataFrame]
    ),
)
def test_names_in_any_container(triples, container):
    expected = [tuple(map(composed, triple)) for triple in triples]
    assert spelled(load_triples("train", container(triples))) == expected


@pytest.mark.parametrize(
    "container", [np.int32, np.uint64, np.ndarray.tolist, np.object_, pd.DataFrame]
)
@pytest.mark.parametrize("scale", [1, 10**6])
def test_numbers_in_any_container(container, scale):
    expected = list(map(tuple, (TEST * scale).astype(str)))
    assert spelled(load_triples("train", container(TEST * scale))) == expected


@pytest.mark.parametrize(
    ("triples", "message"),
    [
        ([("a", "r", "b"), ("a", "r")], r"train\[1\]: expected a \(head"),
        (["a r b"], r"train\[0\]: expected a \(head"),
        ([("a", "r", "b"), ("a", None, "b")], r"train\[1\]: gold_predicate is missing"),
        (np.array([["a", "r", "b"], ["a", "r", ""]]), r"train\[1\]: gold_tail is empty"),
        (np.ones((2, 3)), "must be a string or an integer, not 1.0"),
        ([], "no triples"),
    ],
)
def test_bad_triples_in_memory(triples, message):
    with pytest.raises(InputError, match=message):
        load_triples("train", triples)


def test_openkes_folder(write):
    for name, ids in (("train", TRAIN[9:]), ("valid", TRAIN[:9]), ("test", TEST)):
        write(f"{name}2id.txt", f"{len(ids)}\r\n" + lines(ids, "{0} {2} {1}\r"))
    for name, names in (("entity", ENTITIES), ("relation", RELATIONS)):
        path = write(f"{name}2id.txt", f"{len(names)}\n" + lines(enumerate(names), "{1}\t{0}"))
    np.save(scores := path.with_name("scores.npy"), SCORES)
    result = kg.score_files(scores, dataset=path.parent)
    assert (result.ranks.tolist(), spelled(result.gold)) == (RANKS, named(TEST))
    rows = kg.score(
        make_rows(named(TEST), true_rank=RANKS), path.with_name("test2id.txt"), dataset=path.parent
    )
    assert sizes(rows, "tail_fre") == sizes(result, "tail_fre")
    assert load_names("entities", write("entity2id.txt", "1\t0\n2\t1\n0\t2\n")) == ["1", "2", "0"]
    with pytest.raises(InputError, match="counts 31 triples, but there are 30"):
        load_triples("test", write("cut", "31\n" + lines(TEST, "{0} {2} {1}")))
    with pytest.raises(InputError, match="must be head, tail and relation"):
        load_triples("test", write("usual", "30\n" + lines(TEST, "{} {} {}")))


def test_n_triples(write):
    text = (
        '# made today\n<s> <p> <o#1> .\n\n\ufeff_:b\t<p>  "a \\"b\\" ."@en-GB. # why\n<s><p>_:b.\n'
    )
    assert spelled(load_triples("train", write("train.nt", text))) == [
        ("<s>", "<p>", "<o#1>"),
        ("_:b", "<p>", '"a \\"b\\" ."@en-GB'),
        ("<s>", "<p>", "_:b"),
    ]
    with pytest.raises(InputError, match="line 6: expected subject, predicate, object"):
        load_triples("train", write("train.nt", text + "<s> <p> <o> <graph> .\n"))
    train, test = (
        write(f"{len(x)}.nt", lines(named(x), "<{}> <{}> <{}> .")) for x in (TRAIN, TEST)
    )
    assert kg.Ranker(train, test, entities=ENTITIES).add(SCORES, test).realistic.tolist() == RANKS


def test_joined_files(write):
    text = "\ufeffhead,relation,tail\na,r,b\n\ufeff\n\ufeffhead,relation,tail\n\ufeffb,r,a\n"
    assert spelled(load_triples("train", write("train", text))) == [
        ("a", "r", "b"),
        ("b", "r", "a"),
    ]


@pytest.mark.parametrize("order", [(0, 2, 1), (1, 0, 2)])
@pytest.mark.parametrize("triples", [TRAIN, np.array(named(TRAIN))], ids=["ids", "names"])
def test_columns_in_another_order(write, triples, order):
    message, wrong = f"relations seem to be in column {order.index(1) + 1}", triples[:, order]
    for train in (wrong, wrong.tolist(), write("train", lines(wrong, "{}\t{}\t{}"))):
        with pytest.raises(InputError, match=message):
            kg.score(make_rows(), train=train)
        with pytest.raises(InputError, match=message):
            kg.Ranker(train, entities=ENTITIES)
    header = ",".join(["head", "relation", "tail"][place] for place in order)
    path = write("train", header + "\n" + lines(wrong, "{},{},{}"))
    assert spelled(load_triples("train", path)) == list(map(tuple, triples.astype(str)))


def test_train_with_its_heads_and_tails_swapped():
    facts = [(f"port{i}", "exports", f"good{j}") for i in range(20) for j in range(4)]
    rows, train = make_rows(facts[::5]), [x for x in facts if x not in facts[::5]]
    assert len(kg.score(rows, train=train)) == 16
    with pytest.raises(InputError, match="train: its heads are the tails of rows"):
        kg.score(rows, train=[fact[::-1] for fact in train])
    turned = np.loadtxt(EXAMPLES / "kg" / "train.tsv", str, delimiter="\t")[:, ::-1]
    with pytest.raises(InputError, match="its heads are the tails"):
        kg.score_files(EXAMPLES / "kg" / "neighbours.json", train=turned)
    tree = [(f"n{i}", "is_a", f"n{i // 3}") for i in range(1, 900)]
    assert len(kg.score(make_rows(tree[3:300:9]), train=set(tree) - set(tree[3:300:9]))) == 33
    chain = [(f"day{i}", "precedes", f"day{i + 1}") for i in range(90)]
    assert len(kg.score(make_rows(chain[1::2]), train=chain[::2])) == 45


@pytest.mark.parametrize("entities", [ENTITIES, sorted(map(str, range(15)))])
def test_ids_get_their_names_from_two_mappings(entities):
    to_ids = [{name: i for i, name in enumerate(names)} for names in (entities, RELATIONS)]
    for mappings in (to_ids, [dict(enumerate(names)) for names in to_ids]):
        ranker = kg.Ranker(TRAIN, TEST, entities=mappings[0], relations=mappings[1])
        assert ranker.add(SCORES, TEST).realistic.tolist() == RANKS
        result = ranker.score(train=TRAIN)
        assert result.gold.spelled(0) == (
            entities[TEST[0, 0]],
            RELATIONS[TEST[0, 1]],
            entities[TEST[0, 2]],
        )
        assert sizes(result, "relation_category") == {"N-N": 30}


def test_the_relations_alone_may_have_names():
    ranker = kg.Ranker(TRAIN, TEST, relations=RELATIONS)
    ranker.add(SCORES, TEST)
    result = ranker.score(train=TRAIN)
    assert list(sizes(result, "true_link")) == RELATIONS
    assert sizes(result, "relation_category") == {"N-N": 30}


def test_integers_are_never_taken_for_names_in_silence():
    with pytest.raises(InputError, match="could be ids, or the names"):
        kg.Ranker(TRAIN, TEST, entities=sorted(map(str, range(15))))
    with pytest.raises(InputError, match="the id 14, but the entities go from 0 to 13"):
        kg.Ranker(TRAIN, entities=ENTITIES[:14])
    assert kg.Ranker(TRAIN, TEST, entities=ENTITIES).add(SCORES, TEST).realistic.tolist() == RANKS
    train, test = (ids + np.array([100, 0, 100]) for ids in (TRAIN, TEST))  # which cannot be ids
    assert (
        kg.Ranker(train, test, entities=range(100, 115)).add(SCORES, test).realistic.tolist()
        == RANKS
    )


QUADRUPLES = [("a", "r", "b", "2014"), ("a", "r", "c", "2015"), ("a", "r", "d", "2015")]
KEYS = ("gold_head", "gold_predicate", "gold_tail", "timestamp")


@pytest.mark.parametrize(
    "form",
    [
        lambda write: QUADRUPLES,
        lambda write: [(*row[:3], int(row[3])) for row in QUADRUPLES],
        lambda write: np.array([(0, 0, "abcd".index(x[2]), int(x[3])) for x in QUADRUPLES]),
        lambda write: pd.DataFrame(QUADRUPLES, columns=KEYS)[list(KEYS[::-1])],
        lambda write: write("facts", lines(QUADRUPLES, "{}\t{}\t{}\t{}")),
        lambda write: write("facts", lines(QUADRUPLES, "{}\t{}\t{}\t{}\t0")),
        lambda write: write(
            "facts", "Date,head,relation,tail\n" + lines(QUADRUPLES, "{3},{0},{1},{2}")
        ),
        lambda write: write(
            "facts", json.dumps([dict(zip(KEYS, x, strict=True)) for x in QUADRUPLES])
        ),
    ],
)
def test_quadruples_filter_only_at_their_own_time(write, form):
    ranker = kg.Ranker(form(write), entities=list("abcd"), relations=["r"])
    assert ranker.add([[0, 3, 2, 1]], QUADRUPLES[2:]).realistic.tolist() == [2]
    result = ranker.score(train=form(write))
    assert result.label(0).endswith("[d] at 2015")
    assert "|filter:by_time|" in result.signature
    with pytest.raises(InputError, match="some of the triples have times and others none"):
        ranker.add([[0, 3, 2, 1]], [("a", "r", "d")])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a r b 1\na r c -1\n", "labels or weights"),
        ("a r b 0.9\na r c 0.25\n", "labels or weights"),
        ("a r b 1990 1995\na r c 1991 1999\n", "fifth column"),
        ("head,relation,tail,start,end\na,r,b,1,2\n", "either 'start' or 'end'"),
        (lines(enumerate(named(TEST)), "{0},{1[0]},{1[1]},{1[2]}"), "numbers the rows"),
        ("a r b 1\na r c 2\na r d\n", "line 3: .* found 3"),
    ],
)
def test_a_further_column_that_is_no_time(write, text, message):
    with pytest.raises(InputError, match=message):
        load_triples("train", write("train", text))


@given(st.lists(st.tuples(*[st.integers() | st.integers(0, 10**17)] * 3), min_size=1, max_size=8))
def test_integers_are_named_by_their_digits(triples):
    for given_as in (triples, np.array(triples, object)):
        found = load_triples("train", given_as)
        assert spelled(found) == [tuple(map(str, triple)) for triple in triples]
        assert found.are_numbers


def test_known_triples_may_be_a_set_of_numpys_integers():
    ranker = kg.Ranker(set(map(tuple, TRAIN)), TEST, entities=ENTITIES, relations=RELATIONS)
    assert ranker.add(SCORES, TEST).realistic.tolist() == RANKS
    with pytest.raises(InputError, match="others names, give relations= too"):
        kg.Ranker(TRAIN, TEST, entities=ENTITIES).add(SCORES, named(TEST))


@given(
    st.lists(
        st.tuples(
            *[st.sampled_from(["a", '"a"', '"b c"', '"a,b"', '"a""b"', 'a"b', 'a"b"', '" a"'])] * 3
        ),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from(",;\t"),
)
def test_quoted_names_are_read_as_in_any_table(tmp_path_factory, rows, delimiter):
    lines = [delimiter.join(row) for row in [("tail", "head", "relation"), *rows]]
    (path := tmp_path_factory.mktemp("quoted") / "train.csv").write_text("\n".join(lines))
    expected = [split_row(line, delimiter) for line in lines[1:]]
    assert spelled(load_triples("train", path)) == [(h, r, t) for t, h, r in expected]
