"""The public functions of link-prediction analysis."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from semgauge.errors import InputError
from semgauge.io.blocks import read_whole
from semgauge.io.inputs import FilePath, source_name
from semgauge.io.names import named_paths
from semgauge.kg import side_files
from semgauge.kg.analyser import Analyser, Options
from semgauge.kg.documents import document_of, parse_document
from semgauge.kg.ranker import Ranker
from semgauge.kg.result import KgComparison, KgResult
from semgauge.kg.rows import Triples
from semgauge.stats import difference, rank_flips, rank_systems

if TYPE_CHECKING:
    from typing_extensions import Unpack


def score(rows: Any, gold: Any = None, **options: Unpack[Options]) -> KgResult:
    """Analyse a system's rows: a list of mappings, a data frame, or an object in a JSON layout.

    `gold` has the gold triples, if the rows lack them. The options are `metrics`, `features`,
    `num_buckets`, `dataset`, `split`, `train`, `labels`, `types`, `sort_by`, `sort_by_metric`,
    `sort_ascending`, `confidence_alpha`, `seed` and `system_details`.
    """
    triples = None if gold is None else side_files.load_triples("gold", gold)
    return Analyser(**options).analyse_document(document_of("rows", rows), triples)


def score_files(
    path: FilePath,
    gold: FilePath | None = None,
    *,
    entities: Any = None,
    valid: Any = None,
    predict: str = "tail",
    ties: str = "realistic",
    n_jobs: int | None = None,
    **options: Unpack[Options],
) -> KgResult:
    """Analyse a file of rows, or a `.npy` matrix of scores. The options are those of `score`.

    A matrix has a row for each gold triple and a column for each of `entities`. Its ranks are
    filtered by the train, valid and gold triples.
    """
    matrices = MatrixOptions(entities, valid, predict, ties, n_jobs)
    [result] = score_outputs([path], [gold], Analyser(**options), matrices).values()
    return result


def compare(results: Mapping[str, KgResult]) -> KgComparison:
    """Rank systems that were run on the same examples; for two, give their difference too."""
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
    return KgComparison(dict(results), ranking, difference(*pair), rank_flips(*pair))


class MatrixOptions(NamedTuple):
    entities: Any
    valid: Any
    predict: str
    ties: str
    n_jobs: int | None


def score_outputs(
    paths: Mapping[str, FilePath] | Sequence[FilePath],
    golds: Sequence[FilePath | None],
    analyser: Analyser,
    matrices: MatrixOptions,
) -> dict[str, KgResult]:
    """By the names of the systems. Each side file is read once."""
    results = {}
    for (name, path), gold in zip(named_paths(paths).items(), golds, strict=True):
        if gold is not None and os.fspath(gold) == os.fspath(path):
            gold = None  # it agrees with itself
        triples = None if gold is None else analyser.load_triples("gold", gold)
        if source_name(path).lower().endswith(".npy"):
            triples = triples or analyser.load_split()
            matrices = matrices._replace(entities=_entities(path, analyser, matrices.entities))
            result = _score_matrix(path, triples, analyser, matrices)
        else:
            document = parse_document(read_whole(path), source_name(path))
            result = analyser.analyse_document(document, triples, matrices.predict)
            del document  # before the next file is read
        results[name] = result.described(system_name=name)
    return results


def _entities(path: FilePath, analyser: Analyser, given: Any) -> list[str]:
    entities = analyser.dataset_file("entities") if given is None else given
    if entities is None:
        cause = "scores need `entities`: a file with the entity of each column"
        raise InputError(cause, source_name(path))
    return side_files.load_entities(entities)


def _score_matrix(
    path: FilePath, gold: Triples, analyser: Analyser, options: MatrixOptions
) -> KgResult:
    source = source_name(path)
    try:
        scores = np.lib.format.open_memmap(path, mode="r")
    except Exception as error:  # numpy parses the header as Python, which fails in many ways
        raise InputError(f"cannot read an array: {error}", source) from None
    valid = analyser.dataset_file("valid") if options.valid is None else options.valid
    known = {"train": analyser.train, "valid": valid}
    if lacking := [name for name, triples in known.items() if triples is None]:
        message = f"{source}: the ranks are not filtered by any {' or '.join(lacking)} triples"
        warnings.warn(message, stacklevel=4)
    known["test"] = analyser.dataset_file("test")
    filters = [analyser.load_triples("known", part) for part in known.values() if part is not None]
    ranker = Ranker(*filters, gold, entities=options.entities)
    ranker.add(scores, gold, options.predict, n_jobs=options.n_jobs, source=source)
    return ranker.analyse(analyser, options.ties, source)
