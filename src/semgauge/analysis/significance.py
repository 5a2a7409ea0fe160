"""The paired permutation test, for each group."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from semgauge.analysis.intervals import MOST_RESAMPLED
from semgauge.analysis.measure import Groups, Measure

if TYPE_CHECKING:
    from semgauge.analysis.measure import Floats

PERMUTATIONS = 1999


def paired_p_values(first: Measure, second: Measure, groups: Groups, seed: int) -> Floats:
    """Two-sided. If the systems are alike, each item's difference might have had either sign."""
    slopes = first.slopes(groups.means((first.columns + second.columns) / 2))
    differences = (slopes[:, groups.members] * (first.columns - second.columns)).sum(axis=0)
    observed = np.abs(groups.sums(differences))
    differs = differences != 0
    counts = groups.sums(differs.astype(np.float64))

    # With many differences their sum is close to normal. It moves in steps of at least twice the
    # smallest, so half such a step is the correction for continuity.
    smallest = np.abs(differences[differs]).min(initial=np.inf)
    spreads = np.sqrt(2 * groups.sums(differences**2)).clip(1e-300)
    p_values = np.array([math.erfc(x) for x in ((observed - smallest).clip(0) / spreads).tolist()])

    items = np.flatnonzero(differs & (counts <= MOST_RESAMPLED)[groups.members])
    for some, sums in groups.resample(differences[None], items, PERMUTATIONS, seed, True):
        as_extreme = np.abs(sums[0]) >= observed[some, None] * (1 - 1e-9) - 1e-12
        p_values[some] = (as_extreme.sum(axis=1) + 1) / (PERMUTATIONS + 1)
    return p_values
