"""Solving users' instances, at any scale, with a trained model. Solutions are valid but may be inexact."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from pointerlab.common.arrays import Array
from pointerlab.common.errors import PointerlabError
from pointerlab.geometry.data.instances import Solution
from pointerlab.geometry.data.readers.instance import MAX_POINTS
from pointerlab.geometry.data.scaling import copies_of, in_unit_square
from pointerlab.geometry.models.base import GeometryModel
from pointerlab.geometry.models.folder import GeometryDescription
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.kernels.dispatch import plain_operations

MAX_BEAM = 1024
FEW_PAIRS = 1 << 22
"""Below this much work, plain torch finishes before the custom kernels would have compiled."""


class NoSolution(PointerlabError):
    """The instance has no solution, or the model gave no valid one."""


class Solver:
    def __init__(self, model: GeometryModel, description: GeometryDescription) -> None:
        self.model, self.serves_any_n = model, description.model.serves_any_n
        self.trained_on = range(description.sizes[0], description.sizes[1] + 1)
        self.problem_name, self.problem = description.problem, PROBLEMS[description.problem]

    def solve(self, points: ArrayLike, beam: int | None = None) -> Solution:
        """Point numbers from 1: a polygon or a tour with no closing repeat, or triangles end to end."""
        [solution] = self.solve_all([points], beam)
        if isinstance(solution, NoSolution):
            raise solution
        return solution

    def solve_all(
        self, instances: Sequence[ArrayLike], beam: int | None = None
    ) -> list[Solution | NoSolution]:
        if beam is not None and not 1 <= beam <= MAX_BEAM:
            raise PointerlabError(f"a beam has 1 to {MAX_BEAM} hypotheses, not {beam}")
        distinct, copies = [], []
        for points in map(_checked, instances):
            copies.append(copies_of(points))
            distinct.append(in_unit_square(points[[numbers[0] - 1 for numbers in copies[-1]]]))
        answers: dict[int, Solution | NoSolution] = {}
        by_size = defaultdict(list)
        for index, points in enumerate(distinct):
            try:
                if forced := self.problem.forced(points):
                    answers[index] = forced
                else:
                    by_size[len(points)].append(index)
            except ValueError as error:
                answers[index] = NoSolution(str(error))
        with plain_operations(sum(64 * n * n * len(members) for n, members in by_size.items()) < FEW_PAIRS):
            for members in by_size.values():
                points = np.stack([distinct[index] for index in members])
                answers.update(zip(members, self._search(points, beam), strict=True))
        return [
            answer if isinstance(answer, NoSolution) else self.problem.with_repeats(answer, copies[index])
            for index, answer in sorted(answers.items())
        ]

    def _search(self, points: Array, beam: int | None) -> Iterator[Solution | NoSolution]:
        count, n, _ = points.shape
        if not self.serves_any_n and n not in self.trained_on:
            yield from [NoSolution(f"this model serves {self.trained_on[0]} points only, not {n}")] * count
            return
        for instance, outputs in zip(points, self.model.attempts(self.problem, points, beam), strict=True):
            best = self.problem.best_valid(instance, outputs)
            yield best or NoSolution(f"the model gave no valid {self.problem.answer}{self.model.advice}")


def _checked(instance: ArrayLike) -> Array:
    try:
        points = np.asarray(instance, np.float64)
    except (TypeError, ValueError) as error:
        raise PointerlabError(f"an instance is an array of numbers: {error}") from error
    if points.ndim != 2 or points.shape[1] != 2 or not 1 <= len(points) <= MAX_POINTS:
        raise PointerlabError(f"an instance is (n, 2) with n from 1 to {MAX_POINTS:,}, not {points.shape}")
    if not np.isfinite(points).all():
        raise PointerlabError("a coordinate is NaN or infinite")
    return points
