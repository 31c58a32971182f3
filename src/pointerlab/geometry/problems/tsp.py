"""The shortest tour: from city 1 and back. The paper leaves the direction open; ours is counter-clockwise."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.common.tally import UNITS, Tally, Totals
from pointerlab.geometry.data.instances import END, Solution
from pointerlab.geometry.data.scaling import as_complex, on_one_line
from pointerlab.geometry.problems.base import Problem, Scores, from_lowest, without_closing_repeat

if TYPE_CHECKING:
    from torch import Tensor

    from pointerlab.geometry.data.readers.instance import Instance


def _length(points: Array, tour: Solution) -> float:
    steps = np.diff(points[np.subtract([*tour, tour[0]], 1)], axis=0)
    return float(np.hypot(*steps.T).sum())


def _counter_clockwise(cities: Array, tours: Array) -> Array:
    """Closed tours (instances, n + 1), numbered from 0."""
    path = np.take_along_axis(cities, tours, 1)
    clockwise = (path[:, :-1].conj() * path[:, 1:]).imag.sum(1) < 0
    return np.where(clockwise[:, None], tours[:, ::-1], tours)


class Tsp(Problem):
    title, answer, is_tour = "TSP", "tour", True
    teachers, largest_exact = ("optimal", "a1", "a2", "a3", "ils"), 60
    authors_tests: ClassVar = {5: "ptrnet/tsp5_test.txt", 10: "ptrnet/tsp_10_test_exact.txt"}

    def longest_solution(self, n: int) -> int:
        return n + 1

    def label(self, points: Array, labels: Array) -> None:
        from pointerlab.geometry.problems.tours import SOLVERS

        cities = as_complex(points)
        tours = np.pad(SOLVERS[self.solver](cities), ((0, 0), (0, 1)))
        labels[:, : tours.shape[1]] = _counter_clockwise(cities, tours) + 1

    def tally(self, points: Sequence[Array], truths: list[Solution], predictions: list[Solution]) -> Tally:
        best, found = (np.array(list(map(_length, points, tours))) for tours in (truths, predictions))
        return {UNITS: np.ones(len(best), bool), "length": found, "gap": found / best - 1}

    def summarise(self, sums: Totals) -> Scores:
        return {"tour_length": sums["length"] / sums[UNITS], "gap": 100 * sums["gap"] / sums[UNITS]}

    def faults(self, tally: Tally) -> Array:
        return tally["gap"].round(9)

    def selection_metric(self, scores: Mapping[str, float]) -> float:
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

    def forced(self, points: Array) -> Solution | None:
        if len(points) > 3 and not on_one_line(points):
            return None
        return from_lowest((points[:, np.ptp(points, axis=0).argmax()].argsort() + 1).tolist())

    def best_valid(self, points: Array, outputs: list[Solution]) -> Solution | None:
        valid = [tour for tour in outputs if not self.fault_in_label(tour, points)]
        if not valid:
            return None
        best = without_closing_repeat(min(valid, key=lambda tour: _length(points, tour)))
        [tour] = _counter_clockwise(as_complex(points)[None], np.array([[*best, best[0]]]) - 1)
        return [int(city) + 1 for city in tour[:-1]]

    def with_repeats(self, solution: Solution, copies: list[list[int]]) -> Solution:
        return [number for city in solution for number in copies[city - 1]]

    def size(self, instance: "Instance", solution: Solution) -> dict[str, Any]:
        return {"length": instance.tour_length(solution)}

    def reference(self, instance: "Instance") -> tuple[Solution, str]:
        from pointerlab.geometry.problems.tours.exact import best_tour

        if instance.label:
            return without_closing_repeat(instance.label), "given"
        tour, proven = best_tour(instance.distances(*np.indices([len(instance.points)] * 2)))
        return (tour + 1).tolist(), "exact" if proven else "best known"

    def standing(self, instance: "Instance", solution: Solution, reference: Solution) -> dict[str, Any]:
        best = instance.tour_length(reference)
        return {"gap": round(100 * (instance.tour_length(solution) / best - 1), 9) + 0 if best else 0.0}


PROBLEM = Tsp()
