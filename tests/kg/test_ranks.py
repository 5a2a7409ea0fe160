"""Filtered ranks, against their definition."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from semgauge import InputError, kg
from semgauge._kernels.kg import rank_rows
from semgauge.kg.arrays import BFLOAT16, as_numbers


def twin(scores, targets, known):
    """(optimistic, pessimistic, candidates) for each row."""
    rows = []
    for row, target, left_out in zip(scores.tolist(), targets, known, strict=True):
        others = [x for column, x in enumerate(row) if column != target and not left_out[column]]
        higher = sum(x > row[target] for x in others)
        rows.append([higher + 1, higher + others.count(row[target]) + 1, len(others) + 1])
    return rows


def listed(ranks):
    assert (ranks.realistic == (ranks.optimistic + ranks.pessimistic) / 2).all()
    return np.array([ranks.optimistic, ranks.pessimistic, ranks.candidates]).T.tolist()


@st.composite
def problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    shape = draw(st.integers(1, 9)), draw(st.integers(1, 150))
    scores = rng.choice([-np.inf, -1, -0.0, 0, 0.5, 1 + 1e-12, 1, np.inf], shape)
    return scores, rng.integers(shape[1], size=shape[0]), rng.random(shape) < draw(st.floats(0, 1))


@given(
    problems(), st.sampled_from([np.float32, np.float64]), st.integers(0, 2), st.integers(0, 999)
)
def test_each_instruction_set_equals_the_twin_and_sees_any_nan(problem, dtype, widest, place):
    scores, targets, known = problem[0].astype(dtype), *problem[1:]
    matrix, out = sparse.csr_matrix(known), np.empty((3, len(targets)), np.int64)
    arguments = (
        targets,
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int64),
        out,
        widest,
    )
    rank_rows(scores, *arguments)
    assert out.T.tolist() == twin(scores, targets, known)
    scores.flat[place % scores.size] = np.nan
    with pytest.raises(Exception, match="NaN"):
        rank_rows(scores, *arguments)


@given(
    problems(),
    st.sampled_from(
        [np.asarray, np.asfortranarray, np.float16, lambda x: x.astype(">f8"), np.isinf]
    ),
    st.sampled_from([np.asarray, sparse.csr_matrix, sparse.coo_array, sparse.csc_matrix]),
    st.integers(1, 3),
)
def test_any_layout_and_worker_count(monkeypatch, problem, layout, known_as, n_jobs):
    monkeypatch.setattr("semgauge.kg.ranks._BLOCK_SCORES", 200)
    monkeypatch.setattr("semgauge.kg.ranks._SCORE_SECONDS", 1)
    scores, targets, known = layout(problem[0]), *problem[1:]
    ranks = kg.filtered_ranks(scores, targets.tolist(), known_as(known), n_jobs=n_jobs)
    assert listed(ranks) == twin(scores, targets, known)


@given(st.integers(0, 999), st.sampled_from([1, 70, 40_000]), st.integers(0, 2), st.booleans())
def test_half_precision_ranks_as_its_values_do(seed, columns, widest, is_bfloat):
    rng, infinity = np.random.default_rng(seed), 0x7F80 if is_bfloat else 0x7C00
    sizes = rng.choice([0, 1, infinity, *rng.integers(infinity, size=seed % 9)], (2, columns))
    bits = (sizes | rng.integers(2, size=sizes.shape) << 15).astype(np.uint16).view(np.int16)
    scores = bits.view(BFLOAT16 if is_bfloat else np.float16)
    targets, known = rng.integers(columns, size=2), rng.random(bits.shape) < 0.1
    expected = listed(kg.filtered_ranks(as_numbers(scores).astype(np.float32), targets, known))
    assert listed(kg.filtered_ranks(scores, targets, known)) == expected
    matrix, out = sparse.csr_matrix(known), np.empty((3, 2), np.int64)
    arguments = targets, np.int64(matrix.indptr), np.int64(matrix.indices), out, widest, infinity
    rank_rows(bits, *arguments)
    assert out.T.tolist() == expected
    bits[1, seed % columns] = rng.choice([infinity + 1, -1])
    with pytest.raises(Exception, match="NaN"):
        rank_rows(bits, *arguments)


@given(problems(), st.sampled_from([np.float16, np.float32, np.float64]))
def test_sampled_ranks(monkeypatch, problem, dtype):
    monkeypatch.setattr("semgauge.kg.ranks._BLOCK_SCORES", 200)
    scores = np.hstack([problem[0][:, -1:], problem[0]]).astype(dtype)
    ranks = kg.sampled_ranks(scores[:, 0], scores[:, 1:])
    assert listed(ranks) == twin(scores, [0] * len(scores), np.zeros(scores.shape))
    assert kg.score_ranks(ranks, ties="optimistic").mr == pytest.approx(ranks.optimistic.mean())


@pytest.mark.parametrize(
    ("positive", "negatives", "message"),
    [
        ([1.0, 2], [[1.0]], "positive has 2, but negatives has 1"),
        ([1.0], [1.0], "negatives: expected a matrix"),
        ([[1.0, 2]], [[1.0]], "positive: expected a number for each row"),
        ([1, np.nan], [[1.0], [1.0]], r"\[1\]: a score is NaN"),
    ],
)
def test_bad_samples(positive, negatives, message):
    with pytest.raises(InputError, match=message):
        kg.sampled_ranks(positive, negatives)


def test_a_ranker_refuses_triples_that_it_does_not_know():
    train, test, scores = [[0, 0, 1]], [[0, 0, 2], [0, 0, 3]], [[0, 0.9, 0.8, 0.5]] * 2
    for known in ([], [train], [train, test[:1]]):
        with pytest.raises(InputError, match=r"triples\[\d\]: \('0', '0', '[23]'\) is not among"):
            kg.Ranker(*known).add(scores, test)
        with pytest.raises(InputError, match="check_known=False"):
            kg.Ranker(*known).known(test, predict="head")
    assert kg.Ranker(train, test).add(scores, test).realistic.tolist() == [1, 1]
    assert kg.Ranker(train, check_known=False).add(scores, test).realistic.tolist() == [1, 2]


def test_repeats_and_stored_zeros_in_a_sparse_matrix():
    known = sparse.csr_matrix(([1, 1, 0], [1, 1, 2], [0, 3]), (1, 3))
    assert listed(kg.filtered_ranks([[0, 5, 5]], [0], known)) == [[2, 2, 2]]
    assert known.nnz == 3


def test_a_memory_map_is_not_copied(tmp_path):
    np.save(tmp_path / "scores.npy", np.ones((500, 4000), np.float32))
    scores = np.load(tmp_path / "scores.npy", mmap_mode="r")
    tracemalloc.start()
    ranks = kg.filtered_ranks(scores, np.arange(500))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < scores.nbytes / 10
    assert ranks.adjusted_mean_rank_index == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1.0, 2.0], [0]), "a row for each query"),
        (([[1.0]], [0, 0]), "scores has 1, but targets has 2"),
        (([[1.0], [1.0]], [0, 1]), r"scores\[1\]: an answer is not one of the 1 columns"),
        ((np.ma.array([[1.0]]), [0]), "mask would be lost"),
        (([[1.0]], [-1]), "not one of"),
        (([[1.0]], [0.0]), "whole number"),
        (([[1.0]], [0], [[True, False]]), "known: its shape"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        kg.filtered_ranks(*arguments)


@given(st.integers(0, 999), st.sampled_from(["head", "tail"]), st.booleans())
def test_a_ranker_filters_by_the_known_triples(seed, predict, by_name):
    rng, slot = np.random.default_rng(seed), 0 if predict == "head" else 2
    known, queries = rng.integers([6, 2, 6], size=(30, 3)), rng.integers([8, 3, 8], size=(9, 3))
    scores, facts = rng.integers(4, size=(9, 8)), set(map(tuple, known.tolist()))
    mask = [[(*q[:slot], e, *q[slot + 1 :]) in facts for e in range(8)] for q in queries.tolist()]
    expected = twin(scores, queries[:, slot], mask)
    entities = list(map(str, range(8))) if by_name else None
    if by_name:
        known, queries = known.astype(str), queries.astype(str)
    ranker = kg.Ranker(known[:20], known[20:], entities=entities, check_known=False)
    assert ranker.known(queries, 8, predict).toarray().tolist() == mask
    for batch in (slice(4), slice(4, None)):
        ranker.add(scores[batch], queries[batch], predict)
    assert listed(ranker.ranks) == expected
    result = ranker.score("pessimistic")
    assert result.ranks.tolist() == [row[1] for row in expected]
    assert [result.gold.spelled(i) for i in range(9)] == list(map(tuple, queries.astype(str)))
    ranker.reset()
    with pytest.raises(InputError, match="no ranks yet"):
        ranker.score()


def test_a_ranker_names_what_does_not_fit():
    ranker = kg.Ranker(
        [("a", "r", "stranger"), ("b", "r", "a")], entities={"b": 1, "a": 0}, check_known=False
    )
    assert listed(ranker.add([[1, 2]], [("a", "r", "a")])) == [[2, 2, 2]]
    with pytest.raises(InputError, match=r"scores\[0\]: the answer 'stranger' is not an entity"):
        ranker.add([[1, 2]], [("a", "r", "stranger")])
    with pytest.raises(InputError, match="scores has 3, but the list of entities has 2"):
        ranker.add([[1, 2, 3]], [("a", "r", "b")])
    with pytest.raises(InputError, match="only rows can have a feature"):
        ranker.score(features=["absent"])
    with pytest.raises(InputError, match="no triple joins two of the entities"):
        kg.Ranker([("a", "b", "r")], entities=["a", "b"])
    with pytest.raises(InputError, match="for names, give entities="):
        kg.Ranker([("a", "r", "b")])


def test_a_frame_of_numbers_is_read_by_its_columns_names():
    known = pd.DataFrame({"head": [0], "tail": [1], "relation": [0], "note": ["seen"]})
    query = pd.DataFrame({"head": [0], "tail": [2], "relation": [0]})
    assert kg.Ranker(known, query).add(np.array([[0, 9, 5.0]]), query).realistic.tolist() == [1]


@pytest.mark.parametrize("sides", [["tail"], ["tail", "head"]])
def test_a_ranker_that_knows_only_the_test_triples_refuses_to_score(sides):
    train, test, scores = [[0, 0, 1]], [[0, 0, 2]], [[0.1, 0.9, 0.5]]

    def score(*known, **options):
        ranker = kg.Ranker(*known, **options)
        for side in sides:
            ranker.add(scores, test, predict=side)
        return ranker.score().mrr

    with pytest.raises(InputError, match="knows only the triples that it ranked"):
        score(test, test)
    assert score(train, test) > score(test, check_known=False)
