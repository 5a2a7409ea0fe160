"""Tells raw text from prepared text, for `tokenize="auto"`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from semgauge._kernels.parent import Column, survey
from semgauge.errors import InputError
from semgauge.parent.batch import Batch

SAMPLE = 200  # examples

_KANA = "\u3041-\u30ff"
# Han or hiragana that run on for longer than words do, or have their punctuation attached.
_UNSPACED_CJK = "[\u3041-\u309f\u3400-\u9fff]{7}|[\u3041-\u9fff][\u3001\u3002\uff01\uff0c\uff1f]"
_UNSPACED_OTHER = "[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff]{20}"  # Thai to Khmer
_UNSPACED = f"{_UNSPACED_CJK}|{_UNSPACED_OTHER}"
_NOT_ASIAN = bytes([*range(0xE0), 0xE2, *range(0xEA, 0x100)])


class Looks(NamedTuple):
    """How many of an input's first texts show each sign. A table counts as one text."""

    texts: int
    cased: int  # they have letters that could be capitals
    capitalised: int
    unsplit: int  # they end in a word with its full stop, and have no lone . or ,
    underscored: int  # as in Port_Aster
    asian: int

    @classmethod
    def of(cls, columns: list[Column]) -> "Looks":
        return cls(*survey(columns, SAMPLE))


def is_plainly_prepared(columns: Iterable[Column]) -> bool:
    """A quick answer for lower-cased tokens, which calls on one example at a time need."""
    return survey(columns, SAMPLE)[2:] == (0, 0, 0, 0)


def is_unspaced(text: str) -> bool:
    """Whether it has several words of a script that puts no space between them."""
    return is_largely_asian(text) and bool(re.search(_UNSPACED, text))


def is_largely_asian(text: str) -> bool:
    """By the first bytes of its characters, since to compile `_UNSPACED` takes 10 ms."""
    return 5 * len(text.encode("utf-8", "ignore").translate(None, _NOT_ASIAN)) > len(text)


def inputs_of(batch: Batch) -> dict[str, list[Column]]:
    """A batch's columns, by what a message calls them."""
    inputs: dict[str, list[Column]] = {"the tables": [batch.tables]}
    if batch.references:
        inputs["the references"] = list(batch.references.values())
    for number, column in enumerate(batch.predictions.values(), 1):
        whose = f" of system {number}" if len(batch.predictions) > 1 else ""
        inputs[f"the predictions{whose}"] = [column]
    return inputs


def choose_tokeniser(
    inputs: dict[str, list[Column]], case_counts: bool, known: dict[str, Looks] | None = None
) -> tuple[str, str]:
    """Its name, and why. The columns are split at whitespace alone; `known` has further inputs."""
    looks = (known or {}) | {name: Looks.of(columns) for name, columns in inputs.items()}
    tables = looks["the tables"]
    texts = {name: found for name, found in looks.items() if found is not tables and found.texts}
    for name, found in (texts or looks).items():
        if 5 * found.asian > found.texts and name in inputs and _is_chinese(name, inputs[name]):
            return "zh", f"{name} are Chinese, with no spaces between words"
    for name, found in texts.items():
        if 5 * found.unsplit > found.texts:
            return "13a", f"{name} have punctuation attached to their words"
    upper = [name for name, found in looks.items() if 5 * found.capitalised > found.cased]
    lower = [name for name, found in looks.items() if 50 * found.capitalised < found.cased]
    if case_counts and upper and lower:
        return "13a", f"{upper[0]} have capitals, and {lower[0]} do not"
    if upper and not texts:
        return "13a", "the tables have capitals, and there are no references to judge by"
    if 5 * tables.underscored > tables.texts and not any(x.underscored for x in texts.values()):
        return "13a", "the tables join words with _, and the texts do not"
    return "none", ""


def announce(name: str, reason: str) -> None:
    import logging

    logging.getLogger("semgauge").warning(
        f"Lower-casing and tokenising all text with {name}, since {reason}; "
        "--tokenize (tokenize= in Python) overrides this."
    )


#: For calls in a loop.
announce_once = lru_cache(None)(announce)


def _is_chinese(name: str, columns: list[Column]) -> bool:
    """With no spaces. Any other script without them is an error."""
    texts = [" ".join(x.tokens(i)) for x in columns for i in range(min(len(x), SAMPLE))]
    texts = list(filter(None, texts))
    unspaced = list(filter(is_unspaced, texts))
    if 5 * len(unspaced) <= len(texts):
        return False
    if 2 * sum(bool(re.search(f"[{_KANA}]|{_UNSPACED_OTHER}", x)) for x in unspaced) > len(
        unspaced
    ):
        raise InputError(
            f"{name} are in a script that has no spaces between its words; choose --tokenize char, "
            "pass a function as tokenize= in Python, or split the words yourself and choose none"
        )
    return True
