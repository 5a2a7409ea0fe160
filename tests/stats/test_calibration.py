"""A small part of benchmarks/test_calibration.py, on made-up items of the same shapes."""

import numpy as np
import pytest

from semgauge import stats
from semgauge.parent.bleu import bleu_measure
from semgauge.stats import Measure
from tests.stats import simulation

ITEMS, RUNS = 4000, 600


def smatch(rng):
    totals, is_right = rng.integers(5, 60, ITEMS), rng.random(ITEMS) < 0.7
    matched = rng.binomial(totals, np.where(is_right, 1, rng.beta(6, 2, (2, ITEMS))))
    return [Measure.ratio("", found, totals) for found in matched]


def parent(rng):
    return [Measure.mean("", rng.beta(shape, 2, ITEMS)) for shape in (4, 6)]


def bleu(rng):
    totals = np.maximum(rng.integers(3, 30, ITEMS) - np.arange(4)[:, None], 0)
    wanted = totals[0] + rng.integers(-2, 5, ITEMS)
    return [
        bleu_measure([*found, *totals, totals[0], 1.0 * wanted])
        for found in rng.binomial(totals, rng.beta(4, 3, (2, 1, ITEMS)) ** np.arange(1, 5)[:, None])
    ]


def both_sides(rng, score):
    """A triple's head rank and tail rank are mostly the same."""
    shared = np.tile(rng.pareto(0.5, (2, ITEMS // 2)), 2)
    ranks = np.ceil(np.where(rng.random((2, ITEMS)) < 0.9, shared, shared * 3)).clip(1, 10**4)
    return [score(x)._replace(units=np.arange(ITEMS) % (ITEMS // 2)) for x in ranks]


def correlations(rng, kind, skew, unanswered):
    human = rng.normal(size=ITEMS)
    scores = np.exp(skew * (human + rng.normal(size=(2, ITEMS))))
    return [kind("", human, x) for x in np.where(rng.random((2, ITEMS)) < unanswered, 0, scores)]


POPULATIONS = {
    "smatch": smatch,
    "parent": parent,
    "bleu": bleu,
    "hits": lambda rng: both_sides(rng, lambda ranks: Measure.mean("", ranks <= 3)),
    "mrr": lambda rng: both_sides(rng, lambda ranks: Measure.mean("", 1 / ranks)),
    "skewed pearson": lambda rng: correlations(rng, stats.pearson, 0.7, 0),
    "pearson with gaps": lambda rng: correlations(rng, stats.pearson, 0.1, 0.2),
    "spearman with gaps": lambda rng: correlations(rng, stats.spearman, 0.7, 0.2),
}


@pytest.mark.parametrize("size", [20, 100])
@pytest.mark.parametrize("name", POPULATIONS)
def test_intervals_cover_and_alarms_are_rarely_false(name, size):
    pair = POPULATIONS[name](np.random.default_rng(0))
    assert min(simulation.coverage(*pair, size, RUNS)) >= simulation.LEAST_COVERAGE
    alarms = simulation.false_alarms(*simulation.equally_good(*pair), size, RUNS)
    assert max(alarms) <= simulation.MOST_FALSE_ALARMS


@pytest.mark.parametrize("size", [5, 10])
def test_bleu_holds_in_small_buckets(size):
    pair = bleu(np.random.default_rng(0))
    assert min(simulation.coverage(*pair, size, RUNS)) >= simulation.LEAST_COVERAGE
    assert max(simulation.false_alarms(*pair, size, RUNS)) <= simulation.MOST_FALSE_ALARMS


def test_caution_costs_little_power():
    """The t test finds this difference in 80% of such sets."""
    rng = np.random.default_rng(0)
    first, later = rng.normal(size=(2, 40_000)) / np.sqrt(2) + [[0], [0.404]]
    found = simulation.false_alarms(Measure.mean("", first), Measure.mean("", later), 50, RUNS)
    assert min(found) > 0.74
