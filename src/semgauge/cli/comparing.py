"""What every command does for several systems, intervals, buckets, a page or a baseline."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from math import isnan
from typing import Any

from semgauge.analysis.buckets import numbers_or_names
from semgauge.blocks import read_text
from semgauge.cli import common
from semgauge.cli.streams import note
from semgauge.comparison import Comparison, check_baseline, compare
from semgauge.errors import InputError
from semgauge.inputs import source_name
from semgauge.names import distinct_names
from semgauge.result import Result
from semgauge.saved import load
from semgauge.tables.cells import PValue

MAX_FEATURE_BYTES = 1 << 28


class Comparing:
    """Made before the scoring, so that a bad flag or side file costs no time."""

    def __init__(
        self, options: argparse.Namespace, systems: list[str], inputs: Iterable[str | None]
    ) -> None:
        if options.fail_on_regression and not options.baseline and len(systems) < 2:
            raise InputError("--fail-on-regression needs --baseline, or several systems")
        if options.json and options.output_format:
            raise InputError("choose one of --json and --output-format")
        if options.html == "-":
            raise InputError("--html takes the name of a file")
        self._options = options
        files = _named_files(options.feature_file)
        self._features = {name: (path, _feature_values(path)) for name, path in files.items()}
        self._baseline = options.baseline and load(options.baseline, distinct_names(systems)[0])
        if options.html:
            common.refuse_overwriting(options.html, [*inputs, options.baseline, *files.values()])
        self.comparison: Comparison

    def compare(self, results: Mapping[str, Result]) -> None:
        options, systems = self._options, dict(results)
        if baseline := self._baseline:
            name = "baseline"
            for result in results.values():
                check_baseline(baseline, result, source_name(options.baseline))
            while name in results:
                name = f"the {name}"
            systems = {name: baseline, **results}
        wants_buckets = options.buckets is not None or options.html or options.show
        self.comparison = compare(
            systems,
            score=options.score,
            buckets=(options.buckets or None) if wants_buckets else [],
            features=self._fitted_features(len(next(iter(results.values())))),
            test=options.test,
            resamples=options.resamples,
            confidence_alpha=options.confidence_alpha,
            seed=options.seed,
            n_jobs=options.n_jobs,
        )
        if options.html:
            self.comparison.to_html(options.html)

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
        tables = [self.comparison.table(kind, intervals=options.ci) for kind in kinds]
        if options.output_format == "json":
            data: dict[str, Any] = {k: t.to_dict() for k, t in zip(kinds, tables, strict=True)}
            return [common.to_json(data).decode().rstrip()]
        texts = [getattr(table, f"to_{options.output_format or 'text'}")() for table in tables]
        return "\n\n".join(texts).split("\n") if texts else []

    def exit_status(self) -> int:
        if not self._options.fail_on_regression:
            return 0
        for system, score, found in (fallen := self.comparison.regressions):
            change = f"differs by {found.difference:+.4g} (p {PValue(found.p_value).relation})"
            note(
                f"{system} is worse than {self.comparison.systems[0]}: {score} "
                + ("is no longer defined" if isnan(found.difference) else change)
            )
        if not fallen:
            note(f"no significant fall in {', '.join(self.comparison.main_scores)}")
        return 1 if fallen else 0

    def _fitted_features(self, count: int) -> dict[str, Sequence[Any]]:
        """Less any surplus blank lines at the end."""
        for path, values in self._features.values():
            if len(values) < count or any(value is not None for value in values[count:]):
                cause = f"expected a line for each of the {count} items, with no header"
                raise InputError(f"{cause}, but there are {len(values)}", source_name(path))
        return {name: values[:count] for name, (_, values) in self._features.items()}


def _named_files(texts: list[str]) -> dict[str, str]:
    pairs = [x.split("=", 1) if "=" in x and not os.path.exists(x) else ["", x] for x in texts]
    own_names = iter(distinct_names(path for name, path in pairs if not name))
    files = {name or next(own_names): path for name, path in pairs}
    if len(files) < len(pairs):
        raise InputError("two of --feature-file have one name")
    return files


def _feature_values(path: str) -> Sequence[Any]:
    """A value on each line. An empty line has none."""
    texts = [line.strip() or None for line in read_text(path, MAX_FEATURE_BYTES).split("\n")[:-1]]
    if all(re.fullmatch(r"[-+\d.,]+", text) for text in set(texts) if text):
        for text in (text for text in texts if text and "," in text):
            cause = f"{text!r} could have a decimal comma or a thousands mark; write plain numbers"
            raise InputError(cause, source_name(path), texts.index(text) + 1)
    return numbers_or_names(texts)
