"""Connects to a Dask cluster."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from semgauge.errors import SemgaugeError, warn

if TYPE_CHECKING:
    from concurrent.futures import Executor

CONNECT_SECONDS = 10


@contextmanager
def connected(address: str) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError:
        raise SemgaugeError(
            "a scheduler needs Dask: install semgauge's `dask` extra, "
            "or run `pip install distributed`"
        ) from None
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SemgaugeError(f"cannot reach the scheduler {address}: {error}") from None
    with client:
        if not client.nthreads():
            warn(f"the cluster at {address} has no workers yet; waiting")
        yield client.get_executor(pure=False)
