"""What the commands share: their common flags, and how they print their results."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, get_args

from semgauge.cli.streams import note, print_lines
from semgauge.errors import InputError
from semgauge.io.names import are_distinct, distinct_names, each_once
from semgauge.report import Kind
from semgauge.results.result import Result, systems_dict

if TYPE_CHECKING:
    from semgauge.cli.side_by_side import SideBySide
    from semgauge.report.table import Table


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--n_jobs",
        "--jobs",
        type=int,
        metavar="N",
        help="the number of workers (default: all CPUs)",
    )
    parser.add_argument(
        "--json", action="store_true", help="print the whole result as JSON, with each item's row"
    )


def add_scheduler_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="score on this Dask cluster")


@contextmanager
def workers(options: argparse.Namespace) -> Iterator[Any]:
    """The keyword arguments that say who does the work."""
    if options.scheduler is None:
        yield {"n_jobs": options.n_jobs}
        return
    from semgauge.run.cluster import connected

    with connected(options.scheduler) as executor:
        yield {"n_jobs": options.n_jobs, "executor": executor}


def add_comparison_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("comparing systems").add_argument
    repeated = partial(add, action="append", default=[])
    add("--names", nargs="+", metavar="NAME", help="name the systems (default: by their files)")
    repeated("--group", metavar="NAME=RUNS", help="average these systems, as in 'bart=bart_*'")
    add("--score", metavar="NAME", help="the score to rank and judge by (default: f1, MRR, ...)")
    repeated("--own-scores", metavar="FILE", help="add a table with system, item and your scores")
    add(
        "--lower-is-better",
        nargs="+",
        default=[],
        metavar="NAME",
        help="your scores where lower wins",
    )
    add(
        "--buckets",
        nargs="*",
        metavar="FEATURE",
        help="break the score down by these features, or by all",
    )
    repeated(
        "--feature-file", metavar="[NAME=]FILE", help="a feature to bucket by: a value on each line"
    )
    add(
        "--test",
        choices=("permutation", "bootstrap"),
        default="permutation",
        help="the paired significance test (default: permutation)",
    )
    add(
        "--resamples",
        type=int,
        metavar="N",
        help="how often a test resamples (default: 1000 or more)",
    )
    add(
        "--confidence-alpha",
        type=float,
        default=0.05,
        metavar="A",
        help="the level of tests and intervals (default: 0.05)",
    )

    add = parser.add_argument_group("tables and the page").add_argument
    add(
        "--show",
        nargs="+",
        choices=get_args(Kind),
        metavar="TABLE",
        help="print these tables: %(choices)s",
    )
    add("--ci", action="store_true", help="show each score's confidence interval")
    add("--digits", type=int, metavar="N", help="decimals (default: 4, or 2 with --percent)")
    add("--percent", action="store_true", help="show 0.8125 as 81.25")
    add(
        "--output-format",
        choices=("text", "markdown", "latex", "csv", "json"),
        help="print the tables, and nothing else",
    )
    add("--html", metavar="FILE", help="write a page with charts, errors and the worst items")
    add("--title", metavar="TEXT", help="the page's title (default: the metric's name)")

    add = parser.add_argument_group("regression runs, which exit with 1 if they fail").add_argument
    add("--baseline", metavar="OLD.json", help="compare with what --json printed earlier")
    add(
        "--fail-on-regression",
        action="store_true",
        help="fail if a main score is significantly worse than the baseline's or first system's",
    )
    add(
        "--min-difference", type=float, metavar="D", help="fail on a significant fall of at least D"
    )
    add("--fail-under", type=float, metavar="X", help="fail if a main score is worse than X")


def needs_input(options: argparse.Namespace) -> bool:
    """Whether items are shown, so that a result must be able to explain them."""
    kinds = options.show or ["changes"] * bool(options.baseline)
    return bool(options.html or {"worst", "changes"}.intersection(kinds))


def named_systems(options: argparse.Namespace, paths: list[str]) -> dict[str, str]:
    if not options.names:
        paths = each_once(paths)
    names = options.names or distinct_names(paths)
    if len(names) != len(paths) or not are_distinct(names):
        raise InputError(f"--names takes a different name for each of the {len(paths)} systems")
    for name in options.names or ():
        if not name.strip(". ") or not name.isprintable() or "/" in name or "\\" in name:
            raise InputError(f"each of --names must be fit to name a file, and {name!r} is not")
    return dict(zip(names, paths, strict=True))


def start_comparing(options: argparse.Namespace, systems: Collection[str]) -> SideBySide | None:
    """None for one system and no flag that needs statistics, which are slow to import."""
    flags = [options.ci, options.html, options.show, options.output_format, options.percent]
    flags += [options.score, options.group, options.own_scores, options.feature_file]
    flags += [options.baseline, options.fail_on_regression]
    values = options.buckets, options.digits, options.min_difference, options.fail_under
    if len(systems) == 1 and not any(flags) and all(value is None for value in values):
        return None
    from semgauge.cli.side_by_side import SideBySide

    return SideBySide(options, list(systems))


def print_results(
    options: argparse.Namespace,
    results: Mapping[str, Result],
    comparing: SideBySide | None,
    own_lines: Callable[[], Iterable[str]],
    own_json: Callable[[], dict[str, Any]] | None = None,
    item_table: Callable[[], Table] | None = None,
) -> int:
    """Print JSON, or the metric's own lines and the tables, and return the exit status.

    With --output-format, an `item_table` stands in for the metric's own lines.
    """
    if comparing:
        comparing.compare(results)
    if options.json:
        from semgauge.cli.json_output import print_json

        whole = own_json() if own_json else systems_dict(results)
        print_json(whole | comparing.to_dict() if comparing else whole)
    else:
        tables, lines = [], iter(() if options.output_format else own_lines())
        if comparing:
            tables = comparing.lines(item_table() if item_table and options.output_format else None)
        if (first := next(lines, None)) is not None:  # the rest may be too many to hold
            print_lines(chain([first], lines, [""] * bool(tables)))
        print_lines(tables, encoding="utf-8")
    note(next(iter(results.values())).signature)
    return comparing.exit_status() if comparing else 0


def by_system(lines: Mapping[str, list[str]]) -> list[str]:
    """Each system's lines, under its name if there are several."""
    if len(lines) == 1:
        return next(iter(lines.values()))
    blocks = [["", f"== {name}", *some] for name, some in lines.items() if some]
    return [line for block in blocks for line in block][1:]


def add_explain_argument(parser: argparse.ArgumentParser, item: str) -> None:
    parser.add_argument(
        "--explain",
        nargs="*",
        type=_item_index,
        metavar="N",
        help=f"explain these {item}s, counted from 1 (no number: all of them)",
    )


def explained(options: argparse.Namespace) -> bool | list[int]:
    return options.explain is not None and (options.explain or True)


def _item_index(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a number from 1, not {text!r}")
    return int(text) - 1
