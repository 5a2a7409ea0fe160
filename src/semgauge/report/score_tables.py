"""A comparison's tables of whole test sets: scores, the leaderboard, tests and correlations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import isfinite, nan
from statistics import stdev

from semgauge.errors import InputError
from semgauge.report.cells import Cell, PValue, RankRange, Scale, Score
from semgauge.report.subject import Subject, fault_notes
from semgauge.report.table import Table
from semgauge.stats import Measure, correlate_scores
from semgauge.stats.differences import Difference

Column = tuple[str, str, dict[str, Cell]]  # its heading, its metric, and a cell for each system


def scores_table(subject: Subject, intervals: bool) -> Table:
    study = subject.study
    columns = [*_runs_column(subject)]
    for score in study.measures:
        verdicts = {s: x[score].verdict for s, x in study.differences.items() if score in x}
        columns.append(_score_column(subject, score, verdicts, intervals))
    header, spans, cells = zip(*columns, strict=True)
    rows = [[system, *[column[system] for column in cells]] for system in study.systems]
    notes = [f"{subject.level} intervals."] * intervals
    if study.differences:
        notes.append(f"Arrows: better or worse than {study.systems[0]} at p < {study.alpha:g}.")
    is_turnable = len(columns) > len(rows) and not subject.has_many
    return Table(
        f"{subject.title} on {subject.sizes}",
        ["system", *header],
        rows,
        note=" ".join([*notes, *_notes(subject)]),
        turn="if wide" if is_turnable else "never",
        spans=["", *spans],
    )


def leaderboard_table(subject: Subject, intervals: bool) -> Table:
    """The main score always has its interval. Several main scores each get their own ranks."""
    study, main = subject.study, subject.main
    names: dict[str, Cell] = {system: system for system in study.systems}
    if len(study.main_scores) == 1:
        columns = [_rank_column(subject, main, "rank"), ("system", "", names)]
        columns += [*_runs_column(subject), _score_column(subject, main, {}, True)]
        columns += [_score_column(subject, x, {}, intervals) for x in study.measures if x != main]
    else:
        columns, main = [("system", "", names), *_runs_column(subject)], "mean place"
        for score in study.main_scores:
            rank = _rank_column(subject, score, f"{score.partition('/')[0]} rank")
            columns += [_score_column(subject, score, {}, True), rank]
            columns += [_score_column(subject, x, {}, False) for x in study.asides(score)]
    header, spans, cells = zip(*columns, strict=True)
    note = (
        f"{subject.level} intervals. A rank spans the places that paired tests cannot rule out "
        f"(p < {study.alpha:g}, with Holm's correction)."
    )
    return Table(
        f"{subject.title} on {subject.sizes}, ranked by {main}",
        header,
        [[column[system] for column in cells] for system in subject.ranked(*study.main_scores)],
        header.index("system") + 1,
        " ".join([note, *_notes(subject)]),
        spans=spans,
    )


def tests_table(subjects: Sequence[Subject]) -> Table:
    """There are several subjects if each system is tested against a baseline of its own."""
    study, rows = subjects[0].study, []
    for subject in subjects:
        least = 1 / (subject.study.resamples + 1)
        for system, differences in subject.study.differences.items():
            for score, found in differences.items():
                each = [PValue(p, p <= least) for p in (found.p_bootstrap, found.p_permutation)]
                gap, holm = _tested(found, subject.scale(score))
                rows.append([system, score, gap, *each, holm])
    title, first = subjects[0].title, study.systems[0]
    return Table(
        f"Differences from {first} ({title}): each system minus {first}",
        ["system", "score", "difference", "p bootstrap", "p permutation", "p Holm"],
        rows,
        2,
        f"Paired and two-sided, from {study.resamples:,} resamples with seed {study.seed}. "
        f"Holm corrects the {study.test} test for the number of systems.",
        spans=["", "", f"{title}, minus {first}", "", "", ""],
    )


def pairs_table(subject: Subject) -> Table:
    rows: list[list[Cell]] = [
        [later, earlier, score, *_tested(found, subject.scale(score))]
        for score in subject.study.main_scores
        for (earlier, later), found in subject.study.all_pairs(score).items()
    ]
    return Table(
        f"Differences between all pairs ({subject.title}): each system minus the other",
        ["system", "minus", "score", "difference", "p Holm"],
        rows,
        3,
        f"Paired and two-sided. Holm corrects the {subject.study.test} test for all pairs.",
        spans=["", "", "", subject.title, ""],
    )


def correlations_table(subject: Subject, intervals: bool) -> Table:
    """Pairs with a score of the user's come first. Two data sets' scores are not paired."""
    study, scale, own = subject.study, Scale(1, subject.numbers.digits, 3), subject.own_scores
    found: dict[str, dict[str, Measure]] = {score: {} for score in study.measures}
    set_of: dict[str, object] = {}
    for some in study.sets:
        for system, scored in some.items():
            for measure in scored.measures:
                if set_of.setdefault(measure.name, some) is some:
                    found[measure.name][system] = measure
    if len(found) < 2:
        raise InputError("correlations need at least two scores")
    rows: list[list[Cell]] = []
    for first, second in sorted(combinations(found, 2), key=lambda pair: pair[1] not in own):
        measures, shares_items = [found[first], found[second]], set_of[first] is set_of[second]
        if not (shares_items or second in own) or found[first].keys().isdisjoint(found[second]):
            continue
        if not shares_items:
            measures = [{s: Measure.mean("", [m.score]) for s, m in x.items()} for x in measures]
        row: list[Cell] = [first, second]
        for level, found_there in correlate_scores(measures[0], measures[1], study.alpha).items():
            size = found_there.size if shares_items or level == "system" else 0
            cells = [scale(x.score, *(x[1:3] if intervals else ())) for x in found_there[1:]]
            row += [size, *(cells if size > 2 else [None] * len(cells))]
        rows.append(row)
    title = "Correlations between scores"
    if len(own) < len(found):
        title += f" ({subject.title} and yours)" if own else f" ({subject.title})"
    by_item = "outputs", "item Pearson", "item Spearman"
    return Table(
        title,
        ["score", "with", *by_item, "systems", "system Pearson", "system Spearman"],
        rows,
        2,
        "By item: over all the outputs that have both scores. By system: over the systems' scores.",
    )


def _tested(found: Difference, scale: Scale) -> list[Cell]:
    gap = scale(found.difference, found.low, found.high, verdict=found.verdict, is_signed=True)
    return [gap, PValue(found.p_value, found.is_bound)]


def _score_column(
    subject: Subject, score: str, verdicts: dict[str, str], intervals: bool
) -> Column:
    cells = subject.cells(score, subject.estimates(score), verdicts, intervals)
    for group, runs in subject.runs.items():
        values = [run.get(score, nan) for run in runs]
        if isinstance(cell := cells[group], Score) and isfinite(sum(values)):
            cells[group] = cell._replace(sd=stdev(values) * subject.scale(score).factor)
    return score, subject.metric_of(score), cells


def _rank_column(subject: Subject, score: str, heading: str) -> Column:
    ranges = {x: RankRange(*ends) for x, ends in subject.study.rank_ranges(score).items()}
    metric = subject.metric_of(score) if heading != "rank" else ""
    return heading, metric, {system: ranges.get(system) for system in subject.study.systems}


def _runs_column(subject: Subject) -> Iterator[Column]:
    if subject.runs:
        yield "runs", "", {x: len(subject.runs.get(x, [x])) for x in subject.study.systems}


def _notes(subject: Subject) -> Iterator[str]:
    if subject.runs:
        yield (
            "A group shows the mean of its runs \N{PLUS-MINUS SIGN} their standard deviation. "
            "Its intervals and tests cover the choice of items, not of runs."
        )
    counts: dict[str, set[int]] = {}
    for sets in subject.study.sets:
        for measure in (x for scored in sets.values() for x in scored.measures):
            if measure.name in subject.own_scores and measure.answered is not None:
                counts.setdefault(measure.name, set()).add(int(measure.answered.sum()))
    by_count: dict[str, list[str]] = {}
    for score, some in counts.items():
        ends = dict.fromkeys(f"{end:,}" for end in (min(some), max(some)))
        by_count.setdefault(" to ".join(ends), []).append(score)
    yield from (f"{', '.join(scores)}: on {count} items." for count, scores in by_count.items())
    yield from fault_notes(subject.faults)
