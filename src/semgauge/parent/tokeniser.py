"""The tokens of the `totto` convention: lower case, and then sacreBLEU's 13a tokeniser."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, lru_cache

from semgauge.errors import SemgaugeError

NULL_TEXT = "<null>"  # ToTTo's stand-in for an empty prediction or a missing reference


@lru_cache(1 << 16)
def tokenise(word: str) -> str:
    """No rule of 13a looks past whitespace or changes a word of letters and digits.

    So it sees only the other words, and each of them once.
    """
    return _word_tokeniser()(word.lower())


@lru_cache(1 << 16)
def tokenise_prediction(word: str) -> str:
    return tokenise(word or NULL_TEXT)


@cache
def _word_tokeniser() -> Callable[[str], str]:
    try:
        from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
    except ImportError:
        raise SemgaugeError(
            "the totto convention needs sacreBLEU: install semgauge's `totto` extra, "
            "or run `pip install sacrebleu`"
        ) from None
    return Tokenizer13a()  # type: ignore[no-any-return]
