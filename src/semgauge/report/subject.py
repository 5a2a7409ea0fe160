"""What tables and the page are made from."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from semgauge.report.cells import Cell, Numbers, Scale
from semgauge.report.text import counted
from semgauge.stats import Estimate
from semgauge.stats.ranking import places_of
from semgauge.stats.study import Study

MANY_SYSTEMS = 4  # from so many on, they are ranked rather than set against the first
_ABOUT_ONE = 1.001  # a cosine in single precision may come out above 1


class Tally(NamedTuple):
    """A system's commonest errors of one kind."""

    counts: Sequence[tuple[str, int]]
    items: int  # in which they were counted


class Shown(Protocol):
    """What a report needs of a result."""

    title: str
    noun: str
    signature: str
    guest_scores: tuple[str, ...]

    def __len__(self) -> int: ...
    def item_view(self, index: int) -> Mapping[str, str]: ...
    def common_errors(self) -> Mapping[str, Tally]: ...
    def faults(self) -> Mapping[str, int]: ...


class Subject(NamedTuple):
    """A comparison, with how its numbers are to be written."""

    study: Study
    results: Mapping[str, Shown]  # by system; of a group, its first run
    runs: Mapping[str, Sequence[Mapping[str, float]]]  # by group, the scores of each of its runs
    own_scores: Collection[str]  # those that are the user's, and not the metric's
    faults: Mapping[str, Mapping[str, int]]  # by result, the counts of empty or broken outputs
    numbers: Numbers = Numbers()

    @property
    def title(self) -> str:
        return next(iter(self.results.values())).title

    @property
    def has_many(self) -> bool:
        return len(self.study.systems) >= MANY_SYSTEMS

    @property
    def main(self) -> str:
        return self.study.main_scores[0]

    @property
    def sizes(self) -> str:
        sets = [next(iter(some.values())) for some in self.study.sets]
        sizes = [(x.size - x.left_out, x.noun, x.name and f" of {x.name}") for x in sets]
        counts = (counted(size, noun) + name for size, noun, name in sizes)
        return ", ".join(dict.fromkeys(counts))

    @property
    def level(self) -> str:
        return f"{100 * (1 - self.study.alpha):g}%"

    def metric_of(self, score: str) -> str:
        is_guest = score in next(iter(self.results.values())).guest_scores
        return "" if is_guest or score in self.own_scores else self.title

    def full_name(self, score: str) -> str:
        """The score's name with its metric, as in "PARENT f1", unless it is plain, as "MRR" is."""
        metric = self.metric_of(score)
        is_plain = "/" in score or (" " in metric and not score.islower())
        if is_plain or metric.lower() in ("", score.lower()):
            return score
        return f"{score} ({metric})" if " " in metric else f"{metric} {score}"

    def estimates(self, score: str) -> dict[str, Estimate | None]:
        return {system: found.get(score) for system, found in self.study.estimates.items()}

    def places(self, score: str, estimates: Mapping[str, Estimate | None]) -> dict[str, int]:
        """The place, from 0, of each system that has the score."""
        known = {system: x.score for system, x in estimates.items() if x and x.score == x.score}
        places = places_of(list(known.values()), self.study.measures[score])
        return dict(zip(known, places, strict=True))

    def ranked(self, *scores: str) -> list[str]:
        """The systems by their mean place, the best first. Lacking a score counts as last."""
        systems, places = self.study.systems, [self.places(x, self.estimates(x)) for x in scores]
        return sorted(systems, key=lambda x: sum(some.get(x, len(systems)) for some in places))

    @property
    def in_order(self) -> list[str]:
        return self.ranked(*self.study.main_scores) if self.has_many else self.study.systems

    def scale(self, score: str) -> Scale:
        sizes = [abs(x.score) for x in self.estimates(score).values() if x and x.score == x.score]
        largest, measure = max(sizes, default=0), self.study.measures[score]
        is_share = largest <= _ABOUT_ONE and measure.limits[0] < 1  # a mean rank of 1 is none
        if len(measure.columns) == 1 and measure.limits[1] > 1:  # a mean on no known scale
            is_share &= not (abs(measure.columns) > _ABOUT_ONE).any()
        return Scale.of(self.numbers, largest, is_share)

    def cells(
        self,
        score: str,
        estimates: Mapping[str, Estimate | None],
        verdicts: Mapping[str, str],
        intervals: bool,
    ) -> dict[str, Cell]:
        """A cell for each system. Of several, the best are marked."""
        places, scale = self.places(score, estimates), self.scale(score)
        return {
            system: estimate
            and scale(
                estimate.score,
                *(estimate[1:3] if intervals else ()),
                verdict=verdicts.get(system),
                is_best=places.get(system) == 0 and len(places) > 1,
            )
            for system, estimate in estimates.items()
        }


def fault_notes(faults: Mapping[str, Mapping[str, int]]) -> list[str]:
    """A sentence for each kind, such as "Empty outputs: 5 in new"."""
    kinds = dict.fromkeys(kind for counts in faults.values() for kind in counts)
    return [
        f"{kind.capitalize()} outputs: "
        + ", ".join(f"{counts[kind]:,} in {x}" for x, counts in faults.items() if kind in counts)
        + "."
        for kind in kinds
    ]
