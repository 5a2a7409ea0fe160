"""Intervals and tests on large sets: for two systems, for all pairs, and for correlations."""

import tracemalloc

import numpy as np
import pytest
from scipy import stats

import semgauge
from semgauge import parent, smatch, wordsim
from semgauge.results.result import Result
from tests import generate

ITEMS = 72_831


@pytest.fixture(scope="module", params=["smatch", "parent"])
def results(request, tiny):
    """Two equally good systems: a clear difference would need no resamples."""
    count = 30 if tiny else ITEMS

    def mixed(ones, others):
        choices = np.random.default_rng(0).integers(2, size=(2, count)).tolist()
        return [[(ones, others)[side][i] for i, side in enumerate(sides)] for sides in choices]

    if request.param == "smatch":
        tests, golds = (some * 25 for some in generate.graph_pairs(min(count, 3000), 9, 0.2))
        others = [graph.replace("ARG2", "ARG1") for graph in tests]
        return [smatch.score(system, golds[:count]) for system in mixed(tests, others)]
    texts, *gold = ((some * 25)[:count] for some in generate.parent_examples(min(count, 3000)))
    return [parent.score(system, *gold) for system in mixed(texts, [text[1:] for text in texts])]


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
        comparison = semgauge.compare(dict(zip("ab", results, strict=True)), n_jobs=1)
        _, low, high, _ = comparison.estimates["a"]["f1"]
        assert low <= results[0].f1 <= high
        gap = comparison.differences["b"]["f1"].difference
        assert gap == pytest.approx(results[1].f1 - results[0].f1)
        assert not comparison.differences["b"]["f1"].is_bound

    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    seconds, times = ratio(work, scipy_bootstrap(results, peer == "F alone"), 7, 3)
    report(
        f"{seconds * 1e3:7.1f} ms, {1 / times:.1f} x as fast as scipy (target: 10), "
        f"in {peak:.0f} MB (target: under 100)"
    )


class RandomScores(Result):
    metric, main_score = "random scores", "f1"


def test_all_pairs(ratio, report, tiny):
    """The systems are equally good, which is the slowest case: each pair must be resampled."""
    rng, count = np.random.default_rng(0), 300 if tiny else ITEMS
    results = {
        str(system): RandomScores.from_columns(
            dict(zip(("precision", "recall", "f1"), rng.random((3, count)), strict=True)),
            gold=range(count),
        )
        for system in range(21)
    }

    def against_the_first():
        comparison = semgauge.compare(results, n_jobs=1)
        assert (len(comparison.estimates), len(comparison.differences)) == (21, 20)
        return comparison

    def all_pairs():
        comparison = against_the_first()
        assert len(comparison.all_pairs("f1")) == 210
        assert set(comparison.rank_ranges("f1").values()) == {(1, 21)}

    seconds, times = ratio(all_pairs, against_the_first, 3)
    report(f"{seconds:7.2f} s, {times:.2f} x the 20 tests against the first alone (target: 3)")


def test_correlations_of_large_frames(ratio, report, tiny):
    def work(count):
        rows = list(generate.word_pairs(count, count, None))
        pairs, rng = [row[:3] for row in rows], np.random.default_rng(0)
        results = {}
        for name in "ab":
            scores = {row[:2]: row[3] + rng.normal() for row in rows}
            results[name] = wordsim.score(lambda *words, x=scores: x[words], {"set": pairs})

        def compare():
            comparison = semgauge.compare(results, n_jobs=1)
            own = [comparison.estimates[name]["set/spearman"].score for name in "ab"]
            assert own == pytest.approx([result.spearman for result in results.values()])
            gap = comparison.differences["b"]["set/spearman"].difference
            assert gap == pytest.approx(own[1] - own[0])

        return compare

    count = 300 if tiny else 40_000
    seconds, times = ratio(work(count), work(count // 10))
    report(f"{seconds * 1e3:7.1f} ms, {times:.1f} x a tenth of the pairs (target: 12)")
