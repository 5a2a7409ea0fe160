import os
from pathlib import Path

import pytest

from semgauge import InputError
from semgauge.io.blocks import read_text
from semgauge.io.inputs import tracking_inputs
from semgauge.io.output import OwnFiles, write_whole


def test_a_failed_write_leaves_the_old_file_and_no_other(write, tmp_path, monkeypatch):
    path = write("scores.json", "old")

    def fill_the_disk(draft, data):
        draft.write_text("ne")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        write_whole(str(path), b"new")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_a_link_and_a_private_mode_are_kept(write, tmp_path):
    path = write("scores.json", "old")
    path.chmod(0o600)
    (link := tmp_path / "link").symlink_to(path)
    write_whole(str(link), b"new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_a_read_only_file_stays(write):
    path = write("scores.json", "old")
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write_whole(path, b"new")
    assert path.read_text() == "old"


def test_an_input_stays_under_any_name(write, tmp_path):
    path = write("gold.txt", "old")
    os.link(path, other := tmp_path / "other.txt")
    with tracking_inputs():
        read_text(path)
        with pytest.raises(InputError, match="overwrite this input"):
            write_whole(other, b"new")
    assert path.read_text() == "old"


def test_only_our_own_files_are_replaced_or_removed(write, tmp_path):
    assert OwnFiles(tmp_path, "plots").replace(dict.fromkeys(["a", "b", "c", "d"], b"first"))
    write("b", "edited"), write("d", "edited"), write("e", "theirs")
    with pytest.warns(UserWarning, match="did not write this file.*1 more"):
        assert not OwnFiles(tmp_path, "plots").replace(dict.fromkeys(["a", "b", "e"], b"second"))
    left = {path.name: path.read_text() for path in tmp_path.glob("?")}
    assert left == {"a": "second", "b": "edited", "d": "edited", "e": "theirs"}


def test_a_folder_that_cannot_be_made_costs_a_warning(write):
    with pytest.warns(UserWarning, match="cannot write"):
        assert not OwnFiles(write("file", "") / "plots", "plots").replace({"a": b""})
