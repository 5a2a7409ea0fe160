"""Where, and how surely, systems differ. It works on per-item rows, and knows no metric."""

from semgauge.analysis.breakdown import Analysis, Bucket, Estimate, Order
from semgauge.analysis.buckets import Bucketing, Buckets, Feature, buckets_of
from semgauge.analysis.comparison import Ranking, difference, rank_flips, rank_systems
from semgauge.analysis.intervals import Confidence
from semgauge.analysis.measure import Measure
from semgauge.analysis.sample import Sample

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
