"""Finds which columns have the two words, the gold and a measure's score, or asks the user."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from semgauge.errors import InputError
from semgauge.io.delimited import MISSING, Row, Table, plain_name, to_number, width
from semgauge.stats.arrays import Floats
from semgauge.wordsim.frame import TYPE_NUMBERS
from semgauge.wordsim.headings import GOLD_WORD, is_gold, named_words

_SAMPLE_ROWS = 200
_ROUNDING = 0.051  # of a mean that is given to one decimal
_WIDEST_SCALE = 100  # of human scores
_TAG = re.compile(r"[nvajrs]|nn?s?|noun|verb|ad[jv]\w*|jj|vb|rb|propn", re.IGNORECASE)
_NO_WORD = re.compile(r"(pos|tag|part of speech|context) ?[12]?|(pair )?id|comment|notes?")
_NUMBERED_WORD = re.compile(r"(word|term|w) ?1|.*2")
_ID = re.compile(r"|(.* )?(id|index|no\.?|nr\.?)|unnamed: 0")
_ABOUT_RATINGS = re.compile(
    r"\b(sd|std(ev)?|dev(iation)?|var(iance)?|n|num|count|(?<!of )(judges|raters))\b"
    r"|(rating|rater|score|judge|judge?ment|human|label) ?\d$"
)
_MEAN = r"human|gold|mean|avg|average|score|sim(ilarity| ?lex( ?\d+)?)?"
_MEAN += "|relatedness|rating|judge?ment"
_GOLD_NAMES = (  # the surest first
    r"avg score 0 10",  # HyperLex has its score on two scales, and is quoted on this one
    rf"(human|gold)(\W+({_MEAN}))*\W*",
    rf"(({_MEAN}|type|rel|relation|label)s?\W*)+",
    rf".*{GOLD_WORD.pattern}.*",
)
_FRAME_GOLD = r"(human|gold).*", r"type|rel|relation|label|rating|judge?ment|mean|sim ?lex( ?\d+)?"
_FRAME_SCORE = r"cosine|prediction|model|system", r"score|sim|similarity"


class Columns(NamedTuple):
    places: tuple[int, ...]  # of the two words, the gold and, in a frame, the measure's score
    features: dict[str, list[str]]  # the other columns that pairs can be bucketed by


def find_columns(table: Table, is_frame: bool, stated: Sequence[str | int] | None) -> Columns:
    """`stated` is what the user gave as --columns. The table has rows, and no headings."""
    survey = _Survey(table)
    if stated:
        places = tuple(map(survey.table.place, stated))
        if len(set(places)) < len(places):
            raise InputError("--columns names one column twice", table.source)
    else:
        places = survey.frame_places() if is_frame else survey.data_set_places()
    if not survey.is_ragged(places[2]):
        needed = max(places) + 1
        usual = needed if is_frame and not stated else survey.usual_width
        table.check_width(max(len(survey.table.header) or usual, needed))
    table.column(max(places))  # so that a short row is told how many fields it needs
    return Columns(places, survey.features(places))


class _Survey:
    """What each column holds, judged by rows from all over the table."""

    def __init__(self, table: Table) -> None:
        sample = table.rows[:: -(-len(table.rows) // _SAMPLE_ROWS)]
        self.usual_width = Counter(map(width, sample)).most_common(1)[0][0]
        widest = max(self.usual_width, len(table.header))
        self.cells: list[Row] = list(zip_longest(*[x[:widest] for x in sample], fillvalue=""))
        filled = [place for place, cells in enumerate(self.cells) if any(cells)]
        self.golds = [place for place in filled if _has_mostly_gold(self.cells[place])]
        self.texts = [place for place in filled if place not in self.golds]
        self.first = filled[0]
        ids = self.cells[self.first]
        self.has_ids = all(map(str.isdecimal, filter(None, ids))) and self.first + 1 in self.texts
        self.has_ids &= len(self.texts) > 1 and max(widest, len(table.rows[0])) > self.first + 3
        if self.has_ids and 0 < len(table.header) == self.usual_width - 1:  # as R saves a table
            table = table._replace(header=("", *table.header))
        self.table = table
        self.names = [*map(plain_name, table.header), *[""] * widest]
        if self.has_ids and not GOLD_WORD.search(self.names[self.first]):
            self.golds.remove(self.first)
            self.first += 1

    def frame_places(self) -> tuple[int, ...]:
        """By the header, or else in sim-eval's order."""
        if not (words := self._named_words()):
            return tuple(range(self.first, self.first + 4))
        others = [x for x in range(self.first, len(self.table.header)) if x not in words]
        gold, score = self._named(others, _FRAME_GOLD), self._named(others, _FRAME_SCORE)
        if len(others) > 2:
            others = [x for x in others if x in self.golds and not _ID.fullmatch(self.names[x])]
        elif not gold and not self._named(others, _FRAME_SCORE[:1]) and len(others) == 2:
            return *words, *others  # in the usual order, since "score" may be the humans'
        rest = [x for x in others if x not in gold + score]
        gold_place = self._only(gold or rest, "the gold", True)
        rest = [x for x in rest if x != gold_place]
        return *words, gold_place, self._only(score or rest, "the measure's score", True)

    def data_set_places(self) -> tuple[int, ...]:
        words = self._named_words() or self._words()
        places = [x for x in self.golds if x not in words]
        if not places:
            return *words, max(words) + 1  # reading it will name the fault
        if not any(self.names[x] for x in places) or self.names[:2] == ["0", "1"]:
            return *words, self._unnamed_gold(places)
        if len(places) > 1:
            first, *others = self._named(places, _GOLD_NAMES) or places
            places = [first, *[x for x in others if self.cells[x][0].lower() not in TYPE_NUMBERS]]
        elif not GOLD_WORD.search(self.names[places[0]]):
            places += self._named([x for x in self.texts if x not in words], _GOLD_NAMES[1:2])
        return *words, self._only(places, "the human score")

    def is_ragged(self, gold: int) -> bool:
        """Whether rows end in their raters' scores, which are not equally many."""
        if self.table.header:
            return self.table.header[-1].endswith("..")  # as in HyperLex
        return sum(place > gold for place in self.golds) >= 2

    def features(self, used: Sequence[int]) -> dict[str, list[str]]:
        """The other columns, less ids, single raters' scores and texts that hardly repeat."""
        features = {}
        for place in sorted({*self.golds, *self.texts}.difference(used)):
            name = "" if self.names[place].isdecimal() else self.names[place]
            if place in self.golds and (_ID.fullmatch(name) or name.endswith("..")):
                continue
            cells = self._column(place)
            if place in self.golds or 2 * len(set(cells)) <= len(cells):
                features[self.table.header[place] if name else f"column {place + 1}"] = cells
        return features

    def _column(self, place: int) -> list[str]:
        return [row[place] if place < len(row) else "" for row in self.table.rows]

    def _named(self, places: list[int], patterns: Iterable[str]) -> list[int]:
        """Those whose names fit the first pattern that any fits."""
        places = [x for x in places if not _ABOUT_RATINGS.search(self.names[x])]
        found = ([x for x in places if re.fullmatch(name, self.names[x])] for name in patterns)
        return next(filter(None, found), [])

    def _named_words(self) -> tuple[int, ...]:
        return tuple(self._only(places, "a word") for places in named_words(self.table.header))

    def _words(self) -> tuple[int, ...]:
        """With no names to go by: the two columns of text, once tags and contexts are set aside."""
        named = [x for x in self.texts if not _NO_WORD.fullmatch(self.names[x])]
        numbered = [x for x in named if _NUMBERED_WORD.fullmatch(self.names[x])]
        if len(named) < 2 <= len(self.texts) or [self.names[x][-1] for x in numbered] == ["1"]:
            raise self._ask([], "the second word")
        texts = [x for x in named if not all(map(_TAG.fullmatch, filter(None, self.cells[x])))]
        texts = texts if len(texts) >= 2 else named
        if len(texts) < 2:
            return self.first, self.first + 1  # the words may be numbers
        first, second, *others = texts
        if not others:
            return first, second
        distinct = {place: len(set(self._column(place))) for place in texts}
        if self._is_bless(distinct):
            return first, others[0]
        fewest, gold = min(distinct[first], distinct[second]), min(self.golds, default=0)
        for place in others:
            is_label = distinct[place] < fewest and 2 * distinct[place] <= len(self.table.rows)
            is_context = self._spaces(place) > max(map(self._spaces, (first, second))) + 2
            if not (is_label or is_context or second < gold < place):
                raise self._ask(texts, "the two words")
        return first, second

    def _spaces(self, place: int) -> float:
        return "".join(self.cells[place]).count(" ") / len(self.cells[place])

    def _is_bless(self, distinct: dict[int, int]) -> bool:
        """Its columns are the concept, the concept's class, the relation and the relatum."""
        if list(distinct) != [0, 1, 3] or self.cells[2][0].lower() not in TYPE_NUMBERS:
            return False
        concepts = len({row[:2] for row in self.table.rows})
        return concepts == distinct[0] < len(self.table.rows) and distinct[1] < distinct[3]

    def _unnamed_gold(self, places: list[int]) -> int:
        """The mean of the others, or else the first, if none of the others could be a mean."""
        if to_number(self.cells[places[0]][0]) is not None:  # a type after a score describes it
            places[1:] = [x for x in places[1:] if not _has_types(self.cells[x])]
        if len(places) == 1:
            return places[0]
        numbers = np.array([list(map(to_number, self.cells[x])) for x in places], np.float64)
        known = np.where(is_known := np.isfinite(numbers), numbers, 0).clip(-1e100, 1e100)
        means = known.sum(axis=0) / is_known.sum(axis=0).clip(1)
        is_mean = (np.abs(numbers - means) < _ROUNDING).mean(axis=1) >= 0.9
        if len(places) > 2 and is_mean.sum() == 1:
            return places[int(is_mean.argmax())]
        first, *others = known
        if is_known.any(axis=1).all() and not any(_is_rival(x, first) for x in others):
            return places[0]
        if self.table.delimiter == "," and len(places) == 2 and _is_split(self.table, places[0]):
            cause = "the scores seem to be cut at a decimal comma; use points, or give --columns"
            raise self.table.error(0, cause)
        return self._only(places, "the human score")

    def _only(self, places: list[int], role: str, is_frame: bool = False) -> int:
        if len(places) != 1:
            raise self._ask(places, role, is_frame)
        return places[0]

    def _ask(self, places: list[int], role: str, is_frame: bool = False) -> InputError:
        names = [self.table.header[x] if self.names[x] else f"column {x + 1}" for x in places[:6]]
        cause = f"any of {', '.join(names)} could be {role}" if names else f"no column has {role}"
        advice = (
            f"give --columns WORD1,WORD2,GOLD{',SCORE' * is_frame}, by name or by number from 1"
        )
        line = self.table.header_line or self.table.lines[0]
        return InputError(f"{cause}; {advice}", self.table.source, line)


def _is_rival(column: Floats, first: Floats) -> bool:
    """Whether a later column could be the human score as well as the first one could.

    Beside scores with fractions, whole numbers are counts or single ratings. And a column of
    much smaller numbers is a standard deviation, or the same score on another scale.
    """
    if not (first % 1).any():
        return True
    is_smaller = 2 * np.abs(column).max() <= np.ptp(first) <= _WIDEST_SCALE
    return bool((column % 1).any() and np.ptp(column) and not is_smaller)


def _has_types(cells: Row) -> bool:
    return any(cell.lower() in TYPE_NUMBERS for cell in cells)


def _is_split(table: Table, place: int) -> bool:
    return all(cell.isdecimal() for row in table.rows for cell in row[place:])


def _has_mostly_gold(cells: Row) -> bool:
    known = [cell for cell in cells if cell.lower() not in MISSING]
    return 2 * sum(map(is_gold, known)) >= len(known) > 0
