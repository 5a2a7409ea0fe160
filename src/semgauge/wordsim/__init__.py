"""Word similarity: correlation with human scores, and the ranking of semantic relations."""

from semgauge.wordsim.api import score, score_files, score_systems
from semgauge.wordsim.correlation import Correlation
from semgauge.wordsim.relations import RelationRanking
from semgauge.wordsim.result import WordsimResult
from semgauge.wordsim.williams import WilliamsTest, compare

__all__ = [
    "Correlation",
    "RelationRanking",
    "WilliamsTest",
    "WordsimResult",
    "compare",
    "score",
    "score_files",
    "score_systems",
]
