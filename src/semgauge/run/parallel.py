"""Fan-out: one function that maps chunks over an executor, in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from semgauge.errors import InputError, SemgaugeError
from semgauge.options import LARGEST_COUNT, whole_number
from semgauge.run import pools
from semgauge.run.chunks import Chunk
from semgauge.run.progress import Progress, ProgressStyle

if TYPE_CHECKING:
    from concurrent.futures import Future

Rows = TypeVar("Rows")
GilShare = float | Callable[[Chunk], float]  # or a function that tells it from the first chunk
SplitByOffset = Callable[[Any], Iterator[Chunk] | None]

THREAD_SECONDS = 0.002  # the least work that is worth a thread
PROCESS_SECONDS = 0.02
OFFSET_SECONDS = 0.15
TASK_SECONDS = 0.1
TASK_BYTES = 1 << 20
TASKS_PER_WORKER = 4  # in flight; this bounds memory, and lets the others pass a slow task


class Executor(Protocol):
    """Any `concurrent.futures.Executor`. To import that module would slow every start."""

    def submit(self, task: Callable[[], Any], /) -> Any: ...


class Workers(NamedTuple):
    """Who does the work. None of this changes a score."""

    n_jobs: int | None = None
    executor: Executor | None = None
    progress: ProgressStyle = False

    def limit(self) -> int:
        if self.n_jobs is not None and whole_number("n_jobs", self.n_jobs, -LARGEST_COUNT) >= 0:
            return max(self.n_jobs, 1)
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1

    def capacity(self) -> int:
        """How many tasks the caller's executor can run at once. There is no public way to ask."""
        if self.n_jobs is not None and self.n_jobs >= 0:
            return self.limit()
        if client := getattr(self.executor, "_client", None):  # Dask's
            return max(sum(client.nthreads().values()), self.limit())
        return getattr(self.executor, "_max_workers", None) or self.limit()


def fan_out(
    work: Callable[[Chunk], Rows],
    chunks: Generator[Chunk, None, None],
    collect: Callable[[Rows], None],
    workers: Workers,
    gil_share: GilShare = 0.0,
    split_by_offset: SplitByOffset | None = None,
) -> None:
    """Call collect(work(chunk)) for each chunk in order, with `work` run wherever is quickest.

    That is the caller's executor, if there is one. Otherwise a small job runs inline and a larger
    one in threads. It goes to processes if they would start in less time than threads would lose
    to the GIL, which `work` holds for `gil_share` of its time: leave that 0 to rule them out.

    `split_by_offset` may give a long job other chunks, which our own pool reads for itself.
    """
    with closing(chunks), closing(Progress(workers.progress)) as progress, _reporting_losses():

        def finish(chunk: Chunk, rows: Rows) -> None:
            collect(rows)
            progress.advance(chunk)

        first = next(chunks)
        _keep_buffers()
        remaining: Iterator[Chunk] = chain([first], chunks)
        if workers.executor is not None:
            _run(workers.executor, workers.capacity(), work, remaining, finish)
            return
        seconds = first.seconds / first.share if 0 < first.share < 0.999 else 0
        count = min(workers.limit(), int(seconds / THREAD_SECONDS))
        gil_seconds = seconds * (gil_share(first) if callable(gil_share) else gil_share)
        if count < 2:
            for chunk in remaining:
                finish(chunk, work(chunk))
            return
        in_processes = gil_seconds > 3 * pools.process_start_seconds()
        if in_processes:
            count = min(count, int(seconds / PROCESS_SECONDS))
            remaining = map(Chunk.by_reference, remaining)
        with (pools.process_pool if in_processes else pools.thread_pool)(count) as pool:
            spans = split_by_offset(pool) if split_by_offset and seconds > OFFSET_SECONDS else None
            _run(pool, count, work, spans or remaining, finish)


@cache
def _keep_buffers() -> None:
    """Once glibc's allocator has freed a block of this size, it stops handing each chunk's buffers
    back to the system, only to fault them in again. No page is touched here."""
    bytes(1 << 23)


@contextmanager
def _reporting_losses() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        from concurrent.futures import BrokenExecutor, CancelledError

        if isinstance(error, BrokenExecutor):
            raise SemgaugeError("a worker died, perhaps for lack of memory") from error
        # Dask has its own errors, for a task that kills worker after worker, or a lost scheduler.
        if isinstance(error, CancelledError) or type(error).__module__.startswith("distributed"):
            raise SemgaugeError(f"the workers gave up the job: {error}") from error
        raise


def _run(
    executor: Executor,
    count: int,
    work: Callable[[Chunk], Rows],
    chunks: Iterator[Chunk],
    finish: Callable[[Chunk, Rows], None],
) -> None:
    running: deque[tuple[list[Chunk], Future[list[Rows]]]] = deque()

    def finish_until(left: int) -> None:
        while len(running) > left:
            task, future = running[0]
            for chunk, rows in zip(task, future.result(), strict=True):
                finish(chunk, rows)
            running.popleft()

    faults: list[InputError] = []
    try:
        for task in _tasks(chunks, count, faults.append):
            # Dask would search arguments for tasks of its own, but leaves a function alone.
            running.append((task, executor.submit(partial(_work_through, work, task))))
            finish_until(TASKS_PER_WORKER * count)
        finish_until(0)
    finally:
        for _, future in running:
            future.cancel()
    if faults:  # only now, so that a fault in an earlier chunk comes first, as it does inline
        raise faults[0]


def _tasks(
    chunks: Iterator[Chunk], count: int, report: Callable[[InputError], None]
) -> Iterator[list[Chunk]]:
    """Bundle chunks, since each task costs a wake-up. They shrink, so that all end together."""
    task: list[Chunk] = []
    seconds, size, share_left = 0.0, 0, 1.0
    try:
        for chunk in chunks:
            task.append(chunk)
            seconds, size = seconds + chunk.seconds, size + chunk.held_bytes()
            share_left -= chunk.share
            seconds_left = chunk.seconds / chunk.share * share_left
            if seconds >= min(seconds_left / (3 * count), TASK_SECONDS) or size >= TASK_BYTES:
                yield task
                task, seconds, size = [], 0.0, 0
    except InputError as error:
        report(error)
    if task:
        yield task


def _work_through(work: Callable[[Chunk], Rows], task: list[Chunk]) -> list[Rows]:
    results = []
    for chunk in task:
        pools.poll()
        results.append(work(chunk.loaded()))
    return results
