"""The table of formats: how a file is cut into items, and which reader makes triples of them."""

from array import array
from collections.abc import Sequence
from typing import Literal, NamedTuple

from semgauge._kernels.graphs import GraphReader, PenmanReader, SbnReader, graph_starts
from semgauge.io.blocks import Offsets, Splitter, split_lines

FormatName = Literal["penman", "lines", "sbn", "umr"]


def split_by_graphs(data: bytes, first_line: int, is_last: bool) -> tuple[Offsets, Sequence[int]]:
    """Each graph starts a record, whether it has a header or not."""
    return graph_starts(data, first_line, is_last, False)


def split_by_headers(data: bytes, first_line: int, is_last: bool) -> tuple[Offsets, Sequence[int]]:
    """A record that has a header runs to the next header, whatever it holds."""
    return graph_starts(data, first_line, is_last, True)


def split_nowhere(data: bytes, first_line: int, is_last: bool) -> tuple[Offsets, Sequence[int]]:
    """The whole file is one item."""
    starts = array("q", [0, len(data)] if is_last and data else [0])
    return starts, [first_line] * len(starts)


def _split_sbn(data: bytes, first_line: int, is_last: bool) -> tuple[Offsets, Sequence[int]]:
    is_document = first_line == 1 and data.startswith(b"%%%")
    return (split_nowhere if is_document else split_lines)(data, first_line, is_last)


class Format(NamedTuple):
    notation: str
    split_test: Splitter
    split_gold: Splitter
    ending: str | None = None  # of the names of files that are taken for it
    reader: type[GraphReader] = PenmanReader
    conventions: tuple[str, ...] = ("standard", "smatch-1.0.4", "isi", "smatchpp", "generic")
    #: What the start of a graph looks like. A test file that has none is refused.
    graph_start: str = r"(?m)^[ \t]*\(|\(\s*[^\s()/]+\s*/"
    on_error: str = "raise"
    macro: bool = False  # its main score is the macro F


FORMATS = {
    "penman": Format("penman", split_by_headers, split_by_graphs),
    # Gold graphs are sound, so they may be on one line or on several.
    "lines": Format("penman", split_lines, split_by_graphs),
    "sbn": Format(
        "sbn",
        _split_sbn,
        _split_sbn,
        ending=".sbn",
        reader=SbnReader,
        conventions=("standard", "pmb-5"),
        graph_start=r"\S\.[nvarx]\.[0-9]",
        on_error="zero",
        macro=True,
    ),
    "umr": Format("umr", split_nowhere, split_nowhere, ending=".umr"),
}
