"""What the fuzz targets share."""

from __future__ import annotations

import sys
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import atheris

from semgauge import InputError
from semgauge.io import blocks

_FOLDER = tempfile.TemporaryDirectory()


def saved(name: str, data: bytes) -> Path:
    path = Path(_FOLDER.name, name)
    path.write_bytes(data)
    return path


def fuzz(target: Callable[[bytes], object]) -> None:
    """Any outcome but a result or an InputError is a finding."""

    def run(data: bytes) -> None:
        with suppress(InputError):
            target(data)

    blocks.BLOCK_BYTES = 64  # so that items straddle blocks
    warnings.simplefilter("ignore", UserWarning)
    atheris.Setup(sys.argv, run)
    atheris.Fuzz()
