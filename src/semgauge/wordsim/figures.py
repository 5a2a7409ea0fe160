"""The plots of correlations, and of relation ranking."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from semgauge.report.figure_files import COLOURS, legend_labels
from semgauge.report.text import one_line
from semgauge.stats.arrays import Floats
from semgauge.wordsim import WordsimResult
from semgauge.wordsim.distributions import TUKEY_ALPHA, Box, TypeComparison
from semgauge.wordsim.frame import TYPES

_COLOURS = dict(zip(TYPES, COLOURS, strict=True)) | {"all": "black", "relation": COLOURS[0]}
_CURVES = {
    "precision": "precision",
    "recall": "recall",
    "fmeasure": "F",
    "number": "pairs retrieved",
}
_DASHES = ("-", "--", ":", "-.")


def measure_figures(name: str, result: WordsimResult) -> Iterator[tuple[str, Figure]]:
    for frame in result.correlations:
        yield f"{frame}-scatter", _scatter(f"{name} on {frame}", result, frame)
    for frame, ranking in result.relations.items():
        title, curves = f"{name} on {frame}", ranking.curves
        for field, label in _CURVES.items():
            figure, axes = _figure(title, "share of each target's pairs, t", label)
            lines = {kind: (curves.thresholds, y) for kind, y in getattr(curves, field).items()}
            _draw_lines(axes, lines, _COLOURS, None if field == "number" else 1.02)
            yield f"{frame}-{field}", figure
        yield f"{frame}-pr", _precision_recall(title, frame, {name: result})
        figure, axes = _figure(title, "", "each target's best score")
        _draw_boxes(axes, result.relation_boxes(frame))
        yield f"{frame}-boxplot-bin", figure
        if comparison := result.compare_types(frame):
            p = "p < 0.001" if comparison.p_value < 0.001 else f"p = {comparison.p_value:.3f}"
            figure, axes = _figure(title, f"ANOVA: F = {comparison.f:.1f}, {p}", "best score, as z")
            _draw_boxes(axes, comparison.boxes)
            yield f"{frame}-boxplot", figure
            yield f"{frame}-multcompare", _tukey(title, comparison)


def joint_figures(results: Mapping[str, WordsimResult]) -> Iterator[tuple[str, Figure]]:
    for frame in dict.fromkeys(name for result in results.values() for name in result.relations):
        having = {name: result for name, result in results.items() if frame in result.relations}
        yield f"{frame}-pr", _precision_recall(frame, frame, having)


def _figure(title: str, x_label: str, y_label: str) -> tuple[Figure, Axes]:
    figure = Figure((4.2, 2.8), layout="constrained")
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
    axes.set_title(textwrap.fill(one_line(title), 50))  # its own wrapping reads "$" as maths
    return figure, axes


def _scatter(title: str, result: WordsimResult, name: str) -> Figure:
    frame, correlation = result.frames[name], result.correlations[name]
    size, drawn = len(frame.gold), int(frame.is_answered.sum())
    figure, axes = _figure(title, "human score", "the measure's score")
    axes.scatter(
        frame.gold,
        frame.finite_scores().clip(-1e300, 1e300),  # beyond which an axis overflows
        s=min(12, max(2, 3000 / size)),
        color=COLOURS[0],
        alpha=0.8 if size < 200 else 0.45,
        linewidths=0,
        rasterized=size > 5000,
    )
    pairs = f"{size:,} pairs" if drawn == size else f"{drawn:,} of {size:,} pairs answered"
    scores = f"Spearman {correlation.spearman:.3f}, Pearson {correlation.pearson:.3f}"
    figure.supxlabel(f"{scores}; {pairs}", fontsize=7, color="#555555")
    return figure


def _draw_lines(
    axes: Axes,
    lines: Mapping[str, tuple[Floats, Floats]],
    colours: Mapping[str, str],
    top: float | None,
) -> None:
    drawn = [
        axes.plot(x, y, _DASHES[number // len(COLOURS) % 4], color=colours[name], linewidth=1.2)[0]
        for number, (name, (x, y)) in enumerate(lines.items())
    ]
    axes.set(xlim=(0, 1), ylim=(0, top))
    if len(lines) > 1:
        axes.legend(
            drawn, legend_labels(lines), loc="center left", bbox_to_anchor=(1, 0.5), frameon=False
        )


def _precision_recall(title: str, frame: str, results: Mapping[str, WordsimResult]) -> Figure:
    figure, axes = _figure(title, "recall", "precision")
    curves = {name: result.relations[frame].curves for name, result in results.items()}
    lines = {name: (curve.recall["all"], curve.precision["all"]) for name, curve in curves.items()}
    colours = {name: COLOURS[number % len(COLOURS)] for number, name in enumerate(lines)}
    if len(lines) > 1:
        figure.set_figwidth(3.9 + 0.065 * max(map(len, lines)))
    _draw_lines(axes, lines, colours, 1.02)
    return figure


def _draw_boxes(axes: Axes, boxes: Mapping[str, Box]) -> None:
    keys = "q1", "med", "q3", "whislo", "whishi", "fliers"
    statistics = [dict(zip(keys, box, strict=True), label=name) for name, box in boxes.items()]
    thin: dict[str, Any] = {"linewidth": 0.7, "color": "black"}
    drawn = axes.bxp(
        statistics,
        patch_artist=True,
        widths=0.55,
        boxprops={"linewidth": 0.7},
        medianprops=thin,
        whiskerprops=thin,
        capprops=thin,
        flierprops={"markersize": 2.5, "markeredgewidth": 0.5},
    )
    for name, patch in zip(boxes, drawn["boxes"], strict=True):
        patch.set_facecolor(f"{_COLOURS[name]}bf")


def _tukey(title: str, comparison: TypeComparison) -> Figure:
    label = f"mean z; types differ where bars do not overlap (Tukey, {TUKEY_ALPHA})"
    figure, axes = _figure(title, label, "")
    for row, (name, mean) in enumerate(comparison.means.items()):
        axes.errorbar(mean, row, xerr=comparison.half_width, fmt="o", ms=3.5, color=_COLOURS[name])
    axes.set_yticks(range(len(comparison.means)), list(comparison.means))
    axes.set_ylim(len(comparison.means) - 0.5, -0.5)
    axes.grid(axis="x", linewidth=0.4, color="#dddddd")
    return figure
