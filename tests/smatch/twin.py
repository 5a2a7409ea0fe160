"""Smatch in plain Python: a reader, brute force, and an integer program."""

import re
from collections import Counter
from itertools import permutations

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import dok_array

TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"(?:~[\w.,]+)?|[()/]|:[^\s()":]*|[^\s()":/]+|"')
MARKER = re.compile(r"(?<=.)~[a-zA-Z]?\.?[0-9][0-9,]*$")
PLAIN_ROLES = ("consist-of", "prep-on-behalf-of", "prep-out-of")


class BrokenGraphError(Exception):
    pass


def parse(text):
    """({variable: concept}, [(variable, role, value)]), with the root first."""
    tokens = TOKEN.findall(re.sub(r"(?m)^\s*#.*", "", text))
    tokens = [MARKER.sub("", token) for token in reversed(tokens)]
    concepts, roles = {}, []

    def take(pattern):
        if not tokens or not re.fullmatch(pattern, tokens[-1]):
            raise BrokenGraphError
        return tokens.pop()

    def node():
        take(r"\(")
        variable = take(r'[^()/:"].*')
        take("/")
        if variable in concepts:
            raise BrokenGraphError
        concepts[variable] = take(r'[^()/:"].*|".*"')
        while tokens and tokens[-1] != ")":
            role = take(":.+")[1:]
            roles.append(
                (variable, role, node() if tokens[-1:] == ["("] else take(r'[^()/:"].*|".*"'))
            )
        take(r"\)")
        return variable

    node()
    if tokens:
        raise BrokenGraphError
    return concepts, roles


def label(text, convention):
    if text.startswith('"'):
        text = re.sub(r'\\(["\\])', r"\1", text[1:-1])
    return text.lower().rstrip("_") if convention == "smatch-1.0.4" else text.lower()


def direction(role, convention):
    """(role, is it reversed?)"""
    old, turns = convention == "smatch-1.0.4", 0
    role = role if old else role.lower()
    while re.fullmatch(".+-of", role) and not (old and turns):
        if role in PLAIN_ROLES and convention != "isi":
            break
        role, turns = role[:-3], turns + 1
    if role == "mod" and convention != "isi" and not (old and turns):
        role, turns = "domain", turns + 1
    return label(role, convention), turns % 2 == 1


def triples(text, convention="standard"):
    """A Counter of (label, variables): one variable, or a source and a target."""
    concepts, roles = parse(text)
    root = next(iter(concepts))
    top = label(concepts[root], convention) if convention == "isi" else ""
    found = Counter({(("TOP", top), (root,)): 1})
    found.update((("instance", label(c, convention)), (v,)) for v, c in concepts.items())
    for source, written, value in roles:
        role, backwards = direction(written, convention)
        if convention == "smatch-1.0.4" and value.startswith('"') and re.search(r"\s", value):
            cut = re.match(r'"\s*(\S*)', value)[1]
            value = f'"{cut}' if cut.endswith('"') and value.endswith(cut) else cut
        if value in concepts:
            found[("relation", role), (value, source) if backwards else (source, value)] += 1
        elif not (backwards and convention == "smatch-1.0.4"):
            found[("attribute", role, backwards, label(value, convention)), (source,)] += 1
    return found


def variables(graph):
    return sorted({variable for _, ends in graph for variable in ends})


def agreement(a, b, convention):
    return a * b if convention == "smatch-1.0.4" else min(a, b)


def matches(test, gold, mapping, convention="standard"):
    return sum(
        agreement(count, gold[name, tuple(map(mapping.get, ends))], convention)
        for (name, ends), count in test.items()
    )


def brute_force(test, gold, convention="standard"):
    if len(variables(test)) > len(variables(gold)):
        test, gold = gold, test
    own = variables(test)
    return max(
        matches(test, gold, dict(zip(own, others, strict=True)), convention)
        for others in permutations(variables(gold), len(own))
    )


def integer_program(test, gold, convention="standard"):
    """A variable for each pair of nodes, and one for each pair of triples with the same label."""
    pairs = [(t, g) for t in test for g in gold if t[0] == g[0]]
    candidates = {pair for t, g in pairs for pair in zip(t[1], g[1], strict=True)}
    number = {pair: len(pairs) + i for i, pair in enumerate(sorted(candidates))}
    rows = {}  # each is (the most it may sum to, {variable: factor})
    for (i, k), column in number.items():
        for name in (("test", i), ("gold", k)):
            rows.setdefault(name, (1, {}))[1][column] = 1
    for column, (t, g) in enumerate(pairs):
        for end, pair in enumerate(zip(t[1], g[1], strict=True)):
            for name in (("test", t, end, pair), ("gold", g, end, pair)):
                rows.setdefault(name, (0, {number[pair]: -1}))[1][column] = 1
    size = len(pairs) + len(number)
    matrix = dok_array((len(rows), size))
    for row, (_, factors) in enumerate(rows.values()):
        for column, factor in factors.items():
            matrix[row, column] = factor
    weights = [agreement(test[t], gold[g], convention) for t, g in pairs] + [0] * len(number)
    solution = milp(
        -np.array(weights),
        constraints=LinearConstraint(matrix.tocsr(), ub=[most for most, _ in rows.values()]),
        integrality=np.ones(size),
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    return round(-solution.fun)
