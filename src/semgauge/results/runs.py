"""Groups several runs of one system, such as those of several seeds, into one."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

import numpy as np

from semgauge.errors import InputError
from semgauge.stats import ScoredSet, mean_of_runs


def runs_by_system(
    names: Collection[str], groups: Mapping[str, str | Iterable[str]]
) -> dict[str, list[str]]:
    """By system, its runs. A group takes the place of its first run; any other has one run."""
    if not isinstance(groups, Mapping) or not all(groups.values()):
        raise InputError(
            'expected runs by the name of their group, as {"bart": "bart_*"}', "groups"
        )
    group_of: dict[str, str] = {}
    for group, patterns in groups.items():
        for pattern in [patterns] if isinstance(patterns, str) else map(str, patterns):
            runs = [pattern] if pattern in names else [x for x in names if fnmatchcase(x, pattern)]
            if not runs:
                known = ", ".join(names)
                raise InputError(f"the group {group} has no run {pattern!r}; there are {known}")
            for run in runs:
                if group_of.setdefault(run, str(group)) != str(group):
                    raise InputError(f"{run} is in two groups, {group_of[run]} and {group}")
    systems: dict[str, list[str]] = {}
    for name in names:
        if name not in group_of and name in group_of.values():
            raise InputError(f"{name} names a group, and a system that is not in it")
        systems.setdefault(group_of.get(name, name), []).append(name)
    return systems


def averaged(group: str, runs: Sequence[Sequence[ScoredSet]]) -> list[ScoredSet]:
    """The group's scores are the means of its runs' scores, on each item too."""
    if len(runs) == 1:
        return list(runs[0])
    if len({tuple((x.name, x.gold_key, x.size) for x in run) for run in runs}) > 1:
        raise InputError(f"the runs of {group} were not scored alike, on the same items")
    return [_averaged(sets) for sets in zip(*runs, strict=True)]


def _averaged(sets: Sequence[ScoredSet]) -> ScoredSet:
    first, by_name = sets[0], [{x.name: x for x in scored.measures} for scored in sets]
    shared = [name for name in by_name[0] if all(name in measures for measures in by_name)]
    shown = [x.shown_scores for x in sets if x.shown_scores is not None]
    return first._replace(
        measures=[mean_of_runs([measures[name] for measures in by_name]) for name in shared],
        item_scores=np.mean([scored.item_scores for scored in sets], axis=0),
        shown_scores=np.mean(shown, axis=0) if shown else None,
        floor=max(x.floor for x in sets),
        beside=first.beside
        and (lambda peers: _averaged([x.beside(peers) if x.beside else x for x in sets])),
    )
