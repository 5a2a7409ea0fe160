"""Link prediction on knowledge graphs: Hits@k, MRR and MR, overall and by bucket."""

from semgauge.kg.api import score, score_files, score_ranks, score_systems
from semgauge.kg.compat import (
    FileType,
    HitsConfig,
    MeanRankConfig,
    MeanReciprocalRankConfig,
    RankFlippingMetaAnalysis,
    RankingMetaAnalysis,
    Source,
    TaskType,
    get_custom_dataset_loader,
    get_loader_class,
    get_processor_class,
)
from semgauge.kg.layout import ConfidenceInterval, Score
from semgauge.kg.ranker import Ranker
from semgauge.kg.ranks import Ranks, filtered_ranks, sampled_ranks
from semgauge.kg.result import KgResult
from semgauge.kg.standings import KgComparison, compare

__all__ = [
    "ConfidenceInterval",
    "FileType",
    "HitsConfig",
    "KgComparison",
    "KgResult",
    "MeanRankConfig",
    "MeanReciprocalRankConfig",
    "RankFlippingMetaAnalysis",
    "Ranker",
    "RankingMetaAnalysis",
    "Ranks",
    "Score",
    "Source",
    "TaskType",
    "compare",
    "filtered_ranks",
    "get_custom_dataset_loader",
    "get_loader_class",
    "get_processor_class",
    "sampled_ranks",
    "score",
    "score_files",
    "score_ranks",
    "score_systems",
]
