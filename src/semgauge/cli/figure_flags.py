"""The flags of the commands that save figures."""

import argparse
from contextlib import suppress


def add_figure_arguments(parser: argparse.ArgumentParser) -> None:
    formats = ["png", "pdf", "svg"]
    parser.add_argument(
        "--figure-formats",
        nargs="+",
        choices=formats,
        default=formats[:1],
        help="the figures' file types (default: png)",
    )
    parser.add_argument(
        "--figure-size",
        type=_inches,
        default=(),
        metavar="W[xH]",
        help="the figures' size in inches, such as 3.3 or 6.5x2 (default: to suit each)",
    )


def _inches(text: str) -> tuple[float, ...]:
    with suppress(ValueError):
        size = list(map(float, text.lower().split("x", 1)))
        if all(1 <= inches <= 40 for inches in size):
            return tuple(size)
    raise argparse.ArgumentTypeError(f"expected WIDTH or WIDTHxHEIGHT, from 1 to 40, not {text!r}")
