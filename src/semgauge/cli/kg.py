"""Analyse link prediction: Hits@k, MRR and MR, overall and by bucket. Prints a JSON report."""

from __future__ import annotations

import argparse
import os
from collections.abc import Mapping
from functools import cache
from typing import Any, get_args

from semgauge import kg
from semgauge.cli import common
from semgauge.cli.streams import note
from semgauge.errors import InputError
from semgauge.kg.analyser import SortKey, Split
from semgauge.kg.layout import TASK
from semgauge.kg.ranks import Side, Ties
from semgauge.options import one_of
from semgauge.report.cells import Score
from semgauge.report.table import Table

_PREFERRED_SCORES = ("MRR", "Hits1", "Hits10")  # for figures


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def add(flag: str, **details: object) -> None:
        spellings = dict.fromkeys([flag, "--" + flag[2:].replace("-", "_")])
        parser.add_argument(*spellings, **details)  # type: ignore[arg-type]

    add("--system-outputs", nargs="+", required=True, metavar="FILE", help="rows, or .npy scores")
    add(
        "--custom-dataset-paths",
        nargs="+",
        metavar="FILE",
        help="gold triples: one file, or one each",
    )
    add("--dataset", metavar="NAME", help="fb15k_237, wn18rr, codex_s, or a folder of splits")
    add("--split", choices=get_args(Split), default="test", help="default: test")
    add("--metrics", nargs="+", metavar="NAME", help="Hits<k>, MRR, MR, AMRI")
    add("--seed", type=int, default=0, help="of the intervals (default: 0)")
    add("--system-details", metavar="FILE", help="a JSON object to put in the report")
    add("--train", metavar="FILE", help="train triples, for the features that need them")
    add("--labels", metavar="FILE", help="the entities' labels, as TSV or JSON")
    add("--types", metavar="FILE", help="the entities' types, from general to specific, as JSON")
    add("--features", nargs="+", metavar="KEY", help="further keys of the rows to bucket by")
    add("--num-buckets", nargs="+", metavar="[FEATURE=]N", help="for ranges, or for some features")
    add("--sort-by", choices=get_args(SortKey), default="key", help="default: key")
    add("--sort-by-metric", metavar="NAME", help="default: the first")
    add("--sort-ascending", action="store_true", help="for sorting by score or size")
    add("--entities", metavar="FILE", help="for .npy: the entity of each column")
    add("--valid", metavar="FILE", help="for .npy: validation triples to filter by")
    add("--predict", choices=get_args(Side), default="tail", help="where rows do not say")
    add("--ties", choices=get_args(Ties), default="realistic", help="for .npy (default: realistic)")
    add("--report-json", metavar="FILE", help="save the report here too")
    add("--output-dir", metavar="DIR", help="for figures (default: output); if given, reports too")
    add("--no-figures", action="store_true", help="draw none")
    common.add_figure_formats(parser)
    add("--figure-metrics", nargs="+", metavar="NAME", help="default: MRR, Hits1 and Hits10")
    common.add_common_arguments(parser)
    common.add_comparison_arguments(parser)
    _add_explainaboard_arguments(parser)


def _add_explainaboard_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("for ExplainaBoard's scripts", "None is needed.").add_argument
    add("--task", choices=[TASK])
    add("--sub-dataset", choices=["origin"])
    add("--target-language", "--language", metavar="CODE", help="for the report (default: en)")
    add("--source-language", metavar="CODE", help="default: the target language")
    add("--conf-value", dest="confidence_alpha", type=float, default=argparse.SUPPRESS, metavar="A")
    for flag in ("--output-file-type", "--custom-dataset-file-type"):
        add(flag, choices=[kind.value for kind in kg.FileType], help="no effect")
    for flag in ("--skip-failed-analyses", "--no-use-cache"):
        add(flag, action="store_true", help="no effect")


def run(options: argparse.Namespace) -> int:
    outputs, golds = options.system_outputs, options.custom_dataset_paths or []
    options.num_buckets = _bucket_counts(options.num_buckets)
    systems = common.named_systems(options, outputs)
    comparing = common.start_comparing(options, systems)
    keywords = {name: getattr(options, name) for name in kg.score_systems.__kwdefaults__ or ()}
    results = kg.score_systems(systems, golds or None, **keywords)
    about = {
        "sub_dataset_name": options.sub_dataset,
        "source_language": options.source_language or options.target_language,
        "target_language": options.target_language,
    }
    about = {key: value for key, value in about.items() if value}
    results = {name: result.described(**about) for name, result in results.items()}
    first = next(iter(results.values()))
    comparison = kg.compare(results) if len(results) > 1 else None
    scores = _shown_scores(results, options.figure_metrics)
    whole = comparison or first
    report = cache(whole.to_report)

    if options.report_json:
        common.write_json(options.report_json, report())
    for name, result in results.items() if options.output_dir else ():
        path = os.path.join(options.output_dir, "reports", f"{name}.json")
        common.write_json(path, result.to_report())
    if not options.no_figures:
        folder = os.path.join(options.output_dir or "output", "figures")
        _save_figures(results, scores, folder, options.figure_formats)
    if options.json or options.output_format:
        return common.print_results(options, results, comparing, list, whole.to_dict)

    # Standard output is the report, so the tables go to standard error.
    if comparing:
        comparing.compare(results)
    common.print_json(report())
    note(*((comparing and comparing.lines()) or _summary(first)))
    note(first.signature)
    return comparing.exit_status() if comparing else 0


def _summary(result: kg.KgResult) -> list[str]:
    rows: list[Any] = [(name, Score(*estimate[:3])) for name, estimate in result.overall.items()]
    header = [f"{len(result):,} examples", result.about["system_name"]]
    return Table("", header, rows).to_text().splitlines()


def _bucket_counts(given: list[str] | None) -> int | dict[str, int] | None:
    pairs = [text.rpartition("=") for text in given or ()]
    if not all(count.isdecimal() and (name or len(pairs) == 1) for name, _, count in pairs):
        raise InputError("--num-buckets takes one number, or several FEATURE=N")
    counts = {name: int(count) for name, _, count in pairs}
    return counts.get("", counts or None)


def _shown_scores(results: Mapping[str, kg.KgResult], asked: list[str] | None) -> list[str]:
    first, *others = results.values()
    shared = [name for name in first.scores if all(name in other.scores for other in others)]
    if asked:
        return [one_of("each of --figure-metrics", name, shared) for name in asked]
    preferred = [
        name for kind in _PREFERRED_SCORES for name in shared if first.metrics[name] == kind
    ]
    return list(dict.fromkeys(preferred + shared[::-1]))[:3]


def _save_figures(
    results: Mapping[str, kg.KgResult], scores: list[str], folder: str, formats: list[str]
) -> None:
    from semgauge.report.bucket_figures import bucket_figures
    from semgauge.report.figure_files import safe_name, save_figures

    groups = {safe_name(name): {name: result} for name, result in results.items()}
    if len(groups) < len(results):  # names that differ only in what a file name cannot hold
        groups = {f"{safe_name(n)}_{i}": {n: r} for i, (n, r) in enumerate(results.items(), 1)}
    if len(results) > 1:
        groups["_vs_".join(groups)[:200]] = dict(results)
    for name, group in groups.items():
        declarations = next(iter(group.values())).declarations
        titles = {feature: d.description or feature for feature, d in declarations.items()}
        analyses = {system: result.analysis for system, result in group.items()}
        save_figures(os.path.join(folder, name), bucket_figures(analyses, scores, titles), formats)
    note(f"figures are in {folder}")
