"""A user's labelled instances, or generated ones, as a training task."""

import math
import re
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pointerlab.common.console import say
from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.experiments.recipe import GeometryRecipe
from pointerlab.geometry.data.files import stream_labelled
from pointerlab.geometry.data.generate import SPLITS, generate
from pointerlab.geometry.data.instances import Instances
from pointerlab.geometry.data.scaling import in_unit_square
from pointerlab.geometry.models.config import LARGEST_EXACT_TSP, LARGEST_TRAINED
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.geometry.problems.problem import from_lowest, without_closing_repeat
from pointerlab.geometry.problems.tsp import Tsp

if TYPE_CHECKING:
    from pointerlab.training.session import MakeTask

GENERATED = re.compile(r"(hull|delaunay|tsp):(\d{1,9})(?:-(\d{1,9}))?", re.IGNORECASE)
HELD_OUT, MOST_HELD_OUT = 10, 3000
MOST_GENERATED_POINTS = 10**8


def geometry_task(recipe: GeometryRecipe, train: str, dev: Path | None) -> tuple["MakeTask", int]:
    """Also gives the number of instances to train on."""
    if wanted := GENERATED.fullmatch(train):
        name, sizes = wanted[1].lower(), range(int(wanted[2]), int(wanted[3] or wanted[2]) + 1)
        largest = LARGEST_EXACT_TSP if name == "tsp" else LARGEST_TRAINED
        if not sizes or sizes[0] < 3 or sizes[-1] > largest:
            raise PointerlabError(f"{train}: the sizes must rise, from 3 to at most {largest:,}")
        if recipe.instances * (sizes[0] + sizes[-1]) // 2 > MOST_GENERATED_POINTS:
            raise PointerlabError(
                f"{train}: over the limit of {MOST_GENERATED_POINTS:,} points; lower `instances`"
            )
        # Exact tours would take longer to find than `ptrnet-plus` takes to learn them.
        teacher = Tsp("ils") if (name, recipe.model.name) == ("tsp", "ptrnet-plus") else PROBLEMS[name]
        groups, held_out = (
            [generate(teacher, n, math.ceil(count / len(sizes)), split, recipe.seed) for n in sizes]
            for split, count in zip(
                SPLITS, (recipe.instances, min(recipe.instances, MOST_HELD_OUT)), strict=False
            )
        )
    else:
        name = _problem_of(Path(train)) if recipe.problem == "auto" else recipe.problem
        groups, held_out = _read(Path(train), name), []
        if not dev:
            groups, held_out = _split(groups, Path(train))
    held_out = _read(dev, name) if dev else held_out
    if recipe.model.name in ("lstm", "lstm-attn") and len({group.n for group in groups + held_out}) > 1:
        raise PointerlabError(f"{recipe.model.name} trains and is tested on one n only")
    count, span = sum(map(len, groups)), [groups[0].n, groups[-1].n]
    say(f"Training on {count:,} {name} instances of {span[0]} to {span[1]} points.")

    def make_task(device: Any) -> Any:
        from pointerlab.geometry.models import build_model
        from pointerlab.geometry.models.task import GeometryTask
        from pointerlab.inference.loading import GeometryDescription

        task = GeometryTask(
            build_model(recipe.model, name, span[0]).to(device), PROBLEMS[name], groups, held_out
        )
        return task, GeometryDescription.model_validate(
            {"model": recipe.model, "problem": name, "sizes": span}
        )

    return make_task, count


def _problem_of(path: Path) -> str:
    """Only tours visit every point once, and only triangulations return to a point that is not first."""
    firsts = list(islice(stream_labelled(path, None), 200))
    cycles = [(without_closing_repeat(label), len(points)) for _, points, label in firsts]
    if any(len(set(cycle)) < len(cycle) for cycle, _ in cycles):
        return "delaunay"
    return "tsp" if all(len(cycle) == n for cycle, n in cycles) else "hull"


def _read(path: Path, name: str) -> list[Instances]:
    by_size = defaultdict(list)
    for line, points, label in stream_labelled(path, PROBLEMS[name]):
        if len(points) > LARGEST_TRAINED:
            raise InputError(path, line, f"has more than the limit of {LARGEST_TRAINED:,} points to train on")
        if name != "delaunay":
            label = from_lowest(without_closing_repeat(label))
            label.append(label[0])
        by_size[len(points)].append((in_unit_square(points).astype(np.float32), label))
    if not by_size:
        raise InputError(path, None, "holds no instance")
    groups = []
    for n in sorted(by_size):
        point_sets, labels = zip(*by_size[n], strict=True)
        steps = max(map(len, labels)) + 1
        groups.append(
            Instances(
                np.stack(point_sets), np.array([row + [0] * (steps - len(row)) for row in labels], np.int16)
            )
        )
    return groups


def _split(groups: list[Instances], path: Path) -> tuple[list[Instances], list[Instances]]:
    counts = [min(len(group) // HELD_OUT, math.ceil(MOST_HELD_OUT / len(groups))) for group in groups]
    if not any(counts):
        raise InputError(
            path, None, f"has under {HELD_OUT} instances of any size, too few to hold some out; give --dev"
        )
    pairs = list(zip(groups, counts, strict=True))
    return (
        [Instances(group.points[count:], group.labels[count:]) for group, count in pairs],
        [Instances(group.points[:count], group.labels[:count]) for group, count in pairs if count],
    )
