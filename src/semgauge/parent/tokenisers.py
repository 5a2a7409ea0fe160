"""How texts become tokens. The kernel does the splitting, by the kinds of character given here.

The named tokenisers give the same tokens as sacreBLEU's do on lower-cased text.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, Literal

from semgauge._kernels.parent import DASH, LETTER, NUMBER, POINT, SYMBOL, Tokeniser
from semgauge.errors import InputError

TokenizeFn = Callable[[str], Iterable[Any]]
TokeniserName = Literal["auto", "none", "13a", "intl", "zh", "char"]

# What sacreBLEU sets apart in Chinese. The first range takes in punctuation and symbols.
_CHINESE = (
    (0x2001, 0x2A6D),
    (0x2E80, 0x2FDF),
    (0x2FF0, 0x303F),
    (0x3100, 0x312F),
    (0x31A0, 0x31EF),
    (0x3200, 0x4DB5),
    (0x4E00, 0x9FBB),
    (0xF900, 0xFA2D),
    (0xFA30, 0xFA6A),
    (0xFA70, 0xFAD9),
    (0xFE10, 0xFE1F),
    (0xFE30, 0xFE4F),
    (0xFF00, 0xFFEF),
)
_ENTITIES = {"<skipped>": "", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}


def _kind_13a(character: str) -> int:
    if not character.isascii() or not character.isprintable() or character.isalpha():
        return LETTER
    kinds = {"'": LETTER, "-": DASH, ".": POINT, ",": POINT}
    return NUMBER if character.isdigit() else kinds.get(character, SYMBOL)


def _kind_zh(character: str) -> int:
    is_chinese = any(first <= ord(character) <= last for first, last in _CHINESE)
    return SYMBOL if is_chinese else _kind_13a(character)


def _kind_intl(character: str) -> int:
    from unicodedata import category

    return {"N": NUMBER, "P": POINT, "S": SYMBOL}.get(category(character)[0], LETTER)


def _unescaped(word: str) -> str:
    word = word.lower()
    for entity, character in _ENTITIES.items():
        word = word.replace(entity, character)
    return word


@cache
def named_tokeniser(name: str) -> Tokeniser:
    if name == "13a":
        return Tokeniser(_kind_13a, _unescaped, is_13a=True)
    kinds = {"intl": _kind_intl, "zh": _kind_zh, "char": lambda _: SYMBOL}
    return Tokeniser(kinds[name], str.lower)


def without_markers(markers: Sequence[str], then: Callable[[str], Any] | None, text: str) -> Any:
    """A decoder leaves its special tokens attached to the words, as in `the end.</s>`."""
    for marker in markers:
        text = text.replace(marker, " ")
    return then(text) if then else text


def tokens_by(function: TokenizeFn, is_member: bool, text: str) -> list[Any]:
    """A user's function gets a table's member as the named tokenisers see it."""
    text = text.strip()
    if is_member:
        text = text.replace("_", " ")
        text = text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text
    tokens = function(text) if text else []
    if isinstance(tokens, str):  # as sacreBLEU's tokenisers give them
        return tokens.split()
    if hasattr(tokens, "keys") or not isinstance(tokens, Iterable):
        raise InputError(f"tokenize must return a list of tokens, not a {type(tokens).__name__}")
    return list(tokens)
