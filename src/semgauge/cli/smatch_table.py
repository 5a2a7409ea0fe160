"""Tabulate the agreement between annotators, whose graphs lie in DIR/<user>/<id>.txt."""

from __future__ import annotations

import argparse
import os

from semgauge import smatch
from semgauge.cli import common
from semgauge.cli.smatch import add_scoring_arguments, scoring_options
from semgauge.cli.streams import note, print_lines
from semgauge.errors import InputError
from semgauge.io.blocks import read_text
from semgauge.smatch import text as smatch_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--fd", default=".", metavar="DIR", help="the folder of users (default: this one)")
    add("--fl", metavar="FILE", help="a file of ids, separated by whitespace; wins over -f")
    add("-f", nargs="+", metavar="ID", help="the ids")
    add("-p", nargs="*", metavar="USER", help="the users (default: each who has all the ids)")
    add("-v", action="store_true", help="show each graph's counts on standard error")
    add_scoring_arguments(parser)


def run(options: argparse.Namespace) -> None:
    ids = read_text(options.fl).split() if options.fl else options.f
    if not ids:
        raise InputError("there are no ids; give them with -f or in a file with --fl", options.fl)
    annotations = _find_annotations(options.fd, options.p, ids)
    with common.workers(options) as workers:
        results = smatch.agreement(
            annotations, progress=True, **workers, **scoring_options(options)
        )
    if options.v:
        note(*smatch_text.agreement_detail_lines(ids, results))
    if options.json:
        pairs = [
            {"test": test, "gold": gold} | result.to_dict()
            for (test, gold), result in results.items()
        ]
        from semgauge.cli.json_output import print_json

        print_json({"users": list(annotations), "ids": ids, "pairs": pairs})
    else:
        print_lines(smatch_text.agreement_lines(list(annotations), results))
    note(next(iter(results.values())).signature)


def _find_annotations(folder: str, users: list[str] | None, ids: list[str]) -> dict[str, list[str]]:
    try:
        with os.scandir(folder) as entries:
            found = sorted(entry.name for entry in entries if entry.is_dir())
    except OSError as error:
        raise InputError(f"cannot read the folder: {error.strerror}", folder) from None
    annotations = {}
    for user in sorted(users or found, key=lambda name: name == "consensus"):
        paths = [os.path.join(folder, user, f"{name}.txt") for name in ids]
        lacking = [name for name, path in zip(ids, paths, strict=True) if not os.path.exists(path)]
        if not lacking:
            annotations[user] = paths
        elif users or len(lacking) < len(ids):  # a folder with none of them is no user's
            more = f" and {len(lacking) - 1} more" if len(lacking) > 1 else ""
            note(f"leaving out {user}, who lacks {lacking[0]}{more}")
    if len(annotations) < 2:
        who = f"only {next(iter(annotations))} has" if annotations else "no user has"
        raise InputError(f"a table needs at least two users, but {who} all the ids", folder)
    return annotations
