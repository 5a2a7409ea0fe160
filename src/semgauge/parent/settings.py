"""The conventions of PARENT, and every option that affects a score."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple, get_args

from semgauge._kernels.parent import Cooccurrence
from semgauge.errors import InputError, warn
from semgauge.io.inputs import FilePath
from semgauge.options import fraction, one_of, whole_number
from semgauge.parent.tokenisers import TokeniserName, TokenizeFn
from semgauge.results.result import make_signature
from semgauge.run.chunks import as_list

Tokens = list[str]
Entry = list[Tokens]
EntailmentFn = Callable[[tuple[str, ...], list[Entry]], float]
MentionFn = Callable[[Entry, Tokens], float]

# The types of the public functions' options.
ConventionName = Literal["kaijuml", "google", "totto"]
Tokenize = TokeniserName | TokenizeFn
Weight = float | Literal["heuristic", "default"] | None
Entailment = EntailmentFn | Literal["overlap", "cooccurrence"] | None
CountsSource = FilePath | Mapping[str, float] | None
Ignored = Iterable[int | str] | None

TOKENISERS = get_args(TokeniserName)


class Convention(NamedTuple):
    name: str
    default_weight: float | None
    best_reference: bool  # the reference with the best F gives all three scores
    lower_case: bool
    totto_tokens: bool  # Moses' detokeniser and then 13a, and "<null>" for missing texts


CONVENTIONS = {
    "kaijuml": Convention("kaijuml", 0.5, False, False, False),
    "google": Convention("google", None, True, True, False),
    "totto": Convention("totto", None, True, True, True),
}


class Counts(NamedTuple):
    kernel: Cooccurrence
    checksum: str  # of the counts, for the signature


class Settings(NamedTuple):
    convention: Convention
    lambda_weight: float | None  # None is the heuristic
    smoothing: float
    max_order: int
    tokenize: str | TokenizeFn  # "auto" is replaced if the text proves raw, and else means "none"
    ignored: tuple[str, ...] | None  # None if the caller has not said
    bleu: bool
    entailment_fn: EntailmentFn | None
    mention_fn: MentionFn | None
    counts: Counts | None

    @property
    def has_functions(self) -> bool:
        return self.entailment_fn is not None or self.mention_fn is not None

    def signature(self, has_precision_tables: bool, has_references: bool = True) -> str:
        entailment = f"cooccurrence-{self.counts.checksum}" if self.counts else "overlap"
        return _signature(
            self.ignored,
            has_references,
            self.convention.name,
            "heuristic" if self.lambda_weight is None else self.lambda_weight,
            self.smoothing,
            self.max_order,
            _name(self.entailment_fn or entailment),
            _name(self.mention_fn or "lcs"),
            1 + has_precision_tables,
            "none" if self.tokenize == "auto" else _name(self.tokenize),
        )


@lru_cache(16)
def _signature(ignored: tuple[str, ...] | None, has_references: bool, *values: object) -> str:
    names = "convention lambda smoothing order entailment mention tables tokenize"
    fields = dict(zip(names.split(), values, strict=True))
    if ignored:
        fields["ignore"] = re.sub(r"[|\s]", "_", ",".join(ignored))
    return make_signature("parent", fields | ({} if has_references else {"references": "unused"}))


def make_settings(
    convention: ConventionName = "kaijuml",
    lambda_weight: Weight = "default",
    smoothing: float = 1e-5,
    max_order: int = 4,
    tokenize: Tokenize = "auto",
    ignore_tokens: Ignored = None,
    bleu: bool = False,
    entailment_fn: Entailment = None,
    mention_fn: MentionFn | None = None,
    cooccurrence_counts: CountsSource = None,
    **_other_arguments: Any,
) -> Settings:
    """A public function hands over its `locals()`, so that each option is read in one place."""
    rules = CONVENTIONS[one_of("convention", convention, CONVENTIONS)]
    if lambda_weight == "default":
        weight = rules.default_weight
    elif lambda_weight is None or lambda_weight == "heuristic":
        weight = None
    else:
        weight = fraction("lambda_weight", lambda_weight)
    if not callable(tokenize):
        one_of("tokenize", tokenize, TOKENISERS)
    if rules.totto_tokens:
        if tokenize not in ("auto", "none", "13a"):
            raise InputError("the totto convention has its own tokeniser; leave tokenize out")
        tokenize = "none"
    if mention_fn is not None and not callable(mention_fn):
        raise InputError(f"mention_fn must be a function, not {mention_fn!r}")
    counts = None
    if entailment_fn is not None and not callable(entailment_fn):
        one_of("entailment_fn", entailment_fn, ("overlap", "cooccurrence"))
    if entailment_fn == "cooccurrence":
        from semgauge.parent.cooccurrence import load_counts

        counts = Counts(*load_counts(cooccurrence_counts))
    if cooccurrence_counts is not None and counts is None:  # as Google's script allows
        warn("cooccurrence_counts is not used, since entailment_fn is not 'cooccurrence'")
    return Settings(
        rules,
        weight,
        fraction("smoothing", smoothing),
        whole_number("max_order", max_order, 1),
        tokenize,
        None if ignore_tokens is None else _spelled(ignore_tokens),
        bool(bleu),
        entailment_fn if callable(entailment_fn) else None,
        mention_fn,
        counts,
    )


def _spelled(tokens: Iterable[int | str]) -> tuple[str, ...]:
    """None is passed over, as a tokeniser with no padding has that for its `pad_token_id`."""
    listed = [tokens] if isinstance(tokens, int | str) else as_list("ignore_tokens", tokens)
    plain = [token.tolist() if hasattr(token, "tolist") else token for token in listed]
    return tuple(sorted({str(token) for token in plain if token is not None}))


def _name(choice: str | Callable[..., Any]) -> str:
    if isinstance(choice, str):
        return choice
    return f"user-{getattr(choice, '__name__', type(choice).__name__)}"
