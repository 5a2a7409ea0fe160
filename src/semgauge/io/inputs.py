"""Opens an input, which may be a file, a `.gz` file or a pipe, and reads bytes within limits."""

import io
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import IO, NamedTuple, cast

from semgauge.errors import InputError

FilePath = str | os.PathLike[str]

MAX_BLANK_BYTES = 1 << 24
_PIECE_BYTES = 1 << 19


# The current command's files, and what each is to it.
_opened: ContextVar[dict[tuple[int, int], str] | None] = ContextVar("opened", default=None)

Stamp = tuple[int, int, int]  # a file's inode, size and time of change


class Origin(NamedTuple):
    """Where a block's data lies, unchanged, in a file that other processes can open."""

    path: str
    stamp: Stamp
    offset: int

    @contextmanager
    def opened(self, source: str) -> Iterator[io.BufferedReader]:
        with _reporting(source), open(self.path, "rb") as file:
            file.seek(self.offset)
            yield file
            check_unchanged(file, self.stamp, source)

    def read(self, size: int, source: str) -> bytes:
        with self.opened(source) as file:
            return file.read(size)


def stamp_of(file: IO[bytes] | str) -> Stamp:
    status = os.stat(file if isinstance(file, str) else file.fileno())
    return status.st_ino, status.st_size, status.st_mtime_ns


def check_unchanged(file: IO[bytes], stamp: Stamp, source: str) -> None:
    if stamp_of(file) != stamp:
        raise InputError("the file changed while it was being read", source)


@contextmanager
def tracking_inputs() -> Iterator[None]:
    """Within this, no file that is read can be overwritten."""
    token = _opened.set({})
    try:
        yield
    finally:
        _opened.reset(token)


def protect_input(path: FilePath, role: str = "input") -> None:
    """`open_input` does this by itself. It is for files that a library opens."""
    if (opened := _opened.get()) is not None:
        with suppress(OSError, ValueError):
            status = os.stat(sys.stdin.fileno() if path == "-" else path)
            opened[status.st_dev, status.st_ino] = role


def role_in_command(path: FilePath) -> str | None:
    status = os.stat(path)
    return (_opened.get() or {}).get((status.st_dev, status.st_ino))


def source_name(path: FilePath) -> str:
    text = path_text(path)
    return "standard input" if path == "-" else text


def path_text(path: FilePath) -> str:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file, but found a {type(path).__name__}")
    return os.fspath(path)


def past_limit(
    what: str, limit: int, unit: str, source: str, line: int | None = None
) -> InputError:
    """A limit whose unit is "bytes" is given in MB, if it has that many."""
    amount = f"{limit >> 20:,} MB" if unit == "bytes" and limit >> 20 else f"{limit:,} {unit}"
    return InputError(f"{what} is past the limit of {amount}", source, line)


def guarded_read(file: IO[bytes], source: str) -> Callable[[int], bytes]:
    """`file.read`, which refuses endless blank lines: no limit on items would see those."""
    blank = 0

    def read(size: int) -> bytes:
        nonlocal blank
        data = file.read(size)
        blank = blank + len(data) if data.isspace() else 0
        if blank > MAX_BLANK_BYTES:
            raise past_limit("a run of blank lines or spaces", MAX_BLANK_BYTES, "bytes", source)
        return data

    return read


@contextmanager
def open_input(path: FilePath) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """A file, a `.gz` file or a pipe ("-" is standard input): its content, and its raw bytes."""
    source = source_name(path)
    if path == "-" and sys.stdin is None:
        raise InputError("it is closed", source)
    protect_input(path)
    with _reporting(source), ExitStack() as stack:
        raw = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        if source.lower().endswith(".gz"):
            import gzip

            yield cast(IO[bytes], stack.enter_context(gzip.open(raw))), raw
        else:
            yield raw, raw


def read_bytes(path: FilePath, limit: int) -> bytes:
    source = source_name(path)
    with open_input(path) as (file, raw):
        if path != "-" and file is raw and (size := regular_size(raw)):
            if size > limit:
                raise past_limit("the file", limit, "bytes", source)
            return file.read(size)
        return join_within(
            iter(partial(guarded_read(file, source), _PIECE_BYTES), b""), limit, source
        )


def join_within(pieces: Iterable[bytes], limit: int, source: str) -> bytes:
    whole = io.BytesIO()  # which, unlike bytes.join, never holds the data twice
    for piece in pieces:
        if whole.tell() + len(piece) > limit:
            raise past_limit("the file", limit, "bytes", source)
        whole.write(piece)
    return whole.getvalue()


def regular_size(file: IO[bytes]) -> int:
    status = os.fstat(file.fileno())
    return status.st_size if stat.S_ISREG(status.st_mode) else 0


def shareable_path(path: str) -> str | None:
    """The name by which any process can read the same text, if it is a plain file with some."""
    real = os.path.realpath(path)  # names such as /dev/stdin mean something else in another
    if path == "-" or path.lower().endswith(".gz") or real.startswith("/dev/fd/"):
        return None
    return real if os.path.isfile(real) and os.path.getsize(real) else None


@contextmanager
def _reporting(source: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read the file: {cause}", source) from None
