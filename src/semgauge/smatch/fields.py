"""The `::` fields of graphs, such as `id` for `# ::id`.

A chunk's values are packed in one string, with a line for each graph, which is empty if the graph
lacks the field. A string for each would take most of a long job's memory, and of the time that its
workers cannot share.
"""

from collections.abc import Iterable

from semgauge._kernels.graphs import block_field, string_field
from semgauge.io.blocks import Block
from semgauge.run.chunks import Items, Part

Sides = tuple[list[str], list[str]]  # the test graphs' and the gold graphs' values, chunk by chunk


def packed(part: Part, name: str) -> str:
    marker = b"::" + name.encode()
    if isinstance(part, Block):
        return block_field(part.read(), part.starts, marker)
    values = [
        (string_field(graph, marker) if "::" in graph else "")
        if isinstance(graph, str)
        else _line(getattr(graph, "metadata", {}).get(name))
        for graph in part.values
    ]
    if hasattr(part, "places") and name in ("id", "snt"):
        values = [
            _line(getattr(x, name)) or own for x, own in zip(part.places, values, strict=True)
        ]
    return "\n".join(values) + "\n" if values else ""


def are_bare(parts: Iterable[Part]) -> bool:
    """Whether all are strings with no field, as in a training loop."""
    for part in parts:
        if type(part) is not Items:
            return False
        for graph in part.values:
            if type(graph) is not str or "::" in graph:
                return False
    return True


def has_gaps(values: str) -> bool:
    return values[0] == "\n" or "\n\n" in values


def is_absent(pieces: Iterable[str]) -> bool:
    return all(map(str.isspace, pieces))


def unpacked(pieces: Iterable[str]) -> list[str]:
    return "".join(pieces).split("\n")[:-1]


def of_pairs(sides: Sides) -> tuple[str | None, ...]:
    """Each pair's value: the gold graph's, else the test graph's, else None."""
    tests, golds = map(unpacked, sides)
    return tuple([gold or test or None for test, gold in zip(tests, golds, strict=True)])


def composed(text: str) -> str:
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize("NFC", text)


def _line(value: object) -> str:
    """No field of a comment has a line break, but one from JSON or a `penman.Graph` may."""
    return "" if value is None else str(value).replace("\n", " ")
