"""ExplainaBoard's Python interface for this task, as a thin face on `kg.score`."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from typing import Any, NamedTuple

import msgspec
import numpy as np

from semgauge.errors import InputError
from semgauge.io.blocks import read_whole
from semgauge.io.datasets import canonical_name
from semgauge.io.inputs import FilePath, source_name
from semgauge.kg import catalogue, layout, side_files
from semgauge.kg.api import score
from semgauge.kg.documents import parse_document
from semgauge.kg.result import KgResult
from semgauge.kg.rows import GOLD_KEYS, check_gold, read_output
from semgauge.stats import Analysis, rank_flips, rank_systems

_OPTIONS = ["sort_by", "sort_by_metric", "sort_ascending", "confidence_alpha", "system_details"]
_OPTIONS += ["train", "labels", "types", "num_buckets", "seed"]
_NAMES = ("system_name", "dataset_name", "sub_dataset_name", "source_language", "target_language")


class TaskType(str, Enum):
    kg_link_tail_prediction = layout.TASK


class HitsConfig(NamedTuple):
    name: str | None = None
    hits_k: int = 5

    @property
    def metric(self) -> str:
        return f"Hits{self.hits_k}"


class MeanReciprocalRankConfig(NamedTuple):
    name: str | None = None
    metric: str = "MRR"


class MeanRankConfig(NamedTuple):
    name: str | None = None
    metric: str = "MR"


class Metadata(NamedTuple):
    custom_features: dict[str, dict[str, Any]]  # with how each is to be bucketed
    custom_analyses: list[dict[str, Any]]


class LoadedData(NamedTuple):
    samples: list[dict[str, Any]]
    metadata: Metadata


class Loader(NamedTuple):
    dataset_data: FilePath | None
    output_data: FilePath

    def load(self) -> LoadedData:
        document = parse_document(read_whole(self.output_data), source_name(self.output_data))
        gold = self.dataset_data and side_files.load_triples("gold", self.dataset_data)
        # Reading the rows here gives any fault its file and row.
        output = read_output(document, [], (lambda: gold) if gold else None)
        if gold:
            check_gold(document, output.gold, gold)
        samples = [
            msgspec.json.decode(row) | dict(zip(GOLD_KEYS, output.gold.spelled(index), strict=True))
            for index, row in enumerate(document.rows)
        ]
        analyses = [msgspec.structs.asdict(declaration) for declaration in document.features]
        return LoadedData(samples, Metadata({a["feature"]: a for a in analyses}, analyses))


class Processor:
    def process(self, metadata: Mapping[str, Any], sys_output: Any) -> KgResult:
        _check_task(metadata.get("task_name", layout.TASK))
        options: Any = {name: metadata[name] for name in _OPTIONS if metadata.get(name) is not None}
        options["metrics"] = _metrics(metadata)
        if canonical_name(name := metadata.get("dataset_name") or "") in catalogue.NAMED:
            options.update(dataset=name, split=metadata.get("split_name") or "test")
        result = score({"metadata": metadata, "examples": sys_output}, **options)
        return result.described(**{name: metadata[name] for name in _NAMES if name in metadata})


def get_loader_class(task: TaskType | str) -> type[Loader]:
    _check_task(task)
    return Loader


def get_custom_dataset_loader(
    task: TaskType | str, dataset_data: FilePath | None, output_data: FilePath
) -> Loader:
    return get_loader_class(task)(dataset_data, output_data)


def get_processor_class(task: TaskType | str) -> type[Processor]:
    _check_task(task)
    return Processor


class RankFlippingMetaAnalysis(NamedTuple):
    model1_report: KgResult
    model2_report: KgResult

    def run_meta_analysis(self, feature: str | None = None) -> dict[str, dict[str, int]]:
        """Over the buckets of every feature, or of one."""
        reports = {"model1_report": self.model1_report, "model2_report": self.model2_report}
        first, second = _analyses(reports).values()
        return rank_flips(first, second, feature)


class RankingMetaAnalysis:
    def __init__(self, model_reports: Mapping[str, KgResult]) -> None:
        self._ranking = rank_systems(_analyses(model_reports))

    def run_meta_analysis(self) -> list[dict[str, Any]]:
        """For each bucket, the models' places from 0, in the order of `model_reports`."""
        return layout.ranking(self._ranking.rows[:-1])

    def get_ranking_table(self, metric: str) -> Any:
        """A pandas DataFrame of places from 1, models by buckets, with `overall` last."""
        return self._ranking.table(metric)


def _analyses(reports: Mapping[str, KgResult]) -> dict[str, Analysis]:
    """Places need no pairing of rows, so the same examples may come in any order."""
    golds = [report.gold for report in reports.values()]
    numbered = [gold.numbered_as(golds[0].names)[gold.ids] for gold in golds]
    examples = [ids[np.lexsort(ids.T)] for ids in numbered]
    if not all(np.array_equal(other, examples[0]) for other in examples):
        raise InputError(f"{' and '.join(reports)} are not reports on the same examples")
    return {name: report.analysis for name, report in reports.items()}


def _check_task(task: TaskType | str) -> None:
    if task != layout.TASK:
        raise InputError(f"the only task is {layout.TASK}, not {task!r}")


def _metrics(metadata: Mapping[str, Any]) -> Any:
    configs = metadata.get("metric_configs")
    if not configs:
        return metadata.get("metric_names")
    if isinstance(configs, Mapping) and isinstance(configs.get("example"), Mapping | list):
        configs = configs["example"]
    if isinstance(configs, Mapping):
        return {name: config.metric for name, config in configs.items()}
    return {config.name or config.metric: config.metric for config in configs}
