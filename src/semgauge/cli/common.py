"""The flags and the printing that the commands share."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from semgauge.cli.streams import note, print_lines, write
from semgauge.errors import InputError
from semgauge.io.names import are_distinct, distinct_names, each_once
from semgauge.results.result import Result, systems_dict

if TYPE_CHECKING:
    from semgauge.cli.side_by_side import SideBySide


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--n_jobs", "--jobs", type=int, metavar="N", help="workers (default, or below 0: all CPUs)"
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
    add("--names", nargs="+", metavar="NAME", help="of the systems (default: from their files)")
    add("--ci", action="store_true", help="give bootstrap intervals")
    add("--html", metavar="FILE", help="write a page with charts, and the worst items")
    add("--buckets", nargs="*", metavar="FEATURE", help="score by bucket (no name: all features)")
    add(
        "--feature-file",
        action="append",
        default=[],
        metavar="[NAME=]FILE",
        help="a feature of your own, with a value on each line",
    )
    add(
        "--score",
        metavar="NAME",
        help="the score for buckets and regressions (default: f1, MRR, ...)",
    )
    add(
        "--test",
        choices=("permutation", "bootstrap"),
        default="permutation",
        help="the test whose p-values count (default: permutation)",
    )
    add("--resamples", type=int, metavar="N", help="default: 1000, or more if the tests need it")
    add(
        "--confidence-alpha",
        "--confidence_alpha",
        type=float,
        default=0.05,
        metavar="A",
        help="default: 0.05",
    )
    add("--baseline", metavar="OLD.json", help="compare with what --json printed earlier")
    add(
        "--fail-on-regression",
        action="store_true",
        help="exit with 1 if a system is significantly worse than the baseline, or the first",
    )
    add(
        "--show",
        nargs="+",
        choices=("scores", "tests", "buckets", "ranking", "flips", "worst", "changes"),
        metavar="TABLE",
        help="any of %(choices)s",
    )
    add(
        "--output-format",
        choices=("text", "markdown", "latex", "csv", "json"),
        help="print the tables, and nothing else",
    )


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
    """None if nothing of the kind is asked for; then none of it is imported."""
    flags = [options.ci, options.html, options.feature_file, options.buckets is not None]
    flags += [options.baseline, options.fail_on_regression, options.show, options.output_format]
    flags += [options.score]
    if len(systems) == 1 and not any(flags):
        return None
    from semgauge.cli.side_by_side import SideBySide

    return SideBySide(options, list(systems))


def print_results(
    options: argparse.Namespace,
    results: Mapping[str, Result],
    comparing: SideBySide | None,
    own_lines: Callable[[], Iterable[str]],
    own_json: Callable[[], dict[str, Any]] | None = None,
) -> int:
    """Print JSON, or the metric's own lines and the tables, and return the exit status."""
    if comparing:
        comparing.compare(results)
    if options.json:
        whole = own_json() if own_json else systems_dict(results)
        print_json(whole | comparing.to_dict() if comparing else whole)
    else:
        lines = [] if comparing and options.output_format else list(own_lines())
        tables = comparing.lines() if comparing else []
        print_lines(lines + [""] * bool(lines and tables))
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


def add_figure_formats(parser: argparse.ArgumentParser) -> None:
    formats = ["png", "pdf", "svg"]
    parser.add_argument(
        "--figure-formats", nargs="+", choices=formats, default=formats[:1], help="default: png"
    )


def explained(options: argparse.Namespace) -> bool | list[int]:
    return options.explain is not None and (options.explain or True)


def to_json(value: Any) -> bytes:
    import msgspec

    return msgspec.json.encode(value) + b"\n"


def write_json(path: str, value: Any) -> None:
    from semgauge.io.output import write_whole

    write_whole(path, to_json(value))


def print_json(value: Any) -> None:
    """JSON is UTF-8, whatever the terminal's encoding."""
    write(to_json(value))


def _item_index(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a number from 1, not {text!r}")
    return int(text) - 1
