"""P-values: the paired permutation test for each group, and Holm's correction."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from semgauge.stats.intervals import MOST_RESAMPLED
from semgauge.stats.measure import Groups, Measure
from semgauge.stats.resampling import resample_groups

if TYPE_CHECKING:
    from semgauge.stats.arrays import Floats

PERMUTATIONS = 1999


def paired_p_values(first: Measure, second: Measure, groups: Groups, seed: int) -> Floats:
    """Two-sided. If the systems are alike, each item's difference might have had either sign."""
    slopes = first.slopes(groups.means((first.columns + second.columns) / 2))
    slopes = np.nan_to_num(slopes)  # a group with no score has no difference
    differences = (slopes[:, groups.members] * (first.columns - second.columns)).sum(axis=0)
    totals = groups.sums(differences)
    observed = np.abs(totals)
    differs = differences != 0
    counts = groups.sums(differs.astype(np.float64))

    # With many differences their sum is close to normal. It moves in steps of at least twice the
    # smallest, so half such a step is the correction for continuity.
    smallest = np.abs(differences[differs]).min(initial=np.inf)
    spreads = np.sqrt(2 * groups.sums(differences**2)).clip(1e-300)
    p_values = np.array([math.erfc(x) for x in ((observed - smallest).clip(0) / spreads).tolist()])

    items = np.flatnonzero(differs & (counts <= MOST_RESAMPLED)[groups.members])
    for some, sums in resample_groups(groups, differences[None], items, PERMUTATIONS, seed, True):
        flipped = totals[some, None] - 2 * sums[0]
        # Hoeffding's bound on the exact p-value goes far below what so few draws can show.
        bounds = 2 * np.exp(-((observed[some] / spreads[some]) ** 2))
        p_values[some] = np.minimum(share_at_least(np.abs(flipped), observed[some, None]), bounds)
    return np.maximum(p_values, least_p_value(counts))  # type: ignore[no-any-return]


def least_p_value(differing: Any) -> Any:
    """The exact one, if so many items differ and all the same way. No resampling can beat it."""
    return 0.5 ** np.clip(differing - 1, 0, 1000)


def share_at_least(draws: Floats, observed: Any) -> Any:
    """Along the last axis. The observation counts as a draw, as do rounded ties and NaN."""
    below = (draws < observed * (1 - 1e-9) - 1e-12).sum(axis=-1)
    return 1 - below / (draws.shape[-1] + 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected so that the chance of any false alarm among them stays below the level."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.take(p_values, order) * np.arange(len(order), 0, -1)
    return np.maximum.accumulate(scaled).clip(0, 1)[np.argsort(order)].tolist()  # type: ignore[no-any-return]
