"""Renders finished results."""

from typing import Literal

#: The tables of a comparison. They are named here so that a command's flags need no slow import.
Kind = Literal[
    "scores",
    "leaderboard",
    "tests",
    "pairs",
    "correlations",
    "buckets",
    "ranking",
    "flips",
    "worst",
    "changes",
]
