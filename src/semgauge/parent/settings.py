"""The conventions of PARENT, and every option that affects a score."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.options import fraction, one_of, whole_number
from semgauge.results.result import make_signature

if TYPE_CHECKING:
    from semgauge.parent.cooccurrence import Counts

Tokens = list[str]
Entry = list[Tokens]
EntailmentFn = Callable[[tuple[str, ...], list[Entry]], float]
MentionFn = Callable[[Entry, Tokens], float]
Weight = float | Literal["heuristic", "default"] | None


class Convention(NamedTuple):
    name: str
    default_weight: float | None
    best_reference: bool  # the reference with the best F gives all three scores
    lower_case: bool
    totto_tokens: bool  # the 13a tokeniser, and "<null>" for missing texts


CONVENTIONS = {
    "kaijuml": Convention("kaijuml", 0.5, False, False, False),
    "google": Convention("google", None, True, True, False),
    "totto": Convention("totto", None, True, True, True),
}


class Options(TypedDict, total=False):
    """The keyword arguments that affect a score. `make_settings` has their defaults."""

    convention: str
    lambda_weight: Weight
    smoothing: float
    max_order: int
    entailment_fn: EntailmentFn | str | None
    mention_fn: MentionFn | None
    cooccurrence_counts: FilePath | Mapping[str, float] | None


class Settings(NamedTuple):
    convention: Convention
    lambda_weight: float | None  # None is the heuristic
    smoothing: float
    max_order: int
    entailment_fn: EntailmentFn | None
    mention_fn: MentionFn | None
    counts: Counts | None

    @property
    def has_functions(self) -> bool:
        return self.entailment_fn is not None or self.mention_fn is not None

    def signature(self, has_precision_tables: bool) -> str:
        entailment = f"cooccurrence-{self.counts.checksum}" if self.counts else "overlap"
        names = (
            _function_name(self.entailment_fn, entailment),
            _function_name(self.mention_fn, "lcs"),
        )
        return _signature(self.convention.name, *self[1:4], *names, 1 + has_precision_tables)


@lru_cache(16)
def _signature(convention: str, weight: float | None, *others: object) -> str:
    names = "convention", "lambda", "smoothing", "order", "entailment", "mention", "tables"
    values = convention, "heuristic" if weight is None else weight, *others
    return make_signature("parent", dict(zip(names, values, strict=True)))


def make_settings(
    convention: str = "kaijuml",
    lambda_weight: Weight = "default",
    smoothing: float = 1e-5,
    max_order: int = 4,
    entailment_fn: EntailmentFn | str | None = None,
    mention_fn: MentionFn | None = None,
    cooccurrence_counts: FilePath | Mapping[str, float] | None = None,
) -> Settings:
    rules = CONVENTIONS[one_of("convention", convention, CONVENTIONS)]
    if lambda_weight == "default":
        weight = rules.default_weight
    elif lambda_weight is None or lambda_weight == "heuristic":
        weight = None
    else:
        weight = fraction("lambda_weight", lambda_weight)
    if mention_fn is not None and not callable(mention_fn):
        raise InputError(f"mention_fn must be a function, not {mention_fn!r}")
    counts = None
    if entailment_fn is not None and not callable(entailment_fn):
        if one_of("entailment_fn", entailment_fn, ("overlap", "cooccurrence")) == "cooccurrence":
            from semgauge.parent.cooccurrence import load_counts

            counts = load_counts(cooccurrence_counts)
        entailment_fn = None
    if cooccurrence_counts is not None and counts is None:
        warnings.warn(
            "cooccurrence_counts is not used, since entailment_fn is not 'cooccurrence'",
            stacklevel=3,
        )
    return Settings(
        rules,
        weight,
        fraction("smoothing", smoothing),
        whole_number("max_order", max_order, 1),
        entailment_fn,
        mention_fn,
        counts,
    )


def _function_name(function: Callable[..., float] | None, default: str) -> str:
    if function is None:
        return default
    return f"user-{getattr(function, '__name__', type(function).__name__)}"
