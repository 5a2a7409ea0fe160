"""Score AMR graphs against gold graphs with Smatch."""

from __future__ import annotations

import argparse
import sys

from semgauge import smatch
from semgauge.cli import common
from semgauge.options import whole_number
from semgauge.report import smatch_text
from semgauge.smatch.api import ON_ERROR
from semgauge.smatch.settings import CONVENTIONS, DEFAULT_BUDGET, SOLVERS, Options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-f", nargs=2, required=True, metavar=("TEST", "GOLD"), help="two files of PENMAN graphs")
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
    add("--seed", type=int, default=0, help="of the restarts (default: 0)")
    common.add_common_arguments(parser)


def scoring_options(options: argparse.Namespace) -> Options:
    return Options(
        convention=options.convention,
        solver=options.solver,
        restarts=options.restarts,
        budget=options.budget,
        seed=options.seed,
    )


def run(options: argparse.Namespace) -> None:
    decimals = options.significant
    if decimals is not None:
        whole_number("--significant", decimals, 0, 100)
    verbose, explained = options.v or options.vv, common.explained(options)
    scoring = scoring_options(options)
    scoring["justinstance"] = options.justinstance
    scoring["justattribute"] = options.justattribute
    scoring["justrelation"] = options.justrelation
    result = smatch.score_files(
        *options.f,
        on_error=options.on_error,
        fine=options.fine,
        explain=explained or verbose,
        n_jobs=options.n_jobs,
        progress=True,
        **scoring,
    )
    if verbose:
        common.print_lines(
            smatch_text.explanation_lines(result, with_search=options.vv), sys.stderr
        )
    if result.broken:
        numbers = ", ".join(str(index + 1) for index in result.broken[:10])
        common.note(
            f"{len(result.broken)} of {len(result)} test graphs are broken, and were scored as "
            f"having no triples: {numbers}{', ...' if len(result.broken) > 10 else ''}"
        )
    if options.json:
        common.print_json(result.to_dict())
    else:
        lines = list(
            smatch_text.score_lines(
                result,
                per_pair=options.ms,
                with_pr=options.pr,
                decimals=2 if decimals is None else decimals,
                isi=options.convention == "isi",
            )
        )
        if options.fine:
            lines += smatch_text.fine_lines(result, 3 if decimals is None else decimals)
        if explained:
            lines += smatch_text.explanation_lines(result)
        common.print_lines(lines)
    common.note(result.signature)
