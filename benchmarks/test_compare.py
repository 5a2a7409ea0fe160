"""Intervals and tests for two systems of WikiBio's size, against scipy's bootstrap."""

import tracemalloc

import numpy as np
import pytest
from scipy import stats

import semgauge
from semgauge import parent, smatch
from tests import generate

ITEMS = 72_831


@pytest.fixture(scope="module", params=["smatch", "parent"])
def results(request, tiny):
    count = 30 if tiny else ITEMS
    if request.param == "smatch":
        tests, golds = (some * 25 for some in generate.graph_pairs(min(count, 3000), 9, 0.2))
        others = [graph.replace("ARG2", "ARG1") for graph in tests]
        return [smatch.score(system[:count], golds[:count]) for system in (tests, others)]
    texts, *gold = ((some * 25)[:count] for some in generate.parent_examples(min(count, 3000)))
    return [parent.score(system, *gold) for system in (texts, [text[1:] for text in texts])]


def scipy_bootstrap(results, only_f):
    """The same rows and scores, with no permutation test. Batches are its quickest setting."""
    items = [list(result.contents()["items"].values())[:3] for result in results]
    is_smatch = results[0].metric == "smatch"
    columns = [np.array(x, float) for some in items for x in some[2 * (only_f > is_smatch) :]]

    def scores(*drawn, axis):
        means = np.array([column.mean(axis) for column in drawn])
        if not is_smatch:
            return means
        matched, test, gold = means[0::3], means[1::3], means[2::3]
        return np.concatenate([matched / test, matched / gold, 2 * matched / (test + gold)])

    options = {"n_resamples": 1000, "batch": 10, "method": "percentile", "random_state": 0}
    return lambda: stats.bootstrap(columns, scores, paired=True, **options)


@pytest.mark.parametrize("peer", ["the same scores", "F alone"])
def test_bootstrap(ratio, report, results, peer):
    def work():
        return semgauge.compare(dict(zip("ab", results, strict=True)), n_jobs=1)

    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    seconds, times = ratio(work, scipy_bootstrap(results, peer == "F alone"), 7, 3)
    report(
        f"{seconds * 1e3:7.1f} ms, {1 / times:.1f} x as fast as scipy (target: 10), "
        f"in {peak:.0f} MB (target: under 100)"
    )
