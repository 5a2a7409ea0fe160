"""The one place that writes files, each whole or not at all.

It never replaces an input of the run or a read-only file. Someone else's file is replaced only if
the user named it.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from semgauge.errors import InputError, warn
from semgauge.io.inputs import FilePath, protect_input, role_in_command


def write_whole(path: FilePath, data: bytes) -> None:
    """Write a file that the user named. If that fails, an earlier file stays as it was."""
    _write(path, data)
    protect_input(path, "other output of the same command")


def _write(path: FilePath, data: bytes) -> None:
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device
            Path(path).write_bytes(data)
            return
        target = Path(path).resolve()
        if cause := _protection(target):
            raise InputError(cause, os.fspath(path))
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
        raise InputError(f"cannot write the file: {error.strerror}", os.fspath(path)) from None


class OwnFiles:
    """The files of one kind that we write in a folder unasked, under names of our choosing.

    A hidden list has each one's checksum, so a file that was edited since counts as the user's.
    """

    def __init__(self, folder: FilePath, kind: str) -> None:
        self._folder = Path(folder)
        self._list = self._folder / f".semgauge-{kind}"
        #: Those that an earlier run wrote, and that are still as it left them.
        self.names: set[str] = set()
        with suppress(OSError, ValueError):
            listed = dict(x.partition("\t")[::2] for x in self._list.read_text("utf-8").split("\n"))
            self.names = {
                path.name
                for path in self._folder.iterdir()
                if path.name in listed and listed[path.name] in ("", _file_checksum(path))
            }

    def replace(self, files: Mapping[str, bytes]) -> bool:
        """Write these, and remove the others of an earlier run. Says whether all were written.

        What cannot be written costs a warning, and never the run.
        """
        written, faults = {}, []
        for name, data in files.items():
            path, checksum = self._folder / name, _checksum(data)
            try:
                if _file_checksum(path) != checksum:
                    if os.path.lexists(path) and name not in self.names:
                        cause = "semgauge did not write this file, so it is left as it is"
                        raise InputError(cause, str(path))
                    _write(path, data)
                written[name] = checksum
            except InputError as error:
                faults.append(error)
                if name in self.names:  # it is still ours
                    written[name] = _file_checksum(path) or ""
        for path in (self._folder / name for name in self.names - files.keys()):
            with suppress(OSError):
                if not _protection(path):
                    path.unlink()
        if written or self.names:
            with suppress(InputError):  # the files then count as the user's
                _write(self._list, "\n".join(map("\t".join, written.items())).encode())
        self.names = set(written)
        if faults:
            more = f"; {len(faults) - 1} more were not written either" * (len(faults) > 1)
            warn(f"{faults[0]}{more}")
        return not faults


def _protection(path: Path) -> str | None:
    """Why a file must stay. Its folder would let it be replaced, and root may write any file."""
    if not path.exists():
        return None
    if role := role_in_command(path):
        return f"the output would overwrite this {role}"
    is_writable = path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)
    return None if is_writable else "cannot write the file: it is read-only"


def _checksum(data: bytes) -> str:
    return f"{len(data)}:{crc32(data):08x}"


def _file_checksum(path: Path) -> str | None:
    with suppress(OSError):
        return _checksum(path.read_bytes()) if path.is_file() else None
    return None
