"""Compares the results of any metric: whether one system beats another, and where."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, Protocol, get_args

from semgauge.errors import InputError, warn
from semgauge.io.inputs import FilePath
from semgauge.io.output import write_whole
from semgauge.io.plain import plain
from semgauge.options import one_of, whole_number
from semgauge.report import Kind
from semgauge.report.cells import Numbers
from semgauge.report.kinds import make_table
from semgauge.report.subject import MANY_SYSTEMS, Subject
from semgauge.report.table import Table
from semgauge.results.matching import check_pair, same_gold
from semgauge.results.own_scores import OwnScores, own_results, sets_beside
from semgauge.results.result import Result
from semgauge.results.runs import averaged, runs_by_system
from semgauge.results.score_input import ScoreLists, score_lists
from semgauge.run.chunks import as_list
from semgauge.stats import Confidence, ScoredSet
from semgauge.stats.scored_set import no_label
from semgauge.stats.study import Study


class DataFrame(Protocol):
    """A pandas data frame. It is described here since pandas need not be installed."""

    columns: Any


Scores = Mapping[str, Mapping[str, Iterable[float] | Mapping[Any, float]]] | DataFrame | ScoreLists


class Comparison(Study):
    """What `compare` returns. It prints as tables, in a terminal and in a notebook.

    Attributes:
        systems: The names, in order. A group of runs is one system.
        results: The results, by name.
        runs: By system, the names of its results: one, or for a group several.
        own_scores: The names of the scores that are your own, and not a metric's.
    """

    def __init__(
        self,
        results: dict[str, Result],
        runs: dict[str, list[str]],
        own_scores: ScoreLists | None,
        lower_is_better: Collection[str],
        confidence: Confidence,
        score: str | None,
        features: Mapping[str, Any],
        buckets: Sequence[str] | None,
    ) -> None:
        study = confidence, score, features, buckets
        self.results, self.runs = results, runs
        self._arguments = results, runs, own_scores, lower_is_better, *study
        reference = _reference(results)
        self._aligned = {name: result.aligned(reference) for name, result in results.items()}
        sets = {name: _scored_sets(result, reference) for name, result in self._aligned.items()}
        if own_scores:
            sets = sets_beside(sets, reference, own_scores, lower_is_better)
        self._run_scores = {
            group: [{m.name: m.score for x in sets[run] for m in x.measures} for run in names]
            for group, names in runs.items()
            if names[1:]
        }
        super().__init__({x: averaged(x, [sets[run] for run in runs[x]]) for x in runs}, *study)
        own = {name for some in own_scores.scores.values() for name in some} if own_scores else ()
        self.own_scores = set(self.measures if reference.metric == OwnScores.metric else own)

    def __reduce__(self) -> tuple[Any, ...]:
        return Comparison, self._arguments  # the seed gives the same again

    def __repr__(self) -> str:
        return "\n\n".join(table.to_text() for table in self._overview())

    def _repr_html_(self) -> str:
        return "\n".join(table.to_html() for table in self._overview())

    @cached_property
    def faults(self) -> dict[str, dict[str, int]]:
        """By result, how many of its outputs are "empty" or "broken", if any are."""
        return {name: result.faults() for name, result in self.results.items()}

    def table(
        self,
        kind: Kind = "scores",
        *,
        intervals: bool = True,
        digits: int | None = None,
        percent: bool = False,
    ) -> Table:
        """Make one of the tables.

        Args:
            kind: The table's name, as for `--show`.
            intervals: Show each score's interval. A leaderboard always has the main score's.
            digits: The decimals: by default 4, or 2 in percent.
            percent: Show the scores that lie between -1 and 1 in percent.

        Returns:
            A table, which prints as text and has `to_latex()`, `to_csv()` and more.

        Raises:
            InputError: If the table needs several systems, several scores or features, and there
                are none.
        """
        one_of("kind", kind, get_args(Kind))
        return make_table(kind, [self.subject(digits, percent)], intervals)

    def own_tables(self) -> dict[str, Table]:
        """The further tables that the metric has, by name."""
        return _reference(self.results).own_tables(self.results)

    def to_pandas(self) -> Any:
        """A DataFrame of the scores, with a row for each system."""
        return self.table().to_pandas().set_index("system")

    def to_dict(self) -> dict[str, Any]:
        """The whole comparison as plain values, as `--json` prints it under "comparison"."""
        whole = super().to_dict() | {"faults": self.faults}
        if len(self.systems) >= MANY_SYSTEMS:
            ranges = {score: self.rank_ranges(score) for score in self.main_scores}
            whole["rank_ranges"] = plain(ranges)
        return whole | {"runs": self.runs} if self._run_scores else whole

    def to_html(
        self,
        path: FilePath | None = None,
        *,
        title: str | None = None,
        digits: int | None = None,
        percent: bool = False,
    ) -> str:
        """Make the page, which needs no other file.

        Args:
            path: Where to save it, if anywhere.
            title: Its heading: by default, the metric's name.
            digits: As for `table`.
            percent: As for `table`.

        Returns:
            The page's HTML.

        Raises:
            InputError: If the file cannot be written.
        """
        from semgauge.report.page import render_page

        page = render_page(self.subject(digits, percent), title, list(self.own_tables().values()))
        if path is not None:
            write_whole(str(path), page.encode())
        return page

    def subject(self, digits: int | None, percent: bool) -> Subject:
        """What the tables and the page are made from. It is for semgauge's own commands."""
        digits = None if digits is None else whole_number("digits", digits, 0, 15)
        numbers = Numbers(digits, percent)
        shown = {system: self._aligned[names[0]] for system, names in self.runs.items()}
        return Subject(self, shown, self._run_scores, self.own_scores, self.faults, numbers)

    def _overview(self) -> list[Table]:
        if len(self.systems) >= MANY_SYSTEMS:
            return [self.table("leaderboard", intervals=False)]
        has_tests = any(self.differences.values())
        return [self.table(), self.table("tests")] if has_tests else [self.table()]


def compare(
    results: Mapping[str, Result] | Result | Scores,
    *,
    score: str | None = None,
    own_scores: Scores | None = None,
    lower_is_better: Collection[str] = (),
    groups: Mapping[str, str | Iterable[str]] | None = None,
    buckets: Sequence[str] | None = None,
    features: Mapping[str, Iterable[Any]] | DataFrame | None = None,
    test: Literal["permutation", "bootstrap"] = "permutation",
    resamples: int | None = None,
    confidence_alpha: float = 0.05,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Comparison:
    """Give each system's scores intervals, test the systems' differences, and rank them.

    Args:
        results: Results by name, on the same gold data, or a single one. Or else your own scores:
            `{system: {score: values}}`, where the values are a list or a mapping by item, or a
            data frame with the columns system, item and then the scores. None or NaN is no score.
        score: The main score, which ranks the systems, fills the buckets and judges regressions.
            By default it is the metric's own choice, or the first of your scores.
        own_scores: Your own scores, in the same forms, to stand beside those of the results. An
            item goes by its id, or by its number: from 1, unless there is an item 0.
        lower_is_better: The names of your own scores where lower is better, such as a loss.
        groups: By a new name, the runs to average as one system: names, or patterns as "bart_*".
        buckets: The features to bucket by. By default, all.
        features: Your own features by name, each with a number or a string for every item.
        test: The paired test that decides whether a difference is significant.
        resamples: By default 1,000, or more if many systems or a small alpha need them.
        confidence_alpha: Intervals cover 1 - alpha, and a p-value below alpha is significant.
        seed: The seed of the resamples.
        n_jobs: Threads for resampling. By default, all CPUs.

    Returns:
        A `Comparison`, in which each difference is a later system's score minus the first's.

    Raises:
        InputError: If the results are of different metrics or gold data, or an option is wrong.

    Examples:
        >>> errors = {"old": {"TER": [0.4, 0.5, 0.7] * 9}, "new": {"TER": [0.3, 0.5, 0.5] * 9}}
        >>> found = compare(errors, lower_is_better=["TER"]).differences["new"]["TER"]
        >>> round(found.difference, 2), found.verdict
        (-0.1, 'better')
    """
    if isinstance(results, Result):
        results = {results.metric: results}
    given = results.values() if isinstance(results, Mapping) else ()
    if given and all(isinstance(x, Result) for x in given):
        named: dict[str, Any] = dict(zip(map(str, results), given, strict=True))  # type: ignore[arg-type]
        if lower_is_better and own_scores is None:
            raise InputError("lower_is_better is for your own scores, and there are none")
    elif own_scores is not None:
        raise InputError("own_scores stand beside results; put all your scores in one table")
    else:
        named = own_results(score_lists(results, "results"), lower_is_better, score)
    first, *others = named
    for other in others:
        check_pair(first, other, named[first], named[other])
    if features is not None and not hasattr(features, "keys"):
        raise InputError("expected a mapping or a data frame, with a column by name", "features")
    columns = {} if features is None else dict(features)  # type: ignore[arg-type]
    confidence = Confidence.checked(confidence_alpha, seed, test, resamples, n_jobs)
    comparison = Comparison(
        named,
        runs_by_system(named, groups or {}),
        None if own_scores is None else score_lists(own_scores, "own_scores"),
        lower_is_better,
        confidence,
        score,
        {name: as_list(f"features[{name!r}]", values) for name, values in columns.items()},
        buckets,
    )
    if comparison.resamples < (needed := confidence.fewest_resamples(len(comparison.runs) - 1)):
        warn(
            f"{comparison.resamples:,} resamples may be too few for a true difference to be "
            f"significant; take at least {needed:,}"
        )
    for other in others:  # only results with several sets of items get this far with such gold
        if not same_gold(named[first], named[other]):
            warn(
                f"{first} and {other} do not have quite the same gold rows; "
                "they are tested only on the data sets whose items agree"
            )
    return comparison


def _reference(results: Mapping[str, Result]) -> Result:
    """The result whose order of items, features and texts count. A fresh one knows them best."""
    return min(results.values(), key=lambda result: result.is_stored)


def _scored_sets(result: Result, reference: Result) -> list[ScoredSet]:
    sets = result.scored_sets()
    if result.is_stored and not reference.is_stored:
        # A digest leaves out comments and side files, so these may be out of date.
        sets = [scored._replace(features={}, label=no_label) for scored in sets]
    if same_gold(result, reference):
        sets = [x if x.name else x._replace(gold_key=reference.gold_digest) for x in sets]
    return sets
