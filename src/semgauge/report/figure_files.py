"""Saves figures in a folder, in place of those of an earlier run."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from semgauge.io.inputs import FilePath
from semgauge.io.output import OwnFiles

DPI = 200
STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "text.parse_math": False,  # users' dollar signs stay text
    "text.usetex": False,
    "figure.autolayout": False,
    "savefig.bbox": "standard",
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.hashsalt": "semgauge",
}
_SAVING: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_level": 2}},
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
}


def safe_name(text: str) -> str:
    """A user's text as the name of one file."""
    return re.sub(r"[^\w.+-]+", "_", text).strip(".")[:60] or "_"


def legend_labels(names: Iterable[str]) -> list[str]:
    """Before 3.10, matplotlib leaves out a label that starts with an underscore."""
    return [f" {name}" if name.startswith("_") else name for name in names]


def save_figures(
    folder: FilePath, figures: Iterable[tuple[str, Figure]], formats: Sequence[str]
) -> None:
    """`figures` are drawn as they are asked for, under our style."""
    stems: set[str] = set()
    images = {}
    with rc_context(STYLE):
        for name, figure in figures:
            stem = safe_name(name)
            while stem.lower() in stems:
                stem += "_"
            stems.add(stem.lower())
            for suffix in formats:
                figure.savefig(image := io.BytesIO(), format=suffix, dpi=DPI, **_SAVING[suffix])
                images[f"{stem}.{suffix}"] = image.getvalue()
    OwnFiles(folder, "figures").replace(images)
