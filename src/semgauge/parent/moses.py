"""Moses' English detokeniser, which ToTTo's script runs over all text before it tokenises it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

NULL_TEXT = "<null>"  # ToTTo's stand-in for an empty prediction or a missing reference

# Moses is slow, and 13a splits again whatever it joins, except at a word that starts with an
# apostrophe, with a mark beyond ASCII such as £, or with a CJK character.
_JOINED = re.compile(r""" ["`(\[{$]*(?:['\u1100-\u11ff\u2e80-\U0010ffff]|[^\0-\x7f\w\u2013])""")
_ENTITY = re.compile(r"&#?\w+;")


def may_change(text: str) -> bool:
    return bool(_JOINED.search(text) or _ENTITY.search(text)) or "@-@" in text


def detokenised(text: str) -> str:
    if not may_change(f" {text}"):
        return text
    # Moses itself splits at plain spaces alone, and sacremoses at any.
    words = re.sub(r"[^\S ]", "\1", text.strip().lower()).split()
    return _detokeniser().detokenize(words).replace("\1", " ")  # type: ignore[no-any-return]


def detokenised_prediction(text: str) -> str:
    return detokenised(text) if text.strip() else NULL_TEXT


def detokenised_values(values: list[str]) -> list[str]:
    """The script joins a table's values with no spaces, so their outer words never move."""
    values = values.copy()
    places = [place for place, value in enumerate(values) if may_change(value)]
    if places:
        line = "\0".join(["", *[values[x].strip().replace("\0", "\1") for x in places], ""])
        for place, value in zip(places, detokenised(line).split("\0")[1:], strict=False):
            values[place] = value
    return values


def detokenised_table(table: Any) -> Any:
    """Lists of tokens stay as they are, and so does whatever the kernel is going to refuse."""
    entries = list(table.items()) if isinstance(table, Mapping) else table
    if type(entries) not in (list, tuple) or not {list, tuple}.issuperset(map(type, entries)):
        return table
    members = [member for entry in entries for member in entry if type(member) is str]
    if not may_change("\0".join(members)):
        return entries
    changed = iter(detokenised_values(members))
    return [[next(changed) if type(x) is str else x for x in entry] for entry in entries]


@cache
def _detokeniser() -> Any:
    from sacremoses import MosesDetokenizer

    return MosesDetokenizer("en")
