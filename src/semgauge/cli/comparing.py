"""What every command does for several systems, intervals, buckets, a page or a baseline."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Mapping
from typing import Any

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
        self._options = options
        files = dict(map(_named_file, options.feature_file))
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
            note(
                f"{system} is worse than {self.comparison.systems[0]}: {score} differs by "
                f"{found.difference:+.4g} (p {PValue(found.p_value).relation})"
            )
        return 1 if fallen else 0

    def _fitted_features(self, count: int) -> dict[str, list[Any]]:
        """Less any surplus blank lines at the end."""
        for path, values in self._features.values():
            if len(values) < count or any(value is not None for value in values[count:]):
                cause = f"expected a line for each of the {count} items, with no header"
                raise InputError(f"{cause}, but there are {len(values)}", source_name(path))
        return {name: values[:count] for name, (_, values) in self._features.items()}


def _named_file(text: str) -> tuple[str, str]:
    name, _, path = text.partition("=")
    return (name, path) if path else (distinct_names([text])[0], text)


def _feature_values(path: str) -> list[Any]:
    """A value on each line. An empty line has none."""
    texts = [line.strip() for line in read_text(path, MAX_FEATURE_BYTES).split("\n")[:-1]]
    known = {text for text in texts if text.lower() not in ("", "na", "n/a", "nan")}
    try:
        numbers = {text: float(text.replace(",", ".")) for text in known}
    except ValueError:
        return [text or None for text in texts]
    for text in (text for text in texts if "," in text):
        cause = f"{text!r} could have a decimal comma or a thousands mark; write plain numbers"
        raise InputError(cause, source_name(path), texts.index(text) + 1)
    return [numbers.get(text) for text in texts]
