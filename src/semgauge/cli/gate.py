"""Decides whether a regression run fails, and says why."""

from __future__ import annotations

import argparse
from collections.abc import Collection, Iterator, Sequence
from math import inf, isfinite, isnan

from semgauge.cli.streams import note
from semgauge.errors import InputError
from semgauge.report.cells import PValue
from semgauge.results.comparison import Comparison


def check_thresholds(options: argparse.Namespace, comparison: Comparison) -> None:
    """A threshold outside a score's limits was most likely meant in percent."""
    least, floor = options.min_difference, options.fail_under
    if least is not None and not 0 <= least < inf:
        raise InputError("--min-difference takes a number from 0 up")
    if floor is not None and not isfinite(floor):
        raise InputError("--fail-under takes a number")
    for score in comparison.main_scores:
        is_own = score in comparison.own_scores  # then its limits are only a guess
        low, high = (-inf, inf) if is_own else comparison.measures[score].limits
        scale = f"is on the scale of {score}, from {low:g} to {high:g}, and never in percent"
        if floor is not None and not low <= floor <= high:
            raise InputError(f"--fail-under {scale}")
        if least is not None and least >= high - low:
            raise InputError(f"--min-difference {scale}")


def regressions(comparisons: Sequence[Comparison], least: float) -> Iterator[str]:
    """A line for each significant fall of at least this size. A smaller one gets a note."""
    has_fallen = False
    for comparison in comparisons:
        for system, score, found in comparison.regressions:
            has_fallen, first = True, comparison.systems[0]
            p = PValue(found.p_value, found.is_bound).relation
            change = f"{score} changed by {found.difference:+.4g} (p {p})"
            if isnan(found.difference):
                yield f"{system} is worse than {first}: {score} is no longer defined"
            elif abs(found.difference) >= least * (1 - 1e-9):
                yield f"{system} is worse than {first}: {change}"
            else:
                note(f"{system} passes, within --min-difference {least:g} of {first}: {change}")
    if not has_fallen:
        note(f"no significant fall in {', '.join(comparisons[0].main_scores)}")


def shortfalls(comparison: Comparison, systems: Collection[str], floor: float) -> Iterator[str]:
    """A line for each main score that is worse than `floor`, or that is not defined."""
    for system in systems:
        for score in comparison.main_scores:
            estimate = comparison.estimates[system].get(score)
            is_higher_better = comparison.measures[score].higher_is_better
            if estimate is None or isnan(estimate.score):
                yield f"{system} has no {score}, so it misses --fail-under {floor:g}"
            elif (floor - estimate.score) * (1 if is_higher_better else -1) > 1e-12:
                side = "under" if is_higher_better else "over"
                yield f"{system} fails: its {score} is {estimate.score:.6g}, {side} {floor:g}"
