"""Downloads, from a server on the loopback address that these tests start."""

import functools
import hashlib
import http.server
import threading

import pytest

from semgauge import SemgaugeError, kg
from semgauge.io import datasets
from semgauge.io.datasets import RemoteFile, fetch
from semgauge.wordsim.catalogue import NAMED, STANDARD
from tests.places import DATA, needs_data

TRIPLES = "a\tr\tb\nb\tr\ta\n"
FILE = RemoteFile(
    "owner/repo", "x/train.txt", "toy/train.txt", hashlib.sha256(TRIPLES.encode()).hexdigest()
)


@pytest.fixture
def requests_made(write, tmp_path, monkeypatch):
    write("served/owner/repo/x/train.txt", TRIPLES)
    made = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            made.append(self.path)

    handler = functools.partial(Handler, directory=tmp_path / "served")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(datasets, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield made
        server.shutdown()


@pytest.mark.parametrize("file", [FILE, FILE._replace(sha256=None, lines=2)])
def test_a_file_is_downloaded_once(requests_made, tmp_path, file):
    assert fetch(file) == fetch(file) == tmp_path / "cache" / "toy" / "train.txt"
    assert fetch(file).read_text() == TRIPLES
    assert requests_made == ["/owner/repo/x/train.txt"]


def test_a_file_in_the_cache_is_used_as_it_is(requests_made, write):
    write("cache/toy/train.txt", "my own")
    assert (fetch(FILE).read_text(), requests_made) == ("my own", [])


@pytest.mark.parametrize(
    "change", [{"sha256": "0" * 64}, {"sha256": None, "lines": 3}, {"path": "x/absent.txt"}]
)
def test_a_failed_download_leaves_nothing_and_says_what_to_do(requests_made, tmp_path, change):
    with pytest.raises(SemgaugeError, match=r"cannot download http://127\.0\.0\.1") as caught:
        fetch(FILE._replace(**change))
    assert str(tmp_path / "cache" / "toy" / "train.txt") in str(caught.value)
    assert not list((tmp_path / "cache" / "toy").iterdir())


def test_a_named_data_set_brings_its_triples_and_labels(requests_made, write, monkeypatch):
    write("cache/toy/labels.json", '{"b": {"label": "two words"}}')
    files = {"train": FILE, "test": FILE, "labels": FILE._replace(cached_as="toy/labels.json")}
    monkeypatch.setitem(kg.catalogue.NAMED, "toyset", files)
    result = kg.score([{"true_rank": 1}, {"true_rank": 2}], dataset="Toy_Set")
    assert [bucket.key for bucket in result.buckets["symmetry"]] == ["symmetric"]
    assert [bucket.key for bucket in result.buckets["tail_entity_length"]] == [(1, 1), (2, 2)]


@needs_data
def test_the_recorded_sums_are_those_of_the_public_files():
    def checksum(data):
        return hashlib.sha256(data).hexdigest()

    for name in STANDARD:
        expected = NAMED[name].sha256
        assert checksum((DATA / "wordsim" / "datasets" / f"{name}.csv").read_bytes()) == expected
    for name, folder in (("fb15k237", "fb15k-237"), ("codexs", "codex-s")):
        for part in ("valid", "test"):
            data = (DATA / "kg" / folder / f"{part}.tsv").read_bytes()
            assert checksum(data) == kg.catalogue.NAMED[name][part].sha256


def test_a_download_gets_the_permissions_of_any_new_file(requests_made, write):
    assert fetch(FILE).stat().st_mode == write("new", "").stat().st_mode
