"""The conventions of Smatch, and every option that affects a score."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple, get_args

from semgauge._kernels.graphs import GraphReader
from semgauge._kernels.solver import Aligner
from semgauge.errors import InputError
from semgauge.options import one_of, whole_number
from semgauge.results.result import make_signature
from semgauge.run.pools import poll
from semgauge.smatch.graphs import Kind

ConventionName = Literal["standard", "smatch-1.0.4", "isi"]
Solver = Literal["exact", "hillclimb"]
OnError = Literal["raise", "zero"]

DEFAULT_BUDGET = 40_000
SOLVERS, ON_ERROR = get_args(Solver), get_args(OnError)
_KINDS = {
    "all": sum(1 << kind for kind in Kind),
    "instance": 1 << Kind.INSTANCE,
    "attribute": 1 << Kind.ATTRIBUTE | 1 << Kind.REVERSED_ATTRIBUTE | 1 << Kind.TOP,
    "relation": 1 << Kind.RELATION,
}


class Convention(NamedTuple):
    name: str
    original_faults: bool  # reads and counts as smatch 1.0.4 does
    role_exceptions: bool  # :mod is :domain reversed, and three roles in -of are plain
    top_has_concept: bool


CONVENTIONS = {
    "standard": Convention("standard", False, True, False),
    "smatch-1.0.4": Convention("smatch-1.0.4", True, True, False),
    "isi": Convention("isi", False, False, True),
}


class Settings(NamedTuple):
    convention: Convention
    solver: str
    restarts: int
    budget: int
    seed: int
    triples: str  # the kind that counts, or "all"

    def reader(self) -> GraphReader:
        _, original_faults, role_exceptions, top_has_concept = self.convention
        return GraphReader(original_faults, role_exceptions, top_has_concept, _KINDS[self.triples])

    def aligner(self) -> Aligner:
        multiplies = self.convention.original_faults
        return Aligner(
            self.solver == "exact", self.restarts, self.budget, self.seed, multiplies, poll
        )

    @lru_cache(16)  # noqa: B019 (settings are a few plain values)
    def signature(self, on_error: str = "raise") -> str:
        budget = {"budget": self.budget} if self.solver == "exact" else {}
        return make_signature(
            "smatch",
            {
                "convention": self.convention.name,
                "triples": self.triples,
                "solver": self.solver,
                **budget,
                "restarts": self.restarts,
                "seed": self.seed,
                "on_error": on_error,
            },
        )

    def pair_seconds(self, test_nodes: float, gold_nodes: float) -> float:
        """Roughly how long a pair of graphs takes."""
        nodes, candidates = test_nodes + gold_nodes + 2, test_nodes * gold_nodes
        if self.solver == "exact":
            return 1e-7 * nodes + 3e-8 * candidates
        return (self.restarts + 3) * (4e-8 * nodes + 1e-9 * candidates)


def make_settings(
    *,
    convention: str = "standard",
    solver: str = "exact",
    restarts: int = 4,
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
    justinstance: bool = False,
    justattribute: bool = False,
    justrelation: bool = False,
) -> Settings:
    triples = "all"
    if justinstance or justattribute or justrelation:
        if bool(justinstance) + bool(justattribute) + bool(justrelation) > 1:
            raise InputError("choose only one of justinstance, justattribute and justrelation")
        triples = "instance" if justinstance else "attribute" if justattribute else "relation"
    return Settings(
        CONVENTIONS[one_of("convention", convention, CONVENTIONS)],
        one_of("solver", solver, SOLVERS),
        whole_number("restarts", restarts, 0),
        whole_number("budget", budget, 1),
        whole_number("seed", seed, 0, 2**64 - 1),
        triples,
    )


DEFAULTS = make_settings()
#: Each option that affects a score, with its default.
OPTIONS: dict[str, Any] = make_settings.__kwdefaults__ or {}


def settings_of(arguments: Mapping[str, Any]) -> Settings:
    """From the arguments of a public function or of a command, which may hold others too."""
    chosen = {
        x: arguments[x] for x, usual in OPTIONS.items() if arguments.get(x, usual) is not usual
    }
    return make_settings(**chosen) if chosen else DEFAULTS
