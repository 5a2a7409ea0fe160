"""Users' own scores, from lists by system and score, or from the rows of a table."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from semgauge.errors import InputError
from semgauge.io.delimited import clean, named_places, to_number
from semgauge.stats import Feature
from semgauge.stats.arrays import Floats
from semgauge.stats.groups import Groups

KEY_COLUMNS = ("system|system name|model", "item|item id|id")
EXPECTED = "expected the columns system and item, and then a column for each score"
MAX_SYSTEMS = 1000
_TOTALS = {"total", "sum", "mean", "average", "avg", "overall"}

RowError = Callable[[int, str], InputError]


class Values(NamedTuple):
    """One score of one system."""

    numbers: Floats
    items: Sequence[str] | None  # None if there is a number for every item, in order
    source: str


class ScoreLists(NamedTuple):
    scores: dict[str, dict[str, Values]]  # by system and score
    texts: dict[str, dict[str, str]]  # by system and item
    source: str

    def each(self) -> Iterator[Values]:
        return (values for scores in self.scores.values() for values in scores.values())

    def item_ids(self) -> list[str]:
        """All that are named, each once. The scores of one table share a list."""
        lists = {id(values.items): values.items or () for values in self.each()}
        return list(dict.fromkeys(chain(*lists.values())))


def score_lists(given: Any, source: str) -> ScoreLists:
    """From `{system: {score: values}}`, or from a data frame."""
    if isinstance(given, ScoreLists):
        return given
    if hasattr(given, "columns"):
        return _from_frame(given, source)
    if not isinstance(given, Mapping) or not all(hasattr(x, "keys") for x in given.values()):
        forms = "{system: result}, {system: {score: values}}, or a data frame"
        raise InputError(f"expected a result, {forms}", source)
    scores = {
        str(system): {str(x): _values(some[x], f"{source}[{system!r}][{x!r}]") for x in some}
        for system, some in given.items()
    }
    if not scores or not all(scores.values()):
        raise InputError("expected at least one system, and a score for each", source)
    _check_series([some[x] for some in given.values() for x in some], source)
    return ScoreLists(scores, {}, source)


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


def other_columns(header: Sequence[str], keys: Sequence[int]) -> list[int]:
    """Their places, less the column of row numbers that pandas saves."""
    return [
        place
        for place, name in enumerate(header)
        if place not in keys and name and not name.startswith("Unnamed: ")
    ]


def from_rows(
    systems: list[str],
    items: list[str],
    numbers: Sequence[tuple[str, Floats]],
    texts: Sequence[Sequence[str]],
    source: str,
    error: RowError,
) -> ScoreLists:
    """Each list has a value for each row of a table. `numbers` are its scores, with their names."""
    if not systems or not numbers:
        raise InputError(f"{EXPECTED}, but there are no scores", source)
    if len(dict(numbers)) < len(numbers):
        raise InputError("two columns have the same name", source)
    for name, column in numbers:
        if np.isinf(column).any():
            raise error(int(np.isinf(column).argmax()), f"{name} is infinite, so it has no mean")
    (names, system_codes), (ids, item_codes) = Feature.of(systems), Feature.of(items)
    _check_systems(names, systems, error)
    _check_items(ids, items, error)
    lists = ScoreLists({system: {} for system in names}, {}, source)
    for system, rows in zip(names, Groups(system_codes).items, strict=True):
        places = item_codes[rows]
        if len(repeats := np.delete(rows, np.unique(places, return_index=True)[1])):
            advice = "give each system one row for each item, such as the mean of its ratings"
            raise error(repeats[0], f"{system} has the item {items[repeats[0]]!r} twice; {advice}")
        for name, column in numbers:
            own = np.full(len(ids), np.nan)
            own[places] = column[rows]
            if not np.isnan(own).all():
                lists.scores[system][name] = Values(own, ids, source)
        if not lists.scores[system]:
            raise error(rows[0], f"{system} has no score at all")
        if texts:
            lists.texts[system] = {
                items[row]: " | ".join([x[row] for x in texts if x[row]]) for row in rows.tolist()
            }
    return lists


def _check_systems(names: Sequence[str], column: list[str], error: RowError) -> None:
    """A slip in a name would split a system in two."""
    spellings: dict[str, str] = {}
    for name in names:
        other = spellings.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
        if not name:
            cause = "the system is missing"
        elif other != name:
            cause = f"{name!r} and {other!r} seem to be one system; spell them alike"
        elif name.lower() in _TOTALS and column.count(name) == 1:
            cause = "this seems to be a row of totals; remove it"
        elif len(spellings) > MAX_SYSTEMS:
            cause = f"there are more than {MAX_SYSTEMS:,} systems, which is the limit"
        else:
            continue
        raise error(column.index(name), cause)


def _check_items(ids: Sequence[str], column: list[str], error: RowError) -> None:
    if "" in ids:
        raise error(column.index(""), "the item is missing")
    words = [item for item in ids if not item.isdecimal()]
    if words and all(word.lower() in _TOTALS for word in words):
        raise error(column.index(words[0]), "this seems to be a row of totals; remove it")


def _from_frame(frame: Any, source: str) -> ScoreLists:
    if any(frame.index.names):
        frame = frame.reset_index()
    header = list(map(str, frame.columns))
    if not (places := named_places(header, KEY_COLUMNS, source)):
        raise InputError(f"{EXPECTED}, but there are {', '.join(header[:20])}", source)
    numbers, texts = [], []
    for place in other_columns(header, places):
        name, column = header[place], frame.iloc[:, place]
        if any(isinstance(x, str) and to_number(x) is not None for x in column.head(1000)):
            raise InputError(f"the column {name!r} has numbers as text; convert them", source)
        if column.infer_objects().dtype.kind in "biuf":
            numbers.append((name, column.to_numpy(np.float64, na_value=np.nan)))
        else:
            texts.append(column.astype(object).fillna("").astype(str).tolist())

    def keys(place: int) -> list[str]:
        codes, distinct = frame.iloc[:, place].factorize()  # a missing value has the code -1
        return np.array([*map(_key, distinct), ""], object)[codes].tolist()  # type: ignore[no-any-return]

    def error(row: int, cause: str) -> InputError:
        return InputError(f"row {row + 1}: {cause}", source)

    return from_rows(keys(places[0]), keys(places[1]), numbers, texts, source, error)


def _values(given: Any, source: str) -> Values:
    """A mapping goes by item, and so does a pandas Series whose index has a name or holds text."""
    is_keyed = isinstance(given, Mapping) or (_is_series(given) and not _has_row_numbers(given))
    try:
        if _is_series(given):
            numbers = given.to_numpy(np.float64, na_value=np.nan)
        else:
            listed = given.values() if is_keyed else given
            numbers = np.array(
                listed.tolist() if hasattr(listed, "tolist") else list(listed), float
            )
    except (TypeError, ValueError) as error:
        raise InputError(f"expected a number for each item: {error}", source) from None
    if numbers.ndim != 1 or not len(numbers) or isinstance(given, str) or np.isinf(numbers).any():
        raise InputError("expected a finite number, or None, for each item", source)
    return Values(numbers, list(map(_key, given.keys())) if is_keyed else None, source)


def _check_series(columns: Sequence[Any], source: str) -> None:
    """pandas would pair such values by their index, and we by their position."""
    indices = [x.index for x in columns if _is_series(x) and _has_row_numbers(x)]
    for index in indices[1:]:
        if not index.equals(indices[0]) and index.sort_values().equals(indices[0].sort_values()):
            advice = "name the index to pair them by it, or pass lists to pair them by position"
            raise InputError(f"two series have one index in different orders; {advice}", source)


def _is_series(given: Any) -> bool:
    return hasattr(getattr(given, "index", None), "dtype")


def _has_row_numbers(series: Any) -> bool:
    return not series.index.name and series.index.dtype.kind in "iu"


def _key(value: object) -> str:
    """pandas turns a column of whole numbers into floats where one is missing."""
    return clean(str(int(value) if isinstance(value, float) and value.is_integer() else value))
