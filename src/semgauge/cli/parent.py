"""Score table-to-text output against references and tables with PARENT."""

from __future__ import annotations

import argparse
import os

from semgauge import parent
from semgauge.cli import common
from semgauge.errors import InputError
from semgauge.parent.files import FORMATS
from semgauge.parent.settings import CONVENTIONS, Weight
from semgauge.report import parent_text

_PROGRESS = {"true": True, "false": False, "classic": "classic", "notebook": "notebook"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--predictions",
        "-p",
        "--generations",
        "--prediction_path",
        required=True,
        metavar="FILE",
        help="a prediction on each line",
    )
    add(
        "--references",
        "-r",
        nargs="+",
        action="extend",
        metavar="FILE",
        help="file k has each example's k-th reference, or an empty line",
    )
    add(
        "--tables",
        "-t",
        "--target_path",
        required=True,
        metavar="FILE",
        help="a table on each line, or ToTTo's JSON Lines",
    )
    add("--precision_tables", metavar="FILE", help="other tables to entail the n-grams")
    add("--convention", choices=CONVENTIONS, default="kaijuml", help="default: kaijuml")
    add("--format", choices=FORMATS, help="of the files (default: the convention's)")
    add(
        "--lambda_weight",
        type=_weight,
        default="default",
        metavar="L",
        help="the table's weight in recall, or 'heuristic' (default: the convention's)",
    )
    add("--smoothing", type=float, default=1e-5, metavar="S", help="default: 1e-5")
    add("--max_order", type=int, default=4, metavar="N", help="default: 4")
    add("--entailment_fn", choices=("overlap", "cooccurrence"), help="default: overlap")
    add("--cooccurrence_counts", metavar="FILE", help="a JSON object of counts")
    add("--avg_results", action="store_true", help="print the means, and write them to --dest")
    add("--dest", metavar="FILE", help="write each example's scores as JSON")
    add("--tqdm", type=str.lower, choices=_PROGRESS, default="true", help="the progress bar")
    add("--seed", type=int, default=0, help="has no effect: nothing in PARENT is random")
    common.add_explain_argument(parser, "example")
    common.add_common_arguments(parser)


def run(options: argparse.Namespace) -> None:
    _check_destination(options)
    result = parent.score_files(
        options.predictions,
        options.references,
        options.tables,
        format=options.format,
        precision_tables=options.precision_tables,
        explain=common.explained(options),
        n_jobs=options.n_jobs,
        progress=_PROGRESS[options.tqdm],  # type: ignore[arg-type]
        convention=options.convention,
        lambda_weight=options.lambda_weight,
        smoothing=options.smoothing,
        max_order=options.max_order,
        entailment_fn=options.entailment_fn,
        cooccurrence_counts=options.cooccurrence_counts,
    )
    if options.dest:
        _write_destination(options, result)
    if options.json:
        common.print_json(result.to_dict())
    else:
        if options.avg_results or not options.dest:
            common.print_lines(parent_text.score_lines(result, options.convention))
        common.print_lines(parent_text.explanation_lines(result))
    common.note(result.signature)


def _check_destination(options: argparse.Namespace) -> None:
    if options.dest and os.path.isfile(options.dest) and not options.avg_results:
        raise InputError(
            "the file exists already; remove it, or choose another --dest", options.dest
        )


def _write_destination(options: argparse.Namespace, result: parent.ParentResult) -> None:
    scores = result.to_dict()["items"]
    if options.avg_results:
        scores = dict(zip(scores, result.scores.values(), strict=True))
    _check_destination(options)  # again, since another run may have finished meanwhile
    inputs = [options.predictions, options.tables, *(options.references or ())]
    inputs += [options.precision_tables, options.cooccurrence_counts]
    common.write_json(options.dest, scores, inputs)


def _weight(text: str) -> Weight:
    if text == "default":
        return "default"
    try:
        return None if text.lower() in ("heuristic", "none") else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"expected a number or 'heuristic', not {text!r}"
        ) from None
