"""Fuzzes the PENMAN reader and its repair, and the solvers on what it reads."""

from harness import fuzz, saved

from semgauge import smatch
from semgauge.smatch.formats import FORMATS
from semgauge.smatch.settings import SOLVERS


def target(data: bytes) -> None:
    mode = len(data)
    options = {
        "convention": FORMATS["penman"].conventions[mode % 11 % 5],
        "solver": SOLVERS[mode // 3 % 2],
        "budget": 100,
        "n_jobs": 1,
        "on_error": "zero",
        "repair": mode % 3 == 0,
        "explain": mode % 5 == 0,
        "fine": mode % 7 == 0,
    }
    if mode // 6 % 2:
        path = saved("graphs", data)
        smatch.score_files(path, path, **options)
    else:
        graphs = data.decode(errors="surrogateescape").split("\n\n")
        smatch.score(graphs[0], graphs[-1], **options)


if __name__ == "__main__":
    fuzz(target)
