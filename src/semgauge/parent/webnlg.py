"""Streams WebNLG's XML, which DART has too, as records."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from typing import Any, NoReturn
from xml.parsers import expat

import msgspec

from semgauge.errors import InputError
from semgauge.io.blocks import MAX_ITEM_BYTES, Block
from semgauge.io.inputs import past_limit

MAX_DEPTH = 100


def read_entries(
    blocks: Iterable[Block], source: str, language: str | None
) -> Generator[Block, None, None]:
    reader, share = _Reader(source, language), 0.0
    for block in blocks:
        reader.feed(block.read()[block.starts[0] : block.starts[-1]])
        share += block.share * block.size
        if reader.records:
            yield Block.of(source, reader.records, share)
            reader.records, share = [], 0.0
    reader.feed(b"", is_last=True)
    if reader.records:  # expat may hold back the end of what it is fed
        yield Block.of(source, reader.records, share or 1e-9)


class _Reader:
    def __init__(self, source: str, language: str | None) -> None:
        self.records: list[tuple[bytes, int]] = []
        self._source, self._language = source, language and language.lower()
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        self._fed = self._entry_start = self._line = 0
        self._open: list[str] = []
        self._entry: dict[str, Any] = {}
        self._text: list[str] = []
        self._texts: list[tuple[str, list[str]]] = []  # each reference's language and pieces
        self._languages: set[str] = set()

    def feed(self, data: bytes, is_last: bool = False) -> None:
        if self._fed - self._entry_start > MAX_ITEM_BYTES:
            raise past_limit("the entry", MAX_ITEM_BYTES, "bytes", self._source, self._line or 1)
        self._fed += len(data)
        try:
            self._parser.Parse(data, is_last)
        except expat.ExpatError as error:
            cause = f"this is not valid XML: {expat.ErrorString(error.code)}"
            cause += f" at column {error.offset + 1}"
            raise InputError(cause, self._source, error.lineno) from None

    def _refuse(self, cause: str, line: int | None = None) -> NoReturn:
        raise InputError(cause, self._source, line or self._parser.CurrentLineNumber)

    def _refuse_doctype(self, *_: object) -> None:
        self._refuse("XML with a DOCTYPE is not read, as its entities can be unsafe; remove it")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) > MAX_DEPTH:
            self._refuse(f"the XML is nested past the limit of {MAX_DEPTH} levels")
        if name == "text" and self._open[-1:] == ["lex"] and self._texts:
            self._collect(self._texts.pop()[0])  # the enriched releases have other parts beside it
        self._open.append(name)
        if name == "entry":
            size = attributes.get("size", "")
            self._entry = {
                "input": [],
                "category": attributes.get("category"),
                "size": int(size) if size.isdecimal() and len(size) < 10 else None,
            }
            self._texts, self._line = [], self._parser.CurrentLineNumber
            self._entry_start = self._parser.CurrentByteIndex
        elif name == "lex":
            self._collect(attributes.get("lang", "").lower())
        elif name == "mtriple":
            self._collect(None)

    def _collect(self, language: str | None) -> None:
        """The text from here on: a reference's, or with no language a triple's."""
        self._text = []
        self._parser.CharacterDataHandler = self._text.append
        if language is not None:
            self._texts.append((language, self._text))

    def _end(self, name: str) -> None:
        self._open.pop()
        if name in ("mtriple", "lex", "text"):
            self._parser.CharacterDataHandler = None
        if name == "mtriple" and self._entry:
            triple = " ".join("".join(self._text).split())
            if len(f" {triple} ".split(" | ")) < 3 and not triple.endswith("| |"):
                self._refuse(f"expected 'head | relation | tail', but found {triple[:80]!r}")
            self._entry["input"].append(triple)
        elif name == "entry":
            if not self._entry.get("input"):
                self._refuse("the entry has no mtriple", self._line)
            self._entry["references"] = self._references()
            self.records.append((msgspec.json.encode(self._entry), self._line))
            self._entry = {}

    def _references(self) -> list[str]:
        texts = [(x, text) for x, pieces in self._texts if (text := "".join(pieces).strip())]
        self._languages.update(language for language, _ in texts if language)
        chosen = [text for x, text in texts if not x or self._language in (None, x)]
        if (not self._language and len(self._languages) > 1) or (texts and not chosen):
            found = " and ".join(sorted(self._languages))
            self._refuse(f"the references are in {found}; choose with --language", self._line)
        return chosen
