"""Reads users' own scores: from a delimited table, a data frame, or lists by system and score."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from semgauge.errors import InputError
from semgauge.io.delimited import MISSING, clean, named_places, read_table, to_number
from semgauge.stats.arrays import Floats

_KEYS = ("system|system name|model", "item|item id|id")
_NUMBER_LIKE = re.compile(r"\W*\d[\W\deE]*")  # so that "85%" is refused, and not taken for text
_TOTALS = {"total", "sum", "mean", "average", "avg", "overall"}
_EXPECTED = "expected the columns system and item, and then a column for each score"


class Values(NamedTuple):
    """One score of one system."""

    numbers: Floats
    items: Sequence[str] | None  # None if there is a number for every item, in order
    source: str


class ScoreLists(NamedTuple):
    scores: dict[str, dict[str, Values]]  # by system and score
    texts: dict[str, dict[str, str]]  # by system and item
    source: str


def score_lists(given: Any, source: str) -> ScoreLists:
    """From `{system: {score: values}}`, or from a data frame."""
    if isinstance(given, ScoreLists):
        return given
    if hasattr(given, "columns"):
        return _from_frame(given, source)
    if not isinstance(given, Mapping) or not all(hasattr(x, "keys") for x in given.values()):
        forms = "results by name, {system: {score: values}}, or a data frame"
        raise InputError(f"expected a result, {forms}", source)
    scores = {
        str(system): {str(x): _values(some[x], f"{source}[{system!r}][{x!r}]") for x in some}
        for system, some in given.items()
    }
    if not scores or not all(scores.values()):
        raise InputError("expected at least one system, and a score for each", source)
    return ScoreLists(scores, {}, source)


def read_scores(data: bytes, source: str) -> ScoreLists:
    """A column with no number in it is the items' text."""
    table = read_table(data, source, _KEYS, multiline=True)
    if not table.places:
        raise InputError(f"{_EXPECTED}, or else what --json prints", source)
    numbers, texts = [], []
    for place, name in _other_columns(table.header, table.places):
        cells = [row[place] if place < len(row) else "" for row in table.rows]
        known = [cell for cell in dict.fromkeys(cells) if cell.lower() not in MISSING][:1000]
        if 2 * sum(bool(_NUMBER_LIKE.fullmatch(cell)) for cell in known) >= len(known):
            column = table._replace(rows=[(cell,) for cell in cells])
            numbers.append((name, np.array(column.numbers(0, f"a number under {name!r}"))))
        else:
            texts.append(cells)
    systems, items = map(table.column, table.places)
    return _from_rows(systems, items, numbers, texts, source, table.error)


def joined(parts: Sequence[ScoreLists]) -> ScoreLists:
    """Each may bring further systems, or further scores."""
    whole = ScoreLists({}, {}, ", ".join(part.source for part in parts))
    for part in parts:
        for system, scores in part.scores.items():
            if both := scores.keys() & whole.scores.setdefault(system, {}):
                raise InputError(f"{system} has {both.pop()!r} in an earlier file too", part.source)
            whole.scores[system] |= scores
        whole.texts.update(part.texts)
    return whole


def _from_frame(frame: Any, source: str) -> ScoreLists:
    if any(frame.index.names):
        frame = frame.reset_index()
    header = list(map(str, frame.columns))
    if not (places := named_places(header, _KEYS, source)):
        raise InputError(f"{_EXPECTED}, but there are {', '.join(header[:20])}", source)
    numbers, texts = [], []
    for place, name in _other_columns(header, places):
        column = frame.iloc[:, place]
        if any(isinstance(x, str) and to_number(x) is not None for x in column[:1000]):
            raise InputError(f"the column {name!r} has numbers as text; convert them", source)
        if column.infer_objects().dtype.kind in "biuf":
            numbers.append((name, column.to_numpy(np.float64, na_value=np.nan)))
        else:
            texts.append(column.fillna("").astype(str).tolist())
    keys = (frame.iloc[:, place] for place in places)
    systems, items = (list(map(_key, x.astype(object).where(x.notna(), ""))) for x in keys)

    def error(row: int, cause: str) -> InputError:
        return InputError(f"row {row + 1}: {cause}", source)

    return _from_rows(systems, items, numbers, texts, source, error)


def _other_columns(header: Sequence[str], keys: Sequence[int]) -> Iterable[tuple[int, str]]:
    """Less the column of row numbers that pandas saves."""
    return [
        (place, name)
        for place, name in enumerate(header)
        if place not in keys and name and not name.startswith("Unnamed: ")
    ]


def _from_rows(
    systems: Sequence[str],
    items: Sequence[str],
    numbers: Sequence[tuple[str, Floats]],
    texts: Sequence[Sequence[str]],
    source: str,
    error: Callable[[int, str], InputError],
) -> ScoreLists:
    if len(dict(numbers)) < len(numbers):
        raise InputError("two columns have the same name", source)
    for name, column in numbers:
        if np.isinf(column).any():
            raise error(int(np.isinf(column).argmax()), f"{name} is infinite, so it has no mean")
    rows_of: dict[str, dict[str, int]] = defaultdict(dict)
    for row, (system, item) in enumerate(zip(systems, items, strict=True)):
        if not system or not item:
            raise error(row, f"the {'item' if system else 'system'} is missing")
        if rows_of[system].setdefault(item, row) != row:
            advice = "give each system one row for each item, such as the mean of its ratings"
            raise error(row, f"{system} has the item {item!r} twice; {advice}")
    _check_names(rows_of, error)
    lists = ScoreLists({}, {}, source)
    for system, rows in rows_of.items():
        own_items, kept = list(rows), np.fromiter(rows.values(), np.int64)
        found = {name: Values(column[kept], own_items, source) for name, column in numbers}
        if scores := {name: x for name, x in found.items() if not np.isnan(x.numbers).all()}:
            lists.scores[system] = scores
        elif numbers:
            raise error(int(kept[0]), f"{system} has no score at all")
        if texts:
            lists.texts[system] = {x: " | ".join(t[row] for t in texts) for x, row in rows.items()}
    if not lists.scores:
        raise InputError(f"{_EXPECTED}, but there are no scores", source)
    return lists


def _check_names(
    rows_of: Mapping[str, Mapping[str, int]], error: Callable[[int, str], InputError]
) -> None:
    """A slip in a name would split a system in two, and a row of totals would count as an item."""
    spellings: dict[str, str] = {}
    for system, rows in rows_of.items():
        row = next(iter(rows.values()))
        other = spellings.setdefault(normalize("NFKC", system).casefold().rstrip("."), system)
        if other != system:
            raise error(row, f"{system!r} and {other!r} seem to be one system; spell them alike")
        totals = [rows[item] for item in rows if item.lower() in _TOTALS]
        totals += [row] * (len(rows) == 1 and system.lower() in _TOTALS)
        if totals and sum(not item.isdecimal() for item in rows) <= len(totals):
            raise error(totals[0], "this seems to be a row of totals; remove it")


def _values(given: Any, source: str) -> Values:
    """A mapping goes by item, and so does a pandas Series whose index has a name or holds text."""
    items, index = None, getattr(given, "index", None)
    is_series = hasattr(index, "dtype")
    if isinstance(given, Mapping) or (is_series and (index.name or index.dtype.kind not in "iu")):  # type: ignore[union-attr]
        items = list(map(_key, given.keys()))
    try:
        if is_series:
            numbers = given.to_numpy(np.float64, na_value=np.nan)
        else:
            listed = given.values() if isinstance(given, Mapping) else given
            numbers = np.array(listed.tolist() if hasattr(listed, "tolist") else [*listed], float)
    except (TypeError, ValueError) as error:
        raise InputError(f"expected a number for each item: {error}", source) from None
    if numbers.ndim != 1 or isinstance(given, str) or np.isinf(numbers).any():
        raise InputError("expected a finite number, or None, for each item", source)
    return Values(numbers, items, source)


def _key(value: object) -> str:
    """pandas turns a column of whole numbers into floats where one is missing."""
    return clean(str(int(value) if isinstance(value, float) and value.is_integer() else value))
