"""Compares the results of any metric: whether one system beats another, and where."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.options import one_of, whole_number
from semgauge.report import study_tables
from semgauge.report.table import Table
from semgauge.results.result import Result, signature_settings
from semgauge.results.stored import SavedResult, samples_of
from semgauge.run.chunks import as_list
from semgauge.stats import Confidence
from semgauge.stats.sample import no_label
from semgauge.stats.study import MOST_RESAMPLES, Study, fewest_resamples
from semgauge.stats.verdicts import Resampler


class Comparison(Study):
    """What `compare` returns. It prints as tables, in a terminal and in a notebook."""

    def __init__(self, results: dict[str, Result], *study: Any) -> None:
        samples = {name: samples_of(result) for name, result in results.items()}
        stored = [name for name, result in results.items() if isinstance(result, SavedResult)]
        if len(stored) < len(results):
            for name in stored:  # the digest leaves out comments, so these may be out of date
                samples[name] = [x._replace(features={}, label=no_label) for x in samples[name]]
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

        page = render_page(self, self.results)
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
    test: str = "permutation",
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
    resampler = Resampler(
        Confidence.checked(confidence_alpha, seed),
        0 if resamples is None else whole_number("resamples", resamples, 100, MOST_RESAMPLES),
        n_jobs,
    )
    comparison = Comparison(named, resampler, test, score, own, buckets)
    if comparison.resamples < (needed := fewest_resamples(len(others), comparison.alpha)):
        warnings.warn(
            f"{comparison.resamples:,} resamples may be too few for any difference to be "
            f"significant; take at least {needed:,}",
            stacklevel=2,
        )
    for other in others:  # only results with several sets of items get this far with such gold
        if named[first].gold_digest != named[other].gold_digest:
            warnings.warn(
                f"{first} and {other} do not have quite the same gold rows; "
                "each data set is tested if their pairs, or for relations their targets, agree",
                stacklevel=2,
            )
    return comparison


def _check_pair(first: str, other: str, one: Result, two: Result) -> None:
    if one.metric != two.metric:
        kinds = f"{one.metric} and {two.metric}"
        raise InputError(f"{first} and {other} are results of different metrics, {kinds}")
    if changes := different_settings(one, two):
        message = f"{first} and {other} were scored differently: {changes}"
        if one.gold_digest != two.gold_digest:  # which is of the gold data as the settings read it
            raise InputError(f"{message}; they do not see the same gold data")
        warnings.warn(message, stacklevel=3)
    if not one.gold_digest and not two.gold_digest:
        message = f"{first} and {other} have no digest, so their gold data may differ"
        warnings.warn(message, stacklevel=3)


def check_baseline(baseline: Result, result: Result, source: str | None = None) -> None:
    """Refuse an earlier result whose scoring settings or gold data are not this one's."""
    if changes := different_settings(baseline, result):
        raise InputError(f"the baseline was scored with other settings: {changes}", source)
    if (baseline.gold_digest, len(baseline)) != (result.gold_digest, len(result)):
        sizes = f" ({len(baseline):,} items then, and {len(result):,} now)"
        cause = "the baseline was scored against other gold data"
        raise InputError(cause + sizes * (len(baseline) != len(result)), source)


def different_settings(first: Result, second: Result) -> str:
    """Those that affect the scores, as text."""
    ones, others = (signature_settings(result.signature) for result in (first, second))
    if first.metric != second.metric:
        return f"metric {first.metric} against {second.metric}"
    ignored = _idle_settings(first) & _idle_settings(second)
    return ", ".join(
        f"{name} {ones.get(name, 'none')} against {others.get(name, 'none')}"
        for name in {**ones, **others}
        if name not in ignored and ones.get(name) != others.get(name)
    )


def _idle_settings(result: Result) -> set[str]:
    """Those that also set the resampling, where they have had no part in the scores."""
    if result.metric == "kg":
        return {"alpha", "seed"}
    is_exact = signature_settings(result.signature).get("solver") == "exact"
    return {"seed"} if is_exact and not result.contents()["unproven"] else set()
