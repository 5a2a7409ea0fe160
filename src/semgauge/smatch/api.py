"""Smatch's public functions for aligned test and gold graphs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.io.names import named_paths
from semgauge.run.parallel import Executor
from semgauge.run.progress import ProgressStyle
from semgauge.smatch.conventions import ConventionName
from semgauge.smatch.explanation import Explanation
from semgauge.smatch.formats import FormatName
from semgauge.smatch.reading import graph_items
from semgauge.smatch.result import SmatchResult
from semgauge.smatch.scoring import score_parts, score_paths
from semgauge.smatch.settings import DEFAULT_BUDGET, OnError, PairBy, Solver


def score(
    test_graphs: Any,
    gold_graphs: Any,
    *,
    convention: ConventionName = "standard",
    solver: Solver = "exact",
    restarts: int = 4,
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
    justinstance: bool = False,
    justattribute: bool = False,
    justrelation: bool = False,
    format: FormatName | None = None,
    on_error: OnError | None = None,
    repair: bool = False,
    skip_broken_gold: bool = False,
    pair_by: PairBy | None = None,
    sentence_bound: bool = False,
    coref_subscore: bool = False,
    document: bool = False,
    macro: bool = False,
    fine: bool = False,
    explain: bool | Iterable[int] = False,
    fields: Iterable[str] = (),
    keep_input: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
) -> SmatchResult:
    """Score each test graph against the gold graph at the same place in its list.

    Args:
        test_graphs: A list of PENMAN strings, of `penman.Graph` objects, or of lists of
            (source, role, target) triples. A lone string or `penman.Graph` is a list of one.
        gold_graphs: As many gold graphs, in any of those forms.
        convention: The rules by which a graph becomes triples.
        solver: "exact" proves the best mapping; "hillclimb" is the original's search, seeded.
        restarts: How often the climb starts again at random. The exact solver climbs too, on a
            pair that it cannot prove.
        budget: The most steps that the exact solver may take for one pair.
        seed: The seed of the restarts.
        justinstance: Count only the triples that give a node its concept.
        justattribute: Count only the triples that give a node a constant, and TOP.
        justrelation: Count only the triples that join two nodes.
        format: "sbn" if the strings are SBN, and "umr" if each is the text of a UMR file.
        on_error: "zero" scores a broken test graph as having no triples, and adds the score
            `ill_formed`; "raise" makes it an error. The default is "raise", or "zero" for SBN.
        repair: Take a broken test graph out of the text around it, and close what is left open.
        skip_broken_gold: Leave out the pairs whose gold graph is broken.
        pair_by: "id" pairs graphs by their `::id`s, and "position" as they stand. By default they
            are paired by position, and it is an error if their ids or sentences show a shift.
        sentence_bound: For DocAMR: map only nodes that belong to the same sentence.
        coref_subscore: As `sentence_bound`, and add the score of coreference to `parts`.
        document: For UMR: score each file as one graph, with its document-level annotation.
        macro: Add the score `macro_f1`, the mean of the pairs' F-scores.
        fine: Add the fine-grained scores, such as Negations and Reentrancies.
        explain: True to explain every pair, or the indices of the pairs to explain.
        fields: The `::` fields to keep from the graphs' comments, besides `id` and `snt`.
        keep_input: Let the result explain any pair later.
        n_jobs: The number of workers. By default there is one for each CPU.
        executor: A pool or a Dask cluster of your own, to do the work.
        progress: Show a progress bar if the job takes long.

    Returns:
        The corpus `precision`, `recall` and `f1`, and each pair's counts of triples.

    Raises:
        InputError: A graph is broken, the lists do not pair up, or an option is not valid.

    Examples:
        >>> score(["(w / want-01 :ARG0 (b / boy))"], ["(w / want-01 :ARG0 (g / girl))"]).f1
        0.75
    """
    options = locals()
    test, gold = graph_items("test_graphs", test_graphs), graph_items("gold_graphs", gold_graphs)
    return score_parts(options, test, gold)


def score_files(
    test_path: FilePath,
    gold_path: FilePath,
    *,
    prediction_key: str | None = None,
    gold_key: str | None = None,
    convention: ConventionName = "standard",
    solver: Solver = "exact",
    restarts: int = 4,
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
    justinstance: bool = False,
    justattribute: bool = False,
    justrelation: bool = False,
    format: FormatName | None = None,
    on_error: OnError | None = None,
    repair: bool = False,
    skip_broken_gold: bool = False,
    pair_by: PairBy | None = None,
    sentence_bound: bool = False,
    coref_subscore: bool = False,
    document: bool = False,
    macro: bool = False,
    fine: bool = False,
    explain: bool | Iterable[int] = False,
    fields: Iterable[str] = (),
    keep_input: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
) -> SmatchResult:
    """Score a file of graphs, or a folder of such files. The further options are those of `score`.

    Args:
        test_path: The system's graphs, as text, JSON Lines or a JSON list. A `.gz` file will do,
            and "-" is standard input.
        gold_path: The gold graphs, in any of those forms. Two folders' files are paired by name.
        prediction_key: The key of each test graph in JSON, if it is none of the usual ones.
        gold_key: The key of each gold graph in JSON, if it is none of the usual ones.
        format: "lines" takes each line of the test file for one graph. By default the format is
            "sbn" or "umr" if the gold file's name ends so, and else "penman".

    Returns:
        The corpus `precision`, `recall` and `f1`, and each pair's counts of triples.

    Raises:
        InputError: A file cannot be read or paired, a graph is broken, or an option is not valid.

    Examples:
        >>> round(score_files("examples/amr/test.amr", "examples/amr/gold.amr").f1, 2)
        0.87
    """
    return score_paths(locals(), [test_path, gold_path])[0]


def score_systems(
    test_paths: Mapping[str, FilePath] | Iterable[FilePath],
    gold_path: FilePath,
    *,
    prediction_key: str | None = None,
    gold_key: str | None = None,
    convention: ConventionName = "standard",
    solver: Solver = "exact",
    restarts: int = 4,
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
    justinstance: bool = False,
    justattribute: bool = False,
    justrelation: bool = False,
    format: FormatName | None = None,
    on_error: OnError | None = None,
    repair: bool = False,
    skip_broken_gold: bool = False,
    pair_by: PairBy | None = None,
    sentence_bound: bool = False,
    coref_subscore: bool = False,
    document: bool = False,
    macro: bool = False,
    fine: bool = False,
    explain: bool | Iterable[int] = False,
    fields: Iterable[str] = (),
    keep_input: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: ProgressStyle = False,
) -> dict[str, SmatchResult]:
    """Score several systems in one pass over the gold file. The options are those of `score_files`.

    Args:
        test_paths: Each system's file by its name; or a list of files, which give the names.
        gold_path: The gold graphs.

    Returns:
        Each system's result by name, as `semgauge.compare` takes them.

    Raises:
        InputError: A file cannot be read or paired, a graph is broken, or an option is not valid.

    Examples:
        >>> systems = ["examples/amr/test.amr", "examples/amr/other.amr"]
        >>> list(score_systems(systems, "examples/amr/gold.amr"))
        ['test', 'other']
    """
    named = named_paths(test_paths)
    return dict(zip(named, score_paths(locals(), [*named.values(), gold_path]), strict=True))


def explain(
    test_graph: Any,
    gold_graph: Any,
    *,
    convention: ConventionName = "standard",
    solver: Solver = "exact",
    restarts: int = 4,
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
    justinstance: bool = False,
    justattribute: bool = False,
    justrelation: bool = False,
    format: FormatName | None = None,
    on_error: OnError | None = None,
    repair: bool = False,
    sentence_bound: bool = False,
    coref_subscore: bool = False,
    document: bool = False,
) -> Explanation:
    """Show how one pair gets its score. The options are those of `score`.

    Args:
        test_graph: A PENMAN string, a `penman.Graph`, or a list of triples.
        gold_graph: The gold graph, in any of those forms.

    Returns:
        The best `mapping` of the variables, and the `matched`, `missing` and `surplus` triples.

    Raises:
        InputError: A graph is broken, or an option is not valid.

    Examples:
        >>> explain("(b / boy :quant 2)", "(x / boy)").surplus
        [('b', ':quant', '"2"')]
    """
    options = locals().copy()
    pair = [options.pop("test_graph")], [options.pop("gold_graph")]
    explanations = score(*pair, explain=True, **options).explanations
    if len(explanations) > 1:
        raise InputError(
            "these UMR texts have several sentences; give document=True, or call score"
        )
    return explanations[0]
