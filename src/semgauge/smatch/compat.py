"""The functions of the original smatch module, with their signatures and no state."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from types import ModuleType
from typing import Any

from semgauge._kernels.graphs import MAX_NODES, MAX_TRIPLES
from semgauge.errors import InputError, ItemError
from semgauge.io.blocks import BOM, Block
from semgauge.smatch.api import score
from semgauge.smatch.conventions import Kind
from semgauge.smatch.explanation import Search
from semgauge.smatch.formats import split_by_graphs
from semgauge.smatch.result import warn_unproven
from semgauge.smatch.scoring import score_parts
from semgauge.smatch.settings import DEFAULTS, Settings, make_settings

_Triples = Sequence[Sequence[str]]  # each (role, node, value)

_EXPLAIN = "call smatch.explain(test, gold) to see a pair's mapping and triples"
_LOG = "faults are raised as semgauge.InputError, and nothing is logged; delete this line"
#: The original's module settings, and what to do in place of each.
_SETTINGS = {
    "single_score": "call smatch.score or smatch.score_files, whose f_scores has each pair's F",
    "iteration_num": "the best mapping is proven, so delete this line; or call smatch.score with "
    "solver='hillclimb' and restarts=",
    "pr_flag": "score_amr_pairs always yields precision and recall; delete this line",
    "match_triple_dict": "there is no cache to clear; delete this line",
    "verbose": _EXPLAIN,
    "veryVerbose": _EXPLAIN,
    "ERROR_LOG": _LOG,
    "DEBUG_LOG": _LOG,
}


class StatelessModule(ModuleType):
    """The type of `semgauge.smatch`, so that a setting of the original is not ignored."""

    def __setattr__(self, name: str, value: object) -> None:
        refuse_setting(name)
        super().__setattr__(name, value)


def refuse_setting(name: str) -> None:
    if name in _SETTINGS:
        raise AttributeError(f"semgauge.smatch has no setting {name}: {_SETTINGS[name]}")


def score_amr_pairs(
    f1: Iterable[str],
    f2: Iterable[str],
    justinstance: bool = False,
    justattribute: bool = False,
    justrelation: bool = False,
) -> Iterator[tuple[float, float, float]]:
    """Score two open files of graphs, as the original's function of this name does.

    Args:
        f1: The test graphs: an open file, or a list of lines.
        f2: The gold graphs, likewise.
        justinstance: Count only the triples that give a node its concept.
        justattribute: Count only the triples that give a node a constant, and TOP.
        justrelation: Count only the triples that join two nodes.

    Yields:
        The corpus (precision, recall, F), once.

    Raises:
        InputError: A graph is broken, or the files do not pair up.

    Examples:
        >>> list(score_amr_pairs(["(b / boy)"], ["(g / girl)"]))
        [(0.5, 0.5, 0.5)]
    """
    result = score_parts(
        {**(score.__kwdefaults__ or {}), **locals()}, _block("f1", f1), _block("f2", f2)
    )
    yield result.precision, result.recall, result.f1


def get_amr_match(
    cur_amr1: str,
    cur_amr2: str,
    sent_num: int = 1,
    justinstance: bool = False,
    justattribute: bool = False,
    justrelation: bool = False,
) -> tuple[int, int, int]:
    """Count the triples of one pair, as the original's function of this name does.

    Args:
        cur_amr1: The test graph, in PENMAN notation.
        cur_amr2: The gold graph.
        sent_num: The pair's number, for messages. The other options are `score_amr_pairs`'s.

    Returns:
        The numbers of matched, test and gold triples.

    Raises:
        InputError: A graph is broken.

    Examples:
        >>> get_amr_match("(b / boy :quant 2)", "(x / boy)")
        (2, 3, 2)
    """
    settings = DEFAULTS
    if justinstance or justattribute or justrelation:
        settings = make_settings(
            justinstance=justinstance, justattribute=justattribute, justrelation=justrelation
        )
    reader = settings.reader()
    reader.read_strings((cur_amr1, cur_amr2))
    for side, _, cause, _ in reader.problems:
        raise InputError(cause, f"cur_amr{side + 1} of pair {sent_num}")
    return _align(settings, reader.arrays(), None)


def get_best_match(
    instance1: _Triples,
    attribute1: _Triples,
    relation1: _Triples,
    instance2: _Triples,
    attribute2: _Triples,
    relation2: _Triples,
    prefix1: str,
    prefix2: str,
    doinstance: bool = True,
    doattribute: bool = True,
    dorelation: bool = True,
) -> tuple[list[int], int]:
    """Align two graphs given as triples, as the original's function of this name does.

    Args:
        instance1: The test graph's ("instance", node, concept) triples, one for each node in order.
        attribute1: Its (role, node, constant) triples.
        relation1: Its (role, node, node) triples.
        instance2: With `attribute2` and `relation2`, the same for the gold graph.
        prefix1: With "a", the test graph's nodes are named a0, a1 and so on.
        prefix2: The same for the gold graph.
        doinstance: With `doattribute` and `dorelation`, whether that kind of triple counts.

    Returns:
        The best mapping, as a gold node or -1 for each test node, and how many triples it matches.

    Raises:
        InputError: A triple names an unknown node, or a graph is past a limit.

    Examples:
        >>> test, gold = [("instance", "a0", "boy")], [("instance", "b0", "boy")]
        >>> get_best_match(test, [], [], gold, [], [], "a", "b")
        ([0], 1)
    """
    from unicodedata import normalize

    labels: dict[str, int] = {}
    rows: list[tuple[int, int, int, int]] = []
    extents = array("q")

    def label(text: str) -> int:
        # The original's reader marks a quoted constant with a trailing underscore.
        return labels.setdefault(normalize("NFC", str(text).lower()).rstrip("_"), len(labels) + 1)

    for prefix, instances, attributes, relations in (
        (prefix1, instance1, attribute1, relation1),
        (prefix2, instance2, attribute2, relation2),
    ):
        nodes, first = {f"{prefix}{i}": i for i in range(len(instances))}, len(rows)
        try:
            for kind, wanted, triples in (
                (Kind.INSTANCE, doinstance, instances),
                (Kind.ATTRIBUTE, doattribute, attributes),
                (Kind.RELATION, dorelation, relations),
            ):
                target = nodes.__getitem__ if kind == Kind.RELATION else label
                if wanted:
                    rows += [(kind, nodes[s], label(role), target(t)) for role, s, t in triples]
        except KeyError as error:
            expected = f"{prefix}0 to {prefix}{len(nodes) - 1}"
            raise InputError(f"expected nodes from {expected}, but found {error}") from None
        if len(nodes) > MAX_NODES or len(rows) - first > MAX_TRIPLES:
            limits = f"{MAX_NODES:,} nodes or {MAX_TRIPLES:,} triples"
            raise InputError(f"the graph is past the limit of {limits}")
        extents.extend((first, len(rows) - first, 0, len(nodes)))
    searches: list[Search] = []
    table = array("i", chain.from_iterable(rows))
    matched, _, _ = _align(DEFAULTS, (table, extents), searches)
    return searches[0][0], matched


def _align(settings: Settings, graphs: Any, searches: list[Search] | None) -> tuple[int, int, int]:
    triples, extents = graphs
    try:
        counts = settings.aligner().align(triples, extents, None, searches)
    except ItemError as error:
        raise InputError(error.cause) from None
    [matched], [test], [gold], [bound] = counts
    if matched < bound:
        warn_unproven(1, 1, f"from {matched} to {bound} triples match")
    return matched, test, gold


def _block(name: str, lines: Iterable[str]) -> Block:
    if isinstance(lines, str):
        raise InputError("expected an open file or a list of lines; score_files takes paths", name)
    encoded = [
        line.encode("utf-8", "surrogatepass") if isinstance(line, str) else line for line in lines
    ]
    data = b"".join([line.rstrip(b"\r\n") + b"\n" for line in encoded]).removeprefix(BOM)
    starts, line_numbers = split_by_graphs(data, 1, True)
    return Block(str(getattr(lines, "name", name)), data, starts, line_numbers)
