"""The figures, as SVG. The same data and library give the same bytes."""

import io
import math
from collections.abc import Callable
from typing import Any

import matplotlib
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from pointerlab.geometry.problems import PROBLEMS

STYLE = {
    "svg.hashsalt": "pointerlab",
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}
COLOURS = [*matplotlib.color_sequences["tab10"], (0, 0, 0), (0.9, 0.75, 0), (0, 0.4, 0.4), (0.5, 0, 0.2)]
TRUE, RIGHT, WRONG = "#c9ced6", "#1f5fbf", "#d62728"


def svg_of(kind: str, data: Any, stamp: str) -> str:
    with matplotlib.style.context(["default", STYLE]):
        text = io.StringIO()
        metadata = {"Date": None, "Creator": None, "Description": stamp}
        DRAWERS[kind](data).savefig(text, format="svg", metadata=metadata)
        return text.getvalue()


def memory(picture: dict[str, Any]) -> Figure:
    slots, words = picture["slots"], len(picture["sketch"])
    figure = Figure((11, 2.6 + 0.17 * len(slots)))
    figure.suptitle(f"Reply: {' '.join(picture['reply'])}")
    panels = {
        "G": (["G"], [picture["global"]]),
        "Local pointer without G": (picture["sketch"], picture["local_without_g"]),
        "Local pointer with G": (picture["sketch"], picture["local_with_g"]),
    }
    axes = figure.subplots(1, 3, sharey=True, width_ratios=[1, max(words, 1), max(words, 1)])
    for axis, (title, (columns, values)) in zip(axes, panels.items(), strict=True):
        shares = np.reshape(values, (len(columns), len(slots))).T
        axis.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=90)
        axis.set_title(title)
        axis.tick_params(length=0)
        if columns:
            mesh = axis.pcolormesh(shares, cmap="Blues", norm=PowerNorm(0.5, 0, 1))
    axes[0].set_yticks(np.arange(len(slots)) + 0.5, slots, fontsize=8)
    axes[0].set_xticks([])
    axes[0].invert_yaxis()
    figure.colorbar(mesh, ax=axes, shrink=0.5).solids.set_rasterized(False)  # type: ignore[union-attr]
    return figure


def shapes(panels: list[dict[str, Any]]) -> Figure:
    figure, axes = _grid(len(panels), columns=4 if len(panels) > 6 else 3, size=(2.7, 2.85))
    for axis, panel in zip(axes, panels, strict=True):
        points = np.array(panel["points"])
        true, found = (PROBLEMS[panel["problem"]].edges(panel[name]) for name in ("truth", "prediction"))
        styles = (
            ("true", true, TRUE, 4.5),
            ("predicted, right", found & true, RIGHT, 1.2),
            ("predicted, wrong", found - true, WRONG, 1.2),
        )
        for label, edges, colour, width in styles:
            segments = [points[[a - 1, b - 1]] for a, b in sorted(edges)]
            drawn = LineCollection(segments, colors=colour, linewidths=width, label=label, capstyle="round")
            axis.add_collection(drawn)
        axis.plot(*points.T, ".", color="black", markersize=4 if len(points) < 100 else 1.5)
        axis.set(title=panel["title"], xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), aspect=1)
        axis.set_axis_off()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, fontsize=10)
    return figure


def lines(panels: list[dict[str, Any]]) -> Figure:
    figure, axes = _grid(len(panels), columns=2, size=(5.6, 2.9))
    dialogue_models: list[str] = []
    for axis, panel in zip(axes, panels, strict=True):
        names = list(panel["lines"])
        # A dialogue model has the same colour in every panel.
        if panel["x"] != "n" and not any(" " in name for name in names):
            names = dialogue_models = list(dict.fromkeys(dialogue_models + names))
        for name, points in panel["lines"].items():
            colour, style = COLOURS[names.index(name) % len(COLOURS)], ".-" if len(points) < 20 else "-"
            axis.plot(*np.array(points).T, style, color=colour, linewidth=1, label=name)
            if marks := panel["marks"].get(name):
                axis.plot(*np.array(marks).T, "x", color=colour, markersize=5)
        axis.set(title=panel["title"], xlabel=panel["x"], ylabel=panel["y"])
        for letter, scale in ("x", axis.xaxis), ("y", axis.yaxis):
            if letter in panel["log"]:
                axis.set(**{f"{letter}scale": "log"})
                scale.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
        if panel["x"] == "n":
            axis.set_xticks(sorted({n for points in panel["lines"].values() for n, _ in points}))
        axis.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


DRAWERS: dict[str, Callable[[Any], Figure]] = {"memory": memory, "shapes": shapes, "lines": lines}


def _grid(count: int, columns: int, size: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    columns, rows = min(columns, count), math.ceil(count / columns)
    figure = Figure((size[0] * columns, size[1] * rows))
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]
