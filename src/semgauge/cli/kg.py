"""Analyse link prediction: Hits@k, MRR and MR, overall and by bucket. Prints a JSON report."""

from __future__ import annotations

import argparse
import os
from collections.abc import Mapping
from functools import cache
from typing import Any, get_args

from semgauge import kg
from semgauge.cli import common
from semgauge.cli.figure_flags import add_figure_arguments
from semgauge.cli.json_output import print_json, to_json, write_json
from semgauge.cli.streams import note
from semgauge.errors import InputError
from semgauge.kg.layout import TASK
from semgauge.kg.metrics import score_named
from semgauge.kg.options import Side, SortKey, Split, Ties
from semgauge.kg.result import chief_scores, described
from semgauge.options import one_of
from semgauge.report.cells import Score
from semgauge.report.table import Table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    several: Any = {"nargs": "+", "metavar": "FILE"}
    add(
        "--system-outputs",
        **several,
        required=True,
        help="each system's rows as JSON, its AnyBURL ranking, or its .npy matrix of scores",
    )
    add("--head-outputs", **several, help="each system's file for heads, to score both sides")
    add("--predict", choices=get_args(Side), help="the side to score, if a file does not say")
    add("--custom-dataset-paths", **several, help="gold triples: one file, or one for each system")
    add("--dataset", metavar="NAME", help="fb15k_237, wn18rr, codex_s, or a folder of splits")
    add("--split", choices=get_args(Split), default="test", help="the gold split (default: test)")
    add("--train", metavar="FILE", help="train triples, for features and to filter scores by")
    add("--metrics", nargs="+", metavar="NAME", help="any of Hits<k>, MRR, MRR@<k>, MR, GMR, AMRI")
    add("--macro", action="store_true", help="also average the scores over relations")
    add("--seed", type=int, default=0, help="the seed of the resamples (default: 0)")
    common.add_common_arguments(parser)

    add = parser.add_argument_group("ranking .npy scores").add_argument
    add("--entities", metavar="FILE", help="the entity of each column")
    add("--relations", metavar="FILE", help="the relation of each id, if the triples are ids")
    add("--valid", metavar="FILE", help="validation triples to filter by")
    add("--unfiltered", action="store_true", help="give raw ranks, which need no train triples")
    add(
        "--ties",
        choices=get_args(Ties),
        help="rank an answer amid, before or after its equals (default: amid; AnyBURL's as listed)",
    )

    add = parser.add_argument_group("buckets").add_argument
    add("--labels", metavar="FILE", help="the entities' labels, as TSV or JSON")
    add("--types", metavar="FILE", help="the entities' types, from general to specific, as JSON")
    add("--features", nargs="+", metavar="KEY", help="further keys of the rows to bucket by")
    add(
        "--num-buckets",
        nargs="+",
        metavar="[FEATURE=]N",
        help="the number of ranges for numbers (default: 4), or of buckets for the features named",
    )
    add("--sort-by", choices=get_args(SortKey), default="key", help="their order (default: key)")
    add("--sort-by-metric", metavar="NAME", help="the score to sort by (default: the first)")
    add("--sort-ascending", action="store_true", help="put the lowest score or size first")

    add = parser.add_argument_group("the report and the figures").add_argument
    add("--system-details", metavar="FILE", help="a JSON object to put in the report")
    add("--report-json", metavar="FILE", help="save the report here too")
    add("--output-dir", metavar="DIR", help="save figures here, not in output/, and reports too")
    add("--no-figures", action="store_true", help="draw no figures")
    add(
        "--figure-metrics",
        nargs="+",
        metavar="NAME",
        help="the scores to draw (default: MRR Hits1 Hits10)",
    )
    add_figure_arguments(parser)
    common.add_comparison_arguments(parser)
    _add_explainaboard_arguments(parser)


def _add_explainaboard_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("for ExplainaBoard's scripts", "None is needed.").add_argument
    add("--task", choices=[TASK], help="no effect")
    add("--sub-dataset", choices=["origin"], help="copied into the report")
    add("--target-language", "--language", metavar="CODE", help="copied into the report")
    add("--source-language", metavar="CODE", help="copied into the report")
    add(
        "--conf-value",
        dest="confidence_alpha",
        type=float,
        default=argparse.SUPPRESS,
        metavar="A",
        help="the same as --confidence-alpha",
    )
    for flag in ("--output-file-type", "--custom-dataset-file-type"):
        add(flag, choices=[kind.value for kind in kg.FileType], help="no effect")
    for flag in ("--skip-failed-analyses", "--no-use-cache"):
        add(flag, action="store_true", help="no effect")


def run(options: argparse.Namespace) -> int:
    systems = common.named_systems(options, options.system_outputs)
    comparing = common.start_comparing(options, systems)
    results = _scored(options, systems)
    first = next(iter(results.values()))
    figure_scores = _figure_scores(list(results.values()), options.figure_metrics)
    testing = {name: getattr(options, name) for name in ("test", "resamples", "n_jobs")}
    whole = kg.compare(results, **testing) if len(results) > 1 else first
    report = cache(whole.to_report)

    if options.report_json:
        write_json(options.report_json, report())
    if options.output_dir:
        _save_reports(results, os.path.join(options.output_dir, "reports"))
    if not options.no_figures:
        folder = os.path.join(options.output_dir or "output", "figures")
        _save_figures(results, figure_scores, folder, options)
    if options.json or options.output_format:
        return common.print_results(options, results, comparing, list, whole.to_dict)

    # Standard output is the report, so the tables go to standard error.
    if comparing:
        comparing.compare(results)
    print_json(report())
    tables = comparing.lines() if comparing else []
    note(*([first.summary_title, *tables] if tables else _summary(results)))
    note(first.signature)
    return comparing.exit_status() if comparing else 0


def _scored(options: argparse.Namespace, systems: dict[str, str]) -> dict[str, kg.KgResult]:
    def by_system(paths: list[str] | None) -> Any:
        """A system that was named twice counts once, and so does its other file."""
        outputs = options.system_outputs
        if paths and len(paths) == len(outputs) > len(systems):
            return [paths[outputs.index(path)] for path in systems.values()]
        return paths

    keywords = {name: getattr(options, name) for name in kg.score_systems.__kwdefaults__ or ()}
    keywords["head_outputs"] = by_system(options.head_outputs)
    keywords["num_buckets"] = _bucket_counts(options.num_buckets)
    results = kg.score_systems(systems, by_system(options.custom_dataset_paths), **keywords)
    about = {
        "sub_dataset_name": options.sub_dataset,
        "source_language": options.source_language or options.target_language,
        "target_language": options.target_language,
    }
    about = {key: value for key, value in about.items() if value}
    return {name: described(result, about) for name, result in results.items()}


def _summary(results: Mapping[str, kg.KgResult]) -> list[str]:
    name, result = next(iter(results.items()))
    rows: list[Any] = [(score, Score(*estimate[:3])) for score, estimate in result.overall.items()]
    tables = [
        Table(result.summary_title, ["score", name], rows),
        *result.own_tables(results).values(),
    ]
    return "\n\n".join(table.to_text() for table in tables).split("\n")


def _bucket_counts(given: list[str] | None) -> int | dict[str, int] | None:
    pairs = [text.rpartition("=") for text in given or ()]
    if not all(count.isdecimal() and (name or len(pairs) == 1) for name, _, count in pairs):
        raise InputError("--num-buckets takes one number, or several FEATURE=N")
    counts = {name: int(count) for name, _, count in pairs}
    return counts.get("", counts or None)


def _figure_scores(results: list[kg.KgResult], asked: list[str] | None) -> list[str]:
    if not asked:
        return chief_scores(results, ("MRR", "Hits1", "Hits10"))
    metrics = results[0].metrics
    shared = [name for name in metrics if all(name in result.metrics for result in results)]
    return [one_of("each of --figure-metrics", score_named(x, metrics), shared) for x in asked]


def _save_reports(results: Mapping[str, kg.KgResult], folder: str) -> None:
    from semgauge.io.output import OwnFiles

    for name, result in results.items():  # each with its own list, so that other systems' stay
        OwnFiles(folder, name).replace({f"{name}.json": to_json(result.to_report())})


def _save_figures(
    results: Mapping[str, kg.KgResult], scores: list[str], folder: str, options: argparse.Namespace
) -> None:
    from semgauge.report.bucket_figures import bucket_figures
    from semgauge.report.figure_files import one_note_on_glyphs, save_figures
    from semgauge.report.text import file_stem

    groups = {file_stem(name): {name: result} for name, result in results.items()}
    if len(groups) < len(results):  # names that differ only in what a file name cannot hold
        groups = {f"{file_stem(n)}_{i}": {n: r} for i, (n, r) in enumerate(results.items(), 1)}
    if len(results) > 1:
        groups["_vs_".join(groups)[:200]] = dict(results)
    size = options.figure_size
    with one_note_on_glyphs():
        for name, group in groups.items():
            declarations = next(iter(group.values())).declarations
            titles = {feature: d.description or feature for feature, d in declarations.items()}
            analyses = {system: result.analysis for system, result in group.items()}
            figures = bucket_figures(analyses, scores, titles, *size[:1])
            save_figures(os.path.join(folder, name), figures, options.figure_formats, size)
    note(f"figures are in {folder}")
