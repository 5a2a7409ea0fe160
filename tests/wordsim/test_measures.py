"""Scoring from files of vectors, from mappings and by functions."""

import gzip
import pickle
import typing
from types import SimpleNamespace
from unicodedata import normalize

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


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "a fastText model.*load_facebook_vectors"),
        (pickle.dumps(VECTORS, 2), "gensim's .kv.*KeyedVectors.load"),
        (pickle.dumps(VECTORS, 4), "gensim's .kv.*KeyedVectors.load"),
        (b"\x93NUMPY\1\0", "a numpy array"),
    ],
)
def test_models_are_named(write, similarities, data, message):
    with pytest.raises(InputError, match=message):
        similarities(write("model.bin", data))


def cosine(first, second):
    return np.dot(first, second) / np.linalg.norm(first) / np.linalg.norm(second)


def test_tags_go_only_if_every_word_has_one():
    vectors, asked = {"reef": [1, 0], "bay": [1, 1], "bay-v": [0, 1]}, []
    tagged = [("reef-n", "bay-n", 1), ("reef-n", "bay-v", 2)]
    np.testing.assert_allclose(wordsim.score(vectors, tagged).similarities, [0.5**0.5, 0])
    assert wordsim.score(vectors, [*tagged, ("reef", "bay", 3)]).coverage["pairs"] < 0.34
    wordsim.score(lambda *pair: asked.append(pair) or 1, tagged)
    assert asked == [("reef", "bay")] * 2


class Tensor:
    """As torch's with a gradient, it becomes an array only once it is detached."""

    def __init__(self, values):
        array = SimpleNamespace(numpy=lambda: np.array(values, float))
        self.detach = lambda: SimpleNamespace(cpu=lambda: SimpleNamespace(double=lambda: array))


@pytest.mark.parametrize("kind", [list, np.array, Tensor, lambda rows: list(map(Tensor, rows))])
def test_an_encoder_is_called_once_with_each_text(kind):
    calls = []

    def encode(texts):
        calls.append(texts)
        return kind([[len(text), 1] for text in texts])

    sets = {"a": [("Deep bay", "oar", 1), ("oar", "oar", 2)], "b": [("oar-n", "keel-n", 1)]}
    result = wordsim.score(SimpleNamespace(encode=encode), sets)
    assert calls == [["Deep bay", "oar", "keel"]]
    expected = [cosine([8, 1], [3, 1]), 1, cosine([3, 1], [4, 1])]
    np.testing.assert_allclose(result.similarities, expected)
    with pytest.raises(InputError, match="encode gave 1 vectors for 3 texts"):
        wordsim.score(SimpleNamespace(encode=lambda _: [[1, 2]]), sets)


def test_tensors_as_vectors(similarities):
    tensors = {word: Tensor(vector) for word, vector in VECTORS.items()}
    np.testing.assert_allclose(similarities(tensors), COSINES)


SPELLINGS = st.text("aAzZé\u0301Éß_{", min_size=1, max_size=3).map(
    lambda word: word * (7 if word[0] == "z" else 1)
)


@given(st.lists(SPELLINGS, unique=True), st.lists(SPELLINGS, min_size=1, max_size=6))
@pytest.mark.filterwarnings("ignore:.*no pair has an answer")
def test_look_ups_follow_their_definition(write, entries, words):
    def nfc(text):
        return normalize("NFC", text)

    def expected(word):
        exact = [normalize(form, x) for x in (word, word.lower()) for form in ("NFC", "NFD")]
        alike = [x for x in entries if nfc(nfc(x).upper()) == nfc(word.upper()).replace(" ", "_")]
        found = [x for x in exact + alike if x in entries]
        return cosine(vectors[found[0]], [1, 0, 0]) if found else np.nan

    vectors = {"0th": [1, 0, 0]} | {entry: [1, place, 1] for place, entry in enumerate(entries)}
    words = [nfc(word[0] + word[1:-1].replace("_", " ") + word[1:][-1:]) for word in words]
    files = write("text", as_text(vectors)), write("binary", as_binary(vectors, b"\n"))
    for measure in (vectors, *files):
        result = wordsim.score(measure, [(word, "0th", 1) for word in words])
        np.testing.assert_allclose(result.similarities, list(map(expected, words)))


def test_the_first_vector_of_another_case_or_with_underscores_is_taken(write):
    vectors = {"x": [1, 0, 0], "Deep_Bay": [1, 1, 0], "deep_bay": [0, 1, 0], "REEF": [-1, 0, 0]}
    vectors |= {"Reef": [0, 0, 1], "Oar": [0, 0, 1], "oar": [2, 0, 0]}

    class Keyed:  # as gensim's KeyedVectors
        __contains__, __getitem__ = vectors.__contains__, vectors.__getitem__
        index_to_key = tuple(vectors)

    pairs = [("deep bay", "x", 1), ("reef", "x", 2), ("OAR", "x", 3)]
    for measure in (Keyed(), write("vectors", as_text(vectors))):
        np.testing.assert_allclose(wordsim.score(measure, pairs).similarities, [0.5**0.5, -1, 1])
