"""The formats of a file of tables: how each is told, cut into examples, and read into a batch."""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, Literal, NamedTuple

from semgauge._kernels.lines import slices
from semgauge.errors import ItemError
from semgauge.io.blocks import BOM, Block
from semgauge.parent.batch import Batch
from semgauge.parent.records import MEANING, Example, add_records, is_record

FormatName = Literal["kaijuml", "google", "totto", "e2e", "webnlg", "dart", "wikibio"]
Blocks = Generator[Block, None, None]

E2E_HEADER = r"""(?im)^([\w"' ]*[\t,;])*?["' ]*(mr|meaning.representation)["' ]*([\t,;].*)?$"""
_BLANK = "the line is blank, but every example needs a table"


class Format(NamedTuple):
    add: Callable[[Block, Batch, str], None]  # reads a block of the input that has this role
    has_references: bool
    byte_seconds: float
    gil_share: float = 0.9  # of the time for the tables' bytes


def detect(first: Block, convention: str) -> FormatName:
    """From the start of a file. What fits no format is left to the convention's own to refuse."""
    head = first.read()[first.starts[0] : first.starts[-1]][:4096].decode("utf-8", "ignore")
    line = next(filter(None, map(bytes.strip, first.items())), b"")
    if line.startswith(b"[["):  # the commonest, which is spared the time to compile these patterns
        return "kaijuml"
    if re.match(r"\s*<(\?xml|!--|!DOCTYPE|benchmark|entr)", head):
        return "webnlg"
    if re.match(r'[\s\[]*\{[^{]*"(mr|meaning_representation)"\s*:\s*"[^"]*\[', head):
        return "e2e"
    if re.match(r'\s*\[\s*(\{\s*("|$)|$)', head):
        return "dart"
    if line.startswith(b"{") and b'"highlighted_cells"' in line:
        return "totto"
    if line.startswith(b"{") and re.search(rb'"\s*:\s*[\[{]|\[', line) and _is_record(line):
        return "dart"
    if re.match(r'\s*(\[\s*["\[\]]|\{\s*["}])', head):
        return "kaijuml"
    if b"|||" in line:
        return "google"
    if re.match(r"[^\t:]+(_1:[^\t]*|:<none>)(\t|$)", head.lstrip().partition("\n")[0]):
        return "wikibio"
    if re.search(E2E_HEADER, head) or re.fullmatch(f'"?{MEANING}"?', head.partition("\n")[0]):
        return "e2e"
    return convention  # type: ignore[return-value]


def examples_of(
    name: str, blocks: Blocks, source: str, language: str | None
) -> tuple[Blocks, list[str] | None]:
    """Blocks with an example in each item, from blocks of lines; for E2E also the examples' MRs."""
    if name == "e2e":
        from semgauge.parent.e2e import read_gold

        whole, meanings = read_gold(blocks, source)
        return (block for block in [whole]), meanings
    if name == "webnlg":
        from semgauge.parent.webnlg import read_entries

        return read_entries(blocks, source, language), None
    if name == "dart":
        from semgauge.io.texts import json_records

        return (Block.of(source, x, share) for x, share in json_records(blocks) if x), None
    return blocks, None


def _is_record(line: bytes) -> bool:
    with suppress(ItemError):
        return is_record(next(_decoded(_decoders()[1], iter([line]), "")))
    return False


def _add_json_tables(block: Block, batch: Batch, role: str) -> None:
    from msgspec import DecodeError

    decode_pairs, decode_any = _decoders()
    tables = batch.table_column(role)
    before, data = len(tables), block.read()
    is_escaped = data.count(b"\\u", block.starts[0], block.starts[0] + 4096) > 100
    if not (tables.attributes is not None or batch.settings.convention.totto_tokens or is_escaped):
        with suppress(DecodeError, RecursionError):  # triples, an object or a fault
            tables.add_pairs(map(decode_pairs, slices(data, block.starts)), decode_any)
    unread = slices(data, block.starts[len(tables) - before :])
    batch.add_tables(role, _decoded(decode_any, unread, "a table"))


def _add_delimited(block: Block, batch: Batch, role: str) -> None:
    if batch.settings.convention.totto_tokens:
        from semgauge.parent.moses import detokenised_values

        lines = [line.decode().rstrip("\n").split("\t") for line in block.items()]
        block = Block.of("", [("\t".join(detokenised_values(x)).encode(), 0) for x in lines])
    batch.table_column(role).add_delimited(block.read(), block.starts)


def _add_boxes(block: Block, batch: Batch, role: str) -> None:
    batch.table_column(role).add_boxes(block.read(), block.starts)


def _add_records(block: Block, batch: Batch, role: str) -> None:
    add_records(_decoded(_decoders()[1], block.items(), "a record"), batch, role == "examples")


def _add_totto(block: Block, batch: Batch, role: str) -> None:
    from semgauge.parent import totto

    joins_cells = batch.settings.convention.totto_tokens and not batch.with_attributes
    examples = _decoded(totto.decode, block.items(), "a ToTTo example")
    add_records(
        examples, batch, role == "examples", lambda x: Example(*totto.fields_of(x, joins_cells))
    )


def _decoded(decode: Callable[[bytes], Any], lines: Iterator[bytes], noun: str) -> Iterator[Any]:
    from msgspec import DecodeError

    for line in lines:
        try:
            yield decode(line)
        except (DecodeError, RecursionError):
            yield _mended(decode, line, noun)


def _mended(decode: Callable[[bytes], Any], line: bytes, noun: str) -> Any:
    """Joining files leaves byte order marks, and Python writes a missing value as NaN."""
    from msgspec import DecodeError

    from semgauge.io.json_input import decode_leniently

    try:
        return decode_leniently(decode, line.removeprefix(BOM))
    except (DecodeError, RecursionError) as error:
        cause = f"expected {noun} in JSON on one line: {error}"
        raise ItemError(_BLANK if line.isspace() else cause) from None


@cache
def _decoders() -> tuple[Callable[[bytes], Any], Callable[[bytes], Any]]:
    """The first checks pairs and leaves them as text. The second keeps a float as it is spelled."""
    import msgspec

    pairs = msgspec.json.Decoder(list[tuple[msgspec.Raw, msgspec.Raw]])
    return pairs.decode, msgspec.json.Decoder(float_hook=str).decode


FORMATS = {
    "kaijuml": Format(_add_json_tables, False, 4e-9),
    "google": Format(_add_delimited, False, 3e-9, 0.15),
    "wikibio": Format(_add_boxes, False, 2e-9, 0.15),
    "totto": Format(_add_totto, True, 1e-8),
    "e2e": Format(_add_records, True, 1e-8, 0.0),
    "webnlg": Format(_add_records, True, 1e-8, 0.0),
    "dart": Format(_add_records, True, 1e-8, 0.0),
}
