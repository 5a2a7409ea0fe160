"""Saves figures in one style in a folder, in place of those of an earlier run."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.text import Text

from semgauge.io.inputs import FilePath
from semgauge.io.output import OwnFiles
from semgauge.report.text import file_stem, one_line

#: Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#777777")
DPI = 200
_MISSING_GLYPH = r"Glyph \d+ |Matplotlib currently does not support|the figures' font lacks"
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


def legend_labels(names: Iterable[str]) -> list[str]:
    """Before 3.10, matplotlib leaves out a label that starts with an underscore."""
    return [f" {name}" if name.startswith("_") else name for name in names]


def save_figures(
    folder: FilePath,
    figures: Iterable[tuple[str, Figure]],
    formats: Sequence[str],
    size: Sequence[float] = (),
) -> None:
    """`figures` are drawn as they are asked for, under our style.

    `size` is in inches: nothing, a width, or a width and a height.
    """
    stems: set[str] = set()
    images = {}
    with rc_context(STYLE), one_note_on_glyphs():
        for name, figure in figures:
            stem = file_stem(name)
            while stem.lower() in stems:
                stem += "_"
            stems.add(stem.lower())
            for text in figure.findobj(Text):
                if (shown := "\n".join(map(one_line, text.get_text().split("\n")))).strip():
                    text.set_text(shown)
            if size:
                _resize(figure, *size)
            for suffix in formats:
                figure.savefig(image := io.BytesIO(), format=suffix, dpi=DPI, **_SAVING[suffix])
                images[f"{stem}.{suffix}"] = image.getvalue()
    OwnFiles(folder, "figures").replace(images)


def _resize(figure: Figure, width: float, height: float | None = None) -> None:
    """A figure with a fixed layout cannot make room, so its text shrinks with it."""
    old_width, old_height = figure.get_size_inches()
    height = height or old_height * width / old_width
    figure.set_size_inches(width, height)
    if not figure.get_layout_engine():
        for text in figure.findobj(Text):
            zoom = min(width / old_width, height / old_height, 1)
            text.set_fontsize(float(text.get_fontsize()) * zoom)


@contextmanager
def one_note_on_glyphs() -> Iterator[None]:
    """matplotlib warns of each character that its font lacks. Other warnings pass as they are.

    It may be nested, for one note on several folders.
    """
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", _MISSING_GLYPH)
        yield
    others = [x for x in caught if not re.match(_MISSING_GLYPH, str(x.message))]
    for other in others:
        warnings.warn_explicit(other.message, other.category, other.filename, other.lineno)
    if len(others) < len(caught):
        warnings.warn(
            "the figures' font lacks some characters of your text, which show as boxes; "
            "name a font that has them as font.family in a matplotlibrc file",
            stacklevel=4,
        )
