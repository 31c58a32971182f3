"""Which figures a report has, and the data of each. `drawing.py` draws them."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from pointerlab.geometry.problems import PROBLEMS
from pointerlab.reporting.cells import Cell
from pointerlab.reporting.curves import read_curve
from pointerlab.reporting.evidence import Evidence
from pointerlab.reporting.metrics import METRICS
from pointerlab.reporting.tables import LABELS

PICTURED_SIZES = {"hull": (50, 500), "delaunay": (10, 50), "tsp": (20, 50)}
"""Those of the paper's figures, which are drawn where a run has them."""
SHAPE_PARTS = "points", "truth", "prediction"
PLOTTED = "gap", "triangle_coverage", "entity_f1", "accuracy", "response_accuracy"
"""A task is plotted by the first of these that it has. Tour lengths grow with n more than systems differ."""
MEMORY_CAPTION = (
    "The memory of a model trained on SMD, for a request that we wrote. From the left: the global pointer G, "
    "then the local pointer at each word of the sketch, without G and with it. A tag is filled from its most "
    "probable slot other than the null one."
)
SHAPES_CAPTION = "The first two generated test instances of each size, not cherry-picked."
MARKS_CAPTION = "Crosses are published figures, in the colour of the same system."
LOSS_CAPTION = "The first seed of each run. Losses of different models measure different things."
DEV_CAPTION = "The first seed of each run, at each candidate checkpoint, decoded greedily."


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    caption: str
    kind: str
    """The function of `drawing.py` that draws it."""
    data: Any
    """Plain lists and dicts."""

    @property
    def file(self) -> str:
        return f"figures/{self.name}.svg"

    @property
    def stamp(self) -> str:
        """In the SVG, so that the check can detect a stale figure without importing matplotlib."""
        drawing = Path(__file__).with_name("drawing.py").read_text("utf-8")
        return f"drawn from {hashlib.sha256(json.dumps([self.data, drawing]).encode()).hexdigest()}"

    def svg(self) -> str:
        from pointerlab.reporting.drawing import svg_of

        return svg_of(self.kind, self.data, self.stamp)


def figures_of(evidence: Evidence) -> list[Figure]:
    """Those that have data."""
    sizes = list(_by_size(evidence))
    has_marks = any(marks for panel in sizes for marks in panel["marks"].values())
    figures = [
        Figure("memory", "GLMP's memory", MEMORY_CAPTION, "memory", _memory(evidence)),
        Figure("shapes", "Predicted and true shapes", SHAPES_CAPTION, "shapes", list(_shapes(evidence))),
        Figure("sizes", "Quality against n", MARKS_CAPTION if has_marks else "", "lines", sizes),
        Figure("losses", "Training loss", LOSS_CAPTION, "lines", list(_curves(evidence, "loss"))),
        Figure("dev", "Quality on dev", DEV_CAPTION, "lines", list(_curves(evidence, "dev"))),
    ]
    return [figure for figure in figures if figure.data]


def _memory(evidence: Evidence) -> dict[str, Any]:
    for model in "glmp-k3", "glmp-k1":
        run = evidence.run_of.get(Cell("smd", "test", model, "", "bleu"), "")
        if run in evidence.details:
            picture = evidence.details[run].pictures.get("test", {})
            return {name: values.tolist() for name, values in picture.items()}
    return {}


def _plotted(results: pd.DataFrame) -> str:
    metrics = list(results.metric)
    return next((metric for metric in PLOTTED if metric in metrics), str(metrics[0]))


def _problems(evidence: Evidence) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each geometry problem, its plotted metric, and its results on uniform points."""
    for (_, scorer), results in evidence.measured.groupby(["task", "scorer"]):
        if scorer in PROBLEMS:
            yield scorer, _plotted(results), results[(results.n > 0) & ~results.our_ablation]


def _shapes(evidence: Evidence) -> Iterator[dict[str, Any]]:
    """A row of panels for each problem, from the best pointer network at up to two sizes."""
    for problem, metric, results in _problems(evidence):
        pointing = results[results.model.str.startswith("ptrnet") & results.run.isin(evidence.details)]
        scores = pointing[pointing.metric == metric]
        ranked = scores.sort_values("ours", ascending=not METRICS[metric].lower_is_better, kind="stable")
        best = ranked.drop_duplicates("n", keep="last")
        best["pictured"] = best.n.isin(PICTURED_SIZES.get(problem, ()))
        for result in best.sort_values(["pictured", "n"]).tail(2).sort_values("n").itertuples():
            picture = evidence.details[result.run].pictures.get(result.split, {})
            title = f"{PROBLEMS[problem].title}, n = {result.n}, trained on {result.trained_on}"
            for index in range(len(picture) // len(SHAPE_PARTS)):
                parts = {name: picture[f"{name}{index}"].tolist() for name in SHAPE_PARTS}
                yield {"title": title, "problem": problem} | parts


def _by_size(evidence: Evidence) -> Iterator[dict[str, Any]]:
    for problem, metric, results in _problems(evidence):
        scores, lengths = results[results.metric == metric], results[results.metric == "tour_length"]
        points = scores.merge(lengths, "left", ["run", "split"], suffixes=("", "_length"))
        # The paper gives lengths, and our own gap and length give the optimal length.
        gaps = 100 * (points.paper_length * (1 + points.ours / 100) / points.ours_length - 1)
        points["paper"] = gaps.fillna(points.paper).round(4)
        systems = points.groupby(points.cell.map(_system), sort=False)
        lines = {system: _pairs(own, "n", "ours") for system, own in systems}
        marks = {system: _pairs(own, "n", "paper") for system, own in systems}
        if any(len(line) > 1 for line in lines.values()):
            title, label = PROBLEMS[problem].title, f"{METRICS[metric].label}, %"
            yield {"title": title, "x": "n", "y": label, "log": "x", "lines": lines, "marks": marks}


def _system(cell: Cell) -> str:
    if cell.trained_on in ("", str(cell.size)):
        return cell.model
    if cell.trained_on.startswith(f"{cell.size}-a"):
        return f"{cell.model}, taught by {cell.trained_on.partition('-')[2]}"
    return f"{cell.model}, on {cell.trained_on}"


def _curves(evidence: Evidence, kind: str) -> Iterator[dict[str, Any]]:
    for (task, scorer), results in evidence.measured.groupby(["task", "scorer"]):
        metric = _plotted(results)
        column, label = ("loss", "Loss") if kind == "loss" else (metric, METRICS[metric].label)
        log = "xy" if kind == "loss" else "x"
        runs = results[~results.our_ablation].drop_duplicates("run")
        lines = {
            f"{run.model} {run.trained_on}".strip(): points
            for run in runs.sort_values(["model", "trained_on", "run"]).itertuples()
            if (points := _curve(evidence, run.run, kind, column))
        }
        if lines:
            title = PROBLEMS[scorer].title if scorer in PROBLEMS else LABELS["task"].get(task, task)
            yield {"title": title, "x": "CPU seconds", "y": label, "log": log, "lines": lines, "marks": {}}


def _curve(evidence: Evidence, run: str, kind: str, column: str) -> list[list[float]]:
    """The first seed's CPU seconds, assuming equal time per step, and one column. Empty for a solver."""
    outcome, curve = evidence.outcomes[run], read_curve(getattr(evidence.plan.files(run), kind))
    curve = curve[curve.seed == outcome.seeds[0]]
    curve["seconds"] = outcome.train_seconds[0] * curve.step / curve.step.max()
    return _pairs(curve, "seconds", column) if column in curve else []


def _pairs(points: pd.DataFrame, x: str, y: str) -> list[list[float]]:
    return list(points[[x, y]].dropna().to_numpy(object).tolist())
