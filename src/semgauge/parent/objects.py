"""Reads examples that are given as Python objects."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sized
from itertools import islice
from typing import Any, Literal, get_args

from semgauge.errors import InputError, warn
from semgauge.options import one_of
from semgauge.parent.batch import Batch, fill
from semgauge.parent.raw_text import is_largely_asian, is_unspaced
from semgauge.parent.records import add_records, is_record
from semgauge.parent.settings import Settings
from semgauge.run.chunks import SYSTEM, Chunk, Items, as_list, whole_chunk

Layout = Literal["single", "per_example", "per_position"]

EXAMPLE_SECONDS = 2e-6
_PLAIN = frozenset([list, tuple, str])
_SAMPLE = 64  # of the references, to tell their layout by


def gather(
    settings: Settings,
    predictions: Any,
    references: Any,
    tables: Any,
    precision_tables: Any = None,
    layout: str | None = None,
) -> Chunk:
    """All the inputs as one chunk. `predictions` is None when only the gold side is read."""
    tables, role = as_list("tables", tables), "tables"
    if tables and is_record(tables[0]):
        role = "examples" if references is None else "records"
    parts = {role: Items("tables", tables)}
    if precision_tables is not None:
        name = "precision_tables"
        parts[name] = Items(name, as_list(name, precision_tables))
    texts: list[Any] = []
    if predictions is not None:
        texts = prediction_list(predictions, settings)
        if are_candidate_lists(texts):
            cause = "each is a list of sentences; pass one string for each example, or its tokens"
            raise InputError(f"{cause}. Scorer.score takes n-best lists", "predictions")
        parts[SYSTEM] = Items("predictions", texts)
    if references is not None:
        references = _listed("references", references, settings)
        parts |= _reference_parts(references, layout, len(tables), texts)
    elif predictions is not None and role == "tables":
        raise InputError("there are none; a Scorer can score by the tables alone", "references")
    return whole_chunk(parts, "examples", EXAMPLE_SECONDS)


def prediction_list(predictions: Any, settings: Settings, name: str = "predictions") -> list[Any]:
    texts = _listed(name, predictions, settings)
    is_chat = texts and type(texts[0]) is not str and _is_chat(texts[0])
    return list(map(_reply, texts)) if is_chat else texts


def are_candidate_lists(texts: list[Any]) -> bool:
    """As against lists of tokens, a few of which may have a space. Some candidates may be empty."""
    strings: list[str] = []
    for text in texts[:_SAMPLE]:
        if type(text) is not str and _is_list(text) and len(text):
            if not isinstance(first := next(iter(text)), str):
                return _is_list(first)
            strings.extend(text)
    try:
        if not _may_hold_sentences("".join(strings)):
            return False
    except TypeError:  # numbers among the tokens
        return False
    sentences = list(filter(_is_phrase, strings))
    is_long = any(text.count(" ") != 1 for text in sentences)
    return is_long and 4 * len(sentences) > len(strings) - strings.count("")


def read(parts: Mapping[str, Any], batch: Batch) -> None:
    """Each part is `Items`."""
    for role, part in parts.items():
        if role == SYSTEM:
            column = batch.system_column(role)
            fill(column, part.error, column.add_texts, part.values)
        elif role.endswith("tables"):
            fill(batch.table_column(role), part.error, batch.add_tables, role, part.values)
        elif role in ("examples", "records"):
            fill(batch.tables, part.error, add_records, part.values, batch, role == "examples")
        elif role == "reference_lists":
            column = batch.reference_column(role)
            fill(column, part.error, column.add_text_lists, part.values)
        else:
            column = batch.reference_column(role)
            fill(column, part.error, column.add_texts, part.values, True)


def _listed(name: str, texts: Any, settings: Settings) -> list[Any]:
    if type(texts) is list and (not texts or type(texts[0]) in _PLAIN):
        return texts
    listed = as_list(name, texts)
    is_batch = getattr(texts, "ndim", 1) > 1 and "int" in str(getattr(texts, "dtype", ""))
    if settings.ignored is None and (is_batch or _are_padded_rows(listed)):
        cause = "an array of token ids is padded, and only you know with what; list the ids"
        raise InputError(f"{cause} to drop in ignore_tokens=[...], or pass [] if none", name)
    return listed


def _are_padded_rows(texts: list[Any]) -> bool:
    """As `list(tensor)` gives: arrays of ids, all as long, of which some end in a repeated one."""
    if not all("int" in str(getattr(text, "dtype", "")) and text.ndim == 1 for text in texts):
        return False
    return len(set(map(len, texts))) == 1 and any(len(x) > 1 and x[-1] == x[-2] for x in texts)


def _is_chat(text: Any) -> bool:
    last = text[-1] if type(text) is list and text else text
    return type(last) is dict and "content" in last


def _reply(chat: Any) -> Any:
    """What the assistant said last. Anything else is left for the kernel to take or refuse."""
    if not _is_chat(chat):
        return chat
    messages = [chat] if type(chat) is dict else chat
    replies = [x for x in messages if type(x) is dict and x.get("role", "assistant") == "assistant"]
    if not replies:
        raise InputError("a conversation has no message from the assistant", "predictions")
    content = replies[-1].get("content") or ""  # None, if it only called a tool
    if type(content) is list and type(content[0]) is dict:
        return " ".join([part.get("text") or "" for part in content])
    return content


def _reference_parts(
    references: list[Any], layout: str | None, count: int, predictions: list[Any]
) -> dict[str, Items]:
    if layout is None:
        if not _PLAIN.issuperset(map(type, references)):
            references = [list(x) if isinstance(x, Iterator) else x for x in references]
        layout = _detect_layout(references, count, predictions)
    else:
        one_of("references_layout", layout, get_args(Layout))
    if layout == "per_position" and references:
        named = {f"references[{position}]": texts for position, texts in enumerate(references)}
        return {name: Items(name, as_list(name, texts)) for name, texts in named.items()}
    role = "reference_lists" if layout == "per_example" else "references"
    return {role: Items("references", references)}


def _detect_layout(references: list[Any], count: int, predictions: list[Any]) -> str:
    if not _holds_lists_of_texts(references, predictions):
        return "single"
    if len(references) == count == 1:
        return "per_example"
    by_position = all(_is_list(texts) and len(texts) == count for texts in references)
    if len(references) != count:
        return "per_position" if by_position else "per_example"
    if by_position:
        warn(
            f"references are {count} lists of {count} texts, and are read as a list per example; "
            "pass references_layout='per_example' or 'per_position' to say which they are"
        )
    return "per_example"


def _holds_lists_of_texts(references: list[Any], predictions: list[Any]) -> bool:
    """Tell lists of texts from token lists. A list of strings is texts if they have spaces."""
    strings: list[str] = []
    spaced = 0
    for reference in islice(filter(_is_list, references), _SAMPLE):
        members = list(islice(reference, _SAMPLE))
        if members and type(members[0]) is list:
            return True
        try:
            if _may_hold_sentences("".join(members)):
                spaced += sum(map(_is_phrase, members))
            strings += members
        except TypeError:
            if any(map(_is_list, members)):
                return True
            spaced += sum(isinstance(member, str) and " " in member for member in members)
    if not spaced or 2 * spaced > len(strings) - strings.count(""):
        return spaced > 0
    if any(map(_is_list, predictions[:_SAMPLE])):
        return False  # beside token lists, these are token lists with a stray space
    cause = (
        "a few strings in these lists have spaces, so they may be tokens or texts; "
        "pass references_layout='single' for tokens, or 'per_example' or 'per_position' for texts"
    )
    raise InputError(cause, "references")


def _may_hold_sentences(joined: str) -> bool:
    return " " in joined or (not joined.isascii() and is_largely_asian(joined))


def _is_phrase(text: str) -> bool:
    return " " in text or is_unspaced(text)


def _is_list(value: Any) -> bool:
    if type(value) is list:
        return True
    is_sized = isinstance(value, Sized) and not isinstance(value, str | bytes)
    return is_sized and getattr(value, "ndim", 1) > 0
