"""Scoring from files of vectors, from mappings and by functions."""

import gzip
import typing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semgauge import InputError, wordsim
from semgauge.wordsim.vector_files import read_vectors

VECTORS = {
    "cat": [1, 0, 2],
    "Dog": [3, 1, -1],
    "dog": [0, 1, 0],
    "é" * 9: [-1, 4, 1],
    "nil": [0, 0, 0],
}
PAIRS = [("cat", "Dog"), ("CAT", "dog"), ("é" * 9, "cat"), ("cat", "nil"), ("cat", "absent")]
COSINES = [1 / 55**0.5, 0, 1 / 90**0.5, np.nan, np.nan]


def as_text(vectors, end="\n"):
    return "".join(
        f"{word} {' '.join(map(str, row))}{end}" for word, row in vectors.items()
    ).encode()


def as_binary(vectors, end):
    rows = [f"{word} ".encode() + np.float32(row).tobytes() + end for word, row in vectors.items()]
    return f"{len(vectors)} 3\n".encode() + b"".join(rows)


@pytest.fixture(autouse=True)
def small_reads(monkeypatch):
    monkeypatch.setattr("semgauge.wordsim.vector_files.BLOCK_BYTES", 8)


@pytest.fixture
def similarities(write):
    pairs = write("pairs.csv", "".join(f"{a};{b};{i}\n" for i, (a, b) in enumerate(PAIRS)))
    return lambda measure: wordsim.score(measure, pairs).similarities


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    "data",
    [
        as_text(VECTORS).rstrip(),
        b"5 3\n" + as_text(VECTORS, " \n"),
        b"\xef\xbb\xbf5 3\r\n" + as_text(VECTORS, "\r\n\r\n").replace(b" ", b"\t"),
        b"cat 1 0 2\ndog food 9 9 9\n\xff\xfe 9 9 9\n" + as_text(VECTORS) + b"cat 9 9 9\n",
        as_text(VECTORS, "\r"),
        b"5 3\r" + as_text(VECTORS, "\r"),
        b"\n 5 3\n " + as_text(VECTORS, "\n\t"),
        as_text(VECTORS).replace("é".encode(), "e\u0301".encode()),
        as_binary(VECTORS, b"\n"),
        as_binary(VECTORS, b""),
    ],
)
def test_formats(write, similarities, data, zipped):
    path = write("vectors.gz", gzip.compress(data)) if zipped else write("vectors", data)
    np.testing.assert_allclose(similarities(path), COSINES)


NUMBERS = st.floats(width=32).map(repr) | st.from_regex(
    r"[-+]?[0-9]{1,12}(\.[0-9]{0,12})?([eE][-+]?[0-2]?[0-9])?|\.[0-9]+", fullmatch=True
)


@given(st.lists(NUMBERS, min_size=2, max_size=9))
def test_numbers_parse_as_python_parses_them(write, numbers):
    _, vectors = read_vectors(write("vectors", as_text({"word": numbers})), ["word"])
    with np.errstate(over="ignore"):
        np.testing.assert_array_equal(vectors[0], np.array(list(map(float, numbers)), np.float32))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "line 1: expected a word and"),
        (b"just some words\n", "line 1: expected a word and"),
        (b"2 3\nx 1 2 3\ncat 1 2\n", "line 3: expected 3 numbers"),
        (b"x 1 2 3\n\ncat 1 - 3\n", "line 3: expected 3 numbers"),
        (b"x 1 2 3\ncat 1 2 3e\n", "line 2: expected 3 numbers"),
        (b"1 4\ncat 1 2 3\n", "line 2: the header says 4 numbers"),
        (b"9 3\ncat 1 2 3\n", "the header says 9 words, but there are 1"),
        (as_binary(VECTORS, b"")[:-1], "the header says 5 words, but there are 4"),
        (b"1 999999999\ncat 1\n", "up to 100,000 numbers"),
        (b"1 2\ncat 1 2 3\n", "line 2: expected 2 numbers after the word, but found 3"),
        (b"x 1 2 3\ncat 1 0,5 3\n", "line 2: expected 3 numbers after the word, but found '0,5'"),
        (b"cat,1,2,3\n", "separated by spaces or tabs, .* found 'cat,1,2,3'"),
        ("cat 1 2 3\n".encode("utf-16"), "save the file as UTF-8"),
        (b"other 1 2 3\n", "no vector for any word"),
    ],
)
def test_bad_files(write, similarities, data, message):
    with pytest.raises(InputError, match=f"vectors.*{message}"):
        similarities(write("vectors", data))


def test_mappings(similarities):
    class Keyed:  # all that gensim's KeyedVectors and a dict have in common
        __contains__, __getitem__ = VECTORS.__contains__, VECTORS.__getitem__

    for measure in (VECTORS, Keyed()):
        np.testing.assert_allclose(similarities(measure), COSINES)
    with pytest.raises(InputError, match="all of one length"):
        similarities({"cat": [1], "dog": [1, 2]})


def test_functions(similarities):
    answers = {"Dog": np.float32(0.5), "dog": None, "cat": np.array([[2]]), "nil": np.nan}
    np.testing.assert_array_equal(
        similarities(lambda a, b: answers[b]), [0.5, np.nan, 2, np.nan, np.nan]
    )
    with pytest.raises(InputError, match="returned 'high' for 'cat' and 'Dog'"):
        similarities(lambda a, b: "high")
    with pytest.raises(InputError, match="expected a function"):
        similarities(3)


@pytest.mark.filterwarnings("ignore:.*skipping")
def test_several_measures_of_any_kind(write):
    pairs = write("pairs.csv", "cat;Dog;1\ncat;dog;0\nDog;dog;3\n")
    vectors = write("vectors.txt", as_text(VECTORS))
    wordsim.score(vectors, pairs).write_frames(folder := pairs.parent / "frames")
    results = wordsim.score_systems({"a": vectors, "b": VECTORS, "c": folder}, pairs)
    assert [result.spearman for result in results.values()] == pytest.approx([1, 1, 1])
    assert results["a"].pairs_pearson == results["a"].scores["pairs/pearson"]
    assert list(wordsim.score_systems([vectors, folder], pairs)) == ["vectors", "frames"]


@pytest.mark.parametrize("name", ["score", "score_files", "score_systems", "compare"])
def test_the_public_functions_can_be_inspected(name):
    assert typing.get_type_hints(getattr(wordsim, name))
