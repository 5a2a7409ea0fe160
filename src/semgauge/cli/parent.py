"""Score table-to-text output against references and tables with PARENT."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator, Mapping
from typing import Any

from semgauge import parent
from semgauge.cli import common
from semgauge.errors import InputError
from semgauge.io.inputs import protect_input
from semgauge.parent import text as parent_text
from semgauge.parent.formats import FORMATS
from semgauge.parent.result import COLUMNS
from semgauge.parent.settings import CONVENTIONS, TOKENISERS, Weight

_SEPARATORS = {"tab": "\t", "\\t": "\t", "none": ""}
_PROGRESS = {"true": True, "false": False, "classic": "classic", "notebook": "notebook"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--predictions",
        "-p",
        "--generations",
        "--prediction_path",
        nargs="+",
        required=True,
        metavar="FILE",
        help="a file for each system: a text on each line, JSON, JSON Lines or E2E's TSV",
    )
    add(
        "--references",
        "-r",
        nargs="+",
        metavar="FILE",
        help="a reference on each line; file k has each example's k-th, or an empty line",
    )
    add(
        "--tables",
        "-t",
        "--target_path",
        required=True,
        metavar="FILE",
        help="a table on each line, or a data set's own file, which has the references too",
    )
    add(
        "--tokenize",
        choices=TOKENISERS,
        default="auto",
        help="none splits at spaces; the others lower-case, and tokenise as sacreBLEU does "
        "(default: auto, which is none for prepared text and 13a or zh for raw text)",
    )
    add("--bleu", action="store_true", help="add corpus BLEU, on the same tokens")
    add(
        "--convention",
        choices=CONVENTIONS,
        default="kaijuml",
        help="whose script to agree with (default: kaijuml)",
    )
    add("--format", choices=FORMATS, help="the format of --tables (default: told from the file)")
    add("--language", metavar="CODE", help="which references to take, if the XML has several")
    add("--prediction-key", metavar="KEY", help="the JSON key or the column with the prediction")
    add(
        "--reference-separator",
        type=lambda text: _SEPARATORS.get(text, text),
        metavar="TEXT",
        help="what separates several references on a line: tab, none, or any other text",
    )
    add("--ignore-tokens", nargs="+", metavar="TOKEN", help="tokens to drop, such as <pad>")
    add("--precision_tables", metavar="FILE", help="other tables to support the output's words")
    add(
        "--lambda_weight",
        type=_weight,
        default="default",
        metavar="L",
        help="the table's weight in recall, or 'heuristic' (default: the convention's)",
    )
    add("--smoothing", type=float, default=1e-5, metavar="S", help="replaces a 0 (default: 1e-5)")
    add("--max_order", type=int, default=4, metavar="N", help="the longest n-grams (default: 4)")
    add(
        "--entailment_fn",
        choices=("overlap", "cooccurrence"),
        help="how a table supports words (default: overlap)",
    )
    add("--cooccurrence_counts", metavar="FILE", help="the counts for cooccurrence, as JSON")
    add("--avg_results", action="store_true", help="print the means, and write them to --dest")
    add("--dest", metavar="FILE", help="write each example's scores as JSON")
    add("--tqdm", type=str.lower, choices=_PROGRESS, default="true", help="the progress bar")
    add("--mode", "-m", choices=("dev", "test"), help="as ToTTo's script takes it; has no effect")
    add("--output_dir", "-o", metavar="DIR", help="as ToTTo's script takes it; has no effect")
    add("--seed", type=int, default=0, help="of the resamples (default: 0)")
    common.add_explain_argument(parser, "example")
    common.add_common_arguments(parser)
    common.add_scheduler_argument(parser)
    common.add_comparison_arguments(parser)


def run(options: argparse.Namespace) -> int:
    _check_destination(options)
    if options.cooccurrence_counts:  # which may go unread
        protect_input(options.cooccurrence_counts)
    systems = common.named_systems(options, options.predictions)
    comparing = common.start_comparing(options, systems)
    is_streamed = common.explained(options) is True and not options.json
    with common.workers(options) as workers:
        results = parent.score_systems(
            systems,
            options.references,
            options.tables,
            format=options.format,
            language=options.language,
            reference_separator=options.reference_separator,
            prediction_key=options.prediction_key,
            tokenize=options.tokenize,
            ignore_tokens=options.ignore_tokens,
            bleu=options.bleu,
            precision_tables=options.precision_tables,
            explain=not is_streamed and common.explained(options),
            keep_input=is_streamed or common.needs_input(options),
            comparable=bool(comparing or options.json),
            progress=_PROGRESS[options.tqdm],  # type: ignore[arg-type]
            convention=options.convention,
            lambda_weight=options.lambda_weight,
            smoothing=options.smoothing,
            max_order=options.max_order,
            entailment_fn=options.entailment_fn,
            cooccurrence_counts=options.cooccurrence_counts,
            **workers,
        )
    if options.dest:
        from semgauge.cli.json_output import write_json

        _check_destination(options)  # again, since another run may have finished meanwhile
        write_json(options.dest, _saved_scores(results, options.avg_results))

    def own_lines() -> Iterator[str]:
        for number, (name, result) in enumerate(results.items()):
            if len(results) == 1 and (options.avg_results or not options.dest):
                yield from parent_text.score_lines(result, options.convention)
            if common.explained(options):
                yield from [""] * bool(number) + [f"== {name}"] * (len(results) > 1)
                yield from parent_text.explanation_lines(result)

    return common.print_results(options, results, comparing, own_lines)


def _check_destination(options: argparse.Namespace) -> None:
    if options.dest and os.path.isfile(options.dest) and not options.avg_results:
        raise InputError(
            "the file exists already; remove it, or choose another --dest", options.dest
        )


def _saved_scores(results: Mapping[str, parent.ParentResult], means: bool) -> dict[str, Any]:
    """KaijuML's layout; for several systems, that under each name."""
    saved = {}
    for name, result in results.items():
        columns, scores = result.item_columns(), result.scores
        values = scores.values() if means else [column.tolist() for column in columns.values()]
        saved[name] = dict(zip(COLUMNS, values, strict=False))
        if "bleu" in scores:
            saved[name]["bleu"] = scores["bleu"]
    return saved if len(saved) > 1 else saved[name]


def _weight(text: str) -> Weight:
    if text == "default":
        return "default"
    try:
        return None if text.lower() in ("heuristic", "none") else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"expected a number or 'heuristic', not {text!r}"
        ) from None
