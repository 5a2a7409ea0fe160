"""The public functions of link-prediction analysis."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.io.names import named_paths
from semgauge.kg.analyser import Analyser
from semgauge.kg.arrays import as_numbers
from semgauge.kg.documents import document_of
from semgauge.kg.options import Features, Lookup, Metrics, Options, Side, SortKey, Split, Ties
from semgauge.kg.output import Output
from semgauge.kg.ranks import Ranks
from semgauge.kg.result import KgResult
from semgauge.kg.row_values import MAX_RANK
from semgauge.kg.side_files import is_path
from semgauge.kg.system_files import SystemFiles
from semgauge.kg.triples import HEAD, TAIL, Triples
from semgauge.run.chunks import check_counts


def score(
    rows: Any,
    gold: Any = None,
    *,
    metrics: Metrics | None = None,
    macro: bool = False,
    features: Features | None = None,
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
        metrics: Any of Hits<k>, MRR, MRR@<k>, MR, GMR and AMRI. A mapping gives them your names.
        macro: Also average Hits<k>, MRR and MR over relations, as `macro_MRR` and so on.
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

    Examples:
        >>> row = {"gold_head": "oak bay", "gold_predicate": "exports", "gold_tail": "salt"}
        >>> score([row | {"predictions": ["fish", "salt"]}]).mrr
        0.5
    """
    analyser = Analyser(Options.among(locals()))
    output = analyser.read(document_of("rows", rows), analyser.data.load("gold", gold))
    return analyser.analyse(output)


def score_files(
    path: FilePath,
    gold: Any = None,
    *,
    head_outputs: FilePath | None = None,
    predict: Side | None = None,
    entities: Any = None,
    relations: Any = None,
    valid: Any = None,
    unfiltered: bool = False,
    ties: Ties | None = None,
    n_jobs: int | None = None,
    metrics: Metrics | None = None,
    macro: bool = False,
    features: Features | None = None,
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
        path: Rows as JSON or JSON Lines, an AnyBURL ranking, or a `.npy` matrix of scores with a
            row for each gold triple and a column for each entity.
        gold: The gold triples, as a file or as for `score`, if neither the rows nor `dataset`
            have them.
        head_outputs: The system's file for the heads, if `path` is for the tails. Both are scored.
        predict: The side that a matrix scores, and that of rows which name none: by default the
            tail. Of an AnyBURL ranking it picks one side, and by default both are scored.
        entities: For a matrix: the entity of each column, as a file, a list or a mapping.
        relations: The name of each relation, in the same forms, if the triples are ids.
        valid: For a matrix: the validation triples. Ranks are filtered by train, valid and gold.
        unfiltered: For a matrix: filter by nothing, which needs no train triples.
        ties: Where an answer ranks among candidates with the same score: in the middle
            ("realistic"), first ("optimistic") or last ("pessimistic"). By default it is in the
            middle in a matrix, and keeps its place in an AnyBURL ranking.
        n_jobs: For a matrix: the number of threads. By default there is one for each CPU.

    Returns:
        The scores with their intervals, each feature's buckets, and each example's rank.

    Raises:
        InputError: A file or an option is at fault. The message names the file and the row.

    Examples:
        >>> round(score_files("examples/kg/neighbours.json").mrr, 2)
        0.84
    """
    files = SystemFiles(Options.among(locals()))
    [(name, path)] = named_paths([path]).items()
    return files.score(name, path, gold, head_outputs)


def score_systems(
    paths: Mapping[str, FilePath] | Iterable[FilePath],
    gold: Any = None,
    *,
    head_outputs: Mapping[str, FilePath] | Iterable[FilePath] | None = None,
    predict: Side | None = None,
    entities: Any = None,
    relations: Any = None,
    valid: Any = None,
    unfiltered: bool = False,
    ties: Ties | None = None,
    n_jobs: int | None = None,
    metrics: Metrics | None = None,
    macro: bool = False,
    features: Features | None = None,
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
        gold: The gold triples of all the systems, or a list with a file of them for each.
        head_outputs: Each system's file for the heads, by the same names or in the same order.

    Returns:
        Each system's result by its name, ready for `semgauge.compare`.

    Raises:
        InputError: A file or an option is at fault.

    Examples:
        >>> list(score_systems(["examples/kg/frequency.json", "examples/kg/neighbours.json"]))
        ['frequency', 'neighbours']
    """
    files = SystemFiles(Options.among(locals()))
    listed = paths if isinstance(paths, Mapping) else _listed(paths)
    golds = list(gold) if isinstance(gold, list | tuple) and all(map(is_path, gold)) else [gold]
    golds *= len(listed) if len(golds) == 1 else 1
    if isinstance(head_outputs, Mapping):
        head_outputs = [head_outputs[x] for x in named_paths(listed) if x in head_outputs]
    heads = [None] * len(listed) if head_outputs is None else _listed(head_outputs)
    if len(golds) != len(listed):
        raise InputError("give one file of gold triples, or one for each system")
    if len(heads) != len(listed):
        raise InputError("give a file of head outputs for each system")
    results = {}
    for index, (name, path) in enumerate(named_paths(listed).items()):
        place = index if isinstance(listed, Mapping) else listed.index(path)  # repeats count once
        results[name] = files.score(name, path, golds[place], heads[place])
    return results


def score_ranks(
    ranks: Ranks | ArrayLike,
    head_ranks: Ranks | ArrayLike | None = None,
    *,
    ties: Ties = "realistic",
    metrics: Metrics | None = None,
    confidence_alpha: float = 0.05,
    seed: int = 0,
) -> KgResult:
    """Score bare ranks. Having no triples, such results are compared position by position.

    Args:
        ranks: Numbers from 1, or what `sampled_ranks` or `filtered_ranks` gave.
        head_ranks: The heads' ranks, if `ranks` are the tails' for the same triples in one order.
        ties: Which of a `Ranks`' three rules for ties to score by.
        metrics: Any of Hits<k>, MRR, MR and GMR, and for a `Ranks` AMRI.
        confidence_alpha: 0.05 gives 95% intervals.
        seed: The seed of the intervals that are resampled.

    Returns:
        The scores with their intervals.

    Raises:
        InputError: A rank is below 1 or not finite, or the two lists differ in length.

    Examples:
        >>> score_ranks([1, 2, 4, 4]).mrr
        0.5
    """
    analyser = Analyser(Options.among(locals()))
    output = _bare_output("ranks", ranks, ties, TAIL)
    if head_ranks is not None:
        heads = _bare_output("head_ranks", head_ranks, ties, HEAD)
        check_counts([("ranks", len(output.ranks)), ("head_ranks", len(heads.ranks))], "ranks")
        output = output.with_heads(heads)
    return analyser.analyse(output)


def _listed(paths: Any) -> list[Any]:
    return [paths] if is_path(paths) else list(paths)


def _bare_output(source: str, given: Ranks | ArrayLike, ties: Ties, side: int) -> Output:
    if isinstance(given, Ranks):
        ranks, candidates, origin = given.by_rule(ties), given.candidates, str(ties)
    else:
        ranks, candidates, origin = as_numbers(given), None, "given"
    if ranks.ndim != 1 or not ranks.size or ranks.dtype.kind not in "fiu":
        found = f"{ranks.dtype} of shape {ranks.shape}"
        raise InputError(f"expected a list of numbers, but found {found}", source)
    ranks = ranks.astype(np.float64)
    if (faults := np.flatnonzero(~((ranks >= 1) & (ranks <= MAX_RANK)))).size:
        cause = f"the rank is {ranks[faults[0]]:g}, but ranks are finite and start at 1"
        raise InputError(cause, f"{source}[{faults[0]}]")
    gold, sides = Triples.unnamed(source, len(ranks)), np.full(len(ranks), side)
    return Output(gold, sides, ranks, {"ranks": origin}, candidates)
