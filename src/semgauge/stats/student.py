"""Student's t distribution. Importing scipy for it would take as long as a whole command."""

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


def student_p_value(t: float, degrees: int) -> float:
    """The chance that Student's t exceeds this value in size."""
    x = degrees / (degrees + t * t)
    if not 0 < x < 1:
        return x
    if t * t < min(9, degrees):  # here the series of the other tail is much the shorter
        return -math.expm1(_incomplete_beta(t * t / (degrees + t * t), 0.5, degrees / 2, 100)[0])
    return math.exp(_incomplete_beta(x, degrees / 2, 0.5, 1 - 36 / math.log(x))[0])


@lru_cache(maxsize=4096)
def _quantile(alpha: float, degrees: int) -> float:
    z = normal_quantile(alpha)
    s = z * z
    terms = (s + 1) / 4, ((5 * s + 16) * s + 3) / 96, (((3 * s + 19) * s + 17) * s - 15) / 384
    t = z + z * sum(term / degrees**power for power, term in enumerate(terms, 1))
    # That is Fisher's expansion, which has seven digits right for many degrees. For fewer, Newton's
    # method goes on from there.
    step = float(degrees < 10 * (s + 1))
    while abs(step) > 1e-6:
        x = degrees / (degrees + t * t)
        log_tail, series = _incomplete_beta(x, degrees / 2, 0.5, 1 - 36 / math.log(x))
        step = (log_tail - math.log(alpha)) * series / degrees
        t *= math.exp(step)
    return t


def _incomplete_beta(x: float, a: float, b: float, terms: float) -> tuple[float, float]:
    """The logarithm of the regularised function, and the sum of its series."""
    k = np.arange(terms)
    series = 1 + float(np.cumprod(x * (a + b + k) / (a + 1 + k)).sum())
    log_factor = math.lgamma(a + b) - math.lgamma(a + 1) - math.lgamma(b)
    return log_factor + a * math.log(x) + b * math.log1p(-x) + math.log(series), series
