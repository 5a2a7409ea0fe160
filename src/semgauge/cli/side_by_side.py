"""What every command does for several systems, intervals, buckets, a page or a baseline."""

from __future__ import annotations

import argparse
from collections.abc import Mapping
from itertools import cycle
from math import isnan
from typing import Any

import msgspec

from semgauge.cli.feature_files import read_feature_files
from semgauge.cli.streams import note
from semgauge.errors import InputError
from semgauge.io.inputs import source_name
from semgauge.report.cells import PValue
from semgauge.report.study_tables import make_table
from semgauge.report.table import Table
from semgauge.results.comparison import Comparison, check_baseline, compare
from semgauge.results.result import Result
from semgauge.results.stored import load_each


class SideBySide:
    """Made before the scoring, so that a bad flag or side file costs no time."""

    def __init__(self, options: argparse.Namespace, systems: list[str]) -> None:
        if options.fail_on_regression and not options.baseline and len(systems) < 2:
            raise InputError("--fail-on-regression needs --baseline, or several systems")
        if options.json and options.output_format:
            raise InputError("choose one of --json and --output-format")
        if options.html == "-":
            raise InputError("--html takes the name of a file")
        self._options = options
        self._features = read_feature_files(options.feature_file)
        self._baselines = load_each(options.baseline, systems) if options.baseline else []
        self.comparison: Comparison
        #: If each system has an earlier result of its own: its comparison with that.
        self._with_own: dict[str, Comparison] = {}

    def compare(self, results: Mapping[str, Result]) -> None:
        options, systems, name = self._options, dict(results), "baseline"
        while name in results:
            name = f"the {name}"
        for baseline, (system, result) in zip(cycle(self._baselines), results.items()):
            check_baseline(baseline, result, source_name(options.baseline))
            if len(self._baselines) > 1:
                self._with_own[system] = self._compared({name: baseline, system: result}, [])
        if len(self._baselines) == 1:
            systems = {name: self._baselines[0], **results}
        wants_buckets = options.buckets is not None or options.html or options.show
        count = len(next(iter(results.values())))
        self.comparison = self._compared(
            systems,
            (options.buckets or None) if wants_buckets else [],
            {feature: file.fitted(count) for feature, file in self._features.items()},
        )
        if options.html:
            self.comparison.to_html(options.html)

    def to_dict(self) -> dict[str, Any]:
        own = {system: comparison.to_dict() for system, comparison in self._with_own.items()}
        return {"comparison": self.comparison.to_dict()} | ({"baselines": own} if own else {})

    def lines(self) -> list[str]:
        """The tables that the flags ask for."""
        options, several = self._options, len(self.comparison.systems) > 1
        by_bucket = options.buckets is not None or bool(self._features)
        usual = {
            "scores": several or options.ci or (options.output_format and not by_bucket),
            "tests": several and options.output_format in (None, "text", "markdown"),
            "buckets": by_bucket,
            "ranking": by_bucket and several,
            "flips": by_bucket and several,
            "changes": options.baseline,
        }
        kinds = options.show or [kind for kind, is_wanted in usual.items() if is_wanted]
        tables = list(map(self._table, kinds))
        if options.output_format == "json":
            data: dict[str, Any] = {k: t.to_dict() for k, t in zip(kinds, tables, strict=True)}
            return [msgspec.json.encode(data).decode()]
        texts = [getattr(table, f"to_{options.output_format or 'text'}")() for table in tables]
        return "\n\n".join(texts).split("\n") if texts else []

    def exit_status(self) -> int:
        if not self._options.fail_on_regression:
            return 0
        gated = self._gated()
        fallen = [regression for comparison in gated for regression in comparison.regressions]
        for system, score, found in fallen:
            change = f"differs by {found.difference:+.4g} (p {PValue(found.p_value).relation})"
            note(
                f"{system} is worse than {gated[0].systems[0]}: {score} "
                + ("is no longer defined" if isnan(found.difference) else change)
            )
        if not fallen:
            note(f"no significant fall in {', '.join(gated[0].main_scores)}")
        return 1 if fallen else 0

    def _compared(
        self, systems: Mapping[str, Result], buckets: list[str] | None, features: Any = None
    ) -> Comparison:
        options = self._options
        return compare(
            systems,
            score=options.score,
            buckets=buckets,
            features=features,
            test=options.test,
            resamples=options.resamples,
            confidence_alpha=options.confidence_alpha,
            seed=options.seed,
            n_jobs=options.n_jobs,
        )

    def _gated(self) -> list[Comparison]:
        return list(self._with_own.values()) or [self.comparison]

    def _table(self, kind: str) -> Table:
        studies = self._gated() if kind in ("tests", "changes") else [self.comparison]
        return make_table(kind, studies, self._options.ci)
