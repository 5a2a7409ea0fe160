"""The results of link-prediction analysis."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, TextIO

import msgspec
import numpy as np
from numpy.typing import NDArray

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.kg import layout
from semgauge.kg.declarations import Declaration
from semgauge.kg.features import BY_SIDE
from semgauge.kg.metrics import usual_spelling
from semgauge.kg.queries import Queries
from semgauge.kg.scored_sets import scored_sets, stored_queries
from semgauge.kg.tables import category_table
from semgauge.kg.triples import GOLD_KEYS, SIDES, TIME, Triples
from semgauge.report.table import Table
from semgauge.report.text import counted
from semgauge.results.result import Result, signature_settings
from semgauge.stats import Analysis, Bucket, Estimate, ScoredSet


class _ReportExistsError(InputError, RuntimeError):
    """Also a RuntimeError, which is what programs written for ExplainaBoard catch."""


class KgResult(Result):
    """Each example's rank, and the scores overall and by bucket.

    Each score is also an attribute, in any spelling that `metrics` takes: `mrr`, `hits_at_10`.
    With lists of 10 that lack some answers, there is `mrr_at_10` and no `mrr`.
    """

    metric, title, noun = "kg", "Link prediction", "example"
    column_names = ("ranks",)

    analysis: Analysis
    gold: Triples
    sides: NDArray[np.int64]
    depth: int | None  # the length of the longest list, if some answers are not in their lists
    candidates: NDArray[np.int64] | None  # of each row, if the ranks come from scores
    empty: list[int]  # the rows that have no rank, and an empty list of predictions
    metrics: Mapping[str, str]  # the metric behind each score's name
    declarations: Mapping[str, Declaration]  # how each feature was bucketed
    about: Mapping[str, Any]  # the report's names of the system and the data, and the details

    def __getattr__(self, name: str) -> float:
        if name.startswith("_") or (metric := usual_spelling(name)) is None:
            return super().__getattr__(name)
        for spelling in (name, metric):
            with suppress(AttributeError):
                return super().__getattr__(spelling)
        raise AttributeError(f"the result has no {metric}; it has {', '.join(self.scores)}")

    @property
    def ranks(self) -> NDArray[np.float64]:
        """Each example's rank. It is infinite for an answer that is not in its list."""
        return np.array(self._columns[0])

    @property
    def overall(self) -> dict[str, Estimate]:
        """By metric: the `score`, and the `low` and `high` ends of its interval."""
        return self.analysis.overall.estimates

    @property
    def buckets(self) -> dict[str, list[Bucket]]:
        """By feature: each bucket's `key`, `size`, `estimates` and `worst` examples."""
        return self.analysis.buckets

    @property
    def summary_title(self) -> str:
        """How many examples there are, and which sides they predict."""
        sides = signature_settings(self.signature)["sides"]
        which = "both sides (head and tail)" if sides == "head+tail" else f"{sides} prediction"
        return counted(len(self), "example") + f", {which}" * (sides != "unknown")

    def table(self) -> Table:
        return replace(super().table(), title=self.summary_title)

    @cached_property
    def gold_digest(self) -> str:
        return _digest(self.gold, self.sides)

    def contents(self) -> dict[str, Any]:
        whole = super().contents()
        queries = Queries.of(self.gold, self.sides)._asdict()
        whole.update(metrics=dict(self.metrics), depth=self.depth, queries=queries)
        if self.candidates is not None:
            whole["items"]["candidates"] = self.candidates
        return whole | ({"empty": self.empty} if self.empty else {})

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | self.analysis.to_dict() | dict(self.about)

    def to_pandas(self) -> Any:
        frame = super().to_pandas().assign(ranks=self.ranks, predict=np.array(SIDES)[self.sides])
        triples = np.array(self.gold.names, object)[self.gold.ids].T if self.gold.has_names else ()
        return frame.assign(**dict(zip((*GOLD_KEYS, "gold_time"), triples, strict=False)))

    def category_table(self) -> Table:
        """MRR and Hits@10 for each category of relation, for heads and for tails.

        Raises:
            InputError: The result lacks one of the sides, or was scored with no `train`.
        """
        if not (tables := self.own_tables({"": self})):
            raise InputError("the table needs both sides, and the train triples")
        return tables["categories"]

    @classmethod
    def own_tables(cls, results: Mapping[str, Result]) -> dict[str, Table]:
        fresh = {name: x for name, x in results.items() if isinstance(x, cls) and not x.is_stored}
        if not fresh or any(BY_SIDE not in x.analysis.features for x in fresh.values()):
            return {}
        analyses = {name: result.analysis for name, result in fresh.items()}
        scores = chief_scores(list(fresh.values()), ("MRR", "Hits10"))
        return {"categories": category_table(analyses, scores)}

    def scored_sets(self) -> list[ScoredSet]:
        buckets = {} if self.is_stored else self.analysis.features
        return scored_sets(self.contents(), self.label, buckets)

    def label(self, index: int) -> str:
        if self.is_stored or not self.gold.has_names:
            return ""
        names = list(self.gold.spelled(index))
        names[self.sides[index]] = f"[{names[self.sides[index]]}]"  # what is predicted
        return " at ".join([" \N{RIGHTWARDS ARROW} ".join(names[:TIME]), *names[TIME:]])

    def scoring_settings(self) -> dict[str, str | None]:
        """Known triples count by the candidates that they leave, however they were given."""
        candidates = self.contents()["items"].get("candidates")
        left = None if candidates is None else f"{np.sum(candidates):,}"
        idle = dict.fromkeys(["alpha", "seed", "known_triples"])
        own = {"candidates left by known_triples": left}
        return {"sides": None} | super().scoring_settings() | idle | own

    def has_gold_of(self, other: Result) -> bool:
        """Version 0.1.0 took the digest of names as they were written, and not in NFC."""
        if not self.is_stored and self.gold.written:
            written = self.gold._replace(names=self.gold.written)
            if other.gold_digest == _digest(written, self.sides):
                return True
        return super().has_gold_of(other)

    def aligned(self, reference: Result) -> Result:
        if self.gold_digest == reference.gold_digest:
            return self
        contents, wanted = self.contents(), reference.contents()
        ours, theirs = stored_queries(contents), stored_queries(wanted)
        if not ours or not theirs or (places := ours.places_of(theirs)) is None:
            return self
        items = {
            key: np.asarray(column)[places].tolist() for key, column in contents["items"].items()
        }
        empty = np.flatnonzero(np.isin(places, contents.get("empty", []))).tolist()
        same = {key: wanted[key] for key in ("gold_digest", "queries")}
        return self.restored(contents | same | {"items": items, "empty": empty})

    @property
    def results(self) -> layout.Results:
        """The report's `overall` and `analyses`, as objects with ExplainaBoard's attributes."""
        return layout.results(self.analysis)

    def to_report(self) -> dict[str, Any]:
        """The report in ExplainaBoard's layout."""
        about = {**self.about, "signature": self.signature}
        return layout.report(self.analysis, self.metrics, self.declarations, about)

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


def described(result: KgResult, about: Mapping[str, Any]) -> KgResult:
    """A copy, with further names for its report."""
    details: dict[str, Any] = vars(result) | {"about": {**result.about, **about}}
    return KgResult(details.pop("signature"), details.pop("_columns"), **details)


def chief_scores(results: Sequence[KgResult], preferred: Sequence[str]) -> list[str]:
    """The `preferred` scores. If a result lacks one, another that all have takes its place."""
    first, *others = results
    shared = [name for name in first.scores if all(name in other.scores for other in others)]
    chosen = [name for metric in preferred for name in shared if first.metrics[name] == metric]
    return list(dict.fromkeys(chosen + shared[::-1]))[: len(preferred)]


def _digest(gold: Triples, sides: NDArray[np.int64]) -> str:
    import hashlib

    rows = np.column_stack([gold.hashes()[:, :TIME], sides])
    return hashlib.sha256(rows.astype("<u4").tobytes()).hexdigest()[:16]
