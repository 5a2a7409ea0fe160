"""How often intervals cover, and tests raise a false alarm, on real systems' per-item results."""

import numpy as np
import pytest

from benchmarks.populations import MAKERS, populations
from tests.places import needs_data
from tests.stats import simulation

RUNS = 4000  # in each cell, which makes a rate's standard error about 0.4 points


@needs_data
@pytest.mark.filterwarnings("ignore:.*skipping")
@pytest.mark.parametrize("size", [20, 50, 200, 1000])
@pytest.mark.parametrize("metric", MAKERS)
def test_calibration(report, tiny, metric, size):
    if tiny:
        pytest.skip("it needs the real data, and tests/stats runs the same code")
    runs, coverages, alarms = RUNS if size < 1000 else RUNS // 2, {}, {}
    for name, (first, second, *expected) in populations(metric).items():
        alike = simulation.equally_good(first, second)
        alarms[name] = max(simulation.false_alarms(*alike, size, runs))
        shares = simulation.coverage(first, second, size, runs, expected=expected)
        if given := [x for x in shares if not np.isnan(x)]:
            coverages[name] = min(given)
    low, high = min(coverages, key=coverages.get), max(alarms, key=alarms.get)
    report(
        f"least coverage {coverages[low]:.1%} ({low}; target: 92%), "
        f"most false alarms {alarms[high]:.1%} ({high}; target: 8%)"
    )
    assert coverages[low] >= simulation.LEAST_COVERAGE
    assert alarms[high] <= simulation.MOST_FALSE_ALARMS
