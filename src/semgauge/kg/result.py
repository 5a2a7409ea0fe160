"""The results of link-prediction analysis."""

from __future__ import annotations

import os
import zlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple, TextIO

import msgspec
import numpy as np
from numpy.typing import NDArray

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.kg import layout
from semgauge.kg.declarations import Declaration
from semgauge.kg.rows import GOLD_KEYS, SIDES, Triples
from semgauge.kg.samples import samples
from semgauge.results.result import Result, systems_dict, view
from semgauge.stats import Analysis, Bucket, Estimate, Ranking, ScoredSet


class _ReportExistsError(InputError, RuntimeError):
    """Also a RuntimeError, which is what programs written for ExplainaBoard catch."""


class KgResult(Result):
    """Each example's rank, and the scores overall and by bucket."""

    metric, title, noun = "kg", "Link prediction", "example"
    column_names = ("ranks",)

    analysis: Analysis
    gold: Triples
    sides: NDArray[np.int64]
    depth: int | None  # if some ranks are unknown: the length of the shortest of their lists
    candidates: NDArray[np.int64] | None  # of each row, if the ranks come from scores
    metrics: Mapping[str, str]  # the metric behind each score's name
    declarations: Mapping[str, Declaration]  # how each feature was bucketed
    about: Mapping[str, Any]  # the report's names of the system and the data, and the details

    @property
    def ranks(self) -> NDArray[np.float64]:
        """Infinite where a rank is only known to lie beyond the list of predictions."""
        return view(self._columns[0])

    @property
    def overall(self) -> dict[str, Estimate]:
        return self.analysis.overall.estimates

    @property
    def buckets(self) -> dict[str, list[Bucket]]:
        return self.analysis.buckets

    @property
    def scores(self) -> dict[str, float]:
        return {name: estimate.score for name, estimate in self.overall.items()}

    def described(self, **about: Any) -> KgResult:
        """A copy, with other names for its report."""
        details: dict[str, Any] = vars(self) | {"about": {**self.about, **about}}
        return KgResult(details.pop("signature"), details.pop("_columns"), **details)

    @cached_property
    def gold_digest(self) -> str:
        import hashlib

        names = [zlib.crc32(name.encode("utf-8", "surrogatepass")) for name in self.gold.names]
        rows = np.column_stack([np.array(names, np.int64)[self.gold.ids], self.sides])
        return hashlib.sha256(rows.astype("<u4").tobytes()).hexdigest()[:16]

    def contents(self) -> dict[str, Any]:
        whole = super().contents()
        whole.update(metrics=dict(self.metrics), depth=self.depth)
        if self.candidates is not None:
            whole["items"]["candidates"] = self.candidates
        return whole

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | self.analysis.to_dict() | dict(self.about)

    def to_pandas(self) -> Any:
        triples = np.array(self.gold.names, object)[self.gold.ids].T
        frame = super().to_pandas().assign(ranks=self.ranks, predict=np.array(SIDES)[self.sides])
        return frame.assign(**dict(zip(GOLD_KEYS, triples, strict=True)))

    def scored_sets(self) -> list[ScoredSet]:
        buckets = {} if self.is_stored else self.analysis.features
        return samples(self.contents(), self.label, buckets)

    def label(self, index: int) -> str:
        if self.is_stored:  # it has no triples
            return ""
        names = list(self.gold.spelled(index))
        names[self.sides[index]] = f"[{names[self.sides[index]]}]"  # what is predicted
        return " \N{RIGHTWARDS ARROW} ".join(names)

    def scoring_settings(self) -> dict[str, str | None]:
        return super().scoring_settings() | {"alpha": None, "seed": None}  # of the intervals

    @property
    def results(self) -> layout.Results:
        """The report's `overall` and `analyses`, as objects with ExplainaBoard's attributes."""
        return layout.results(self.analysis)

    def to_report(self) -> dict[str, Any]:
        """The report in ExplainaBoard's layout."""
        return _report(self, self.analysis)

    def print_as_json(self, file: TextIO | None = None) -> None:
        """Print the report to an open text file, or to standard output."""
        import json

        print(json.dumps(self.to_report(), indent=2), file=file)

    def write_to_directory(
        self, directory: FilePath, file_name: str | None = None, overwrite: bool = False
    ) -> None:
        """Save the report, as `system_analysis.json` unless `file_name` says otherwise.

        Raises:
            InputError: The file exists and `overwrite` is false, or it cannot be written.
        """
        from semgauge.io.output import write_whole

        path = os.path.join(directory, file_name or "system_analysis.json")
        if not overwrite and os.path.lexists(path):
            raise _ReportExistsError("the file exists; to replace it, pass overwrite=True", path)
        write_whole(path, msgspec.json.encode(self.to_report()) + b"\n")


class KgComparison(NamedTuple):
    """What `kg.compare` returns."""

    systems: dict[str, KgResult]
    ranking: Ranking
    #: For two systems: the first minus the second, and how often they swap places.
    difference: Analysis | None
    rank_flips: dict[str, dict[str, int]] | None

    def to_dict(self) -> dict[str, Any]:
        """Each system's `to_dict()`, and the comparison, as plain values."""
        difference = self.difference and self.difference.to_dict() | self._direction()
        return systems_dict(self.systems) | {"difference": difference} | self._standings()

    def to_report(self) -> dict[str, Any]:
        """For two systems, a report of their differences. Each one's own is in `system_reports`."""
        first = next(iter(self.systems.values()))
        report = _report(first, self.difference) | self._direction() if self.difference else {}
        report.update(
            task_name=layout.TASK, system_name=" vs ".join(self.systems), system_details={}
        )
        reports = {name: result.to_report() for name, result in self.systems.items()}
        return report | {"system_reports": reports} | self._standings()

    def _direction(self) -> dict[str, str]:
        return {"direction": " less ".join(self.systems)}

    def _standings(self) -> dict[str, Any]:
        return {"ranking": layout.ranking(self.ranking.rows), "rank_flips": self.rank_flips}


def _report(result: KgResult, analysis: Analysis) -> dict[str, Any]:
    about = {**result.about, "signature": result.signature}
    return layout.report(analysis, result.metrics, result.declarations, about)
