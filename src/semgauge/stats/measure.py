"""How a metric's rows add up to a score, and how much each item adds."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from semgauge.stats.arrays import Flags, Floats, Ints
from semgauge.stats.groups import Groups


def plain_mean(means: Floats) -> Floats:
    return means[0]  # type: ignore[no-any-return]


def _ratio(means: Floats) -> Floats:
    return means[0] / np.where(means[1] > 1e-12, means[1], np.nan)  # type: ignore[no-any-return]


class Parts(NamedTuple):
    """For items that can be answered in part, as a target word can for some of its pairs."""

    answered: Flags
    measure_on: Callable[[Flags], Measure]  # the measure on just these parts


class Measure(NamedTuple):
    """A score that is a function of the means of some per-item columns.

    `combine` gets an array whose first axis is the columns, and returns the scores for its other
    axes, with NaN for none. A ratio of sums is a ratio of means, so it fits too.
    """

    name: str
    columns: Floats  # (columns, items)
    higher_is_better: bool = True
    limits: tuple[float, float] = (0.0, 1.0)
    combine: Callable[[Floats], Floats] = plain_mean
    is_proportion: bool = False  # the plain mean of zeros and ones
    of_sums: bool = False  # `combine` gets the columns' sums, and not their means
    #: For what depends on the other items of a bucket, as ranks do: it gets the bucket's columns,
    #: and returns those that are to be combined.
    derive: Callable[[Floats], Floats] | None = None
    answered: Flags | None = None  # the items that the score is of, if not all
    parts: Parts | None = None  # two systems are tested on those that both answered
    units: Ints | None = None  # items that are not independent have the same number here
    fewest_units: int = 2  # that an interval needs
    is_geometric: bool = False  # its interval is made on the scale of logarithms
    feels_outliers: bool = False  # one extreme value can move it any distance, as Pearson's r

    @classmethod
    def mean(cls, name: str, values: Iterable[float], *, higher_is_better: bool = True) -> Measure:
        """The mean of a value for each item.

        Args:
            name: The score's name.
            values: A number for each item, or NaN for one that the system did not answer.
            higher_is_better: False for a score such as a loss.

        Returns:
            The measure. If the values range from 0 to 1, its interval stays within that.

        Examples:
            >>> Measure.mean("accuracy", [1, 0, 1, 1]).score
            0.75
        """
        column = np.array(values if isinstance(values, np.ndarray) else list(values), np.float64)
        known = column[answered := ~np.isnan(column)]
        # Values that are all tiny are on some other scale. Allowing for a 1 would swamp them.
        is_share = ((known >= 0) & (known <= 1)).all() and not 0 < known.max(initial=0) < 0.1
        return cls(
            name,
            column[None],
            higher_is_better,
            (0, 1) if is_share else (-np.inf, np.inf),
            is_proportion=bool(((known == 0) | (known == 1)).all()),
            answered=None if answered.all() else answered,
        )

    @classmethod
    def ratio(
        cls,
        name: str,
        parts: Iterable[float],
        wholes: Iterable[float],
        *,
        higher_is_better: bool = True,
    ) -> Measure:
        """The sum of the items' parts over the sum of their wholes.

        Args:
            name: The score's name.
            parts: A count for each item, such as its errors, or NaN to leave the item out.
            wholes: What each is counted against, such as the item's words.
            higher_is_better: False for a score such as an error rate.

        Returns:
            The measure. Where the wholes sum to 0, it has no score.

        Examples:
            >>> Measure.ratio("wer", [1, 0], [6, 4], higher_is_better=False).score
            0.1
        """
        part, whole = columns = np.array([list(parts), list(wholes)], np.float64)
        limits = -np.inf if (part < 0).any() else 0, np.inf if (part > whole).any() else 1
        lacking = np.isnan(part + whole)
        answered = ~lacking if lacking.any() else None
        return cls(name, columns, higher_is_better, limits, _ratio, answered=answered)

    @property
    def item_scores(self) -> Floats:
        """The score of each item alone, with NaN for none."""
        if self.derive and self.combine is not plain_mean:  # one pair has no correlation
            return np.full(self.columns.shape[1], np.nan)
        with np.errstate(divide="ignore", invalid="ignore"):
            scores = self.combine(self.columns)
        return scores if self.answered is None else np.where(self.answered, scores, np.nan)

    @property
    def score(self) -> float:
        whole = Groups.whole(self.columns.shape[1]).of(self.answered)
        return float(self.only(self.answered).jackknife(whole)[0][0])

    def only(self, kept: Flags | None) -> Measure:
        """The measure on some of its items."""
        if kept is None:
            return self
        units = None if self.units is None else self.units[kept]
        return self._replace(columns=self.columns[:, kept], answered=None, units=units)

    def jackknife(self, groups: Groups) -> tuple[Floats, Floats]:
        """Each group's score, and a value for each item such that the score is their mean.

        An item's value shows how far the score moves without it. So every score can be treated as
        a plain mean, for which these are just the items' own values. Where the rest have no score,
        that counts as 0.
        """
        columns = self.columns
        if not columns.size:
            return np.full(len(groups.sizes), np.nan), np.zeros(0)
        if self.derive:
            parts = [self.derive(columns[:, items]) for items in groups.items if len(items)]
            columns = np.empty((len(parts[0]), columns.shape[1]))
            columns[:, np.concatenate(groups.items)] = np.hstack(parts)
        sums, sizes = np.array([groups.sums(column) for column in columns]), groups.sizes
        with np.errstate(divide="ignore", invalid="ignore"):
            scores = self.combine(sums if self.of_sums else sums / sizes)
            if self.combine is plain_mean:
                return scores, columns[0]
            others, rest = groups.each(sizes - 1), groups.each(sums) - columns
            without = self.combine(rest if self.of_sums else rest / others)
            return scores, groups.each(scores) - others * groups.centred(np.nan_to_num(without))


def answered_by_all(measures: Iterable[Measure]) -> Flags | None:
    masks = [measure.answered for measure in measures if measure.answered is not None]
    return np.all(masks, axis=0) if masks else None
