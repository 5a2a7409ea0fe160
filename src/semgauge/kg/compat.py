"""ExplainaBoard's Python interface for this task, built on `kg.score`."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

import msgspec

from semgauge.errors import InputError
from semgauge.io.blocks import read_whole
from semgauge.io.datasets import canonical_name
from semgauge.io.inputs import FilePath, source_name
from semgauge.kg import catalogue, layout, side_files
from semgauge.kg.api import score
from semgauge.kg.documents import document_of, parse_document
from semgauge.kg.queries import Queries
from semgauge.kg.result import KgResult, described
from semgauge.kg.rows import read_output
from semgauge.kg.triples import GOLD_KEYS
from semgauge.stats import Analysis, rank_flips, rank_systems

_OPTIONS = ["sort_by", "sort_by_metric", "sort_ascending", "confidence_alpha", "system_details"]
_OPTIONS += ["train", "labels", "types", "num_buckets", "seed"]
_NAMES = ("system_name", "dataset_name", "sub_dataset_name", "source_language", "target_language")
_TRUE_KEYS = dict(zip(("true_head", "true_link", "true_tail"), GOLD_KEYS, strict=True))


class TaskType(str, Enum):
    """ExplainaBoard's tasks, of which only link prediction is here."""

    kg_link_tail_prediction = layout.TASK


class FileType(str, Enum):
    """A file's format. Loaders accept it, but find the format from the content."""

    json = "json"
    tsv = "tsv"
    csv = "csv"
    text = "text"


class Source(str, Enum):
    """Where a loader's data is. It reads only files; `kg.score` takes rows in memory."""

    local_filesystem = "local_filesystem"


class HitsConfig(NamedTuple):
    """Hits@`hits_k`, for `metric_configs`."""

    name: str | None = None
    hits_k: int = 5

    @property
    def metric(self) -> str:
        return f"Hits{self.hits_k}"


class MeanReciprocalRankConfig(NamedTuple):
    """MRR, for `metric_configs`."""

    name: str | None = None
    metric: str = "MRR"


class MeanRankConfig(NamedTuple):
    """MR, for `metric_configs`."""

    name: str | None = None
    metric: str = "MR"


class Metadata(NamedTuple):
    custom_features: dict[str, dict[str, Any]]  # with how each is to be bucketed
    custom_analyses: list[dict[str, Any]]


@dataclass
class LoadedData(Sequence[dict[str, Any]]):
    """A sequence of samples, with the features that their file declares."""

    samples: list[dict[str, Any]]
    metadata: Metadata

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, index: Any) -> Any:
        return self.samples[index]


class Loader(NamedTuple):
    """Joins a file of gold triples, which may be None, with a system's file of rows."""

    dataset_data: FilePath | None
    output_data: FilePath
    dataset_source: Source | None = None
    output_source: Source | None = None
    dataset_file_type: FileType | None = None
    output_file_type: FileType | None = None

    def load(self) -> LoadedData:
        """Each sample is a row, with `id`, `true_head`, `true_link` and `true_tail` added."""
        document = parse_document(read_whole(self.output_data), source_name(self.output_data))
        gold = side_files.load_triples("gold", self.dataset_data) if self.dataset_data else None
        # Reading the rows here gives any fault its file and row.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # `process` gives them
            output = read_output(document, [], (lambda: gold) if gold else None)
        if gold:
            output.check_gold(gold, document)
        keys = [*_TRUE_KEYS, *GOLD_KEYS]
        samples = [
            {"id": str(index), **msgspec.json.decode(row)}
            | dict(zip(keys, 2 * output.gold.spelled(index), strict=True))
            for index, row in enumerate(document.rows)
        ]
        analyses = [msgspec.structs.asdict(declaration) for declaration in document.features]
        return LoadedData(samples, Metadata({a["feature"]: a for a in analyses}, analyses))


class Processor:
    """Makes a report from samples."""

    def process(
        self,
        metadata: Mapping[str, Any],
        sys_output: Sequence[Mapping[str, Any]],
        skip_failed_analyses: bool = False,
        use_cache: bool = True,
    ) -> KgResult:
        """Score the samples, as `kg.score` does rows.

        Args:
            metadata: Any of `metric_configs`, `metric_names`, `custom_features`, `custom_analyses`,
                the names of the system, the data set and the languages, and `kg.score`'s options.
            sys_output: What a loader gave, its `samples`, or samples of your own.
            skip_failed_analyses: No effect: a feature whose input is absent is always left out.
            use_cache: No effect: the counts of the train triples are always made afresh.

        Raises:
            InputError: A sample or the metadata is at fault.
        """
        _check_task(metadata.get("task_name", layout.TASK))
        options: Any = {name: metadata[name] for name in _OPTIONS if metadata.get(name) is not None}
        options["metrics"] = _metrics(metadata)
        if canonical_name(name := metadata.get("dataset_name") or "") in catalogue.NAMED:
            options.update(dataset=name, split=metadata.get("split_name") or "test")
        rows = list(map(_with_gold_keys, document_of("sys_output", sys_output).rows))
        result = score({"metadata": metadata, "examples": rows}, **options)
        return described(result, {name: metadata[name] for name in _NAMES if name in metadata})


def get_loader_class(task: TaskType | str) -> type[Loader]:
    """The class that loads a task's files.

    Raises:
        InputError: The task is not link prediction.

    Examples:
        >>> loader = get_loader_class("kg-link-tail-prediction")
        >>> len(loader(None, "examples/kg/frequency.json").load())
        60
    """
    _check_task(task)
    return Loader


def get_custom_dataset_loader(
    task: TaskType | str,
    dataset_data: FilePath | None,
    output_data: FilePath,
    dataset_source: Source | None = None,
    output_source: Source | None = None,
    dataset_file_type: FileType | None = None,
    output_file_type: FileType | None = None,
) -> Loader:
    """A loader of a system's file, `output_data`, and of its gold triples, `dataset_data`.

    The sources and the file types are accepted and not needed.

    Raises:
        InputError: The task is not link prediction.

    Examples:
        >>> task, path = TaskType.kg_link_tail_prediction, "examples/kg/frequency.json"
        >>> get_custom_dataset_loader(task, path, path).load()[0]["predict"]
        'tail'
    """
    return get_loader_class(task)(dataset_data, output_data)


def get_processor_class(task: TaskType | str) -> type[Processor]:
    """The class that makes a task's reports.

    Raises:
        InputError: The task is not link prediction.

    Examples:
        >>> sample = {"true_head": "a", "true_link": "r", "true_tail": "b", "true_rank": 4}
        >>> get_processor_class("kg-link-tail-prediction")().process({}, [sample]).mrr
        0.25
    """
    _check_task(task)
    return Processor


class RankFlippingMetaAnalysis(NamedTuple):
    """Counts the buckets in which two models stand as they do overall, or not, or tie."""

    model1_report: KgResult
    model2_report: KgResult

    def run_meta_analysis(self, feature: str | None = None) -> dict[str, dict[str, int]]:
        """By score, the counts over the buckets of every feature, or of the one named."""
        reports = {"model1_report": self.model1_report, "model2_report": self.model2_report}
        first, second = _analyses(reports).values()
        return rank_flips(first, second, feature)


class RankingMetaAnalysis:
    """Gives each model its place in each bucket, from reports on the same examples."""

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
    queries = [Queries.of(report.gold) for report in reports.values()]
    if any(queries[0].places_of(other) is None for other in queries[1:]):
        raise InputError(f"{' and '.join(reports)} are not reports on the same examples")
    return {name: report.analysis for name, report in reports.items()}


def _with_gold_keys(sample: Any) -> Any:
    if not isinstance(sample, Mapping):
        return sample  # for `score` to refuse, with its index
    return {**sample, **{gold: sample[key] for key, gold in _TRUE_KEYS.items() if key in sample}}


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
