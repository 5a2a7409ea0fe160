"""The result of evaluating a word similarity measure."""

from __future__ import annotations

import hashlib
import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from semgauge.errors import InputError
from semgauge.io.delimited import clean
from semgauge.io.inputs import FilePath
from semgauge.io.output import OwnFiles
from semgauge.results import lazy
from semgauge.results.result import Result, copied, signature_settings
from semgauge.stats import Feature, ScoredSet
from semgauge.stats.arrays import Floats
from semgauge.wordsim import distributions
from semgauge.wordsim.correlation import Correlation, correlate
from semgauge.wordsim.data_sets import find_frames
from semgauge.wordsim.frame import TYPES, Frame, Settings
from semgauge.wordsim.relations import RelationRanking, rank_relations
from semgauge.wordsim.scored_sets import scored_set


class WordsimResult(Result):
    """A measure's score for each pair, and how it does on each data set.

    Attributes:
        frames: By name, each data set with the measure's scores.
        correlations: By name, for the data sets with human scores.
        relations: By name, for the data sets with types of relations.
    """

    metric, title, noun = "wordsim", "Word similarity", "pair"
    column_names = ("similarities",)

    frames: Mapping[str, Frame]
    correlations: Mapping[str, Correlation]
    relations: Mapping[str, RelationRanking]

    @property
    def similarities(self) -> Floats:
        """Every pair's score, one data set after another. NaN is no answer."""
        return copied(self._columns[0])

    @property
    def coverage(self) -> dict[str, float]:
        """The share of each data set's pairs that have an answer."""
        return {name: frame.coverage for name, frame in self.frames.items()}

    @property
    def scores(self) -> dict[str, float]:
        """Every score, under names such as "mc/spearman" and "bless/MAP(20)"."""
        return {
            f"{name}/{score}": value
            for name in self.frames
            for score, value in (self.correlations.get(name) or self.relations[name]).scores.items()
        }

    @cached_property
    def answered_scores(self) -> dict[str, dict[str, float]]:
        """By data set: the correlations, or the average precision, on just the answered pairs."""
        settings = self.settings._replace(missing="skip")
        return {
            name: {"AveragePrecision": rank_relations(frame, settings).scores["AveragePrecision"]}
            if frame.has_types
            else correlate(frame, "skip").scores
            for name, frame in self._frames.items()
        }

    def table(self) -> lazy.Table:
        """The scores. A frame with unanswered pairs adds its coverage and `answered_scores`."""
        from semgauge.report.cells import Score

        table = super().table()
        rows = list(table.rows)
        for name, frame in self._frames.items():
            if frame.coverage < 1:
                rows.append((f"{name}/coverage", Score(frame.coverage)))
                scores = self.answered_scores[name] if self.settings.missing != "skip" else {}
                rows += [(f"{name}/{score}_answered", Score(x)) for score, x in scores.items()]
        order = {name: place for place, name in enumerate(self._frames)}
        rows.sort(key=lambda row: order[str(row[0]).partition("/")[0]])
        return replace(table, rows=rows)

    def relation_boxes(self, name: str) -> dict[str, distributions.Box]:
        """The boxes of each target's best score in this data set: "relation" and "random"."""
        return distributions.relation_boxes(self.frames[name])

    def compare_types(self, name: str) -> distributions.TypeComparison | None:
        """The ANOVA and Tukey's test of this data set's types; None if it has fewer than three."""
        return distributions.compare_types(self.frames[name])

    def write_frames(self, directory: FilePath) -> bool:
        """Save the frames as `score_files` reads them, in place of any that this wrote before.

        Returns:
            Whether all were written. A file that cannot be written costs a warning.

        Raises:
            InputError: The folder has frames that semgauge did not write, or that were edited.
        """
        own = OwnFiles(directory, "frames")
        for path in find_frames(directory).values() if os.path.isdir(directory) else ():
            if os.path.basename(path) not in own.names:
                raise InputError("this frame is of another measure; choose another folder", path)
        return own.replace({f"{name}-frame.csv": x.to_csv() for name, x in self.frames.items()})

    @cached_property
    def gold_digest(self) -> str:
        return _digest(self.frames)

    def contents(self) -> dict[str, Any]:
        frames: dict[str, dict[str, Any]] = {
            name: {"rows": len(frame.gold), "coverage": frame.coverage}
            for name, frame in self.frames.items()
        }
        for name, frame in self.frames.items():
            frames[name] |= {"answered": self.answered_scores[name]} if frame.coverage < 1 else {}
            frames[name] |= {"features": dict(frame.features)} if frame.features else {}
        for name, correlation in self.correlations.items():
            frames[name] |= correlation._asdict()
        for name, ranking in self.relations.items():
            frames[name] |= {"scores": ranking.scores, "curves": ranking.curves.to_dict()}
        rows = [(name, *row) for name, frame in self.frames.items() for row in frame.rows()]
        names = "frames", "targets", "relata", "gold"
        items: dict[str, Any] = dict(zip(names, zip(*rows, strict=True), strict=True))
        # JSON has no infinity, and these give the same scores.
        items["similarities"] = np.concatenate([f.finite_scores() for f in self.frames.values()])
        return super().contents() | {"items": items, "frames": frames}

    def scored_sets(self) -> list[ScoredSet]:
        return [scored_set(name, frame, self.settings) for name, frame in self._frames.items()]

    def scoring_settings(self) -> dict[str, str | None]:
        """With an answer for every pair, the rule for the others has had no part in the scores."""
        has_gaps = any(frame.coverage < 1 for frame in self._frames.values())
        return super().scoring_settings() | {"missing": self.settings.missing if has_gaps else None}

    def has_gold_of(self, other: Result) -> bool:
        """A stored digest may be of words that were not yet in NFC."""
        is_same = super().has_gold_of(other)
        return is_same or (self.is_stored and other.gold_digest == _digest(self._frames))

    @cached_property
    def _frames(self) -> Mapping[str, Frame]:
        return _stored_frames(self.contents()) if self.is_stored else self.frames

    @property
    def settings(self) -> Settings:
        """`it_num`, `gamma` and `missing`, as they were given."""
        return Settings.from_signature(signature_settings(self.signature))


def _stored_frames(contents: Mapping[str, Any]) -> dict[str, Frame]:
    frames, first = {}, 0
    for name, size in Counter(contents["items"]["frames"]).items():
        rows = slice(first, first := first + size)
        keys = "targets", "relata", "gold", "similarities"
        targets, relata, gold, scores = (contents["items"][key][rows] for key in keys)
        spelled, codes = Feature.of([*targets, *relata])
        words, codes = Feature(list(map(clean, spelled)), codes).in_order(str)
        if has_types := isinstance(gold[0], str):
            gold = list(map(TYPES.index, gold))
        features = contents["frames"][name].get("features", {})
        if any(len(cells) != size for cells in features.values()):
            raise ValueError("its columns differ in length")
        gold, scores = np.array([gold, scores], np.float64)
        pairs = codes[:size], codes[size:]
        frames[name] = Frame(name, list(words), *pairs, has_types, gold, scores, features)
    return frames


def _digest(frames: Mapping[str, Frame]) -> str:
    digests = [f"{name} {frame.digest()}" for name, frame in frames.items()]
    return hashlib.sha256(os.fsencode("\n".join(sorted(digests)))).hexdigest()[:16]
