"""The pools of workers that semgauge starts itself, and how they are stopped."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from concurrent.futures import Executor



class _Flag(Protocol):
    def is_set(self) -> bool: ...
    def set(self) -> None: ...


class _Worker(threading.local):
    stop: _Flag | None = None


class _StoppedError(Exception):
    """Ends a worker's chunk, once nobody waits for its result."""


_worker = _Worker()
_owns_process = ContextVar("owns_process", default=False)
# Elsewhere fork is missing, or unsafe with the system's libraries.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"


def poll() -> None:
    """Kernels call this as they run. In the main thread, the call itself lets Ctrl-C through."""
    if _worker.stop is not None and _worker.stop.is_set():
        raise _StoppedError


@contextmanager
def owning_process() -> Iterator[None]:
    """Declare that this process is one of our commands, where multiprocessing is safe."""
    token = _owns_process.set(True)
    try:
        yield
    finally:
        _owns_process.reset(token)


def process_start_seconds() -> float:
    """Roughly how long a pool of processes takes to start; infinite if there can be none."""
    if _owns_process.get() and _START_METHOD == "fork":
        return 0.02
    multiprocessing = sys.modules.get("multiprocessing")
    return float("inf") if multiprocessing and multiprocessing.current_process().daemon else 0.3


@contextmanager
def thread_pool(count: int) -> Iterator[Executor]:
    from concurrent.futures import ThreadPoolExecutor

    stop = threading.Event()
    with _stopping(ThreadPoolExecutor(count, "semgauge", _start_thread, (stop,)), stop) as pool:
        yield pool


@contextmanager
def process_pool(count: int) -> Iterator[Executor]:
    if _owns_process.get():
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        context = get_context(_START_METHOD)
        stop = context.Event()
        with _stopping(ProcessPoolExecutor(count, context, _start_process, (stop,)), stop) as pool:
            yield pool
        return

    # Inside someone else's program. loky neither forks it nor runs its main module again.
    import loky

    pool = loky.ProcessPoolExecutor(count, timeout=10, initializer=_ignore_interrupts)
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _stopping(pool: Executor, stop: _Flag) -> Iterator[Executor]:
    try:
        yield pool
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _start_thread(stop: _Flag) -> None:
    _worker.stop = stop


def _start_process(stop: _Flag) -> None:
    _ignore_interrupts()
    _start_thread(stop)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _ignore_interrupts() -> None:
    """Ctrl-C reaches every process of a job, but is for the parent to act on."""
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
