"""Reads examples from files, in KaijuML's, Google's or ToTTo's format."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from semgauge._kernels.lines import slices
from semgauge._kernels.parent import Tables
from semgauge.errors import InputError, ItemError
from semgauge.io.blocks import Block, split_filled_lines, split_lines
from semgauge.io.inputs import FilePath
from semgauge.parent.batch import Batch, fill
from semgauge.run.chunks import SYSTEM, Chunk, Part, Stream, file_chunks

if TYPE_CHECKING:
    from concurrent.futures import Executor

FORMATS = ("kaijuml", "google", "totto")
BYTE_SECONDS = {"kaijuml": 4e-9, "google": 3e-9, "totto": 1e-8}
GIL_SHARE = {"kaijuml": 0.9, "google": 0.15, "totto": 0.9}  # of the time for the tables' bytes
_SAMPLE_LINES = 20


def by_role(
    file_format: str,
    predictions: Iterable[FilePath],
    references: FilePath | Sequence[FilePath] | None,
    tables: FilePath,
    precision_tables: FilePath | None,
) -> dict[str, FilePath]:
    """`predictions` has a file for each system, and none when only the gold side is read."""
    reference_paths = [references] if isinstance(references, str | os.PathLike) else references
    if file_format == "totto" and (reference_paths or precision_tables):
        raise InputError(
            "ToTTo's JSON Lines hold the references and both tables; "
            "for separate files, set the format to kaijuml or google"
        )
    if file_format != "totto" and not reference_paths:
        raise InputError(f"the {file_format} format needs a file of references")
    files = {"tables": tables}
    if precision_tables is not None:
        files["precision_tables"] = precision_tables
    for role, paths in ((SYSTEM, predictions), ("references", reference_paths or ())):
        files |= {f"{role}[{position}]": path for position, path in enumerate(paths)}
    return files


def chunks(file_format: str, files: Mapping[str, FilePath]) -> Generator[Chunk, None, None]:
    split = {
        role: Stream.of(path, split_filled_lines if role.endswith("tables") else split_lines)
        for role, path in files.items()
    }
    with closing(file_chunks(split, "examples", BYTE_SECONDS[file_format])) as whole:
        first = next(whole)
        if file_format == "kaijuml":
            _warn_of_tabs(cast(Block, first.parts["references[0]"]))
        yield first
        yield from whole


def _warn_of_tabs(references: Block) -> None:
    lines = list(references.cut(0, min(len(references), _SAMPLE_LINES)).items())
    if 2 * sum(b"\t" in line.strip() and b" " in line for line in lines) > len(lines):
        warnings.warn(
            f"{references.source}: most lines have tabs, but each counts as one reference; "
            "if tabs part several, give a file for each, or use the google format",
            stacklevel=2,
        )


def spans(
    file_format: str, files: Mapping[str, FilePath], executor: Executor
) -> Iterator[Chunk] | None:
    from semgauge.run.spans import span_chunks

    return span_chunks(files, BYTE_SECONDS[file_format], executor)


def gil_share(file_format: str, chunk: Chunk) -> float:
    """References and predictions are read without the GIL, so with many of them threads do well."""
    sizes = {role: cast(Block, block).size for role, block in chunk.parts.items()}
    return GIL_SHARE[file_format] * sizes["tables"] / sum(sizes.values())


def read(file_format: str, parts: Mapping[str, Part], batch: Batch) -> None:
    for role, block in cast("Mapping[str, Block]", parts).items():
        if role.startswith(SYSTEM):
            column = batch.system_column(role)
            fill(column, block.error, column.add_lines, block.read(), block.starts)
        elif role.startswith("references"):
            column, tabs = batch.reference_column(role), file_format == "google"
            fill(column, block.error, column.add_lines, block.read(), block.starts, tabs)
        elif file_format == "totto":
            from semgauge.parent.totto import read_examples

            fill(batch.tables, block.error, read_examples, block.items(), batch)
        elif file_format == "google":
            tables = batch.table_column(role)
            fill(tables, block.error, tables.add_delimited, block.read(), block.starts)
        else:
            tables = batch.table_column(role)
            fill(tables, block.error, _add_json_tables, tables, block)


def _add_json_tables(tables: Tables, block: Block) -> None:
    from msgspec import DecodeError, ValidationError

    decode_pairs, decode_any = _decoders()
    before = len(tables)
    data = block.read()

    def unread() -> Iterator[bytes]:
        return slices(data, block.starts[len(tables) - before :])

    try:
        if tables.attributes is None:
            with suppress(ValidationError):  # triples, or an object
                tables.add_tables(map(decode_pairs, unread()))
        tables.add_tables(map(decode_any, unread()))
    except (DecodeError, RecursionError) as error:
        if next(unread()).isspace():
            raise ItemError("the line is blank, but every example needs a table") from None
        raise ItemError(f"expected a table in JSON on one line: {error}") from None


@cache
def _decoders() -> tuple[Callable[[bytes], Any], Callable[[bytes], Any]]:
    """The first passes over the attributes of pairs. Both keep a float as it is spelled."""
    import msgspec

    pairs = msgspec.json.Decoder(list[tuple[msgspec.Raw, Any]], float_hook=str)
    return pairs.decode, msgspec.json.Decoder(float_hook=str).decode
