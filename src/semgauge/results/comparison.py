"""Compares the results of any metric: whether one system beats another, and where."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.options import one_of
from semgauge.report import study_tables
from semgauge.report.table import Table
from semgauge.results.result import Result
from semgauge.run.chunks import as_list
from semgauge.stats import Confidence, ScoredSet
from semgauge.stats.scored_set import no_label
from semgauge.stats.study import Study


class Comparison(Study):
    """What `compare` returns. It prints as tables, in a terminal and in a notebook."""

    def __init__(self, results: dict[str, Result], *study: Any) -> None:
        reference = _reference(results)
        self._aligned = {name: result.aligned(reference) for name, result in results.items()}
        samples = {name: _samples(result, reference) for name, result in self._aligned.items()}
        super().__init__(samples, *study)
        self.results, self._study = results, study

    def __reduce__(self) -> tuple[Any, ...]:
        return Comparison, (self.results, *self._study)  # the seed gives the same again

    def __repr__(self) -> str:
        return "\n\n".join(table.to_text() for table in self._overview())

    def _repr_html_(self) -> str:
        return "\n".join(table.to_html() for table in self._overview())

    def table(self, kind: str = "scores", *, intervals: bool = True) -> Table:
        """One of "scores", "tests", "buckets", "ranking", "flips", "worst" and "changes"."""
        return study_tables.make_table(one_of("kind", kind, study_tables.KINDS), [self], intervals)

    def to_pandas(self) -> Any:
        """A DataFrame of the scores, with a row for each system."""
        return self.table().to_pandas().set_index("system")

    def to_html(self, path: FilePath | None = None) -> str:
        """One page that needs no other file. With a `path`, it is saved there too."""
        from semgauge.io.output import write_whole
        from semgauge.report.page import render_page

        page = render_page(self, self._aligned)
        if path is not None:
            write_whole(str(path), page.encode())
        return page

    def _overview(self) -> list[Table]:
        return [self.table(), self.table("tests")] if self.differences else [self.table()]


def compare(
    results: Mapping[str, Result] | Result,
    *,
    score: str | None = None,
    buckets: Sequence[str] | None = None,
    features: Mapping[str, Any] | None = None,
    test: Literal["permutation", "bootstrap"] = "permutation",
    resamples: int | None = None,
    confidence_alpha: float = 0.05,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Comparison:
    """Give each system intervals, and test each against the first, on the same gold data.

    `score` is the one that buckets show and regressions are judged by. `buckets` names the features
    to bucket by, by default all, and `features` adds your own: a value for each item, by name.
    `test` is the one whose p-values count, "permutation" or "bootstrap". By default there are
    1,000 `resamples`, or more if many systems or a small alpha need them.
    """
    if isinstance(results, Result):
        results = {results.metric: results}
    values = list(results.values()) if isinstance(results, Mapping) else []
    if not values or not all(isinstance(result, Result) for result in values):
        raise InputError("expected a result, or a mapping from names to results", "results")
    named = {str(name): result for name, result in results.items()}
    first, *others = named
    for other in others:
        _check_pair(first, other, named[first], named[other])
    if features is not None and not hasattr(features, "keys"):
        raise InputError("expected a mapping or a data frame, with a column by name", "features")
    own = (
        {} if features is None else {n: as_list(f"features[{n!r}]", features[n]) for n in features}
    )
    confidence = Confidence.checked(confidence_alpha, seed, test, resamples, n_jobs)
    comparison = Comparison(named, confidence, score, own, buckets)
    if comparison.resamples < (needed := confidence.fewest_resamples(len(others))):
        warnings.warn(
            f"{comparison.resamples:,} resamples may be too few for a true difference to be "
            f"significant; take at least {needed:,}",
            stacklevel=2,
        )
    for other in others:  # only results with several sets of items get this far with such gold
        if not _same_gold(named[first], named[other]):
            warnings.warn(
                f"{first} and {other} do not have quite the same gold rows; "
                "they are tested only on the data sets whose items agree",
                stacklevel=2,
            )
    return comparison


def check_baseline(baseline: Result, result: Result, source: str | None = None) -> None:
    """Make sure that an earlier result can serve as the baseline of a new one.

    Args:
        baseline: The earlier result, fresh or from `load`.
        result: The new one.
        source: The name of the baseline's file, for the message.

    Raises:
        InputError: If their metric, a setting that affects the scores, or their gold data differ.

    Example:
        >>> from semgauge import smatch
        >>> check_baseline(smatch.score("(a / b)", "(a / b)"), smatch.score("(a / b)", "(a / c)"))
        Traceback (most recent call last):
        semgauge.errors.InputError: the baseline was scored against other gold data
    """
    if not isinstance(baseline, Result) or not isinstance(result, Result):
        raise InputError("check_baseline takes two results; read a stored one with semgauge.load")
    if changes := _different_settings(baseline, result):
        raise InputError(f"the baseline was scored with other settings: {changes}", source)
    if len(baseline) != len(result) or not _same_gold(baseline, result):
        sizes = f" ({len(baseline):,} items then, and {len(result):,} now)"
        cause = "the baseline was scored against other gold data"
        raise InputError(cause + sizes * (len(baseline) != len(result)), source)


def _check_pair(first: str, other: str, one: Result, two: Result) -> None:
    if one.metric != two.metric:
        kinds = f"{one.metric} and {two.metric}"
        raise InputError(f"{first} and {other} are results of different metrics, {kinds}")
    if changes := _different_settings(one, two):
        message = f"{first} and {other} were scored differently: {changes}"
        if not _same_gold(one, two):  # as the settings read it
            raise InputError(f"{message}; they do not see the same gold data")
        warnings.warn(message, stacklevel=3)
    if not one.gold_digest and not two.gold_digest:
        message = f"{first} and {other} have no digest, so their gold data may differ"
        warnings.warn(message, stacklevel=3)


def _different_settings(first: Result, second: Result) -> str:
    if first.metric != second.metric:
        return f"metric {first.metric} against {second.metric}"
    ones, others = first.scoring_settings(), second.scoring_settings()
    pairs = {name: (ones.get(name, "none"), others.get(name, "none")) for name in ones | others}
    return ", ".join(
        f"{name} {one} against {other}"
        for name, (one, other) in pairs.items()
        if one != other and None not in (one, other)
    )


def _same_gold(one: Result, reference: Result) -> bool:
    one = one.aligned(reference)
    return one.has_gold_of(reference) or reference.has_gold_of(one)


def _reference(results: Mapping[str, Result]) -> Result:
    """The result whose order of items, features and texts count. A fresh one knows them best."""
    return min(results.values(), key=lambda result: result.is_stored)


def _samples(result: Result, reference: Result) -> list[ScoredSet]:
    samples = result.scored_sets()
    if result.is_stored and not reference.is_stored:
        # A digest leaves out comments and side files, so these may be out of date.
        samples = [sample._replace(features={}, label=no_label) for sample in samples]
    if _same_gold(result, reference):
        samples = [x if x.name else x._replace(gold_key=reference.gold_digest) for x in samples]
    return samples
