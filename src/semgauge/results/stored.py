"""Reads back a result that `--json` or `to_dict()` gave. docs/format.md describes the format."""

from __future__ import annotations

import math
from collections.abc import Sequence
from copy import deepcopy
from importlib import import_module
from typing import TYPE_CHECKING, Any

import msgspec

from semgauge import METRICS, __version__
from semgauge.errors import InputError
from semgauge.io.blocks import read_whole
from semgauge.io.inputs import FilePath, source_name
from semgauge.io.json_input import decode_json
from semgauge.options import one_of
from semgauge.results.result import FORMAT_VERSION, Result

if TYPE_CHECKING:
    from semgauge.stats import Sample


class SavedResult(Result):
    """A result from a file. It can be compared as any other, and `to_dict()` gives all of it."""

    _document: dict[str, Any]

    @property
    def scores(self) -> dict[str, float]:
        scores = self._document["scores"]
        return {name: math.nan if score is None else score for name, score in scores.items()}

    @property
    def gold_digest(self) -> str:
        return str(self._document["gold_digest"])

    def contents(self) -> dict[str, Any]:
        return self._document

    def to_dict(self) -> dict[str, Any]:
        return deepcopy(self._document)


def load(path: FilePath, system: str | None = None) -> SavedResult:
    """`system` names one, in a file that holds several."""
    [result] = load_each(path, [system])
    return result


def load_each(path: FilePath, systems: Sequence[str | None]) -> list[SavedResult]:
    """The result of each of these systems, or the file's only one."""
    source = source_name(path)
    document = decode_json(read_whole(path), source, msgspec.json.decode, "what --json prints")
    version = document.get("format_version") if isinstance(document, dict) else None
    if type(version) is not int:
        raise InputError(
            "expected what --json prints, but there is no format_version, as a number", source
        )
    if version != FORMAT_VERSION:
        raise InputError(f"format version {version!r} needs a later semgauge", source)
    try:
        if "systems" not in document:
            return [_result(document)]
        stored = document["systems"]
        return [_result(stored[one_of("the system's name", name, stored)]) for name in systems]
    except InputError as error:
        raise InputError(error.cause, source) from None
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"the result is damaged: {cause}", source) from None


def samples_of(result: Result) -> list[Sample]:
    """Each metric's `samples` module reads its rows, whether they are fresh or stored."""
    module = import_module(f"semgauge.{result.metric}.samples")
    return module.samples(result)  # type: ignore[no-any-return]


def _result(document: dict[str, Any]) -> SavedResult:
    metric = one_of("metric", document["metric"], METRICS)
    columns = list(document["items"].values())
    result = SavedResult(document["signature"] + "", columns, metric=metric, _document=document)
    _check(result)
    return result


def _check(result: SavedResult) -> None:
    """The rows must give the scores beside them, unless another version may have scored them."""
    document = result.contents()
    columns = [*document["items"].values(), *document.get("features", {}).values()]
    if {len(column) for column in columns} != {len(result) or 1}:
        raise ValueError("its columns differ in length")
    scores = result.scores if result.signature.startswith(f"semgauge:{__version__}|") else {}
    for sample in samples_of(result):
        for measure in sample.measures:
            score = 0.0 if math.isnan(measure.score) else measure.score  # Smatch's, of no triples
            stated = scores.get(measure.name, score)
            agrees = math.isclose(stated, score, rel_tol=1e-6, abs_tol=1e-6)
            if measure.columns.shape[1:] != (sample.size,) or not (agrees or math.isnan(stated)):
                raise ValueError(f"its rows do not give its {measure.name}")
