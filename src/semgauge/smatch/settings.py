"""Every option that affects a score."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple, get_args

from semgauge._kernels.graphs import GraphReader
from semgauge._kernels.solver import Aligner
from semgauge.errors import InputError
from semgauge.options import one_of, whole_number
from semgauge.results.result import make_signature
from semgauge.run.pools import poll
from semgauge.smatch.conventions import CONVENTIONS, Convention, Kind
from semgauge.smatch.formats import FORMATS, Format

Solver = Literal["exact", "hillclimb"]
OnError = Literal["raise", "zero"]
PairBy = Literal["id", "position"]

DEFAULT_BUDGET = 40_000
SOLVERS, ON_ERROR, PAIR_BY = get_args(Solver), get_args(OnError), get_args(PairBy)
_KINDS = {
    "all": sum(1 << kind for kind in Kind),
    "instance": 1 << Kind.INSTANCE,
    "attribute": 1 << Kind.ATTRIBUTE | 1 << Kind.REVERSED_ATTRIBUTE | 1 << Kind.TOP,
    "relation": 1 << Kind.RELATION,
}


class Settings(NamedTuple):
    convention: Convention
    solver: str
    restarts: int
    budget: int
    seed: int
    triples: str  # the kind that counts, or "all"
    format: Format
    on_error: str
    pair_by: str | None
    repair: bool
    skip_broken_gold: bool
    sentence_bound: bool
    document: bool
    # These add scores, and change none.
    fine: bool
    macro: bool
    coref_subscore: bool

    @property
    def kinds(self) -> int:
        """A bit for each kind of triple that counts."""
        return _KINDS[self.triples]

    def reader(self) -> GraphReader:
        return self.format.reader(self.convention, _KINDS[self.triples], self.repair)

    def aligner(self) -> Aligner:
        multiplies = self.convention.original_faults
        return Aligner(
            self.solver == "exact", self.restarts, self.budget, self.seed, multiplies, poll
        )

    @lru_cache(16)  # noqa: B019 (settings are a few plain values)
    def signature(self) -> str:
        """What is off by default is left out, so that stored signatures stay valid."""
        budget = {"budget": self.budget} if self.solver == "exact" else {}
        notation = self.format.notation
        switches = "document", "sentence_bound", "repair", "skip_broken_gold"
        return make_signature(
            "smatch",
            {
                **({"format": notation} if notation != "penman" else {}),
                "convention": self.convention.name,
                "triples": self.triples,
                "solver": self.solver,
                **budget,
                "restarts": self.restarts,
                "seed": self.seed,
                "on_error": self.on_error,
                **{name: "yes" for name in switches if getattr(self, name)},
            },
        )

    def pair_seconds(self, test_nodes: float, gold_nodes: float) -> float:
        """Roughly how long a pair of graphs takes."""
        nodes, candidates = test_nodes + gold_nodes + 2, test_nodes * gold_nodes
        if self.solver == "exact":
            # A large pair is solved by parts, in time that follows its nodes.
            return min(1e-7 * nodes + 3e-8 * candidates, max(1.5, nodes / 5000))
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
    format: str | None = None,
    on_error: str | None = None,
    pair_by: str | None = None,
    repair: bool = False,
    skip_broken_gold: bool = False,
    sentence_bound: bool = False,
    document: bool = False,
    fine: bool = False,
    macro: bool = False,
    coref_subscore: bool = False,
) -> Settings:
    triples = "all"
    if justinstance or justattribute or justrelation:
        if bool(justinstance) + bool(justattribute) + bool(justrelation) > 1:
            raise InputError("choose only one of justinstance, justattribute and justrelation")
        triples = "instance" if justinstance else "attribute" if justattribute else "relation"
    chosen = FORMATS["penman" if format is None else one_of("format", format, FORMATS)]
    settings = Settings(
        CONVENTIONS[
            one_of(f"for {chosen.notation.upper()}, convention", convention, chosen.conventions)
        ],
        one_of("solver", solver, SOLVERS),
        whole_number("restarts", restarts, 0),
        whole_number("budget", budget, 1),
        whole_number("seed", seed, 0, 2**64 - 1),
        triples,
        chosen,
        chosen.on_error if on_error is None else one_of("on_error", on_error, ON_ERROR),
        None if pair_by is None else one_of("pair_by", pair_by, PAIR_BY),
        bool(repair),
        bool(skip_broken_gold),
        bool(sentence_bound or coref_subscore),
        bool(document),
        bool(fine),
        bool(macro or chosen.macro),
        bool(coref_subscore),
    )
    _check_together(settings)
    return settings


def _check_together(settings: Settings) -> None:
    notation, fine = settings.format.notation, settings.fine
    if fine and settings.triples != "all":
        raise InputError(f"the fine-grained scores need all triples; drop just{settings.triples}")
    if fine and (notation == "sbn" or settings.convention.any_graph):
        raise InputError("the fine-grained scores are defined only for AMR and UMR")
    if fine and (settings.document or settings.sentence_bound):
        raise InputError("the fine-grained scores cannot be bound to a document's sentences")
    if settings.document and notation != "umr":
        raise InputError("--document is for --format umr; for DocAMR, give --sentence-bound")
    if settings.sentence_bound and notation != "penman":
        raise InputError("--sentence-bound is for DocAMR; for UMR, give --document")
    if settings.repair and notation == "sbn":
        raise InputError("--repair is for graphs in PENMAN notation, and not for SBN")
    if settings.pair_by == "id" and notation == "umr":
        raise InputError("UMR's sentences are paired by position; drop --pair-by id")


DEFAULTS = make_settings()
#: Each option that affects a score, with its default.
OPTIONS: dict[str, Any] = make_settings.__kwdefaults__ or {}


def settings_of(arguments: Mapping[str, Any]) -> Settings:
    """From the arguments of a public function or of a command, which may hold others too."""
    values = tuple(map(arguments.get, OPTIONS, OPTIONS.values()))
    try:
        return _settings_from(*values)
    except TypeError:  # a value cannot be hashed, and the checks say which
        return _settings_from.__wrapped__(*values)


@lru_cache(16, typed=True)  # a training loop asks for the same ones for every pair
def _settings_from(*values: Any) -> Settings:
    return make_settings(**dict(zip(OPTIONS, values, strict=True)))
