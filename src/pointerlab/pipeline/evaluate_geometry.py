"""The tests of a geometry model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch

from pointerlab.common.arrays import Array
from pointerlab.common.datasets import MANIFEST
from pointerlab.common.files import read_json
from pointerlab.common.tally import UNITS, totals
from pointerlab.geometry.data.files import read_labelled
from pointerlab.geometry.data.instances import Solution, load_instances, read_training_data
from pointerlab.geometry.data.scaling import in_unit_square
from pointerlab.geometry.models.base import GeometryModel
from pointerlab.geometry.models.config import BeamConfig
from pointerlab.geometry.models.folder import GeometryDescription
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.geometry.problems.base import Problem, Scores
from pointerlab.pipeline.job import Job
from pointerlab.pipeline.params import GeometryRun
from pointerlab.pipeline.split_result import WORST_CASES, DevSample, SplitResult
from pointerlab.training.weights import load_model

SAMPLED_INSTANCES = 16

Solve = Callable[[Array], list[Solution]]


def evaluate(job: Job, device: torch.device) -> dict[str, SplitResult]:
    run, folder, manifest = job.settings, job.data_folder, read_json(job.data_folder / MANIFEST)
    assert isinstance(run, GeometryRun)
    model, _ = load_model(job.folder("models"), GeometryDescription, GeometryDescription.build, device)
    problem = PROBLEMS[manifest["problem"]]
    solve = partial(model.solve, problem, decoding=run.decoding)
    results = {name: test_split(problem, solve, folder / f"{name}.txt") for name in manifest["tests"]}
    results |= {name: _test_tsplib(problem, solve, folder / f"{name}.tsp") for name in manifest["tsplib"]}
    if "greedy" in run.further_tests:
        greedily = partial(model.solve, problem, decoding=BeamConfig(beam=1))
        for n in manifest["sizes"]:
            results[f"greedy{n}"] = test_split(problem, greedily, folder / f"n{n}.txt")
    for shown in load_instances(folder / "pictured.safetensors"):
        for index, parts in enumerate(zip(shown.points, shown.solutions, solve(shown.points), strict=True)):
            for name, values in zip(("points", "truth", "prediction"), parts, strict=True):
                results[f"n{shown.n}"].picture[f"{name}{index}"] = np.array(values)
    return results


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
    lines = list(map(problem.text, solutions))
    return SplitResult(tally, problem.summarise(totals(tally)), {"": lines}, worst, {})


def _test_tsplib(problem: Problem, solve: Solve, path: Path) -> SplitResult:
    from pointerlab.geometry.data.readers.tsplib import read_tour, read_tsplib

    instance = read_tsplib(path)
    [tour] = solve(in_unit_square(instance.points)[None])
    optimal = read_tour(path.with_suffix(".opt.tour"), instance)
    best, found = instance.tour_length(optimal), instance.tour_length(tour)
    tally = {UNITS: np.ones(1, bool), "length": np.array([found], float), "gap": np.array([found / best - 1])}
    return SplitResult(tally, problem.summarise(totals(tally)), {"": [problem.text(tour)]}, [], {})


def dev_sample(model: GeometryModel, run: GeometryRun, folder: Path) -> DevSample:
    return solved_sample(folder, lambda problem, points: model.solve(problem, points, run.decoding))


def solved_sample(folder: Path, solve: Callable[[Problem, Array], list[Solution]]) -> DevSample:
    name, _, dev = read_training_data(folder)
    problem, chosen = PROBLEMS[name], dev[:: max(len(dev) // SAMPLED_INSTANCES, 1)]
    each = max(SAMPLED_INSTANCES // len(chosen), 1)
    points = [instance for group in chosen for instance in group.points[:each]]
    truths = [truth for group in chosen for truth in group.solutions[:each]]
    found = [solution for group in chosen for solution in solve(problem, group.points[:each])]

    def score(lines: list[str]) -> Scores:
        return problem.score(points, truths, [list(map(int, line.split())) for line in lines])

    gold, predictions = ([" ".join(map(str, solution)) for solution in part] for part in (truths, found))
    return DevSample(gold, predictions, score)
