"""Evaluate word similarity measures: folders of frames, or files of vectors."""

from __future__ import annotations

import argparse
import os
from collections.abc import Mapping
from typing import Any

from semgauge import wordsim
from semgauge.cli import common
from semgauge.cli.streams import note
from semgauge.errors import InputError
from semgauge.io.names import each_once
from semgauge.io.output import write_whole
from semgauge.results.result import systems_dict
from semgauge.wordsim import text as wordsim_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("directories", nargs="*", metavar="DIR", help="a measure's *-frame.csv files")
    add("--vectors", nargs="+", default=[], metavar="FILE", help="to score by cosine")
    add("--datasets", nargs="+", metavar="PATH", help="for --vectors: folders, files or names")
    add("--it-num", "--it_num", type=int, default=20, metavar="N", help="thresholds (default: 20)")
    add(
        "--gamma", type=float, metavar="G", help="retrieve only scores above G (default: all but 0)"
    )
    add("--plots", action="store_true", help="draw the plots of each relation frame")
    add(
        "--output-dir",
        "--output_dir",
        metavar="DIR",
        help="default: DIR, or output/<vectors' name>",
    )
    common.add_figure_formats(parser)
    add("--seed", type=int, default=0, help="of the resamples (default: 0)")
    common.add_common_arguments(parser)
    common.add_comparison_arguments(parser)


def run(options: argparse.Namespace) -> int:
    if not options.names:
        options.directories, options.vectors = map(
            each_once, (options.directories, options.vectors)
        )
    paths = [*options.directories, *options.vectors]
    if not paths or (options.datasets and not options.vectors):
        raise InputError("give a folder of frames, or --vectors with any --datasets")
    systems = common.named_systems(options, paths)
    comparing = common.start_comparing(options, systems)
    scoring = {"it_num": options.it_num, "gamma": options.gamma}
    of_frames = list(systems.items())[: len(options.directories)]
    results = {name: wordsim.score_files(path, **scoring) for name, path in of_frames}
    if vectors := {name: path for name, path in systems.items() if name not in results}:
        results |= wordsim.score_systems(vectors, options.datasets, **scoring)
    tests = wordsim.compare(results) if len(results) > 1 else []

    folders, reports = {}, {}
    for number, (name, result) in enumerate(results.items()):
        is_vectors, path = number >= len(options.directories), paths[number]
        if options.output_dir:
            folders[name] = os.path.join(options.output_dir, name if len(results) > 1 else "")
        else:
            folders[name] = os.path.join("output", name) if is_vectors else path
        sources = {key: frame.source for key, frame in result.frames.items()}
        if is_vectors:
            result.write_frames(folders[name])
            sources = {key: os.path.join(folders[name], f"{key}-frame.csv") for key in sources}
        reports[name] = list(wordsim_text.report_lines(name, path.rstrip("/"), result, sources))

    def own_lines() -> list[str]:
        lines = [line for report in reports.values() for line in report]
        if len(results) > 1:
            lines += wordsim_text.comparison_lines(results, tests)
        return lines

    def own_json() -> dict[str, Any]:
        williams = {"williams": [test._asdict() for test in tests]} if len(results) > 1 else {}
        return systems_dict(results) | williams

    status = common.print_results(options, results, comparing, own_lines, own_json)
    for name, report in reports.items():
        text = "".join(f"{line}\n" for line in report)
        write_whole(os.path.join(folders[name], "scores.txt"), os.fsencode(text))
    if options.plots:
        _save_plots(results, folders, options)
    return status


def _save_plots(
    results: Mapping[str, wordsim.WordsimResult],
    folders: Mapping[str, str],
    options: argparse.Namespace,
) -> None:
    from semgauge.report.figure_files import save_figures
    from semgauge.wordsim.figures import joint_figures, measure_figures

    for name, result in results.items():
        save_figures(folders[name], measure_figures(name, result), options.figure_formats)
    if len(results) > 1:
        folder = options.output_dir or "output"
        save_figures(folder, joint_figures(results), options.figure_formats)
        note(f"the joint plots are in {folder}")
