"""The commands. Each one's module is imported only when it runs, to keep start-up short."""

from __future__ import annotations

import argparse
import atexit
import gc
import os
import sys
import warnings
from importlib import import_module

from semgauge import SemgaugeError, __version__
from semgauge.cli.streams import note

COMMANDS = {
    "smatch": "score AMR graphs against gold graphs",
    "smatch-table": "tabulate the agreement between AMR annotators",
    "parent": "score table-to-text output against references and tables",
    "kg": "analyse the output of a link-prediction system",
    "wordsim": "evaluate word similarity measures",
    "compare": "compare stored results, or scores of your own",
}


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or arguments[0] not in COMMANDS:
        parser = _parser("semgauge", "Evaluate NLP systems.")
        parser.add_argument("--version", action="version", version=f"semgauge {__version__}")
        commands = parser.add_subparsers(metavar="COMMAND", required=True)
        for name, summary in COMMANDS.items():
            commands.add_parser(name, help=summary, add_help=False)
        parser.parse_args(arguments)
        parser.error("the command comes first")
    return run_command(arguments[0], f"semgauge {arguments[0]}", arguments[1:])


def smatch_main() -> int:
    return run_command("smatch", "smatch", sys.argv[1:])


def smatch_table_main() -> int:
    return run_command("smatch-table", "smatch-table", sys.argv[1:])


def parent_main() -> int:
    return run_command("parent", "parent", sys.argv[1:])


def run_command(name: str, program: str, arguments: list[str]) -> int:
    """Run a command, and turn what goes wrong into a message and an exit status."""
    # Where a command needs numpy, it needs no BLAS, whose threads would rule out forking.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # A command makes few cycles, and looking for them would slow its imports and its exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)

    def show_warning(message: object, *_: object, **__: object) -> None:
        note(f"{program}: warning: {message}")

    try:
        command = import_module(f"{__name__}.{name.replace('-', '_')}")
        parser = _parser(program, command.__doc__)
        command.add_arguments(parser)
        options = parser.parse_args(arguments)
        from semgauge.io.inputs import tracking_inputs

        with warnings.catch_warnings(), tracking_inputs():
            warnings.simplefilter("always", UserWarning)
            warnings.simplefilter("ignore", DeprecationWarning)  # pyparsing's are UserWarnings too
            warnings.showwarning = show_warning
            return command.run(options) or 0
    except SemgaugeError as error:
        note(f"{program}: error: {error}")
        return 2
    except MemoryError:  # not left to Python, whose status of 1 would pass for a regression
        note(f"{program}: error: there is not enough memory")
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has left, as `head` does
        return 141


def _parser(program: str, description: str | None) -> _Parser:
    vars(argparse)["_"] = str  # or it looks for translations of its own words, for a millisecond
    # With a set width, argparse does not import shutil, and with it two compression libraries.
    parser = _Parser(
        program,
        description=description,
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=80),
    )
    parser.register("action", None, _Gather)
    return parser


class _Parser(argparse.ArgumentParser):
    """The original tools differ in whether flags have - or _, so each flag takes both."""

    def parse_args(self, args: list[str]) -> argparse.Namespace:  # type: ignore[override]
        known = {flag.replace("_", "-"): flag for flag in self._option_string_actions}
        stop = args.index("--") if "--" in args else len(args)
        flags = [text.partition("=") for text in args[:stop]]
        spelled = [
            known.get(flag[:2] + flag[2:].replace("_", "-"), flag) + sign + value
            for flag, sign, value in flags
        ]
        return super().parse_args(spelled + args[stop:])


class _Gather(argparse.Action):
    """Stores a value, as is usual. But a flag that takes a list adds to it, if it is repeated."""

    def __call__(
        self, _parser: object, options: object, value: object, _flag: str | None = None
    ) -> None:
        earlier = getattr(options, self.dest)
        if isinstance(value, list) and earlier is not self.default:
            value = earlier + value
        setattr(options, self.dest, value)
