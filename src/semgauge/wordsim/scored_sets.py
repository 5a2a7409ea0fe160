"""Frames, as a comparison takes them: correlations resample pairs, and relation ranking targets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from semgauge.stats import Buckets, Measure, Parts, ScoredSet, buckets_of, pearson, spearman
from semgauge.stats.arrays import Flags, Floats, Ints
from semgauge.stats.buckets import numbers_or_names
from semgauge.wordsim.correlation import answered
from semgauge.wordsim.frame import Frame, Settings
from semgauge.wordsim.relations import target_measures


def scored_set(name: str, frame: Frame, settings: Settings) -> ScoredSet:
    order = frame.sorted_rows()
    if frame.has_types:
        precisions, measures = target_measures(frame, settings)
        targets, rows = np.unique(frame.targets, return_index=True)
        words = [frame.words[target] for target in targets.tolist()]
        # Published frames of one data set differ in a few rows, so only the targets must agree.
        key, main, own = "\n".join(words), "AveragePrecision", "average precision"
        found = ScoredSet(name, "target", key, [], main, own, precisions, words.__getitem__, {})
    else:
        measures, rows = _correlations(frame, settings), order
        key, own, label = frame.digest(), "rank agreement", partial(_label, frame, order)
        agreement = _agreement(frame, settings)[order]
        found = ScoredSet(name, "pair", key, [], "spearman", own, agreement, label, {})
    found = found._replace(
        measures=_named(name, measures),
        main=f"{name}/{found.main}",
        features=_features(name, frame, rows),
    )
    return found._replace(beside=_WithGaps(found, frame, settings))


@dataclass(frozen=True)
class _WithGaps:
    """If any measure left pairs unanswered, each one shows its coverage and its answered scores."""

    scored: ScoredSet
    frame: Frame
    settings: Settings

    def __call__(self, peers: Sequence[ScoredSet]) -> ScoredSet:
        scored, frame, settings = self.scored, self.frame, self.settings
        frames = [peer.beside.frame for peer in peers if isinstance(peer.beside, _WithGaps)]
        if all(other.coverage == 1 for other in frames):
            return scored
        skipping = settings._replace(missing="skip")
        if frame.has_types:
            sizes = np.bincount(frame.targets)
            counts = np.bincount(frame.targets, frame.is_answered)
            coverage = Measure.ratio("coverage", counts[sizes > 0], sizes[sizes > 0])
            measures = _ranked_answers(frame, skipping, len({x.digest() for x in frames}) == 1)
        else:
            coverage = Measure.mean("coverage", frame.is_answered[frame.sorted_rows()])
            measures = _correlations(frame, skipping)
        [coverage] = _named(scored.name, [coverage._replace(limits=(0, 1))])
        measures = _named(scored.name, measures)
        if settings.missing == "skip":
            asides = {measure.name: [coverage.name] for measure in measures}
            return scored._replace(measures=[*measures, coverage], asides=asides)
        shown = measures[-1:] if frame.has_types else measures
        more = {x.name: x._replace(name=f"{x.name}_answered") for x in shown}
        asides = {measure.name: [coverage.name] for measure in measures}
        asides |= {name: [coverage.name, measure.name] for name, measure in more.items()}
        return scored._replace(measures=[*scored.measures, coverage, *more.values()], asides=asides)


def _named(name: str, measures: Sequence[Measure]) -> list[Measure]:
    return [measure._replace(name=f"{name}/{measure.name}") for measure in measures]


def _correlations(frame: Frame, settings: Settings) -> list[Measure]:
    order = frame.sorted_rows()
    human, scores = frame.gold[order], answered(frame, settings.missing)[order]
    kept = frame.is_answered[order] if settings.missing == "skip" else None
    return [pearson("pearson", human, scores, kept), spearman("spearman", human, scores, kept)]


def _ranked_answers(frame: Frame, skipping: Settings, has_same_rows: bool) -> list[Measure]:
    """A test ranks the pairs again, less those that the other measure has not answered."""
    order, (_, measures) = frame.sorted_rows(), target_measures(frame, skipping)

    @cache
    def on_rows(flags: bytes) -> list[Measure]:
        scores = frame.scores.copy()
        scores[order[~np.frombuffer(flags, bool)]] = np.nan
        return target_measures(frame._replace(scores=scores), skipping)[1]

    def measure_on(place: int, kept: Flags) -> Measure:
        return on_rows(kept.tobytes())[place]

    flags = frame.is_answered[order]
    return [
        x._replace(parts=Parts(flags, partial(measure_on, place))) if has_same_rows else x
        for place, x in enumerate(measures)
    ]


def _agreement(frame: Frame, settings: Settings) -> Floats:
    """How near each pair's rank is to its human one, from 0 to 1; NaN if it is skipped."""

    def ranks(values: Floats) -> Floats:
        ordered = np.sort(values)
        return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2

    kept = frame.is_answered | (settings.missing != "skip")
    gaps = ranks(frame.gold[kept]) - ranks(answered(frame, settings.missing)[kept])
    agreement = np.full(len(kept), np.nan)
    agreement[kept] = 1 - np.abs(gaps) / len(gaps)
    return agreement


def _label(frame: Frame, order: Ints, index: int) -> str:
    row = order[index]
    target, relatum = frame.words[frame.targets[row]], frame.words[frame.relata[row]]
    return f"{target} / {relatum} (human score {frame.gold[row]:g})"


def _features(name: str, frame: Frame, rows: Ints) -> dict[str, Callable[[], Buckets]]:
    """`rows` has one for each item. A target has only the features that all its pairs share."""

    def buckets(cells: Sequence[str]) -> Buckets:
        return buckets_of(numbers_or_names([cells[row] for row in rows.tolist()]))

    return {
        f"{name}/{feature}": partial(buckets, cells)
        for feature, cells in frame.features.items()
        if not frame.has_types
        or len({*zip(frame.targets.tolist(), cells, strict=True)}) == len(rows)
    }
