"""Quantiles of Student's t. Importing scipy for them would take as long as a whole command."""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from semgauge.stats.arrays import Floats, Ints


def normal_quantile(alpha: float) -> float:
    """What a standard normal value exceeds in size with a chance of alpha."""
    return -NormalDist().inv_cdf(alpha / 2)


def student_quantiles(alpha: float, degrees: Ints) -> Floats:
    """The same for Student's t, with each of these degrees of freedom."""
    distinct, places = np.unique(degrees, return_inverse=True)
    return np.array([_quantile(alpha, count) for count in distinct.tolist()])[places]


@lru_cache(maxsize=4096)
def _quantile(alpha: float, degrees: int) -> float:
    z = normal_quantile(alpha)
    s = z * z
    terms = (s + 1) / 4, ((5 * s + 16) * s + 3) / 96, (((3 * s + 19) * s + 17) * s - 15) / 384
    t = z + z * sum(term / degrees**power for power, term in enumerate(terms, 1))
    # That is Fisher's expansion, which has seven digits right for many degrees. For fewer, Newton's
    # method goes on from there, with the tail as the series of the incomplete beta function.
    half, step = degrees / 2, float(degrees < 10 * (s + 1))
    while abs(step) > 1e-6:
        x = degrees / (degrees + t * t)
        k = np.arange(1 - 36 / math.log(x))
        series = 1 + float(np.cumprod(x * (half + 0.5 + k) / (half + 1 + k)).sum())
        log_factor = math.lgamma(half + 0.5) - math.lgamma(half + 1) + half * math.log(x)
        log_tail = log_factor + math.log(series * math.sqrt((1 - x) / math.pi))
        step = (log_tail - math.log(alpha)) * series / degrees
        t *= math.exp(step)
    return t
