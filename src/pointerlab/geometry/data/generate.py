"""Seeded instances in the unit square, with their labels."""

import math
from typing import Literal

import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.geometry.data.instances import END, Instances
from pointerlab.geometry.data.scaling import in_unit_square
from pointerlab.geometry.problems.base import Problem

Shape = Literal["gaussian", "clustered", "stretched"]
Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = "train", "dev", "test"
POINTS_AT_ONCE = 1 << 16
CLUSTERS, CLUSTER_SPREAD, STRETCH = 5, 0.04, 20


def generate(
    problem: Problem,
    n: int,
    count: int,
    split: Split,
    seed: int,
    shape: Shape | None = None,
    varied: float = 0,
) -> Instances:
    """Uniform, but for a named `shape`, or a share that is `varied`.

    Each split, n and shape has a random stream of its own, so no instance is in two.
    """
    random = np.random.default_rng([seed, SPLITS.index(split), n, *(shape or "").encode()])
    if shape:
        shaped = [in_unit_square(_shaped(shape, n, random)) for _ in range(count)]
        return labelled(problem, np.array(shaped, np.float32))
    points = random.random((count, n, 2), np.float32)
    for instance in points[: round(varied * count)]:
        clusters = _clustered(n, random, int(random.integers(2, 9)), 0.01 * 20 ** random.random())
        unstretched = clusters if random.random() < 0.5 else instance
        instance[:] = in_unit_square(_stretched(unstretched, random, 40 ** random.random() ** 2))
    return labelled(problem, points)


def generate_sizes(
    problem: Problem, sizes: range, count: int, split: Split, seed: int, varied: float = 0
) -> list[Instances]:
    """About `count` instances in all, with as many of each size."""
    return [generate(problem, n, math.ceil(count / len(sizes)), split, seed, varied=varied) for n in sizes]


def _shaped(shape: Shape, n: int, random: np.random.Generator) -> Array:
    if shape == "gaussian":
        return random.normal(size=(n, 2))
    if shape == "clustered":
        return _clustered(n, random, CLUSTERS, CLUSTER_SPREAD)
    return _stretched(random.random((n, 2)), random, STRETCH)


def _clustered(n: int, random: np.random.Generator, clusters: int, spread: float) -> Array:
    return random.normal(random.choice(random.random((clusters, 2)), n), spread)


def _stretched(points: Array, random: np.random.Generator, times: float) -> Array:
    turn = np.linalg.qr(random.normal(size=(2, 2)))[0]
    return np.asarray(points * [times, 1] @ turn)


def labelled(problem: Problem, points: Array) -> Instances:
    count, n, _ = points.shape
    labels = np.full((count, problem.longest_solution(n) + 1), END, np.int16)
    together = POINTS_AT_ONCE // n
    for start in range(0, count, together):
        problem.label(points[start : start + together].astype(np.float64), labels[start : start + together])
    steps = int(labels.any(0).sum()) + 1
    return Instances(points, np.ascontiguousarray(labels[:, :steps]))
