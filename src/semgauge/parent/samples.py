"""PARENT's rows, as a comparison takes them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from semgauge.analysis import Measure, Sample, buckets_of

_COLUMNS = {"precision": "precisions", "recall": "recalls", "f1": "f_scores"}


def samples(contents: Mapping[str, Any]) -> list[Sample]:
    measures = [
        Measure(name, np.asarray(contents["items"][column], np.float64)[None])
        for name, column in _COLUMNS.items()
    ]
    features = {
        name: partial(buckets_of, values) for name, values in contents.get("features", {}).items()
    }
    digest, f_scores = contents["gold_digest"], measures[-1].columns[0]
    return [Sample("", "example", digest, measures, "f1", "F", f_scores, lambda _: "", features)]
