"""PARENT's rows, as a comparison takes them."""

from __future__ import annotations

from functools import partial

import numpy as np

from semgauge.results.result import Result
from semgauge.stats import Measure, Sample, buckets_of
from semgauge.stats.sample import no_label

_COLUMNS = {"precision": "precisions", "recall": "recalls", "f1": "f_scores"}


def samples(result: Result) -> list[Sample]:
    contents = result.contents()
    measures = [
        Measure(name, np.asarray(contents["items"][column], np.float64)[None])
        for name, column in _COLUMNS.items()
    ]
    features = {
        name: partial(buckets_of, values) for name, values in contents.get("features", {}).items()
    }
    digest, f_scores = contents["gold_digest"], measures[-1].columns[0]
    return [Sample("", "example", digest, measures, "f1", "F", f_scores, no_label, features)]
