"""Writes an output file whole or not at all."""

from __future__ import annotations

import os
import shutil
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
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror}", path) from None
