"""Score AMR graphs against gold graphs with Smatch."""

from __future__ import annotations

import argparse
from typing import Any

from semgauge import smatch
from semgauge.cli import common
from semgauge.cli.streams import note
from semgauge.errors import InputError
from semgauge.options import whole_number
from semgauge.smatch import text as smatch_text
from semgauge.smatch.settings import CONVENTIONS, DEFAULT_BUDGET, ON_ERROR, OPTIONS, SOLVERS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-f",
        nargs="+",
        required=True,
        metavar="FILE",
        help="files of PENMAN graphs: each system's, and last the gold one",
    )
    add("--ms", "-ms", action="store_true", help="print a score for each pair")
    add("--pr", action="store_true", help="print precision and recall too")
    add("--significant", type=int, metavar="N", help="decimals (default: 2; for --fine, 3)")
    kinds = parser.add_mutually_exclusive_group()
    for kind in ("instance", "attribute", "relation"):
        kinds.add_argument(f"--just{kind}", action="store_true", help=f"count only {kind} triples")
    kinds.add_argument("--fine", action="store_true", help="print the fine-grained scores too")
    add("-v", action="store_true", help="show triples and mappings on standard error")
    add("--vv", action="store_true", help="as -v, with the work that each search took")
    add(
        "--on-error",
        choices=ON_ERROR,
        default="raise",
        help="zero: score a broken test graph as having no triples (default: raise)",
    )
    common.add_explain_argument(parser, "pair")
    add_scoring_arguments(parser)
    common.add_comparison_arguments(parser)


def add_scoring_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--convention", choices=CONVENTIONS, default="standard", help="default: standard")
    add("--solver", choices=SOLVERS, default="exact", help="default: exact")
    add(
        "-r",
        "--restarts",
        type=int,
        default=4,
        metavar="N",
        help="random restarts of the climb, or for an unproven pair (default: 4)",
    )
    add(
        "--budget",
        type=int,
        default=DEFAULT_BUDGET,
        metavar="STEPS",
        help=f"the exact solver's work for each pair (default: {DEFAULT_BUDGET})",
    )
    add("--seed", type=int, default=0, help="of restarts and resamples (default: 0)")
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
    verbose, scoring = options.v or options.vv, scoring_options(options)
    with common.workers(options) as workers:
        results = smatch.score_systems(
            systems,
            gold,
            on_error=options.on_error,
            fine=options.fine,
            explain=common.explained(options) or verbose,
            fields=[name for name in options.buckets or () if name.startswith("::")],
            keep_input=common.needs_input(options),
            progress=True,
            **workers,
            **scoring,
        )
    if verbose:
        details = {
            name: list(smatch_text.explanation_lines(result, with_search=options.vv))
            for name, result in results.items()
        }
        note(*common.by_system(details))
    for name, result in results.items():
        if broken := result.broken:
            numbers = ", ".join(str(index + 1) for index in broken[:10])
            note(
                f"{f'{name}: ' * (len(tests) > 1)}{len(broken)} of {len(result)} test graphs are "
                "broken, and were scored as having no triples: "
                f"{numbers}{', ...' * (len(broken) > 10)}"
            )

    def own_lines() -> list[str]:
        return common.by_system(
            {n: _lines(r, options, len(tests) == 1) for n, r in results.items()}
        )

    return common.print_results(options, results, comparing, own_lines)


def _lines(result: smatch.SmatchResult, options: argparse.Namespace, is_alone: bool) -> list[str]:
    """The corpus scores of several systems are left to their table."""
    lines: list[str] = []
    decimals = options.significant
    if is_alone or options.ms:
        lines += smatch_text.score_lines(
            result,
            per_pair=options.ms,
            with_pr=options.pr,
            decimals=2 if decimals is None else decimals,
            isi=options.convention == "isi",
        )
    if is_alone and options.fine:
        lines += smatch_text.fine_lines(result, 3 if decimals is None else decimals)
    if common.explained(options):
        lines += smatch_text.explanation_lines(result)
    return lines
