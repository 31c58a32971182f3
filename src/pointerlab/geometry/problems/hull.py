"""The convex hull: from its lowest-numbered point, counter-clockwise, and back to that point."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numba
import numpy as np
import shapely

from pointerlab.common.arrays import Array
from pointerlab.common.tally import UNITS, Tally, Totals
from pointerlab.geometry.data.instances import END, Solution
from pointerlab.geometry.data.scaling import THINNEST, as_complex, in_unit_square
from pointerlab.geometry.problems.base import Problem, Scores, from_lowest, without_closing_repeat

if TYPE_CHECKING:
    from torch import Tensor

    from pointerlab.geometry.data.readers.instance import Instance

MOST_NOT_SIMPLE = 0.01


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def _wrap(points: Array, labels: Array) -> None:
    """Gift wrapping: the next vertex is the one with no point to the right of the edge to it."""
    n = points.shape[1]
    cycle = np.empty(n, np.int64)
    for instance in range(len(points)):
        x, y = points[instance, :, 0], points[instance, :, 1]
        here = np.argmin(x)
        count = 0
        while count == 0 or (here != cycle[0] and count < n):
            cycle[count] = here
            count += 1
            ahead = (here + 1) % n
            for other in range(n):
                dx, dy = x[ahead] - x[here], y[ahead] - y[here]
                if dx * (y[other] - y[here]) - dy * (x[other] - x[here]) < 0:
                    ahead = other
            here = ahead
        lowest = np.argmin(cycle[:count])
        for step in range(count + 1):
            labels[instance, step] = cycle[(lowest + step) % count] + 1


def _same_polygon(truth: Solution, prediction: Solution) -> bool:
    if len(truth) != len(prediction) or truth[0] not in prediction:
        return False
    start = prediction.index(truth[0])
    rest = prediction[start + 1 :] + prediction[:start]
    return truth[1:] in (rest, rest[::-1])


def _polygons(points: Sequence[Array], cycles: list[Solution]) -> Array:
    """One for each cycle, and None where it has fewer than three vertices."""
    polygons = np.full(len(cycles), None)
    drawn = [i for i, cycle in enumerate(cycles) if len(set(cycle)) >= 3]
    if drawn:
        corners = np.concatenate([points[i][np.subtract(cycles[i], 1)] for i in drawn])
        owners = np.repeat(np.arange(len(drawn)), [len(cycles[i]) for i in drawn])
        polygons[drawn] = shapely.polygons(shapely.linearrings(corners, indices=owners))
    return polygons


def _corners(points: Array, cycle: Solution) -> Solution:
    """Without the vertices at which it runs straight on."""
    vertices = as_complex(points[np.subtract(cycle, 1)])
    arriving, leaving = vertices - np.roll(vertices, 1), np.roll(vertices, -1) - vertices
    turns = arriving.conj() * leaving
    straight = (turns.real > 0) & (np.abs(turns.imag) <= THINNEST * np.abs(arriving + leaving))
    return [vertex for vertex, dropped in zip(cycle, straight, strict=True) if not dropped]


class Hull(Problem):
    title, answer, coverage = "Hull", "polygon", "covered"
    authors_tests: ClassVar = {5: "ptrnet/convex_hull_5_test.txt"}

    def longest_solution(self, n: int) -> int:
        return n + 1

    def label(self, points: Array, labels: Array) -> None:
        _wrap(points, labels)

    def tally(self, points: Sequence[Array], truths: list[Solution], predictions: list[Solution]) -> Tally:
        truths, predictions = (list(map(without_closing_repeat, cycles)) for cycles in (truths, predictions))
        predicted = _polygons(points, predictions)
        simple = shapely.is_valid(predicted)
        # A polygon on the instance's own points lies inside their hull, so it covers its whole area.
        covered = np.where(simple, shapely.area(predicted) / shapely.area(_polygons(points, truths)), 0)
        right = np.array(list(map(_same_polygon, truths, predictions)))
        return {UNITS: np.ones_like(right), "right": right, "simple": simple, "covered": covered}

    def summarise(self, sums: Totals) -> Scores:
        failed = sums[UNITS] - sums["simple"] > MOST_NOT_SIMPLE * sums[UNITS]
        return {
            "accuracy": 100 * sums["right"] / sums[UNITS],
            "area": "FAIL" if failed else 100 * sums["covered"] / sums["simple"],
            "simple_polygons": 100 * sums["simple"] / sums[UNITS],
        }

    def faults(self, tally: Tally) -> Array:
        return np.where(tally["right"], 0, 2 - tally["covered"])

    def selection_metric(self, scores: Mapping[str, float]) -> float:
        return scores["accuracy"]

    def fault_in_label(self, label: Solution, points: Array) -> str | None:
        cycle = without_closing_repeat(label)
        if not len(set(cycle)) == len(cycle) >= 3:
            return "a hull has three or more points, each once"
        corners = points[np.subtract(cycle, 1)] - points[cycle[0] - 1]
        twice_area = corners[:-1, 0] @ corners[1:, 1] - corners[:-1, 1] @ corners[1:, 0]
        return None if twice_area else "the hull has no area"

    def permitted_if_valid(self, chosen: "Tensor", n: int) -> "Tensor":
        """No point twice but the first, which closes a polygon of three or more, and only then the end."""
        rows, step = chosen.shape
        allowed = chosen.new_ones(rows, n + 1).bool().scatter_(1, chosen, False)
        allowed[:, END] = False
        if step >= 3:
            allowed.scatter_(1, chosen[:, :1], True)
            closed = chosen[:, -1] == chosen[:, 0]
            allowed[closed], allowed[:, END] = False, closed
        return allowed

    def best_valid(self, points: Array, outputs: list[Solution]) -> Solution | None:
        """The simple polygon of the largest area."""
        cycles = [_corners(points, without_closing_repeat(output)) for output in outputs]
        polygons = _polygons([points] * len(cycles), cycles)
        areas = np.where(shapely.is_valid(polygons), shapely.area(polygons), 0).round(13)
        for index in sorted(np.flatnonzero(areas), key=lambda index: (-areas[index], len(cycles[index]))):
            # Rounding can lift a corner off an edge that it touches in the user's units.
            if shapely.minimum_clearance(polygons[index]) > THINNEST:
                return from_lowest(cycles[index][:: 1 if shapely.is_ccw(polygons[index].exterior) else -1])
        return None

    def size(self, instance: "Instance", solution: Solution) -> dict[str, Any]:
        return {"area": float(shapely.Polygon(instance.points[np.subtract(solution, 1)]).area)}

    def reference(self, instance: "Instance") -> tuple[Solution, str]:
        from scipy.spatial import ConvexHull

        return (ConvexHull(in_unit_square(instance.points)).vertices + 1).tolist(), "exact"


PROBLEM = Hull()
