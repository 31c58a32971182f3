"""Which figures a report has, and the data of each. `drawing.py` draws them."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pointerlab.geometry.problems import PROBLEMS
from pointerlab.reporting.cells import Cell, in_order, is_our_ablation
from pointerlab.reporting.evidence import Evidence
from pointerlab.reporting.metrics import METRICS
from pointerlab.reporting.results import Result
from pointerlab.reporting.tables import LABELS

PICTURED_SIZES = {"hull": (50, 500), "delaunay": (10, 50), "tsp": (20, 50)}
"""Those of the paper's figures, which are drawn where a run has them."""
PLOTTED = "gap", "triangle_coverage", "entity_f1", "accuracy", "response_accuracy"
"""A task is plotted by the first of these that it has. Tour lengths grow with n more than systems differ."""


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


def _problems(evidence: Evidence) -> Iterator[tuple[str, str, list[Result]]]:
    """Each geometry problem, its plotted metric, and the results in that metric on uniform points."""
    for task in dict.fromkeys(cell.task for cell in evidence.measured):
        if (problem := evidence.scorers[task]) in PROBLEMS:
            metric = _plotted(evidence, task)
            cells = [
                cell for cell in evidence.measured if (cell.task, cell.metric) == (task, metric) and cell.size
            ]
            yield (
                problem,
                metric,
                [evidence.measured[cell] for cell in cells if not is_our_ablation(cell.model)],
            )


def _plotted(evidence: Evidence, task: str) -> str:
    metrics = [cell.metric for cell in evidence.measured if cell.task == task]
    return next((metric for metric in PLOTTED if metric in metrics), metrics[0])


def _shapes(evidence: Evidence) -> Iterator[dict[str, Any]]:
    """A row of panels for each problem, from the best pointer network at up to two sizes."""
    for problem, metric, results in _problems(evidence):
        pointing = [r for r in results if r.cell.model.startswith("ptrnet") and r.run in evidence.details]
        pointing.sort(key=lambda result: float(result.value or 0), reverse=METRICS[metric].lower_is_better)
        best = {result.cell.size or 0: result for result in pointing}
        for n in sorted(sorted(best, key=lambda n: (n in PICTURED_SIZES.get(problem, ()), n))[-2:]):
            picture = evidence.details[str(best[n].run)].pictures.get(f"n{n}", {})
            title = f"{PROBLEMS[problem].title}, n = {n}, trained on {best[n].cell.trained_on}"
            for index in range(len(picture) // 3):
                parts = {
                    name: picture[f"{name}{index}"].tolist() for name in ("points", "truth", "prediction")
                }
                yield {"title": title, "problem": problem} | parts


def _by_size(evidence: Evidence) -> Iterator[dict[str, Any]]:
    for problem, metric, results in _problems(evidence):
        lines, marks = defaultdict(list), defaultdict[str, list[Any]](list)
        for result in results:
            cell, value, published = result.cell, float(result.value or 0), result.published
            # The paper gives lengths, and our own gap says how long the shortest tours are.
            length = evidence.measured.get(cell._replace(metric="tour_length"))
            if length and length.published:
                published = str(
                    100 * (float(length.published) * (1 + value / 100) / float(length.value or 0) - 1)
                )
            lines[_system(cell)].append((cell.size, value))
            marks[_system(cell)] += [(cell.size, round(float(published), 4))] if published else []
        if any(len(points) > 1 for points in lines.values()):
            title, label = PROBLEMS[problem].title, f"{METRICS[metric].label}, %"
            yield {"title": title, "x": "n", "y": label, "log": "x", "lines": lines, "marks": marks}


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
        metric = _plotted(evidence, task)
        column, label = ("loss", "Loss") if kind == "loss" else (metric, METRICS[metric].label)
        lines = {}
        for _, run in sorted(by_task[task]):
            if points := evidence.curve(run, kind, column):
                lines[f"{evidence.outcomes[run].model} {evidence.outcomes[run].trained_on}".strip()] = points
        if lines:
            title, log = _title(evidence, task), "xy" if kind == "loss" else "x"
            yield {"title": title, "x": "CPU seconds", "y": label, "log": log, "lines": lines, "marks": {}}


def _title(evidence: Evidence, task: str) -> str:
    problem = PROBLEMS.get(evidence.scorers[task])
    return problem.title if problem else LABELS["task"].get(task, task)
