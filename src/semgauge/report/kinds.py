"""The tables that a comparison has, by name."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from semgauge.errors import InputError
from semgauge.report import Kind, part_tables, score_tables
from semgauge.report.subject import Subject
from semgauge.report.table import Table

_OF_SEVERAL = ("tests", "pairs", "ranking", "flips", "changes")


def make_table(kind: Kind, subjects: Sequence[Subject], intervals: bool) -> Table:
    """The tables "tests" and "changes" join all the subjects, and the others show the first."""
    subject = subjects[0]
    if kind in _OF_SEVERAL and len(subject.study.systems) < 2:
        raise InputError(f"the table {kind!r} needs at least two systems")
    makers: dict[Kind, Callable[[], Table]] = {
        "scores": lambda: score_tables.scores_table(subject, intervals),
        "leaderboard": lambda: score_tables.leaderboard_table(subject, intervals),
        "tests": lambda: score_tables.tests_table(subjects),
        "pairs": lambda: score_tables.pairs_table(subject),
        "correlations": lambda: score_tables.correlations_table(subject, intervals),
        "buckets": lambda: part_tables.buckets_table(subject, intervals),
        "ranking": lambda: part_tables.ranking_table(subject),
        "flips": lambda: part_tables.flips_table(subject),
        "worst": lambda: part_tables.worst_table(subject),
        "changes": lambda: part_tables.changes_table(subjects),
    }
    return makers[kind]()
