"""Corpus BLEU, from the ten counts that the kernel gives for each example."""

from __future__ import annotations

import math
from collections.abc import Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from semgauge.stats import Measure

ORDERS = 4
BLEU_COLUMNS = (
    *[f"bleu_{kind}_{order + 1}" for kind in ("matches", "ngrams") for order in range(ORDERS)],
    "bleu_length",
    "bleu_reference_length",
)
_PLAIN_NUMBERS = SimpleNamespace(exp=math.exp, maximum=max)


def corpus_bleu(sums: Any, library: Any = _PLAIN_NUMBERS) -> Any:
    """Of numbers or, with numpy as the `library`, of arrays. A command can do without numpy.

    The k-th order that has no match counts 1 / 2**k matches, which is exponential smoothing.
    """
    *counts, length, reference_length = sums
    product, unmatched = 1.0, 0
    for matches, ngrams in zip(counts[:ORDERS], counts[ORDERS:], strict=True):
        is_none = matches < 1e-6  # resampling leaves rounding errors
        unmatched = unmatched + is_none
        smoothed = matches + is_none * 0.5**unmatched
        product = product * (ngrams > 1e-6) * smoothed / library.maximum(ngrams, 1e-6)
    shortfall = library.maximum(reference_length / library.maximum(length, 1e-6) - 1, 0)
    return (unmatched < ORDERS) * library.exp(-shortfall) * product ** (1 / ORDERS)


def bleu_measure(columns: Sequence[Any]) -> Measure:
    import numpy as np

    from semgauge.stats import Measure

    return Measure("bleu", np.array(columns), combine=lambda x: corpus_bleu(x, np), of_sums=True)
