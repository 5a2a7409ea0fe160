"""Fuzzes the readers of SBN, UMR, DocAMR, JSON and lines, with pairing and repair."""

from harness import fuzz, saved

from semgauge import smatch

MODES = [
    {"format": "sbn"},
    {"format": "sbn", "convention": "pmb-5"},
    {"format": "umr", "repair": True},
    {"format": "umr", "document": True},
    {"coref_subscore": True},
    {"format": "lines", "repair": True},
    {"pair_by": "id", "repair": True, "convention": "generic"},
]


def target(data: bytes) -> None:
    mode = len(data)
    path = saved("graphs", data)
    result = smatch.score_files(
        path,
        path,
        on_error="zero",
        skip_broken_gold=True,
        budget=100,
        n_jobs=1,
        explain=mode % 2 == 0,
        **MODES[mode % len(MODES)],
    )
    assert (result.matched <= result.upper_bound).all()
    assert (result.matched <= result.gold_triples).all()


if __name__ == "__main__":
    fuzz(target)
