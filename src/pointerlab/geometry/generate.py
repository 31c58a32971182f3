"""Seeded instances, uniform in the unit square, with their labels."""

from typing import Literal

import numpy as np

from pointerlab.arrays import Array
from pointerlab.geometry.instances import END, Instances
from pointerlab.geometry.problems.problem import Problem

Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = "train", "dev", "test"
POINTS_AT_ONCE = 1 << 16


def generate(problem: Problem, n: int, count: int, split: Split, seed: int) -> Instances:
    """Each split and each n has a random stream of its own, so no instance is in two."""
    points = np.random.default_rng([seed, SPLITS.index(split), n]).random((count, n, 2), np.float32)
    return labelled(problem, points)


def labelled(problem: Problem, points: Array) -> Instances:
    count, n, _ = points.shape
    labels = np.full((count, problem.longest_solution(n) + 1), END, np.int16)
    together = POINTS_AT_ONCE // n
    for start in range(0, count, together):
        problem.label(points[start : start + together].astype(np.float64), labels[start : start + together])
    steps = int(labels.any(0).sum()) + 1
    return Instances(points, np.ascontiguousarray(labels[:, :steps]))
