"""Compare stored results, or tables of your own scores, or both side by side."""

from __future__ import annotations

import argparse

from semgauge.cli import common
from semgauge.cli.side_by_side import SideBySide
from semgauge.errors import InputError
from semgauge.io.blocks import read_whole
from semgauge.io.inputs import source_name
from semgauge.io.names import distinct_names, each_once
from semgauge.results.own_scores import own_results
from semgauge.results.result import Result
from semgauge.results.score_files import read_scores
from semgauge.results.score_input import ScoreLists, joined
from semgauge.results.stored import stored_systems


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="what --json printed, or a table with the columns system, item and then scores",
    )
    parser.add_argument("--seed", type=int, default=0, help="the resamples' seed (default: 0)")
    common.add_common_arguments(parser)
    common.add_comparison_arguments(parser)


def run(options: argparse.Namespace) -> int:
    stored: dict[str, dict[str, Result]] = {}
    tables: list[ScoreLists] = []
    for path in each_once([*options.files, *options.own_scores]):
        data, source = read_whole(path), source_name(path)
        if data.lstrip().startswith(b"{"):
            stored[path] = dict(stored_systems(data, source))
        else:
            tables.append(read_scores(data, source))
    options.own_scores = []
    if stored:
        results = _named(stored)
    else:
        results, tables = own_results(joined(tables), options.lower_is_better, options.score), []
        options.lower_is_better = []
    if options.names:
        names = common.named_systems(options, list(results))
        results = {name: results[old] for name, old in names.items()}
    options.ci |= len(results) == 1  # or there would be nothing to print
    return common.print_results(options, results, SideBySide(options, list(results), tables), list)


def _named(files: dict[str, dict[str, Result]]) -> dict[str, Result]:
    """A file's only system is named after it. Names that clash get their file's in front."""
    found = [
        (stem, name, result)
        for stem, systems in zip(distinct_names(files), files.values(), strict=True)
        for name, result in systems.items()
    ]
    results = {name or stem: result for stem, name, result in found}
    if len(results) < len(found):
        results = {f"{stem}_{name}" if name else stem: result for stem, name, result in found}
    if len(results) < len(found):
        raise InputError("two of these systems have the same name; rename a file")
    return results
