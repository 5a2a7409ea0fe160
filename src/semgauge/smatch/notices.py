"""Warnings, which name the line of the user's code that made the call."""

import sys
import warnings


def warn(message: str) -> None:
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("semgauge."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def warn_unproven(unproven: int, pairs: int, consequence: str) -> None:
    advice = "a larger budget may prove them"
    warn(f"{unproven} of {pairs} pairs are unproven, so {consequence}; {advice}")
