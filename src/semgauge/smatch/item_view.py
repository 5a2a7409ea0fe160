"""How the page shows a pair of graphs, and a system's commonest errors."""

from __future__ import annotations

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator

from semgauge.report.markup import more, tag
from semgauge.report.text import shortened
from semgauge.smatch.explanation import Explanation, Triple

_INSTANCE, _TOP = ":instance", ":TOP"
_MOST_LINES, _DEEPEST = 150, 14

Marked = dict[Triple, str]  # each triple of a graph: "matched", "missing" or "surplus"
Branch = tuple[Triple, bool]  # and whether it is written from its target, with "-of"


def pair_view(explanation: Explanation) -> dict[str, str]:
    """Both graphs in indented PENMAN, with the labels as they were compared."""
    matched, missing, surplus = explanation.matched, explanation.missing, explanation.surplus
    output = dict.fromkeys(matched, "matched") | dict.fromkeys(surplus, "surplus")
    fault = explanation.fault
    return {
        f"gold: {len(matched)} matched, {len(missing)} missing": _penman(_gold(explanation)),
        f"output: {len(matched)} matched, {len(surplus)} surplus": (
            tag("p", shortened(f"broken: {fault}", 300), "quiet") if fault else _penman(output)
        ),
    }


def concepts(explanation: Explanation) -> str:
    """The gold graph's, to name a pair that has no id and no sentence."""
    return " ".join(target for _, role, target in _gold(explanation) if role == _INSTANCE)


def count_errors(explanations: Iterable[Explanation]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = {
        f"{parts} {verb}": Counter()
        for parts in ("concepts", "roles")
        for verb in ("missed", "added")
    }
    for explanation in explanations:
        for verb, triples in (("missed", explanation.missing), ("added", explanation.surplus)):
            for _, role, target in triples:
                if role == _INSTANCE:
                    counts[f"concepts {verb}"][target] += 1
                elif role != _TOP:
                    counts[f"roles {verb}"][
                        ":mod, :domain" if role == ":domain" else _spelled(role)
                    ] += 1
    return counts


def _gold(explanation: Explanation) -> Marked:
    names = explanation.mapping
    matched = [
        (names[source], role, target if role in (_INSTANCE, _TOP) else names.get(target, target))
        for source, role, target in explanation.matched
    ]
    return dict.fromkeys(matched, "matched") | dict.fromkeys(explanation.missing, "missing")


def _penman(graph: Marked) -> str:
    lines = list(_lines(graph))
    if not lines:
        return tag("p", "(empty)", "quiet")
    shown = [piece for line in lines[:_MOST_LINES] for piece in (*line, "\n")]
    return tag("pre", [*shown[:-1], more(len(lines) - _MOST_LINES)])


def _lines(graph: Marked) -> Iterator[list[str]]:
    """The tree is walked with a stack, since a document's graph can be very deep."""
    instances = {triple[0]: triple for triple in graph if triple[1] == _INSTANCE}
    tops = {triple[0]: triple for triple in graph if triple[1] == _TOP}
    roots, branches, parents = _tree(graph, [*tops, *instances])

    def marked(text: str, triple: Triple | None) -> str:
        return tag("span", shortened(text, 60), graph[triple] if triple else "")

    def opening(node: str) -> list[str]:
        instance = instances.get(node)
        return ["(", marked(f"{node} / {instance[2]}" if instance else node, instance)]

    for root in roots:
        line = opening(root)
        if root in tops and graph[tops[root]] != "matched":
            line = [marked("top", tops[root]), " ", *line]
        stack = [iter(branches[root])]
        while stack:
            if (branch := next(stack[-1], None)) is None:
                stack.pop()
                line.append(")")
                continue
            yield line
            triple, is_inverted = branch
            role, node = _spelled(triple[1] + "-of" * is_inverted), triple[0 if is_inverted else 2]
            line = ["   " * min(len(stack), _DEEPEST)]
            if parents.get(node) == triple:
                line += [marked(role, triple), " ", *opening(node)]
                stack.append(iter(branches[node]))
            else:
                line.append(marked(f"{role} {node}", triple))
        yield line


def _tree(
    graph: Marked, starts: list[str]
) -> tuple[list[str], dict[str, list[Branch]], dict[str, Triple | None]]:
    """The roots, each node's branches, and the edge under which each node is written out.

    An edge is inverted only if no other leads to its source. Branches are sorted, so that the
    two graphs of a pair can be read side by side.
    """
    edges = sorted((x for x in graph if x[1] not in (_INSTANCE, _TOP)), key=lambda x: x[1:])
    nodes = dict.fromkeys([*starts, *[edge[0] for edge in edges]])
    leaving, arriving = defaultdict(list), defaultdict(list)
    for edge in edges:
        leaving[edge[0]].append(edge)
        arriving[edge[2]].append(edge)
    roots: list[str] = []
    branches: dict[str, list[Branch]] = defaultdict(list)
    parents: dict[str, Triple | None] = {}
    for root in (node for node in nodes if node not in parents):
        roots.append(root)
        parents[root] = None
        ahead, behind = deque([root]), deque[Triple]()
        while ahead or behind:
            if not ahead:
                source, _, target = edge = behind.popleft()
                if source not in parents:
                    branches[target].append((edge, True))
                    parents[source] = edge
                    ahead.append(source)
                continue
            behind += arriving[node := ahead.popleft()]
            for edge in (x for x in leaving[node] if x != parents[node]):
                branches[node].append((edge, False))
                if edge[2] in nodes and edge[2] not in parents:
                    parents[edge[2]] = edge
                    ahead.append(edge[2])
    return roots, branches, parents


def _spelled(role: str) -> str:
    """Roles are compared in lower case, and :mod as :domain-of, but are not known so."""
    return ":mod" if role == ":domain-of" else re.sub(r"^:arg(?=\d)", ":ARG", role)
