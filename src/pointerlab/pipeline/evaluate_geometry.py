"""A geometry run: its model, its training task and its tests."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch

from pointerlab.common.arrays import Array
from pointerlab.geometry.data.files import read_labelled
from pointerlab.geometry.data.generate import generate
from pointerlab.geometry.data.instances import Solution, load_instances
from pointerlab.geometry.data.readers.tsplib import read_tour, read_tsplib
from pointerlab.geometry.data.scaling import in_unit_square
from pointerlab.geometry.models import build_model
from pointerlab.geometry.models.config import LARGEST_EXACT_TSP, BeamConfig
from pointerlab.geometry.models.task import GeometryTask
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.geometry.problems.problem import Problem
from pointerlab.geometry.problems.tsp import tally_lengths
from pointerlab.inference.loading import GeometryDescription, load_solver
from pointerlab.pipeline.evaluation import WORST_CASES, SplitResult
from pointerlab.pipeline.params import GeometryRun, PointData

PICTURED = 2

Solve = Callable[[Array], list[Solution]]


@dataclass(frozen=True)
class GeometryExperiment:
    run: GeometryRun
    data: PointData
    folder: Path

    @property
    def trained_on(self) -> str:
        return self.data.trained_on

    def task(self, device: torch.device) -> tuple[GeometryTask, GeometryDescription]:
        """A new model in its task, and the description to save it with."""
        data, model = self.data, build_model(self.run.model, self.data.problem, self.data.n).to(device)
        train, dev = (load_instances(self.folder / f"{split}.safetensors") for split in ("train", "dev"))
        sizes = [data.sizes[0], data.sizes[-1]]
        description = GeometryDescription(model=self.run.model, problem=data.problem, sizes=sizes)
        return GeometryTask(model, PROBLEMS[data.problem], train, dev), description

    def evaluate(self, model_folder: Path, device: torch.device) -> dict[str, SplitResult]:
        model, problem = load_solver(model_folder, device).model, PROBLEMS[self.data.problem]
        solve = partial(model.solve, problem, decoding=self.run.decoding)
        greedily = partial(model.solve, problem, decoding=BeamConfig(beam=1))
        splits = {
            name: test_split(problem, solve, self.folder / f"{name}.txt")
            for name in self.data.generated_tests
        }
        splits |= {name: _test_tsplib(solve, self.folder / f"{name}.tsp") for name in self.data.tsplib}
        for n in self.data.tested_sizes:
            if "greedy" in self.run.further_tests:
                splits[f"greedy{n}"] = test_split(problem, greedily, self.folder / f"n{n}.txt")
            if self.data.problem == "tsp" and n > LARGEST_EXACT_TSP:
                continue
            # Not chosen for their looks, and never from the authors' files, which may not be committed.
            shown = generate(problem, n, PICTURED, "test", self.data.seed)
            for index, solutions in enumerate(zip(shown.solutions, solve(shown.points), strict=True)):
                parts = zip(("points", "truth", "prediction"), (shown.points[index], *solutions), strict=True)
                splits[f"n{n}"].picture.update({f"{name}{index}": np.array(values) for name, values in parts})
        return splits


def test_split(problem: Problem, solve: Solve, gold: Path) -> SplitResult:
    points, truths = read_labelled(gold, problem)
    solutions = solve(np.stack(points))
    tally = problem.tally(points, truths, solutions)
    faults = problem.faults(tally)
    worst = [
        {"line": i + 1, "points": points[i].round(4).tolist(), "truth": truths[i], "prediction": solutions[i]}
        for i in np.argsort(-faults, kind="stable")[:WORST_CASES].tolist()
        if faults[i] > 0
    ]
    return SplitResult(tally, {"": list(map(problem.text, solutions))}, worst)


def _test_tsplib(solve: Solve, path: Path) -> SplitResult:
    """By the file's own distances."""
    instance = read_tsplib(path)
    [tour], shortest = (
        solve(in_unit_square(instance.points)[None]),
        read_tour(path.with_suffix(".opt.tour"), instance),
    )
    best, found = (np.array([instance.tour_length(cities)], float) for cities in (shortest, tour))
    return SplitResult(tally_lengths(best, found), {"": [PROBLEMS["tsp"].text(tour)]}, [])
