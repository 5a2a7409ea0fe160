"""The rules by which a graph becomes triples. The readers take them as data."""

from enum import IntEnum
from typing import Literal, NamedTuple

ConventionName = Literal["standard", "smatch-1.0.4", "isi", "smatchpp", "generic", "pmb-5"]


class Kind(IntEnum):
    """As in csrc/shared/graph.pxd."""

    INSTANCE = 0  # target: the concept
    ATTRIBUTE = 1  # role, and target: the constant
    REVERSED_ATTRIBUTE = 2  # the same, for a role that runs from the constant to the node
    TOP = 3  # target: the root's concept if it has to agree, else 0
    RELATION = 4  # role, and target: a node


class Convention(NamedTuple):
    name: str
    top: bool = True  # the root has a TOP triple
    top_has_concept: bool = False  # which matches only if the roots' concepts agree
    turns_roles: bool = True  # :x-of is :x reversed
    plain_of_roles: bool = True  # but for :consist-of, :prep-on-behalf-of and :prep-out-of
    mod_is_domain: bool = True  # :mod is :domain reversed
    original_faults: bool = False  # read and count as smatch 1.0.4 does
    any_graph: bool = False  # a node may lack a concept, and a text may hold several trees
    drops_repeats: bool = False  # a repeated triple counts once
    drops_quotes: bool = False  # labels lose their quotes and apostrophes, also inner ones
    depth_in_labels: bool = False  # as the official converter of SBN has it
    #: (concept, role, its source's role, its target's role): such a node is turned into an edge.
    reifications: tuple[tuple[str, str, str, str], ...] = ()


# Those of AMR's reifications that Smatch++ undoes, as its output shows.
_HAVE_91 = (
    "concession condition degree extent frequency instrument li manner mod name ord part polarity "
    "purpose quant subevent value"
)
_REIFICATIONS = (
    *[(f"have-{role}-91", role, "arg1", "arg2") for role in _HAVE_91.split()],
    ("accompany-01", "accompanier", "arg1", "arg0"),
    ("age-01", "age", "arg1", "arg2"),
    ("be-destined-for-91", "destination", "arg1", "arg2"),
    ("be-from-91", "source", "arg1", "arg2"),
    ("be-located-at-91", "location", "arg1", "arg2"),
    ("be-temporally-at-91", "time", "arg1", "arg2"),
    ("benefit-01", "beneficiary", "arg0", "arg1"),
    ("concern-02", "topic", "arg0", "arg1"),
    ("exemplify-01", "example", "arg1", "arg0"),
    ("last-01", "duration", "arg1", "arg2"),
    ("own-01", "poss", "arg1", "arg0"),
)

CONVENTIONS = {
    convention.name: convention
    for convention in (
        Convention("standard"),
        Convention("smatch-1.0.4", original_faults=True),
        Convention("isi", top_has_concept=True, plain_of_roles=False, mod_is_domain=False),
        Convention(
            "smatchpp",
            top_has_concept=True,
            plain_of_roles=False,
            drops_repeats=True,
            drops_quotes=True,
            reifications=_REIFICATIONS,
        ),
        Convention("generic", top=False, turns_roles=False, mod_is_domain=False, any_graph=True),
        Convention("pmb-5", depth_in_labels=True),
    )
}
