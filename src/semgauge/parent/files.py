"""Opens the files of a run, and cuts them into chunks of examples."""

import os
import re
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from itertools import islice
from typing import Any, NamedTuple, cast

from semgauge.errors import InputError
from semgauge.io.blocks import Block, peeked, split_filled_lines, split_lines
from semgauge.io.inputs import FilePath, Stamp, source_name, stamp_of
from semgauge.options import one_of
from semgauge.parent.batch import Batch, fill
from semgauge.parent.formats import E2E_HEADER, FORMATS, Blocks, detect, examples_of
from semgauge.parent.records import MEANING
from semgauge.run.chunks import SYSTEM, Chunk, Part, Stream, file_chunks

_SAMPLE_LINES = 50
_TABS_IN_REFERENCES = (
    "If tabs separate several references, say --reference-separator tab; "
    "if they count as spaces, --reference-separator none"
)
_TABS_IN_PREDICTIONS = (
    "If tabs set off an id or a score, keep only the column of texts; "
    "if they count as spaces, replace them with spaces"
)


class FileOptions(NamedTuple):
    format: str | None = None
    language: str | None = None
    reference_separator: str | None = None
    prediction_key: str | None = None


class Reader(NamedTuple):
    """Reads a chunk's blocks into a batch. It is sent to the workers."""

    formats: Mapping[str, str]  # of the inputs of tables, by role
    separator: bytes  # of references

    def read(self, parts: Mapping[str, Part], batch: Batch) -> None:
        for role, block in cast("Mapping[str, Block]", parts).items():
            if role in self.formats:
                tables = batch.tables if role == "examples" else batch.table_column(role)
                fill(tables, block.error, FORMATS[self.formats[role]].add, block, batch, role)
                continue
            is_system = role.startswith(SYSTEM)
            column = batch.system_column(role) if is_system else batch.reference_column(role)
            separator = b"" if is_system else self.separator
            fill(column, block.error, column.add_lines, block.read(), block.starts, separator)


class Files(ExitStack):
    """The inputs by role. The tables are "examples" where they hold the references too."""

    def __init__(self, options: FileOptions, convention: str) -> None:
        super().__init__()
        self._options, self._convention = options, convention
        self._streams: dict[str, Stream] = {}
        self._formats: dict[str, str] = {}
        self._paths: dict[str, FilePath] | None = {}  # while each has an example on each line
        self._stamps: dict[FilePath, Stamp | None] = {}
        self._meanings: list[str] | None = None  # of E2E's examples

    def open_gold(
        self,
        references: FilePath | Sequence[FilePath] | None,
        tables: FilePath,
        precision_tables: FilePath | None,
        needs_references: bool = True,
    ) -> Reader:
        paths = [references] if isinstance(references, str | os.PathLike) else references or []
        name = self._open_tables("tables", tables, not paths)
        if FORMATS[name].has_references and precision_tables is not None:
            raise InputError(f"the {name} format takes no precision tables", source_name(tables))
        if name == "totto" and paths:
            raise InputError(
                "ToTTo's JSON Lines hold the references and both tables; "
                "for separate files, set the format to kaijuml or google"
            )
        if needs_references and not paths and not FORMATS[name].has_references:
            cause = f"this is read in the {name} format, which needs a file of references"
            raise InputError(cause, source_name(tables))
        if precision_tables is not None:
            self._open_tables("precision_tables", precision_tables, False)
        separator = self._options.reference_separator
        if separator is None and name == "google":
            separator = "\t"
        for position, path in enumerate(paths):
            first = self._open(f"references[{position}]", path, split_lines)
            if first and separator is None:
                _refuse_tabs(first, _TABS_IN_REFERENCES)
        return Reader(self._formats, (separator or "").encode())

    def open_predictions(self, paths: Iterable[FilePath]) -> None:
        key = self._options.prediction_key
        for number, path in enumerate(paths):
            first = self._open(role := f"{SYSTEM}[{number}]", path, split_lines)
            source, blocks = self._streams[role]
            if first and (texts := _outputs(first, blocks, key, self._meanings)):
                self._streams[role], self._paths = Stream(source, texts), None
            elif first:
                _refuse_tabs(first, _TABS_IN_PREDICTIONS)

    def chunks(self) -> Generator[Chunk, None, None]:
        return file_chunks(self._streams, "examples", self._format.byte_seconds)

    def split_by_offset(self, executor: Any) -> Iterator[Chunk] | None:
        from semgauge.run.spans import span_chunks

        if not self._paths:
            return None
        spans = span_chunks(self._paths, self._format.byte_seconds, executor)
        # Workers open the files by name, so the names must still be those of what we opened.
        return spans if all(_stamp(x) == stamp for x, stamp in self._stamps.items()) else None

    def gil_share(self, chunk: Chunk) -> float:
        """Texts are read without the GIL, so with many of them threads do well."""
        sizes = [cast(Block, block).size for block in chunk.parts.values()]
        return self._format.gil_share * sizes[0] / sum(sizes)

    def _open(self, role: str, path: FilePath, split: Any) -> Block | None:
        source, blocks = Stream.of(path, split)
        self._stamps[path] = _stamp(path)
        first, blocks = peeked(self.enter_context(closing(blocks)))
        self._streams[role] = Stream(source, blocks)
        if self._paths is not None:
            self._paths[role] = path
        return first

    def _open_tables(self, role: str, path: FilePath, takes_references: bool) -> str:
        first, given = self._open(role, path, split_filled_lines), self._options.format
        source, blocks = self._streams.pop(role)
        if first is None:
            raise InputError("there are no examples", source)
        name = one_of("format", given or detect(first, self._convention), FORMATS)
        examples, meanings = examples_of(name, blocks, source, self._options.language)
        if role == "tables":
            self._format, self._meanings = FORMATS[name], meanings
        if takes_references and FORMATS[name].has_references:
            role, self._paths = "examples", {"examples": path}
        if examples is not blocks:
            self._paths = None
        self._streams[role], self._formats[role] = Stream(source, examples), name
        return name


def _stamp(path: FilePath) -> Stamp | None:
    with suppress(OSError):
        return stamp_of(os.fspath(path))
    return None


def _refuse_tabs(texts: Block, advice: str) -> None:
    lines = list(islice(filter(None, map(bytes.strip, texts.items())), _SAMPLE_LINES))
    if 2 * sum(b"\t" in line and b" " in line for line in lines) > len(lines):
        raise InputError(f"most lines have both tabs and spaces. {advice}", texts.source)


def _outputs(
    first: Block, blocks: Blocks, key: str | None, meanings: list[str] | None
) -> Blocks | None:
    """The predictions, unless the file is plain lines of them."""
    head = first.read()[:2048].decode("utf-8", "ignore").lstrip()
    source = first.source
    header = "[" in head and re.search(E2E_HEADER, head)
    is_delimited = (header and (header[1] or header[3])) or (
        "[" in head and re.match(f'{MEANING}(["\']?\t|"[,;])', head)
    )
    if not is_delimited and not head.startswith(("[", "{", '"')):
        return None
    from semgauge.io import texts
    from semgauge.parent import e2e

    if is_delimited:
        outputs = e2e.read_outputs(blocks, source, key)
    elif not (texts.is_json(first) or (key and head[0] != '"')):
        return None
    elif meanings:
        outputs = [
            x for some, _ in texts.json_outputs(blocks, source, key, id_key="mr") for x in some
        ]
    else:
        return texts.text_blocks(texts.json_outputs(blocks, source, key), source)
    return texts.text_blocks([(e2e.in_order(outputs, meanings, source), 1.0)], source)
