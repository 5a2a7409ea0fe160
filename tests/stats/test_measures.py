"""Each kind of measure gives its score in any bucket, and its items' values show its spread."""

import numpy as np
import pytest
from scipy import stats as scipy_stats

from semgauge import stats
from semgauge.stats import Measure
from semgauge.stats.groups import Groups

X, NOISE = np.random.default_rng(0).normal(size=(2, 300))
X, Y = X.round(1), np.exp(X + NOISE).round(1) + 1
CODES = np.random.default_rng(1).geometric(0.5, 300).clip(0, 4)


def macro(items):
    return np.mean([Y[items][CODES[items] == code].mean() for code in set(CODES[items])])


def spearman(x, y):
    return scipy_stats.spearmanr(x, y)[0]


KINDS = {
    "ratio": (Measure.ratio("", X, Y), lambda i: X[i].sum() / Y[i].sum()),
    "sums": (
        Measure("", np.array([X, Y]), combine=lambda s: (s[0] + 1) / (s[1] + 1), of_sums=True),
        lambda i: (X[i].sum() + 1) / (Y[i].sum() + 1),
    ),
    "geometric": (stats.geometric_mean("", Y), lambda i: scipy_stats.gmean(Y[i])),
    "macro": (stats.mean_over_groups(Measure.mean("", Y), CODES, ""), macro),
    "pearson": (stats.pearson("", X, Y * 1e300), lambda i: np.corrcoef(X[i], Y[i])[0, 1]),
    "spearman": (stats.spearman("", X, Y), lambda i: spearman(X[i], Y[i])),
    "runs of means": (
        stats.mean_of_runs([Measure.mean("", X), Measure.mean("", Y)]),
        lambda i: (X + Y)[i].mean() / 2,
    ),
    "runs of ranks": (
        stats.mean_of_runs([stats.spearman("", X, Y), stats.spearman("", NOISE, Y)]),
        lambda i: (spearman(X[i], Y[i]) + spearman(NOISE[i], Y[i])) / 2,
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_scores_in_buckets(kind):
    measure, score = KINDS[kind]
    groups = Groups(np.arange(300) ** 2 % 7 % 3)
    scores, values = measure.jackknife(groups)
    assert scores == pytest.approx([score(items) for items in groups.items])
    assert groups.sums(values) / groups.sizes == pytest.approx(scores)
    assert measure.score == pytest.approx(score(np.arange(300)))


@pytest.mark.parametrize("kind", KINDS)
def test_values_are_those_of_leaving_each_item_out(kind):
    measure, score = KINDS[kind]
    without = np.array([score(np.delete(np.arange(300), item)) for item in range(300)])
    expected = 299 * (without.mean() - without)
    [own], values = measure.jackknife(Groups.whole(300))
    assert np.std(values - own - expected) < 0.03 * expected.std()


def test_a_constant_column_has_no_correlation():
    for kind in (stats.pearson, stats.spearman):
        assert np.isnan(kind("", X, np.full(300, 0.1)).score)


def test_two_scores_correlate_by_item_and_by_system():
    rng = np.random.default_rng(0)
    first = rng.random((6, 50)) + np.arange(6)[:, None] / 10
    second = first + rng.normal(size=(6, 50))
    second[:, 40:] = np.nan
    scores = [{str(s): Measure.mean("", x) for s, x in enumerate(rows)} for rows in (first, second)]
    found = stats.correlate_scores(*scores, 0.05)
    points = {
        "item": (first[:, :40].ravel(), second[:, :40].ravel()),
        "system": (first.mean(axis=1), second[:, :40].mean(axis=1)),
    }
    for level, (x, y) in points.items():
        size, linear, by_rank = found[level]
        expected = len(x), np.corrcoef(x, y)[0, 1], spearman(x, y)
        assert (size, linear.score, by_rank.score) == pytest.approx(expected)
        assert linear.low < linear.score < linear.high
