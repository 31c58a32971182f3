"""A user's labelled instances, or generated ones, as data to train on."""

import math
import re
from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.common.console import say
from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.geometry.data.files import stream_labelled
from pointerlab.geometry.data.generate import generate_sizes
from pointerlab.geometry.data.instances import END, LARGEST_TRAINED, Instances, Solution, TrainingData
from pointerlab.geometry.data.scaling import in_unit_square
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.geometry.problems.base import without_closing_repeat

GENERATED = re.compile(rf"({'|'.join(PROBLEMS)}):(\d{{1,9}})(?:-(\d{{1,9}}))?", re.IGNORECASE)
HELD_OUT, MOST_HELD_OUT = 10, 3000
MAX_GENERATED = 10**8  # Points, over all instances.


def read_own_points(
    train: str, dev: Path | None, name: str, count: int, seed: int, teacher: str
) -> TrainingData:
    """`train` is a file of the problem `name`, or says what to generate `count` of, as in hull:5-20."""
    if wanted := GENERATED.fullmatch(train):
        name, sizes = wanted[1].lower(), range(int(wanted[2]), int(wanted[3] or wanted[2]) + 1)
        problem = PROBLEMS[name].taught_by(teacher)
        largest = problem.largest_exact
        if not sizes or sizes[0] < 3 or sizes[-1] > largest:
            raise PointerlabError(f"{train}: the sizes must rise, from 3 to at most {largest:,}")
        if count * (sizes[0] + sizes[-1]) // 2 > MAX_GENERATED:
            raise PointerlabError(f"{train}: over the limit of {MAX_GENERATED:,} points; lower `instances`")
        groups = generate_sizes(problem, sizes, count, "train", seed)
        held_out = generate_sizes(problem, sizes, min(count, MOST_HELD_OUT), "dev", seed)
    else:
        name = _problem_of(Path(train)) if name == "auto" else name
        groups, held_out = _read(Path(train), name), []
        if not dev:
            groups, held_out = _split(groups, Path(train))
    held_out = _read(dev, name) if dev else held_out
    say(f"Training on {sum(map(len, groups)):,} {name} instances of {groups[0].n} to {groups[-1].n} points.")
    return TrainingData(name, groups, held_out)


def _problem_of(path: Path) -> str:
    """Only tours visit every point once, and only triangulations return to a point that is not first."""
    firsts = list(islice(stream_labelled(path, None), 200))
    cycles = [(without_closing_repeat(label), len(points)) for _, points, label in firsts]
    if any(len(set(cycle)) < len(cycle) for cycle, _ in cycles):
        return "delaunay"
    return "tsp" if all(len(cycle) == n for cycle, n in cycles) else "hull"


def _read(path: Path, name: str) -> list[Instances]:
    point_sets, labels = defaultdict(list), defaultdict(list)
    for line, points, label in stream_labelled(path, PROBLEMS[name]):
        if len(points) > LARGEST_TRAINED:
            raise InputError(path, line, f"has more than the limit of {LARGEST_TRAINED:,} points to train on")
        point_sets[len(points)].append(in_unit_square(points).astype(np.float32))
        labels[len(points)].append(PROBLEMS[name].as_label(label))
    if not labels:
        raise InputError(path, None, "holds no instance")
    return [Instances(np.stack(point_sets[n]), _padded(labels[n])) for n in sorted(labels)]


def _padded(labels: list[Solution]) -> Array:
    steps = max(map(len, labels)) + 1
    return np.array([label + [END] * (steps - len(label)) for label in labels], np.int16)


def _split(groups: list[Instances], path: Path) -> tuple[list[Instances], list[Instances]]:
    counts = [min(len(group) // HELD_OUT, math.ceil(MOST_HELD_OUT / len(groups))) for group in groups]
    if not any(counts):
        cause = f"has under {HELD_OUT} instances of any size, too few to hold some out; give --dev"
        raise InputError(path, None, cause)
    pairs = list(zip(groups, counts, strict=True))
    return (
        [Instances(group.points[count:], group.labels[count:]) for group, count in pairs],
        [Instances(group.points[:count], group.labels[:count]) for group, count in pairs if count],
    )
