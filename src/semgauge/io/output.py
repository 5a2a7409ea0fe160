"""Writes output files, each whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from semgauge.errors import InputError


def write_whole(path: str, data: bytes) -> None:
    """Missing folders are made. If writing fails, an earlier file stays as it was."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device
            Path(path).write_bytes(data)
            return
        target = Path(path).resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".semgauge-{os.urandom(8).hex()}")
        try:
            draft.write_bytes(data)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror}", path) from None


class OwnFiles:
    """The files of one kind that we wrote in a folder, and so may replace or remove."""

    def __init__(self, folder: str | os.PathLike[str], kind: str) -> None:
        self._folder = Path(folder)
        self._list = self._folder / f".semgauge-{kind}"
        self.names: set[str] = set()
        with suppress(OSError, ValueError):
            self.names = set(self._list.read_text("utf-8").split("\n"))

    def replace(self, files: Mapping[str, bytes]) -> None:
        """Write these, and remove the others of an earlier run."""
        if not files and not self.names:
            return
        # Listed first, so that a run that is cut short leaves none of them looking like a user's.
        write_whole(str(self._list), "\n".join(sorted(self.names | files.keys())).encode())
        for name, data in files.items():
            write_whole(str(self._folder / name), data)
        for path in self._folder.iterdir():
            if path.name in self.names and path.name not in files:
                with suppress(OSError):
                    path.unlink()
        self.names = set(files)
        write_whole(str(self._list), "\n".join(files).encode())
