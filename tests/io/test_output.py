import os
from pathlib import Path

import pytest

from semgauge import InputError
from semgauge.io.output import write_whole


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
