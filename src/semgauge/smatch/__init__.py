"""Smatch (Cai and Knight 2013): the overlap of two AMR graphs under their best node mapping."""

import sys
from typing import TYPE_CHECKING

from semgauge.smatch import compat
from semgauge.smatch.api import explain, score, score_files, score_systems
from semgauge.smatch.compat import get_amr_match, get_best_match, score_amr_pairs
from semgauge.smatch.explanation import Explanation
from semgauge.smatch.result import SmatchResult, compute_f

if TYPE_CHECKING:
    from semgauge.smatch.matrix import agreement, pairwise

__all__ = [
    "Explanation",
    "SmatchResult",
    "agreement",
    "compute_f",
    "explain",
    "get_amr_match",
    "get_best_match",
    "pairwise",
    "score",
    "score_amr_pairs",
    "score_files",
    "score_systems",
]

sys.modules[__name__].__class__ = compat.StatelessModule


def __getattr__(name: str) -> object:
    if name in ("agreement", "pairwise"):  # these need numpy, which is slow to import
        from semgauge.smatch import matrix

        return getattr(matrix, name)
    compat.refuse_setting(name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
