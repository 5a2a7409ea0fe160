"""Bounds the lines of a table, before they become Python objects."""

from __future__ import annotations

from semgauge._kernels.lines import with_line_feeds
from semgauge.io.inputs import past_limit


def short_lines(
    data: bytes, source: str, max_lines: int, max_line_bytes: int, first_line: int = 1
) -> bytes:
    """The data with LF for its line ends."""
    data, start = with_line_feeds(data), 0
    while len(data) - start > max_line_bytes:  # a stride of the limit at a time
        if (end := data.rfind(b"\n", start, start + max_line_bytes + 1)) < 0:
            line = data.count(b"\n", 0, start) + first_line
            raise past_limit("the line", max_line_bytes, "bytes", source, line)
        start = end + 1
    if len(data) > max_lines and data.count(b"\n") > max_lines:
        raise past_limit("the file", max_lines, "lines", source)
    return data
