"""Where, and how surely, systems differ. It works on per-item rows, and knows no metric."""

from semgauge.stats.breakdown import Analysis, Bucket, Order, difference
from semgauge.stats.buckets import Bucketing, Buckets, Feature, buckets_of
from semgauge.stats.correlations import correlate_scores, pearson, spearman
from semgauge.stats.intervals import Estimate
from semgauge.stats.means import geometric_mean, mean_of_runs, mean_over_groups
from semgauge.stats.measure import Measure, Parts
from semgauge.stats.ranking import Ranking, rank_flips, rank_systems
from semgauge.stats.resampling import Confidence
from semgauge.stats.scored_set import ScoredSet

__all__ = [
    "Analysis",
    "Bucket",
    "Bucketing",
    "Buckets",
    "Confidence",
    "Estimate",
    "Feature",
    "Measure",
    "Order",
    "Parts",
    "Ranking",
    "ScoredSet",
    "buckets_of",
    "correlate_scores",
    "difference",
    "geometric_mean",
    "mean_of_runs",
    "mean_over_groups",
    "pearson",
    "rank_flips",
    "rank_systems",
    "spearman",
]
