"""A figure for each feature: the buckets' scores, with their intervals and sizes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Patch
from matplotlib.textpath import TextToPath
from matplotlib.ticker import MaxNLocator

from semgauge.report.figure_files import COLOURS, legend_labels
from semgauge.report.text import one_line, shortened
from semgauge.stats import Analysis, Bucket

MOST_BUCKETS = 15
_LINE_LENGTH = 46
_GREY = "#555555"
# In inches. The layout is set by hand, since matplotlib's own would draw everything twice.
_PANEL, _GAP, _LINE, _ABOVE, _BELOW, _EDGE = 1.3, 0.28, 0.115, 0.3, 0.28, 0.08


def bucket_figures(
    systems: Mapping[str, Analysis],
    scores: Sequence[str],
    titles: Mapping[str, str],
    width: float | None = None,
) -> Iterator[tuple[str, Figure]]:
    """A panel for each score, and a bar for each system. `titles` describe the features.

    More systems than there are colours get a heat map of the first score. A feature with a single
    bucket gets no figure. The panels make a figure `width` inches wide, as far as they can.
    """
    for feature, buckets in next(iter(systems.values())).buckets.items():
        if len(buckets) > 1 and all(feature in analysis.buckets for analysis in systems.values()):
            shown = {name: a.largest_buckets(feature, MOST_BUCKETS) for name, a in systems.items()}
            title = titles.get(feature, feature)
            if len(systems) > len(COLOURS):
                yield feature, _draw_heat_map(systems, shown, scores[0], title)
            else:
                yield feature, _draw(systems, shown, scores, title, width)


def wrapped(text: str) -> str:
    """At most three lines, broken at slashes and spaces. A longer text loses its middle."""
    text = " ".join(one_line(text).split())
    if len(text) > (room := 3 * _LINE_LENGTH - 12):
        text = f"{text[: room // 2]}\N{HORIZONTAL ELLIPSIS}{text[-room // 2 :]}"
    lines = [""]
    for piece in re.findall(rf"[/ ]?[^/ ]{{0,{_LINE_LENGTH - 1}}}", text):
        if len(lines[-1]) + len(piece) > _LINE_LENGTH:
            lines.append("")
        lines[-1] += piece
    return "\n".join(line.strip() for line in lines)


def _draw(
    systems: Mapping[str, Analysis],
    shown: Mapping[str, list[Bucket]],
    scores: Sequence[str],
    title: str,
    wanted_width: float | None,
) -> Figure:
    rows = next(iter(shown.values()))
    labels, title = [wrapped(bucket.label) for bucket in rows], wrapped(title)
    sizes = [f"{bucket.size:,}" for bucket in rows]
    figure = Figure()
    label_width = max(_inches(labels, 7), _inches([title], 8), 1.0)
    left = _EDGE + label_width + 0.15 + _inches(sizes, 7) + 0.1
    pitch = max(_LINE * max(label.count("\n") + 1 for label in labels), 0.09 * len(shown)) + 0.09
    legend_rows = -(-len(shown) // 3) if len(shown) > 1 else 0
    below, plot = _BELOW + 0.2 * legend_rows, pitch * len(rows)
    panel = max((wanted_width - left) / len(scores) - _GAP, 0.7) if wanted_width else _PANEL
    width = left + len(scores) * (panel + _GAP)
    height = below + plot + _ABOVE + 0.13 * title.count("\n")
    figure.set_size_inches(width, height)

    def write(x: float, y: float, text: str, **style: object) -> None:
        figure.text(x / width, y / height, text, **{"ha": "right", "va": "center", **style})  # type: ignore[arg-type]

    write(_EDGE + label_width, below + plot + 0.07, title, va="baseline", style="italic")
    write(left - 0.1, below + plot + 0.07, "n", va="baseline", style="italic")
    for row, (label, size) in enumerate(zip(labels, sizes, strict=True)):
        middle = below + plot - pitch * (row + 0.5)
        write(_EDGE + label_width, middle, label, size=7, linespacing=1)
        write(left - 0.1, middle, size, size=7, linespacing=1, color=_GREY)
    level = 1 - next(iter(systems.values())).confidence.alpha
    key = f"{100 * level:g}% intervals; dashed: overall"
    write(left - 0.1, below - 0.13, key, size=6, color=_GREY)
    for number, score in enumerate(scores):
        start = left + number * (panel + _GAP)
        axes = figure.add_axes((start / width, below / height, panel / width, plot / height))
        _draw_panel(axes, systems, shown, score)
    if legend_rows:
        patches = [Patch(color=colour) for colour, _ in zip(COLOURS, shown, strict=False)]
        names = legend_labels(map(wrapped, shown))
        figure.legend(patches, names, loc="lower right", ncols=3, frameon=False, borderaxespad=0.2)
    return figure


def _draw_panel(
    axes: Axes, systems: Mapping[str, Analysis], shown: Mapping[str, list[Bucket]], score: str
) -> None:
    """Each kind of mark is one collection, which draws far faster than a patch for each bar."""
    places = {bucket.key: row for row, bucket in enumerate(next(iter(shown.values())))}
    thickness = (0.62 if len(shown) == 1 else 0.78) / len(shown)
    bars, colours, errors, ends = [], [], [], [0.0]
    for number, (colour, (name, buckets)) in enumerate(zip(COLOURS, shown.items(), strict=False)):
        for bucket in (bucket for bucket in buckets if bucket.key in places):
            value, low, high, _ = bucket.estimates[score]
            y = places[bucket.key] + (number - (len(shown) - 1) / 2) * thickness
            top, bottom = y - thickness / 2, y + thickness / 2
            bars.append([(0, top), (value, top), (value, bottom), (0, bottom)])
            colours.append(colour)
            ends.append(value)
            if low is not None and high is not None:
                cap = thickness / 5
                errors += [
                    [(low, y), (high, y)],
                    *[[(x, y - cap), (x, y + cap)] for x in (low, high)],
                ]
                ends += [low, high]
        overall = systems[name].overall.estimates[score].score
        axes.axvline(overall, color=colour, linewidth=0.7, linestyle=(0, (3, 2)), zorder=0.5)
    axes.add_collection(PolyCollection(bars, facecolors=colours, alpha=0.75, linewidths=0), False)
    axes.add_collection(
        LineCollection(errors, colors="black", linewidths=0.6, clip_on=False), False
    )
    ticks = MaxNLocator(3, steps=[1, 2, 2.5, 5, 10]).tick_values(min(ends), max(*ends, 0.01))
    if next(iter(systems.values())).measures[score].limits == (0, 1):
        ticks = sorted({min(tick, 1) for tick in ticks})
    axes.set(xlim=(ticks[0], ticks[-1]), ylim=(len(places) - 0.5, -0.5))
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks], size=7)
    axes.yaxis.set_visible(False)
    axes.set_title(score.replace("Hits", "Hits@") if score[4:].isdecimal() else score, y=1, pad=5)


def _draw_heat_map(
    systems: Mapping[str, Analysis], shown: Mapping[str, list[Bucket]], score: str, title: str
) -> Figure:
    """A row for each system, the best first. Darker is better."""
    sign = 1 if next(iter(systems.values())).measures[score].higher_is_better else -1
    names = sorted(systems, key=lambda name: -sign * systems[name].overall.estimates[score].score)
    buckets = shown[names[0]]
    found = [{x.key: x.estimates[score].score for x in shown[name]} for name in names]
    values = np.array([[own.get(x.key, np.nan) for x in buckets] for own in found])
    labels = [f"{shortened(x.label, 40)} ({x.size:,})" for x in buckets]
    size = 2 + 0.42 * len(buckets), 0.8 + 0.16 * len(names) + 0.7 * _inches(labels, 7)
    figure = Figure(size, layout="constrained")
    axes = figure.add_subplot(title=f"{score} by {wrapped(title)}", frame_on=False)
    shades = axes.pcolormesh(sign * values, cmap="Blues", edgecolors="white", linewidth=0.5).norm
    for (row, column), value in np.ndenumerate(values):
        ink = "white" if np.asarray(shades(sign * value)) > 0.6 else "black"
        text = "n/a" if np.isnan(value) else f"{value:.{3 if abs(value) < 10 else 0}f}"
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=6, color=ink)
    axes.set_xticks(np.arange(len(buckets)) + 0.5, labels, size=7, rotation=40, ha="right")
    axes.set_yticks(np.arange(len(names)) + 0.5, [shortened(x, 30) for x in names], size=7)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    return figure


def _inches(texts: Sequence[str], points: float) -> float:
    """The width of the widest line. Only the few longest are measured."""
    lines = sorted({line for text in texts for line in text.split("\n")}, key=len)[-4:]
    font = FontProperties(size=points)
    widths = [TextToPath().get_text_width_height_descent(x, font, ismath=False)[0] for x in lines]
    return 1.04 * max(widths) / 72
