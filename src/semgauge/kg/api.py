"""The public functions of link-prediction analysis."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.io.names import named_paths
from semgauge.kg.analyser import Analyser, Lookup, Metrics, SortKey, Split
from semgauge.kg.documents import document_of
from semgauge.kg.outputs import OutputFiles
from semgauge.kg.ranks import Side, Ties
from semgauge.kg.result import KgComparison, KgResult
from semgauge.stats import difference, rank_flips, rank_systems


def score(
    rows: Any,
    gold: Any = None,
    *,
    metrics: Metrics | None = None,
    features: Iterable[str] | Mapping[str, Any] | None = None,
    num_buckets: int | Mapping[str, int] | None = None,
    dataset: FilePath | None = None,
    split: Split = "test",
    train: Any = None,
    labels: Lookup | None = None,
    types: Lookup | None = None,
    sort_by: SortKey = "key",
    sort_by_metric: str | None = None,
    sort_ascending: bool = False,
    confidence_alpha: float = 0.05,
    seed: int = 0,
    system_details: Lookup | None = None,
) -> KgResult:
    """Score one system's ranks or predictions, overall and by bucket.

    Args:
        rows: A list of mappings, a data frame, or an object in one of ExplainaBoard's layouts.
            A row has `gold_head`, `gold_predicate`, `gold_tail`, and `true_rank` or `predictions`.
        gold: The gold triples, if the rows lack them: a file, a list, an array or a data frame.
        metrics: Any of Hits<k>, MRR, MR and AMRI, or a mapping to them from names of your own.
        features: Further keys of the rows to bucket by.
        num_buckets: How many ranges a numeric feature is cut into, or a number for each feature.
        dataset: "fb15k_237", "wn18rr", "codex_s", or a folder with train, valid and test files.
        split: The part of `dataset` that has the gold triples.
        train: The train triples, in any form that `gold` takes. Several features need them.
        labels: Each entity's label, as a file or a mapping.
        types: Each entity's types, from general to specific, as a JSON file or a mapping.
        sort_by: The order of each feature's buckets.
        sort_by_metric: The score that "performance_value" sorts by. By default it is the first.
        sort_ascending: Put the lowest score, or the smallest bucket, first.
        confidence_alpha: 0.05 gives 95% intervals.
        seed: The seed of the intervals that are resampled.
        system_details: Anything to copy into the report, as a JSON file or a mapping.

    Returns:
        The scores with their intervals, each feature's buckets, and each row's rank.

    Raises:
        InputError: A row, a side file or an option is at fault. The message says which.

    Example:
        >>> row = {"gold_head": "oak bay", "gold_predicate": "exports", "gold_tail": "salt"}
        >>> score([row | {"predictions": ["fish", "salt"]}]).scores["MRR"]
        0.5
    """
    analyser = Analyser(locals())
    return analyser.analyse_document(document_of("rows", rows), analyser.load_triples("gold", gold))


def score_files(
    path: FilePath,
    gold: FilePath | None = None,
    *,
    predict: Side = "tail",
    entities: Any = None,
    valid: Any = None,
    ties: Ties = "realistic",
    n_jobs: int | None = None,
    metrics: Metrics | None = None,
    features: Iterable[str] | Mapping[str, Any] | None = None,
    num_buckets: int | Mapping[str, int] | None = None,
    dataset: FilePath | None = None,
    split: Split = "test",
    train: Any = None,
    labels: Lookup | None = None,
    types: Lookup | None = None,
    sort_by: SortKey = "key",
    sort_by_metric: str | None = None,
    sort_ascending: bool = False,
    confidence_alpha: float = 0.05,
    seed: int = 0,
    system_details: Lookup | None = None,
) -> KgResult:
    """Score one system's file, overall and by bucket. The further options are those of `score`.

    Args:
        path: Rows as JSON or JSON Lines, or a `.npy` matrix of scores, with a row for each gold
            triple and a column for each entity.
        gold: A file of the gold triples, if neither the rows nor `dataset` have them.
        predict: The side that a matrix scores, and that of rows which name none.
        entities: For a matrix: the entity of each column, as a file, a list or a mapping.
        valid: For a matrix: the validation triples. Ranks are filtered by train, valid and gold.
        ties: For a matrix: whether the answer goes amid, before or after its equals.
        n_jobs: For a matrix: the number of threads. By default there is one for each CPU.

    Returns:
        What `score` does.

    Raises:
        InputError: A file or an option is at fault. The message names the file and the row.

    Example:
        >>> round(score_files("examples/kg/neighbours.json").scores["MRR"], 2)
        0.84
    """
    files = OutputFiles(locals())
    [(name, path)] = named_paths([path]).items()
    return files.score(name, path, gold)


def score_systems(
    paths: Mapping[str, FilePath] | Iterable[FilePath],
    gold: FilePath | Sequence[FilePath] | None = None,
    *,
    predict: Side = "tail",
    entities: Any = None,
    valid: Any = None,
    ties: Ties = "realistic",
    n_jobs: int | None = None,
    metrics: Metrics | None = None,
    features: Iterable[str] | Mapping[str, Any] | None = None,
    num_buckets: int | Mapping[str, int] | None = None,
    dataset: FilePath | None = None,
    split: Split = "test",
    train: Any = None,
    labels: Lookup | None = None,
    types: Lookup | None = None,
    sort_by: SortKey = "key",
    sort_by_metric: str | None = None,
    sort_ascending: bool = False,
    confidence_alpha: float = 0.05,
    seed: int = 0,
    system_details: Lookup | None = None,
) -> dict[str, KgResult]:
    """Score several systems, reading each side file once. The options are those of `score_files`.

    Args:
        paths: Each system's file, by its name. In a list, systems are named after their files.
        gold: One file of gold triples, or one for each system.

    Returns:
        Each system's result by its name, ready for `semgauge.compare`.

    Raises:
        InputError: A file or an option is at fault.

    Example:
        >>> list(score_systems(["examples/kg/frequency.json", "examples/kg/neighbours.json"]))
        ['frequency', 'neighbours']
    """
    files, systems = OutputFiles(locals()), named_paths(paths)
    golds = [gold] if gold is None or isinstance(gold, str | PathLike) else list(gold)
    if len(golds) not in (1, len(systems)):
        raise InputError("give one file of gold triples, or one for each system")
    pairs = zip(systems.items(), golds * len(systems), strict=False)
    return {name: files.score(name, path, own_gold) for (name, path), own_gold in pairs}


def compare(results: Mapping[str, KgResult]) -> KgComparison:
    """Compare systems in the shape of ExplainaBoard's report. For tables, see `semgauge.compare`.

    Args:
        results: Two or more results on the same examples, by the names of the systems.

    Returns:
        Each system's place in each bucket. For two systems it also has the first less the second,
        and the number of buckets in which they swap places.

    Raises:
        InputError: The systems were not run on the same examples.

    Example:
        >>> results = score_systems(["examples/kg/frequency.json", "examples/kg/neighbours.json"])
        >>> round(compare(results).difference.overall.estimates["MRR"].score, 2)
        -0.6
    """
    analyses = {name: result.analysis for name, result in results.items()}
    ranking = rank_systems(analyses)
    (first_name, first), *others = results.items()
    for name, other in others:
        row = first.gold.first_difference(other.gold)
        if row is None and (first.sides != other.sides).any():
            row = int((first.sides != other.sides).argmax())
        if row is not None:
            raise InputError(
                f"{first_name} and {name} cannot be compared: they differ in the example of row "
                f"{row + 1}, {first.gold.spelled(row)}, or in which side of it they predict"
            )
    if len(others) > 1:
        return KgComparison(dict(results), ranking, None, None)
    pair = first.analysis, others[0][1].analysis
    return KgComparison(dict(results), ranking, difference(*pair[::-1]), rank_flips(*pair))
