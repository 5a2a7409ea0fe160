"""Score graphs against gold graphs with Smatch: AMR, DocAMR, UMR, SBN, or any others."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from semgauge import smatch
from semgauge.cli import common
from semgauge.cli.streams import note
from semgauge.errors import InputError
from semgauge.options import whole_number
from semgauge.smatch import text as smatch_text
from semgauge.smatch.conventions import CONVENTIONS
from semgauge.smatch.formats import FORMATS
from semgauge.smatch.settings import DEFAULT_BUDGET, ON_ERROR, OPTIONS, PAIR_BY, SOLVERS

if TYPE_CHECKING:
    from semgauge.report.table import Table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-f",
        nargs="+",
        required=True,
        metavar="FILE",
        help="each system's file or folder of graphs, and last the gold one",
    )
    add(
        "--ms",
        "-ms",
        action="store_true",
        help="print a score for each pair; with --output-format, a table of the pairs",
    )
    add("--pr", action="store_true", help="print precision and recall too")
    add(
        "--significant",
        type=int,
        metavar="N",
        help="the number of decimals (default: 2; 3 for --fine, and 4 for SBN)",
    )
    add("--macro", action="store_true", help="print the mean of the pairs' F-scores too")
    kinds = parser.add_mutually_exclusive_group()
    for kind in ("instance", "attribute", "relation"):
        kinds.add_argument(f"--just{kind}", action="store_true", help=f"count only {kind} triples")
    kinds.add_argument("--fine", action="store_true", help="print the fine-grained scores too")
    add("-v", action="store_true", help="show triples and mappings on standard error")
    add("--vv", action="store_true", help="as -v, with the work that each search took")
    common.add_explain_argument(parser, "pair")
    add_scoring_arguments(parser)
    _add_reading_arguments(parser)
    _add_document_arguments(parser)
    common.add_comparison_arguments(parser)


def _add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading and pairing").add_argument
    add(
        "--format",
        choices=FORMATS,
        help="lines: each line of a test file is one graph (default: sbn or umr if the gold "
        "file's name ends so, else penman). JSON is recognised by itself",
    )
    add("--prediction-key", metavar="KEY", help="in JSON, the key of each test graph")
    add("--gold-key", metavar="KEY", help="in JSON, the key of each gold graph")
    add(
        "--pair-by",
        choices=PAIR_BY,
        help="id: pair graphs by their ids; position: pair them in order, with no check (default: "
        "in order, and it is an error if their ids or sentences show a shift)",
    )
    add(
        "--on-error",
        choices=ON_ERROR,
        help="zero: score a broken test graph as having no triples (default: raise; for SBN, zero)",
    )
    add(
        "--repair",
        action="store_true",
        help="take a broken test graph out of the text around it, and close what is left open",
    )
    add(
        "--skip-broken-gold",
        action="store_true",
        help="leave out the pairs whose gold graph is broken",
    )


def _add_document_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("documents").add_argument
    add(
        "--sentence-bound",
        action="store_true",
        help="DocAMR: map only nodes that belong to the same sentence",
    )
    add("--coref-subscore", action="store_true", help="as --sentence-bound, and score coreference")
    add(
        "--document",
        action="store_true",
        help="UMR: score each file as one graph, with its document-level annotation",
    )


def add_scoring_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--convention",
        choices=CONVENTIONS,
        default="standard",
        help="the rules by which a graph becomes triples (default: standard)",
    )
    add(
        "--solver",
        choices=SOLVERS,
        default="exact",
        help="exact proves the best mapping; hillclimb is the original's search (default: exact)",
    )
    add(
        "-r",
        "--restarts",
        type=int,
        default=4,
        metavar="N",
        help="how often the climb starts again at random; the exact solver climbs too, on a pair "
        "that it cannot prove (default: 4)",
    )
    add(
        "--budget",
        type=int,
        default=DEFAULT_BUDGET,
        metavar="STEPS",
        help=f"the exact solver's limit of steps for one pair (default: {DEFAULT_BUDGET})",
    )
    add("--seed", type=int, default=0, help="the seed of restarts and resamples (default: 0)")
    common.add_common_arguments(parser)
    common.add_scheduler_argument(parser)


def scoring_options(options: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(options).items() if name in OPTIONS}


def run(options: argparse.Namespace) -> int:
    *tests, gold = options.f
    if not tests:
        raise InputError("-f takes a file of test graphs, or several, and then the gold file")
    if options.significant is not None:
        whole_number("--significant", options.significant, 0, 100)
    systems = common.named_systems(options, tests)
    comparing = common.start_comparing(options, systems)
    verbose, explained = options.v or options.vv, common.explained(options)
    # All explanations at once could fill the memory. Documents are few, and slow to align again.
    is_streamed = explained is True and not (
        options.json
        or verbose
        or options.document
        or options.sentence_bound
        or options.coref_subscore
    )
    with common.workers(options) as workers:
        results = smatch.score_systems(
            systems,
            gold,
            prediction_key=options.prediction_key,
            gold_key=options.gold_key,
            explain=not is_streamed and (explained or verbose),
            fields=[name for name in options.buckets or () if name.startswith("::")],
            keep_input=is_streamed or common.needs_input(options),
            progress=True,
            **workers,
            **scoring_options(options),
        )
    if verbose:
        details = {
            name: list(smatch_text.explanation_lines(result, with_search=options.vv))
            for name, result in results.items()
        }
        note(*common.by_system(details))
    for name, result in results.items():
        note(*[f"{name}: " * (len(results) > 1) + line for line in smatch_text.fault_lines(result)])

    def own_lines() -> Iterator[str]:
        if len(results) == 1 or options.ms or explained:
            for number, (name, result) in enumerate(results.items()):
                yield from [""] * bool(number) + [f"== {name}"] * (len(results) > 1)
                yield from _lines(result, options, len(results) == 1)

    def pairs() -> Table:
        from semgauge.report.cells import Numbers
        from semgauge.smatch.pair_table import pair_table

        digits = options.significant if options.digits is None else options.digits
        return pair_table(results, Numbers(digits, options.percent))

    table = pairs if options.ms else None
    return common.print_results(options, results, comparing, own_lines, item_table=table)


def _lines(
    result: smatch.SmatchResult, options: argparse.Namespace, is_alone: bool
) -> Iterator[str]:
    """The corpus scores of several systems are left to their table."""
    decimals, usual = options.significant, 4 if "|format:sbn|" in result.signature else 2
    if is_alone or options.ms:
        yield from smatch_text.score_lines(
            result,
            per_pair=options.ms,
            with_pr=options.pr,
            decimals=usual if decimals is None else decimals,
            isi=options.convention == "isi",
        )
    if is_alone and options.fine:
        yield from smatch_text.fine_lines(result, 3 if decimals is None else decimals)
    if common.explained(options):
        yield from smatch_text.explanation_lines(result)
