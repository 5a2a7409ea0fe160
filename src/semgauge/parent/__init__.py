"""PARENT (Dhingra et al. 2019): scores table-to-text output against references and the table."""

from semgauge.parent.api import explain, parent, score, score_files, score_systems
from semgauge.parent.explanation import Explanation
from semgauge.parent.result import ParentResult
from semgauge.parent.scorer import Scorer

__all__ = [
    "Explanation",
    "ParentResult",
    "Scorer",
    "explain",
    "parent",
    "score",
    "score_files",
    "score_systems",
]
