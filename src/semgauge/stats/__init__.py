"""Where, and how surely, systems differ. It works on per-item rows, and knows no metric."""

from semgauge.stats.breakdown import Analysis, Bucket, Estimate, Order
from semgauge.stats.buckets import Bucketing, Buckets, Feature, buckets_of
from semgauge.stats.intervals import Confidence
from semgauge.stats.measure import Measure
from semgauge.stats.ranking import Ranking, difference, rank_flips, rank_systems
from semgauge.stats.sample import Sample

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
    "Ranking",
    "Sample",
    "buckets_of",
    "difference",
    "rank_flips",
    "rank_systems",
]
