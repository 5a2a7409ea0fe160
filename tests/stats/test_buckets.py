from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semgauge import InputError
from semgauge.stats import Bucketing, Feature


def bucket(values, *bucketing):
    keys, groups = Bucketing(*bucketing).apply(Feature.of(values))
    assert set(groups.members.tolist()) == set(range(len(keys)))
    return [keys[member] for member in groups.members]


def ranges_twin(values, most):
    cut, passed, buckets = len(values) / most, 0, [[]]
    for value, count in sorted(Counter(values).items()):
        if passed >= cut:
            cut = passed + (len(values) - passed) / (most - len(buckets))
            buckets.append([])
        buckets[-1].append(value)
        passed += count
    return [next((b[0], b[-1]) for b in buckets if value in b) for value in values]


@given(st.lists(st.integers(0, 12) | st.just(0.5), min_size=1, max_size=40), st.integers(1, 8))
def test_ranges_follow_their_definition(values, most):
    assert bucket(values, "continuous", most) == ranges_twin(values, most)


def test_the_smallest_buckets_form_other():
    assert bucket("abcbcc", "discrete") == list("abcbcc")
    assert bucket("abcbcc", "discrete", 2) == ["other", *"bcbcc"]
    assert bucket(["other", "other", "x"], "discrete", 1) == ["other", "other", "other (the rest)"]


def test_numbers_come_in_numeric_order():
    assert Bucketing("discrete").apply(Feature.of([10, "unknown", 9])).keys == [
        "9",
        "10",
        "unknown",
    ]


def test_fixed_buckets_lose_no_item():
    assert bucket("abc", "fixed", None, ["c", "a", "z"]) == ["a", "other", "c"]
    intervals = [[2, 5], [1, 2], [50, 60]]
    assert bucket([1, 2, 5, 6], "fixed", None, intervals) == [(1, 2), (1, 2), (2, 5), "other"]


@pytest.mark.parametrize(
    ("bucketing", "message"),
    [
        (("continuous",), "ranges need numbers"),
        (("discrete", 0), "num_buckets"),
        (("fixed",), "needs a setting"),
        (("fixed", None, [["a", "b"]]), "names or"),
        (("other",), "method"),
    ],
)
def test_bad_bucketings(bucketing, message):
    with pytest.raises(InputError, match=message):
        bucket("ab", *bucketing)
