"""The one driver: from a job's chunks of input to a result for each system."""

from collections.abc import Container, Generator
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

from semgauge.errors import InputError
from semgauge.options import check_selection
from semgauge.run.archive import Archive, KeptInput
from semgauge.run.chunks import MIN_CHUNK_SECONDS, Chunk
from semgauge.run.parallel import GilShare, SplitByOffset, Workers, fan_out

Scored_co = TypeVar("Scored_co", covariant=True)

LISTED_FAULTS = 10


class Rows(NamedTuple):
    """What a chunk gives. Those of a job's chunks are put together by `joined`."""

    systems: tuple[Any, ...]  # each has `columns` of numbers, and `explanations` by index
    gold_digest: int = 0
    gold: tuple[Any, ...] = ()  # whatever else the results need to know of the gold items
    faults: tuple[InputError, ...] = ()  # if there are any, nothing was scored
    forgiven: InputError | None = None  # the first fault that the user chose to let pass


class Job(Protocol[Scored_co]):
    """A metric with its settings. It is sent to the workers."""

    def score_chunk(self, chunk: Chunk) -> Rows: ...

    def result(self, rows: Rows, system: int, kept: KeptInput | None) -> Scored_co: ...


def run_job(
    job: Job[Scored_co],
    chunks: Chunk | Generator[Chunk, None, None],
    workers: Workers,
    explained: Container[int] = (),
    keep_input: bool = False,
    gil_share: GilShare = 0.0,
    split_by_offset: SplitByOffset | None = None,
) -> list[Scored_co]:
    """`chunks` is a stream of them, or the whole input as one. See `fan_out` for the last two."""
    if isinstance(chunks, Chunk):
        is_small = chunks.size == 1 or chunks.seconds < MIN_CHUNK_SECONDS
        if is_small and workers.executor is None and not (explained or keep_input):
            if workers.n_jobs is not None:
                workers.limit()  # which checks it
            rows = job.score_chunk(chunks)  # fan-out would cost more than the items do
            if rows.faults:
                raise combined(rows.faults, len(rows.faults))
            return [job.result(rows, 0, None)]
        chunks = chunks.divided()
    archive = Archive() if keep_input else None
    total = _Total()
    try:
        chunks = total.watch(archive.watch(chunks) if archive else chunks)
        work = partial(_score, job, explained)
        fan_out(work, chunks, total.add, workers, gil_share, None if archive else split_by_offset)
    except InputError as error:
        raise total.error(error) from None
    if total.faults:
        raise total.error()
    rows = total.rows
    check_selection(explained, len(rows.systems[0].columns[0]))
    explain = partial(_explain, job)
    return [
        job.result(rows, system, KeptInput(archive, explain, system) if archive else None)
        for system in range(len(rows.systems))
    ]


def joined(earlier: Any, later: Any) -> Any:
    """Lists and arrays run on, digests add up, and tuples and dicts join member by member."""
    if isinstance(earlier, tuple):
        return getattr(earlier, "_make", tuple)(map(joined, earlier, later))
    if isinstance(earlier, dict):
        for key, value in later.items():
            earlier[key] = joined(earlier[key], value) if key in earlier else value
        return earlier
    earlier += later
    return earlier


def combined(faults: tuple[InputError, ...], count: int) -> InputError:
    """One error that lists the first few of `count` faults."""
    first, *others = faults[:LISTED_FAULTS]
    lines = [first.cause, *map(str, others), f"{count:,} broken items in all"]
    return first if count == 1 else InputError("\n".join(lines), first.source, first.line)


class _Total:
    def __init__(self) -> None:
        self.rows = Rows(())
        self.faults: tuple[InputError, ...] = ()
        self._fault_count = 0
        self._forgiven: InputError | None = None

    def watch(self, chunks: Generator[Chunk, None, None]) -> Generator[Chunk, None, None]:
        """Once an item has proved broken, the rest are only searched for more."""
        with closing(chunks):
            for chunk in chunks:
                yield chunk._replace(check_only=True) if self.faults else chunk

    def add(self, rows: Rows) -> None:
        self.faults = (self.faults + rows.faults)[:LISTED_FAULTS]
        self._fault_count += len(rows.faults)
        self._forgiven = self._forgiven or rows.forgiven
        if not self.faults:
            self.rows = Rows(*joined(self.rows[:3], rows[:3])) if self.rows.systems else rows

    def error(self, further: InputError | None = None) -> InputError:
        """A `further` error, such as unequal counts, may well follow from the broken items."""
        if self.faults or further is None:
            first, more = combined(self.faults, self._fault_count), further
        else:
            first, more = further, self._forgiven
        why = "" if self.faults else "The first broken item may be why: "
        cause = f"{first.cause}\n{why}{more}" if more else first.cause
        return InputError(cause, first.source, first.line)


def _score(job: Job[Any], explained: Container[int], chunk: Chunk) -> Rows:
    indices = range(chunk.first, chunk.first + chunk.size) if explained else ()
    return job.score_chunk(chunk._replace(explained=[i for i in indices if i in explained]))


def _explain(job: Job[Any], chunk: Chunk) -> Any:
    rows = _score(job, range(chunk.first, chunk.first + chunk.size), chunk)
    if rows.faults:
        raise rows.faults[0]
    return rows.systems[0]
