"""SBN, DocAMR and UMR, against the times that were recorded for their official scripts."""

import pytest

from semgauge import smatch
from tests.places import DATA, EXAMPLES, read_tsv

OFFICIAL_SBN_SECONDS = 17.9


@pytest.fixture
def timed(benchmark, tiny):
    """Gives (the result, the median seconds) of scoring two reference files on one core."""

    def measure(folder, names, examples, **options):
        if not (tiny or DATA.is_dir()):
            pytest.skip("the reference data is not here")
        paths = [(EXAMPLES if tiny else DATA) / folder / x for x in (examples if tiny else names)]
        result = benchmark.pedantic(
            lambda: smatch.score_files(*paths, n_jobs=1, **options), rounds=7, warmup_rounds=1
        )
        assert result.unproven == 0
        return result, benchmark.stats["median"] if benchmark.stats else float("nan")

    return measure


@pytest.fixture
def check(tiny):
    def compare(found, table, column):
        if not tiny:
            assert list(found) == [int(row[column]) for row in read_tsv(DATA / table)]

    return compare


@pytest.mark.parametrize(
    ("convention", "column"), [("standard", "matched"), ("pmb-5", "pmb5_matched")]
)
def test_long_sbn(timed, check, report, convention, column):
    names = "mT5_en_long.txt", "long.sbn"
    result, seconds = timed("sbn", names, ("test.txt", "gold.sbn"), convention=convention)
    check(result.matched, "sbn/mT5_en_long.expected.tsv", column)
    times = OFFICIAL_SBN_SECONDS / seconds
    report(f"{seconds * 1e3:.1f} ms, {times:,.0f} x as fast as the official script (target: 300)")


def test_docamr(timed, check, report, tiny):
    names, table = ("docamr.test.amr", "docamr.gold.amr"), "documents/docamr.expected.tsv"
    result, seconds = timed("documents", names, ("test.amr", "gold.amr"), coref_subscore=True)
    check(result.matched, table, "matched")
    check(result.parts["coref"].matched, table, "coref_matched")
    recorded = 0 if tiny else sum(float(row["docsmatch_cpu_s"]) for row in read_tsv(DATA / table))
    report(
        f"{seconds * 1e3:.0f} ms, {recorded / seconds:,.0f} x as fast as docSmatch (target: 200)"
    )


@pytest.mark.parametrize("name", ["en", "est"])
def test_umr_document(timed, check, report, name):
    names = f"{name}.test.umr", f"{name}.gold.umr"
    result, seconds = timed("documents", names, ("test.umr", "gold.umr"), document=True)
    found = [part.matched[0] for part in (result, *result.parts.values())]
    check(found, f"documents/{name}.document.tsv", "matched")
    report(f"{seconds * 1e3:.0f} ms (target: 1,000)")
