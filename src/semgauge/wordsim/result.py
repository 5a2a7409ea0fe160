"""The result of evaluating a word similarity measure."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from semgauge.errors import InputError
from semgauge.io.inputs import FilePath
from semgauge.io.output import OwnFiles
from semgauge.results.result import Result, signature_settings, view
from semgauge.stats import ScoredSet
from semgauge.stats.arrays import Floats
from semgauge.wordsim import distributions
from semgauge.wordsim.correlation import Correlation
from semgauge.wordsim.frame import Frame
from semgauge.wordsim.reading import find_frames
from semgauge.wordsim.relations import RelationRanking
from semgauge.wordsim.samples import samples, stored_frames


class WordsimResult(Result):
    """A measure's score for each pair, and how it does on each frame. Frames go by name."""

    metric, title, noun = "wordsim", "Word similarity", "pair"
    column_names = ("similarities",)

    frames: Mapping[str, Frame]
    correlations: Mapping[str, Correlation]  # for the frames with human scores
    relations: Mapping[str, RelationRanking]  # for those with types

    @property
    def similarities(self) -> Floats:
        """Frame after frame; NaN is no answer."""
        return view(self._columns[0])

    @property
    def coverage(self) -> dict[str, float]:
        """The share of each frame's pairs that have an answer."""
        return {name: frame.coverage for name, frame in self.frames.items()}

    @property
    def scores(self) -> dict[str, float]:
        """Under names such as "mc/spearman" and "bless/MAP(20)"."""
        return {
            f"{name}/{score}": value
            for name in self.frames
            for score, value in (self.correlations.get(name) or self.relations[name]).scores.items()
        }

    def relation_boxes(self, name: str) -> dict[str, distributions.Box]:
        """For the frame of this name: each target's best score, for relations and random pairs."""
        return distributions.relation_boxes(self.frames[name])

    def compare_types(self, name: str) -> distributions.TypeComparison | None:
        """For the frame of this name: the ANOVA and Tukey's test; None with under three types."""
        return distributions.compare_types(self.frames[name])

    def write_frames(self, directory: FilePath) -> None:
        """Save them as `score_files` reads them, in place of any that this wrote before."""
        own = OwnFiles(directory, "frames")
        for path in find_frames(directory).values() if os.path.isdir(directory) else ():
            if os.path.basename(path) not in own.names:
                raise InputError("this frame is of another measure; choose another folder", path)
        own.replace({f"{name}-frame.csv": frame.to_csv() for name, frame in self.frames.items()})

    @cached_property
    def gold_digest(self) -> str:
        digests = [f"{name} {frame.digest()}" for name, frame in self.frames.items()]
        return hashlib.sha256(os.fsencode("\n".join(sorted(digests)))).hexdigest()[:16]

    def contents(self) -> dict[str, Any]:
        frames: dict[str, dict[str, Any]] = {
            name: {"rows": len(frame.gold), "coverage": frame.coverage}
            for name, frame in self.frames.items()
        }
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
        frames = stored_frames(self.contents()) if self.is_stored else self.frames
        return samples(frames, signature_settings(self.signature))
