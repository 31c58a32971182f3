"""The shortest tour: from city 1 and back. The paper leaves the direction open; ours is counter-clockwise."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numba
import numpy as np

from pointerlab.arrays import Array
from pointerlab.geometry.instances import END, Solution
from pointerlab.geometry.problems.problem import Problem, Scores, without_closing_repeat

if TYPE_CHECKING:
    from torch import Tensor

TABLE_CELLS = 1 << 18


@numba.njit(cache=True, fastmath=True)  # type: ignore[untyped-decorator]
def _held_karp(distances: Array, shortest: Array, tours: Array) -> None:
    """Solve several instances at once, along the last axis, where the CPU's vectors help.

    `shortest[visited, j]` is the shortest path from city 0 through the set `visited` that ends at city j + 1.
    """
    others, instances = len(distances) - 1, distances.shape[2]
    for visited in range(1, 1 << others):
        for j in range(others):
            if visited >> j & 1:
                before = visited ^ (1 << j)
                for i in range(instances):
                    shortest[visited, j, i] = 1e300 if before else distances[0, j + 1, i]
                for k in range(others):
                    if before >> k & 1:
                        for i in range(instances):
                            through = shortest[before, k, i] + distances[k + 1, j + 1, i]
                            shortest[visited, j, i] = min(shortest[visited, j, i], through)
    for i in range(instances):
        visited = (1 << others) - 1
        for step in range(1, others + 1):
            best = 1e300
            for k in range(others):
                if visited >> k & 1:
                    through = shortest[visited, k, i] + distances[k + 1, tours[i, step - 1], i]
                    if through < best:
                        best, tours[i, step] = through, k + 1
            visited ^= 1 << (tours[i, step] - 1)


def _length(points: Array, tour: Solution) -> float:
    steps = np.diff(points[np.subtract([*tour, tour[0]], 1)], axis=0)
    return float(np.hypot(*steps.T).sum())


class Tsp(Problem):
    def longest_solution(self, n: int) -> int:
        return n + 1

    def label(self, points: Array, labels: Array) -> None:
        count, n, _ = points.shape
        cities = points[..., 0] + 1j * points[..., 1]
        together = min(max(TABLE_CELLS // (n << n - 1), 1), 256)
        shortest, tours = np.empty((1 << n - 1, n - 1, together)), np.zeros((count, n + 1), np.int64)
        for start in range(0, count, together):
            block = np.ascontiguousarray(cities[start : start + together].T)
            _held_karp(np.abs(block[:, None] - block), shortest, tours[start : start + together])
        path = np.take_along_axis(cities, tours, 1)
        clockwise = (path[:, :-1].conj() * path[:, 1:]).imag.sum(1) < 0
        labels[:, : n + 1] = np.where(clockwise[:, None], tours[:, ::-1], tours) + 1

    def score(self, points: Sequence[Array], truths: list[Solution], predictions: list[Solution]) -> Scores:
        best, found = (np.array(list(map(_length, points, tours))) for tours in (truths, predictions))
        return {"tour_length": float(found.mean()), "gap": 100 * float((found / best - 1).mean())}

    def merit(self, scores: Mapping[str, float]) -> float:
        return -scores["gap"]

    def fault_in_label(self, label: Solution, points: Array) -> str | None:
        if sorted(without_closing_repeat(label)) != list(range(1, len(points) + 1)):
            return f"a tour visits each of the {len(points)} cities once"
        return None if (points != points[0]).any() else "all the cities are in one place"

    def fault_in_prediction(self, prediction: Solution, points: Array) -> str | None:
        return self.fault_in_label(prediction, points)

    def permitted(self, chosen: "Tensor", n: int) -> "Tensor":
        rows, step = chosen.shape
        allowed = chosen.new_zeros(rows, n + 1).bool()
        if 0 < step < n:
            allowed[:, 1:] = True
            return allowed.scatter_(1, chosen, False)
        allowed[:, 1 if step <= n else END] = True
        return allowed
