"""Finds the items of plain files side by side, so that the coordinating process never reads them.

An item may take several lines, so where one starts depends on the text before it. Each worker
starts to cut a little before its stretch of the file, and soon falls into step. That is proven if
its first item starts just where the last one of the stretch before ends.
"""

from __future__ import annotations

import os
from array import array
from bisect import bisect_left
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import closing
from itertools import islice, pairwise, takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

from semgauge._kernels.lines import shifted
from semgauge.io.blocks import BOM, Block, Offsets, Splitter
from semgauge.io.inputs import FilePath, Origin, shareable_path, stamp_of
from semgauge.run.chunks import Stream

if TYPE_CHECKING:
    from concurrent.futures import Executor


STRETCH_BYTES = 1 << 23
MARGIN_BYTES = 1 << 16  # read on either side of a stretch


class _Items(NamedTuple):
    """Those that start in a stretch, and the place after the last."""

    starts: Offsets  # in the file
    lines: Offsets  # counted from the first of them


def surveyed_streams(
    files: Sequence[tuple[FilePath, Splitter]], executor: Executor
) -> list[Stream] | None:
    """Blocks that hold no data yet; or None, unless all are plain files of equally many items.

    Whatever is odd about a file is left to `read_blocks`, which knows the rules and the messages.
    """
    starts = []
    for given, _ in files:
        if not (path := shareable_path(os.fspath(given))):
            return None
        starts.append(Origin(path, stamp_of(path), 0))
    offsets = [range(0, start.stamp[1], STRETCH_BYTES) for start in starts]
    tasks = [
        (start._replace(offset=offset), split)
        for start, own, (_, split) in zip(starts, offsets, files, strict=True)
        for offset in own
    ]
    streams, counts = [], set()
    with closing(executor.map(_survey, *zip(*tasks, strict=True))) as found:  # type: ignore[type-var]
        for start, own, (given, _) in zip(starts, offsets, files, strict=True):
            stretches: deque[Any] = deque(takewhile(bool, islice(found, len(own))))
            in_step = all(a.starts[-1] == b.starts[0] for a, b in pairwise(stretches))
            if len(stretches) < len(own) or not in_step:
                return None
            counts.add(sum(len(items.starts) - 1 for items in stretches))
            source = os.fspath(given)
            streams.append(Stream(source, _blocks(source, start, stretches)))
    return streams if len(counts) == 1 else None


def _survey(stretch: Origin, split: Splitter) -> _Items | None:
    """None if the text has a CR, or if the last item runs on past the margin."""
    size, stop = stretch.stamp[1], stretch.offset + STRETCH_BYTES
    first = max(stretch.offset - MARGIN_BYTES, 0)
    data = stretch._replace(offset=first).read(stop + MARGIN_BYTES - first, stretch.path)
    if b"\r" in data:
        return None
    is_first, is_last = first == 0, first + len(data) == size
    if is_first and data.startswith(BOM):
        data, first = data[len(BOM) :], len(BOM)
    if is_last and not data.endswith(b"\n"):
        data += b"\n"
    starts, lines = split(data, 1 if is_first else 2, is_last)
    if first + starts[-1] < stop and not is_last:
        return None
    # The comments at a file's end may fill its last stretch, and are no item.
    low = bisect_left(starts, stretch.offset - first, hi=len(starts) - 1)
    high = len(starts) if stop >= size else bisect_left(starts, stop - first) + 1
    return _Items(
        shifted(starts[low:high], first), shifted(array("q", lines[low:high]), -lines[low])
    )


def _blocks(source: str, start: Origin, stretches: deque[_Items]) -> Generator[Block, None, None]:
    line = 1
    while stretches:
        starts, lines = stretches.popleft()
        if len(starts) > 1:
            yield Block(source, b"", starts, shifted(lines, line), start, 1 / start.stamp[1])
        line += lines[-1]
