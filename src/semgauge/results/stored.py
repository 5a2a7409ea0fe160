"""Reads back a result that `--json` or `to_dict()` gave. docs/format.md describes the format."""

from __future__ import annotations

import math
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import msgspec

import semgauge
from semgauge.errors import InputError
from semgauge.io.blocks import read_whole
from semgauge.io.inputs import FilePath, source_name
from semgauge.io.json_input import decode_json
from semgauge.results import own_scores as own_scores  # it registers their class
from semgauge.results.result import FORMAT_VERSION, RESULT_TYPES, Result, signature_version

_METRICS_PART = (
    *("metric", "title", "noun", "main_score", "guest_scores", "measures", "features", "label"),
    *("item_view", "faults", "table", "own_tables", "scored_sets"),
    *("scoring_settings", "has_gold_of", "aligned"),
)


class SavedResult(Result):
    """A result from a file. It can be compared as any other, and `to_dict()` gives all of it.

    It borrows from its metric's class only what comparing needs. The other attributes of that
    class would describe input that a file does not hold.
    """

    def to_dict(self) -> dict[str, Any]:
        return deepcopy(self.contents())


def load(path: FilePath, system: str | None = None) -> SavedResult:
    """Read a result that `--json` printed, or that was saved from `to_dict()` as JSON.

    Args:
        path: The file. It may be compressed with gzip.
        system: The name of a system, if the file holds several.

    Returns:
        A result with `scores`, `signature`, `to_dict()` and `to_pandas()`, which `compare` and
        `check_baseline` take as they take a fresh one.

    Raises:
        InputError: If the file is no stored result, is damaged, has no such system, or is of a
            metric whose class has not been imported.

    Examples:
        >>> old = semgauge.load("old.json")  # doctest: +SKIP
        >>> semgauge.compare({"old": old, "new": new}).regressions  # doctest: +SKIP
        []
    """
    [result] = load_each(path, [system])
    return result


def load_each(path: FilePath, systems: Sequence[str | None]) -> list[SavedResult]:
    """The result of each of these systems, or the file's only one."""
    source = source_name(path)
    return [result for _, result in stored_systems(read_whole(path), source, systems)]


def stored_systems(
    data: bytes, source: str, names: Sequence[str | None] | None = None
) -> list[tuple[str, SavedResult]]:
    """These systems, by default all. A file's only one has the name ""."""
    document = decode_json(data, source, msgspec.json.decode, "what --json prints")
    version = document.get("format_version") if isinstance(document, dict) else None
    if type(version) is not int:
        raise InputError(
            "expected what --json prints, but there is no format_version, as a number", source
        )
    if version != FORMAT_VERSION:
        raise InputError(f"format version {version!r} needs a later semgauge", source)
    try:
        if "systems" not in document:
            return [("", _result(document))]
        if not (stored := document["systems"]):
            raise ValueError("it has no system")
        for name in names or ():
            if name not in stored:
                fault = "name one of its systems" if name is None else f"it has no system {name!r}"
                raise InputError(f"{fault}; it holds {', '.join(stored)}")
        return [(str(name), _result(stored[name])) for name in names or stored]
    except InputError as error:
        raise InputError(error.cause, source) from None
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"the result is damaged: {cause}", source) from None


def _result(document: dict[str, Any]) -> SavedResult:
    own, result = _result_type(document).restored(document), SavedResult.restored(document)
    vars(result).update({name: getattr(own, name) for name in _METRICS_PART})
    _check(result)
    return result


def _result_type(document: dict[str, Any]) -> type[Result]:
    """A file never makes us import what it names: that would run code of its choosing."""
    metric = document["metric"]
    for name in semgauge.METRICS:
        if metric not in RESULT_TYPES:
            getattr(semgauge, name)  # importing a metric registers its class
    if metric in RESULT_TYPES:
        return RESULT_TYPES[metric]
    module, _, name = document.get("class", "").rpartition(".")
    advice = f"run `from {module} import {name}`"
    if module in ("", "__main__"):
        advice = f"define or import its class {name}".rstrip()
    raise InputError(f"the metric {metric!r} is not known; in Python, {advice} before loading this")


def _check(result: SavedResult) -> None:
    """The columns must fit, and in a result of this version the rows must give the scores."""
    document = result.contents()
    columns = [*document["items"].values(), *document.get("features", {}).values()]
    columns += [document["texts"]] if "texts" in document else []
    if {len(column) for column in columns} != {len(result) or 1}:
        raise ValueError("its columns differ in length")
    is_current = signature_version(result.signature) == semgauge.__version__
    scores = result.scores if is_current else {}
    for scored in result.scored_sets():
        for measure in scored.measures:
            score = 0.0 if math.isnan(measure.score) else measure.score  # Smatch's, of no triples
            stated = scores.get(measure.name, score)
            agrees = math.isclose(stated, score, rel_tol=1e-6, abs_tol=1e-6)
            if measure.columns.shape[1:] != (scored.size,) or not (agrees or math.isnan(stated)):
                raise ValueError(f"its rows do not give its {measure.name}")
