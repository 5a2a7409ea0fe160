"""Evaluate word similarity measures: folders of frames, or files of vectors."""

from __future__ import annotations

import argparse
import os
from collections.abc import Mapping
from itertools import filterfalse
from typing import Any, get_args

from semgauge import wordsim
from semgauge.cli import common
from semgauge.cli.figure_flags import add_figure_arguments
from semgauge.cli.streams import note
from semgauge.errors import InputError
from semgauge.io.names import each_once
from semgauge.io.plain import plain
from semgauge.report.subject import MANY_SYSTEMS
from semgauge.results.result import systems_dict
from semgauge.wordsim import text as wordsim_text
from semgauge.wordsim.frame import Missing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "directories",
        nargs="*",
        metavar="DIR",
        help="a folder of *-frame.csv files for each measure",
    )
    add("--vectors", nargs="+", default=[], metavar="FILE", help="word vectors, to score by cosine")
    add(
        "--datasets",
        nargs="+",
        metavar="PATH",
        help="for --vectors: files, folders, or any of mc, rg, wordsim, bless, sn (the default "
        "five), simlex, men, simverb, rw, mturk771",
    )
    add(
        "--columns",
        metavar="WORD1,WORD2,GOLD",
        help="the columns to read, by name or by number from 1; for frames, add the score's",
    )
    add(
        "--missing",
        choices=get_args(Missing),
        default="lowest",
        help="a pair with no answer gets the lowest score (default), gets 0, or is skipped",
    )
    add(
        "--it-num",
        type=int,
        default=20,
        metavar="N",
        help="the number of thresholds for ranking relations (default: 20)",
    )
    add(
        "--gamma", type=float, metavar="G", help="retrieve only scores above G (default: all but 0)"
    )
    add(
        "--plots",
        action="store_true",
        help="draw scatter plots, and the curves of relation ranking",
    )
    add(
        "--output-dir",
        metavar="DIR",
        help="where to save the report, the frames and the plots (default: beside the frames, or "
        "in output/<name of the vectors>)",
    )
    add_figure_arguments(parser)
    add("--seed", type=int, default=0, help="the seed of the resamples (default: 0)")
    common.add_common_arguments(parser)
    common.add_comparison_arguments(parser)


def run(options: argparse.Namespace) -> int:
    if not options.names:
        options.directories = each_once(options.directories)
        options.vectors = each_once(options.vectors)
    paths = [*options.directories, *options.vectors]
    if not paths or (options.datasets and not options.vectors):
        raise InputError("give a folder of frames, or --vectors with any --datasets")
    for path in filterfalse(os.path.isdir, options.directories):
        raise InputError("this is not a folder of frames; for vectors, give --vectors", path)
    for path in filter(os.path.isdir, options.vectors):
        raise InputError("this is a folder, and --vectors takes files", path)
    systems = common.named_systems(options, paths)
    is_plain = options.buckets is None and not (options.baseline or options.output_format)
    if 1 < len(systems) < MANY_SYSTEMS and is_plain and not options.show:
        options.show = ["scores"]
    comparing = common.start_comparing(options, systems)
    scoring = {name: getattr(options, name) for name in wordsim.score_systems.__kwdefaults__ or ()}
    results = wordsim.score_systems(systems, options.datasets, **scoring)

    folders, reports = {}, {}
    for number, (name, result) in enumerate(results.items()):
        is_vectors, path = number >= len(options.directories), paths[number]
        if options.output_dir:
            folders[name] = os.path.join(options.output_dir, name if len(results) > 1 else "")
        else:
            folders[name] = os.path.join("output", name) if is_vectors else path
        sources = {key: frame.source for key, frame in result.frames.items()}
        if is_vectors and _save_frames(result, folders[name], bool(options.output_dir)):
            sources = {key: os.path.join(folders[name], f"{key}-frame.csv") for key in sources}
        reports[name] = list(wordsim_text.report_lines(name, path.rstrip("/"), result, sources))

    def own_lines() -> list[str]:
        return next(iter(reports.values())) if len(results) == 1 else []

    def own_json() -> dict[str, Any]:
        if len(results) == 1:
            return systems_dict(results)
        drawing = {"test": options.test, "resamples": options.resamples, "seed": options.seed}
        tests = wordsim.compare(results, **drawing)
        return systems_dict(results) | {"williams": plain(tests)}

    status = common.print_results(options, results, comparing, own_lines, own_json)
    for name, report in reports.items():
        wordsim_text.save_report(folders[name], report)
    if options.plots:
        _save_plots(results, folders, options)
    return status


def _save_frames(result: wordsim.WordsimResult, folder: str, is_chosen: bool) -> bool:
    """Another measure's folder is an error only if the user chose it."""
    try:
        return result.write_frames(folder)
    except InputError as error:
        if is_chosen:
            raise
        note(f"the frames are not saved: {error}")
        return False


def _save_plots(
    results: Mapping[str, wordsim.WordsimResult],
    folders: Mapping[str, str],
    options: argparse.Namespace,
) -> None:
    from semgauge.report.figure_files import one_note_on_glyphs, save_figures
    from semgauge.wordsim.figures import joint_figures, measure_figures

    style = options.figure_formats, options.figure_size
    with one_note_on_glyphs():
        for name, result in results.items():
            save_figures(folders[name], measure_figures(name, result), *style)
        if len(results) > 1 and any(result.relations for result in results.values()):
            folder = options.output_dir or "output"
            save_figures(folder, joint_figures(results), *style)
            note(f"the joint plots are in {folder}")
