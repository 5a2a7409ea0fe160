"""Reads the features that users bucket by: a value on each line, perhaps from a spreadsheet."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from semgauge.errors import InputError
from semgauge.io.blocks import read_text
from semgauge.io.delimited import FAILED_FORMULAS, MISSING, split_row
from semgauge.io.inputs import source_name
from semgauge.io.names import distinct_names
from semgauge.stats.buckets import MOST_VALUES, NUMBER, numbers_or_names

MAX_FEATURE_BYTES = 1 << 28
_MARKED_NUMBER = re.compile(r"[-+\d.,]+ ?%?")


class FeatureFile(NamedTuple):
    path: str
    values: Sequence[Any]

    def fitted(self, count: int) -> Sequence[Any]:
        """A value for each of `count` items. Further blank lines at the end are dropped."""
        if len(self.values) < count or any(value is not None for value in self.values[count:]):
            cause = f"expected a line for each of the {count} items, with no header"
            raise InputError(f"{cause}, but there are {len(self.values)}", source_name(self.path))
        return self.values[:count]


def read_feature_files(flags: list[str]) -> dict[str, FeatureFile]:
    """Each flag is FILE or NAME=FILE."""
    pairs = [x.split("=", 1) if "=" in x and not os.path.exists(x) else ["", x] for x in flags]
    own_names = iter(distinct_names(path for name, path in pairs if not name))
    files = {name or next(own_names): path for name, path in pairs}
    if len(files) < len(pairs):
        raise InputError("two feature files have the same name; give them as NAME=FILE")
    return {name: FeatureFile(path, _values(path)) for name, path in files.items()}


def _values(path: str) -> Sequence[Any]:
    lines = read_text(path, MAX_FEATURE_BYTES).split("\n")[:-1]
    cells = {line: _cell(line) for line in dict.fromkeys(lines)}
    texts = [text for text in cells.values() if text]
    values = numbers_or_names([cells[line] for line in lines])
    if any(isinstance(value, str) for value in values) and (doubt := _doubt(texts, len(lines))):
        text, cause = doubt
        line = next(number for number, line in enumerate(lines, 1) if cells[line] == text)
        raise InputError(f"{text!r} {cause}", source_name(path), line)
    return values


def _cell(line: str) -> str | None:
    [text] = split_row(line.strip().rstrip(",;\t "), "\0")  # a spreadsheet may pad its rows
    return None if text.lower() in FAILED_FORMULAS else text or None


def _doubt(texts: list[str], lines: int) -> tuple[str, str] | None:
    """If these distinct texts seem not to be meant as names: one that shows it, and why."""
    others = [text for text in texts if not NUMBER.fullmatch(text) and text.lower() not in MISSING]
    with_commas = [text for text in others if "," in text]
    if with_commas and all(map(_MARKED_NUMBER.fullmatch, others)):
        return with_commas[0], "could have a decimal comma or a thousands mark; write plain numbers"
    if len(texts) > MOST_VALUES and 0 < 10 * len(others) < len(texts):
        return others[
            0
        ], "is not a number, but the other lines are; drop a header, or leave the line empty"
    if len(texts) == lines > 2 and all(re.search(r"[;\t]|,\S", text) for text in texts):
        return texts[0], "seems to be several columns; keep only the feature's"
    return None
