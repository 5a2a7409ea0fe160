"""Small graphs with few labels, so that ties, repeats, loops and parallel edges are common."""

from collections import Counter

from hypothesis import strategies as st

from semgauge.smatch.conventions import Kind
from semgauge.smatch.graphs import graphs_of
from semgauge.smatch.settings import make_settings
from tests.generate import penman_text

CONVENTIONS = st.sampled_from(["standard", "smatch-1.0.4", "isi"])
CONCEPTS = ["a", "b", "A", "a_", "É", "é", "b~e.1", '"a"', "a-very-long-concept-01"]
ROLES = ["r", "r", "s", "R", "r-of", "r-OF", "r-of-of", "mod", "mod-of", "domain", "r~2", "-of"]
ROLES += ["consist-of", "consist-of-of", "consist"]
CONSTANTS = [
    "-",
    "4",
    '"4"',
    '"v0"',
    '"a b"',
    '"v0 b"',
    '" a"',
    '"q\\"(:"',
    '"a"~e.1,2',
    "V0",
    '""',
]


@st.composite
def graphs(draw, most_nodes=5):
    size = draw(st.integers(1, most_nodes))
    nodes = st.integers(0, size - 1)
    concepts = st.sampled_from(CONCEPTS[: draw(st.integers(1, len(CONCEPTS)))])
    roles = st.sampled_from(ROLES[: draw(st.integers(1, len(ROLES)))])
    edges = [(draw(st.integers(0, node - 1)), draw(roles), node) for node in range(1, size)]
    edges += draw(st.lists(st.tuples(nodes, roles, nodes), max_size=6))
    attributes = st.lists(st.tuples(roles, st.sampled_from(CONSTANTS)), max_size=3)
    labels = [
        " ".join([draw(concepts), *[f":{role} {value}" for role, value in draw(attributes)]])
        for _ in range(size)
    ]
    return penman_text((labels, edges))


def read_triples(text, convention, is_gold=False, **options):
    """The kernel's triples in the twin's form, or None for a broken graph."""
    reader = make_settings(convention=convention, **options).reader()
    reader.is_gold = is_gold
    reader.read_strings([text])
    if reader.problems:
        return None
    rows, names, labels, _ = graphs_of(reader)(0)
    found = Counter()
    for kind, source, role, target in rows:
        if kind == Kind.RELATION:
            found[("relation", labels[role]), (names[source], names[target])] += 1
        elif kind in (Kind.INSTANCE, Kind.TOP):
            found[
                ("TOP" if kind == Kind.TOP else "instance", labels[target]), (names[source],)
            ] += 1
        else:
            backwards = kind == Kind.REVERSED_ATTRIBUTE
            found[("attribute", labels[role], backwards, labels[target]), (names[source],)] += 1
    return found
