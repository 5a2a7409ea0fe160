"""Lines up columns of plain text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence


def aligned(rows: Sequence[Sequence[str]], names: int = 1) -> Iterator[str]:
    """The first `names` columns are aligned to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        left = [cell.ljust(width) for cell, width in zip(row[:names], widths, strict=False)]
        right = zip(row[names:], widths[names:], strict=True)
        yield "  ".join(left) + " " + "".join([cell.rjust(width + 2) for cell, width in right])
