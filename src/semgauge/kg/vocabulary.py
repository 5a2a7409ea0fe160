"""Refuses predictions that name entities in another way than the gold triples do."""

from __future__ import annotations

from collections.abc import Collection, Iterable

import numpy as np

from semgauge.errors import InputError
from semgauge.kg.output import Output
from semgauge.kg.triples import SIDES

_ENOUGH = 20  # rows, for it to be no chance that nothing is shared


def check_vocabulary(output: Output, train_names: Iterable[str]) -> None:
    """They would all count as misses. A poor system still predicts entities that exist."""
    if not (predicted := output.predicted):
        return
    gold = output.gold
    answers = {gold.names[i] for i in set(np.choose(output.sides, gold.ids.T).tolist())}
    strangers = predicted.difference(gold.names, train_names)
    shared = len(predicted) - len(strangers)
    unseen = {_folded(answer): answer for answer in answers - predicted}
    respelled = sorted(name for name in strangers if _folded(name) in unseen)
    is_long = len(output.ranks) >= _ENOUGH
    if respelled and (not shared or len(respelled) >= max(3, shared / 10)):
        theirs, ours = respelled[0], unseen[_folded(respelled[0])]
    elif (is_long and not shared) or (strangers and _differ_in_kind(predicted, answers)):
        theirs, ours = min(strangers), min(answers)
    else:
        return
    cause = (
        f"the predictions, such as {theirs!r}, are not named as the gold {SIDES[output.sides[0]]}s "
        f"are, such as {ours!r}; use the same names or ids for both, or give each row its true_rank"
    )
    raise InputError(cause, gold.source)


def _folded(name: str) -> str:
    return name.strip('<>" ').lstrip("0").replace("_", " ").casefold()


def _differ_in_kind(predicted: Collection[str], answers: Collection[str]) -> bool:
    """Nearly all of the ones are numbers, and hardly any of the others."""
    shares = [sum(map(str.isdecimal, names)) / len(names) for names in (predicted, answers)]
    return abs(shares[0] - shares[1]) > 0.8
