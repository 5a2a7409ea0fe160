"""The pools of workers that semgauge starts itself, and how they are stopped."""

from __future__ import annotations

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from concurrent.futures import Executor


class _Flag(Protocol):
    def is_set(self) -> bool: ...
    def set(self) -> None: ...


class _Worker(threading.local):
    stop: _Flag | None = None


class _StoppedError(Exception):
    """Ends a worker's task, once nobody waits for its result."""


_worker = _Worker()


def poll() -> None:
    """Kernels call this as they run. In the main thread, the call itself lets Ctrl-C through."""
    if _worker.stop is not None and _worker.stop.is_set():
        raise _StoppedError


def process_start_seconds() -> float:
    """Roughly how long a pool of processes takes to start; infinite if there can be none."""
    multiprocessing = sys.modules.get("multiprocessing")
    if multiprocessing and multiprocessing.current_process().daemon:
        return float("inf")
    return 0.02 if _can_fork() else 0.3


@contextmanager
def thread_pool(count: int) -> Iterator[Executor]:
    from concurrent.futures import ThreadPoolExecutor

    stop = threading.Event()
    with _stopping(ThreadPoolExecutor(count, "semgauge", _start_thread, (stop,)), stop) as pool:
        yield pool


@contextmanager
def process_pool(count: int) -> Iterator[Executor]:
    if _can_fork():
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        context = get_context("fork")
        stop = context.Event()
        with _stopping(ProcessPoolExecutor(count, context, _start_fork, (stop,)), stop) as pool:
            yield pool
        return

    # loky spawns its workers without running the main module again, which may have no guard.
    import loky

    class Pool(loky.ProcessPoolExecutor):  # type: ignore[misc]
        def submit(self, *call: object) -> object:
            with _holding_ctrl_c():  # this is where the workers start
                future = super().submit(*call)
            future.cancel = lambda: False  # a cancelled task breaks loky before it kills workers
            return future

    pool = Pool(count, timeout=10, initializer=_start_spawn, initargs=(os.getpid(),))
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """A process that starts meanwhile inherits this, so Ctrl-C cannot break into its imports."""
    if sys.platform == "win32":
        yield
        return
    import signal
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # loky would start it, and that lifts the hold
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def _can_fork() -> bool:
    """A fork is safe on Linux if no other thread, native ones included, could hold a lock."""
    with suppress(OSError):
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    return False


@contextmanager
def _stopping(pool: Executor, stop: _Flag) -> Iterator[Executor]:
    try:
        yield pool
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _start_thread(stop: _Flag) -> None:
    _worker.stop = stop


def _start_fork(stop: _Flag) -> None:
    from multiprocessing import parent_process

    gc.freeze()  # the parent's objects are not ours to finalise
    _start_thread(stop)
    if parent := parent_process():
        _follow_parent(parent.join)


def _start_spawn(parent_id: int) -> None:
    import psutil  # loky has imported it, and gives its workers no parent_process()

    _follow_parent(psutil.Process(parent_id).wait)


def _follow_parent(wait_for_parent: Callable[[], object]) -> None:
    """End when it does. Ctrl-C reaches every process of a job, but is for the parent to act on."""
    import signal

    def end_with_parent() -> None:
        wait_for_parent()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
