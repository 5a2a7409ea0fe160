"""The tokens of the `totto` convention: lower case, and then sacreBLEU's 13a tokeniser."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, lru_cache

from semgauge.errors import SemgaugeError

NULL_TEXT = "<null>"  # ToTTo's stand-in for an empty prediction or a missing reference


def tokenise(text: str) -> str:
    # No rule of 13a looks past whitespace or changes a word of letters and digits, so it has to
    # see each other word just once.
    split_word = _word_tokeniser()
    return " ".join([word if word.isalnum() else split_word(word) for word in text.lower().split()])


def tokenise_prediction(text: str) -> str:
    return tokenise(text if text.strip() else NULL_TEXT)


@cache
def _word_tokeniser() -> Callable[[str], str]:
    try:
        from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
    except ImportError:
        raise SemgaugeError(
            "the totto convention needs sacreBLEU: install semgauge's `totto` extra, "
            "or run `pip install sacrebleu`"
        ) from None
    return lru_cache(1 << 16)(Tokenizer13a())
