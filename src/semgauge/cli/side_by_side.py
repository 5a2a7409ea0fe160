"""What every command does for several systems, intervals, buckets, a page or a baseline."""

from __future__ import annotations

import argparse
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import cycle
from typing import Any

from semgauge.cli import gate
from semgauge.cli.feature_files import read_feature_files
from semgauge.cli.json_output import to_json
from semgauge.cli.streams import note
from semgauge.errors import InputError
from semgauge.io.blocks import read_whole
from semgauge.io.inputs import source_name
from semgauge.report import Kind
from semgauge.report.kinds import make_table
from semgauge.report.subject import MANY_SYSTEMS, fault_notes
from semgauge.report.table import Table
from semgauge.results.comparison import Comparison, compare
from semgauge.results.matching import check_baseline
from semgauge.results.result import Result
from semgauge.results.runs import runs_by_system
from semgauge.results.score_files import read_scores
from semgauge.results.score_input import ScoreLists, joined
from semgauge.results.stored import load_each


class SideBySide:
    """Made before the scoring, so that a bad flag or side file costs no time."""

    def __init__(
        self, options: argparse.Namespace, systems: list[str], own: Sequence[ScoreLists] = ()
    ) -> None:
        self._is_gated = options.fail_on_regression or options.min_difference is not None
        if self._is_gated and not options.baseline and len(systems) < 2:
            flag = "--fail-on-regression" if options.fail_on_regression else "--min-difference"
            raise InputError(f"{flag} needs --baseline, or several systems")
        if options.json and options.output_format:
            raise InputError("choose one of --json and --output-format")
        if options.html == "-":
            raise InputError("--html takes the name of a file")
        self._options = options
        self._systems = runs_by_system(systems, _groups(options.group))
        self._features = read_feature_files(options.feature_file)
        self._own = [
            *own,
            *[read_scores(read_whole(x), source_name(x)) for x in options.own_scores],
        ]
        self._baselines = load_each(options.baseline, systems) if options.baseline else []
        self.comparison: Comparison
        #: If each system has an earlier result of its own: its comparison with that.
        self._with_own: dict[str, Comparison] = {}

    def compare(self, results: Mapping[str, Result]) -> None:
        """Compare the systems, with each other and with any baseline, and write the page."""
        options, name = self._options, "baseline"
        while name in results or name in self._systems:
            name = f"the {name}"
        baselines = dict(zip(results, cycle(self._baselines)))
        for run, baseline in baselines.items():
            check_baseline(baseline, results[run], source_name(options.baseline))
        compared = partial(
            compare,
            score=options.score,
            test=options.test,
            resamples=options.resamples,
            confidence_alpha=options.confidence_alpha,
            seed=options.seed,
            n_jobs=options.n_jobs,
        )
        for system, runs in self._systems.items() if len(self._baselines) > 1 else ():
            earlier = {f"{name} of {x}" if runs[1:] else name: baselines[x] for x in runs}
            self._with_own[system] = compared(
                earlier | {run: results[run] for run in runs},
                groups={name: list(earlier), system: runs},
                buckets=[],
            )
        wants_buckets = options.buckets is not None or options.html or options.show
        count = len(next(iter(results.values())))
        self.comparison = compared(
            {name: self._baselines[0], **results} if len(self._baselines) == 1 else results,
            own_scores=joined(self._own) if self._own else None,
            lower_is_better=options.lower_is_better,
            groups=self._systems,
            buckets=(options.buckets or None) if wants_buckets else [],
            features={feature: file.fitted(count) for feature, file in self._features.items()},
        )
        gate.check_thresholds(options, self.comparison)
        if options.html:
            self.comparison.to_html(
                options.html, title=options.title, digits=options.digits, percent=options.percent
            )

    def to_dict(self) -> dict[str, Any]:
        own = {system: comparison.to_dict() for system, comparison in self._with_own.items()}
        return {"comparison": self.comparison.to_dict()} | ({"baselines": own} if own else {})

    def lines(self, items: Table | None = None) -> list[str]:
        """The tables that the flags ask for. A table of `items` takes the place of the scores."""
        options, tables = self._options, {"items": items} if items else {}
        kinds = self._usual_kinds()
        if items and not options.ci:
            kinds = [kind for kind in kinds if kind not in ("scores", "leaderboard", "tests")]
        for kind in options.show or kinds:
            some = self._gated() if kind in ("tests", "changes") else [self.comparison]
            subjects = [x.subject(options.digits, options.percent) for x in some]
            tables[kind] = make_table(kind, subjects, options.ci)
        if not options.show and options.output_format != "csv":
            tables |= self.comparison.own_tables()
        if options.output_format == "json":
            data = {name: table.to_dict() for name, table in tables.items()}
            return [to_json(data).decode().rstrip()]
        texts = [getattr(x, f"to_{options.output_format or 'text'}")() for x in tables.values()]
        return "\n\n".join(texts).split("\n") if texts else []

    def exit_status(self) -> int:
        options = self._options
        failures: list[str] = []
        if self._is_gated:
            failures += gate.regressions(self._gated(), options.min_difference or 0)
        if options.fail_under is not None:
            failures += gate.shortfalls(self.comparison, self._systems, options.fail_under)
        if self._is_gated or options.fail_under is not None:
            note(*fault_notes(self.comparison.faults), *failures)
        return 1 if failures else 0

    def _usual_kinds(self) -> list[Kind]:
        """The tables that are printed without --show."""
        options, count = self._options, len(self.comparison.systems)
        is_many, is_few = count >= MANY_SYSTEMS, 1 < count < MANY_SYSTEMS
        by_bucket = options.buckets is not None or bool(self._features)
        is_prose = options.output_format in (None, "text", "markdown")
        if is_many:  # the leaderboard has them, but programs look for "scores"
            wants_scores = options.output_format == "json"
        else:  # one system's are in the metric's own lines, which these flags would not change
            flags = (
                options.ci,
                self._own,
                options.percent,
                options.digits is not None,
                options.group,
            )
            wants_scores = is_few or any(flags) or (options.output_format and not by_bucket)
        usual: dict[Kind, object] = {
            "leaderboard": is_many,
            "scores": wants_scores,
            "tests": is_prose and (is_few or options.baseline or self._is_gated),
            "correlations": is_prose and self._own,
            "buckets": by_bucket,
            "ranking": by_bucket and is_few,
            "flips": by_bucket and is_few,
            "changes": options.baseline,
        }
        return [kind for kind, is_wanted in usual.items() if is_wanted]

    def _gated(self) -> list[Comparison]:
        return list(self._with_own.values()) or [self.comparison]


def _groups(flags: list[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name, _, runs in (flag.partition("=") for flag in flags):
        if not name or not runs:
            raise InputError("--group takes NAME=RUNS, such as 'bart=bart_*' or bart=a,b,c")
        groups.setdefault(name, []).extend(run.strip() for run in runs.split(","))
    return groups
