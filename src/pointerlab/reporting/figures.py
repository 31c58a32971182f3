"""Which figures a report has, and the data of each. `drawing.py` draws them."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pointerlab.reporting.cells import Cell, in_order, is_our_ablation
from pointerlab.reporting.evidence import Evidence
from pointerlab.reporting.metrics import METRICS
from pointerlab.reporting.tables import LABELS

SHAPES = {"hull": "Hull", "delaunay": "Delaunay", "tsp": "TSP"}
PICTURED_SIZES = {"hull": (50, 500), "delaunay": (10, 50), "tsp": (20, 50)}
MAIN_METRICS = {"hull": "accuracy", "delaunay": "triangle_coverage", "tsp": "tour_length"}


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
        """In the SVG, so that the check can tell a stale figure with no drawing library."""
        drawing = Path(__file__).with_name("drawing.py").read_text("utf-8")
        return f"drawn from {hashlib.sha256(json.dumps([self.data, drawing]).encode()).hexdigest()}"

    def svg(self) -> str:
        from pointerlab.reporting.drawing import svg_of

        return svg_of(self.kind, self.data, self.stamp)


def figures_of(evidence: Evidence) -> list[Figure]:
    figures = [
        Figure(
            "memory",
            "GLMP's memory",
            "The memory of a model trained on SMD, for a request that we wrote. From the left: the global "
            "pointer G, then the local pointer at each word of the sketch, without G and with it. A tag is "
            "filled from its likeliest slot other than the null one.",
            "memory",
            _memory(evidence),
        ),
        Figure(
            "shapes",
            "Predicted and true shapes",
            "The first two generated test instances of each size, not chosen for their looks.",
            "shapes",
            list(_shapes(evidence)),
        ),
        Figure(
            "sizes",
            "Quality against n",
            "Crosses are published figures, in the colour of the same system."
            * (evidence.plan.published != "none"),
            "lines",
            list(_by_size(evidence)),
        ),
        Figure(
            "losses",
            "Training loss",
            "The first seed of each run. Losses of different models measure different things.",
            "lines",
            list(_curves(evidence, "loss")),
        ),
        Figure(
            "dev",
            "Quality on dev",
            "The first seed of each run, at each checkpoint that competed, decoded greedily.",
            "lines",
            list(_curves(evidence, "dev")),
        ),
    ]
    return [figure for figure in figures if figure.data]


def _memory(evidence: Evidence) -> dict[str, Any]:
    for model in "glmp-k3", "glmp-k1":
        result = evidence.measured.get(Cell("smd", "test", model, "", "bleu"))
        if result and result.run in evidence.details:
            picture = evidence.details[result.run].pictures.get("test", {})
            return {name: values.tolist() for name, values in picture.items()}
    return {}


def _shapes(evidence: Evidence) -> Iterator[dict[str, Any]]:
    """A row of panels for each problem, from the best Ptr-Net at up to two sizes."""
    for problem, preferred in PICTURED_SIZES.items():
        metric, best = MAIN_METRICS[problem], {}
        results = [
            result
            for cell, result in evidence.measured.items()
            if (cell.task.removeprefix("sim-"), cell.model, cell.metric) == (problem, "ptrnet", metric)
            and result.run in evidence.details
            and cell.size
        ]
        for result in sorted(
            results, key=lambda r: float(r.value or 0), reverse=METRICS[metric].lower_is_better
        ):
            best[int(result.cell.split[1:])] = result
        for n in sorted(sorted(best, key=lambda n: (n in preferred, n))[-2:]):
            picture = evidence.details[str(best[n].run)].pictures.get(f"n{n}", {})
            for index in range(len(picture) // 3):
                parts = {
                    name: picture[f"{name}{index}"].tolist() for name in ("points", "truth", "prediction")
                }
                title = f"{SHAPES[problem]}, n = {n}, trained on {best[n].cell.trained_on}"
                yield {"title": title, "problem": problem} | parts


def _by_size(evidence: Evidence) -> Iterator[dict[str, Any]]:
    for problem, metric in MAIN_METRICS.items():
        lines: dict[str, list[tuple[float, float]]] = defaultdict(list)
        marks: dict[str, list[tuple[float, float]]] = defaultdict(list)
        for cell, result in evidence.measured.items():
            if (cell.task.removeprefix("sim-"), cell.metric) != (problem, metric):
                continue
            if not cell.size or is_our_ablation(cell.model):
                continue
            n, value, published = cell.size, float(result.value or 0), result.published
            if problem == "tsp":
                # Lengths grow with n far more than the systems differ.
                gap = float(evidence.measured.get(cell._replace(metric="gap"), result).value or 0)
                value, published = (
                    gap,
                    published and str(100 * (float(published) * (1 + gap / 100) / value - 1)),
                )
            name = _system(cell)
            lines[name].append((n, value))
            marks[name] += [(n, round(float(published), 4))] if published else []
        if any(len(points) > 1 for points in lines.values()):
            label = "Gap to the shortest tour, %" if problem == "tsp" else f"{METRICS[metric].label}, %"
            yield {"title": SHAPES[problem], "x": "n", "y": label, "log": "x", "lines": lines, "marks": marks}


def _system(cell: Cell) -> str:
    if cell.trained_on in ("", cell.split[1:]):
        return cell.model
    teacher = cell.trained_on.removeprefix(f"{cell.split[1:]}-a")
    return (
        f"{cell.model}, taught by a{teacher}"
        if teacher != cell.trained_on
        else f"{cell.model}, on {cell.trained_on}"
    )


def _curves(evidence: Evidence, kind: str) -> Iterator[dict[str, Any]]:
    by_task = defaultdict(list)
    for run, outcome in evidence.outcomes.items():
        if not is_our_ablation(outcome.model):
            place = in_order((outcome.model, outcome.trained_on), ("model", "trained_on"))
            by_task[outcome.task].append((place, run))
    for task in sorted(by_task, key=lambda task: in_order((task,), ("task",))):
        kin = task.removeprefix("sim-")
        metric = (MAIN_METRICS | {"tsp": "gap", "smd": "entity_f1"}).get(kin, "response_accuracy")
        column, label = ("loss", "Loss") if kind == "loss" else (metric, METRICS[metric].label)
        lines = {}
        for _, run in sorted(by_task[task]):
            if points := evidence.curve(run, kind, column):
                lines[f"{evidence.outcomes[run].model} {evidence.outcomes[run].trained_on}".strip()] = points
        if lines:
            title, log = LABELS["task"].get(task) or SHAPES.get(task, task), "xy" if kind == "loss" else "x"
            yield {"title": title, "x": "CPU seconds", "y": label, "log": log, "lines": lines, "marks": {}}
