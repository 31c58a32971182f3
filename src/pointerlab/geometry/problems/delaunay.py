"""The Delaunay triangulation: triangles by incentre, lexicographically, each in ascending order."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numba
import numpy as np
import shapely

from pointerlab.common.arrays import Array
from pointerlab.common.tally import UNITS, Tally, Totals
from pointerlab.geometry.data.instances import Solution
from pointerlab.geometry.data.scaling import THINNEST, as_complex, in_unit_square
from pointerlab.geometry.problems.base import Problem, Scores

if TYPE_CHECKING:
    from pointerlab.geometry.data.readers.instance import Instance


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def _triangulate(points: Array, triangles: Array) -> None:
    """An advancing front: an edge's triangle has the point on its left that sees it at the widest angle."""
    n = points.shape[1]
    closed_in = np.full((n, n), -1)
    for instance in range(len(points)):
        x, y = points[instance, :, 0], points[instance, :, 1]
        # The edge from any point to its nearest neighbour is a Delaunay edge.
        nearest = 1 + int(np.argmin((x[1:] - x[0]) ** 2 + (y[1:] - y[0]) ** 2))
        front, count = [(0, nearest), (nearest, 0)], 0
        while front and count < triangles.shape[1]:
            a, b = front.pop()
            if closed_in[a, b] == instance:
                continue
            apex, least_cotangent = -1, np.inf
            for c in range(n):
                cross = (x[a] - x[c]) * (y[b] - y[c]) - (y[a] - y[c]) * (x[b] - x[c])
                dot = (x[a] - x[c]) * (x[b] - x[c]) + (y[a] - y[c]) * (y[b] - y[c])
                if cross > 0 and dot < least_cotangent * cross:
                    apex, least_cotangent = c, dot / cross
            if apex >= 0:
                closed_in[a, b] = closed_in[b, apex] = closed_in[apex, a] = instance
                front.append((apex, b))
                front.append((a, apex))
                triangles[instance, count] = a, b, apex
                count += 1


def _triangle_set(solution: Solution) -> set[tuple[int, ...]]:
    """A last, unfinished triangle counts as a wrong one."""
    return {tuple(sorted(solution[start : start + 3])) for start in range(0, len(solution), 3)}


def _tiles_the_hull(points: Array, triangles: tuple[tuple[int, ...], ...]) -> bool:
    """Whether the triangles use every point, meet edge to edge, and leave nothing out."""
    if {point for triangle in triangles for point in triangle} != set(range(1, len(points) + 1)):
        return False
    if any(len(set(triangle)) < 3 for triangle in triangles):
        return False
    corners = np.subtract(triangles, 1)
    (ax, ay), (bx, by) = (points[corners[:, 1:]] - points[corners[:, :1]]).transpose(1, 2, 0)
    twice_areas = ax * by - ay * bx
    turned = np.where(twice_areas[:, None] > 0, corners, corners[:, ::-1]).tolist()
    edges = [(triangle[i - 1], triangle[i]) for triangle in turned for i in range(3)]
    inner = {edge[::-1] for edge in edges}
    outer = [edge for edge in edges if edge not in inner]
    hull = shapely.multipoints(points).convex_hull
    on_hull = shapely.dwithin(hull.boundary, shapely.points(points[outer].mean(1)), 1e-9)
    return bool(
        (np.abs(twice_areas) > THINNEST * np.abs([ax, ay, bx, by]).max(0)).all()
        and len(inner) == len(edges)
        and on_hull.all()
        and np.isclose(np.abs(twice_areas).sum() / 2, hull.area, 1e-7, 0)
    )


class Delaunay(Problem):
    title, answer, coverage, part_size = "Delaunay", "triangulation", "coverage", 3

    def longest_solution(self, n: int) -> int:
        return 3 * (2 * n - 5)

    def label(self, points: Array, labels: Array) -> None:
        count, n, _ = points.shape
        triangles = np.full((count, 2 * n - 5, 3), -1)
        _triangulate(points, triangles)
        triangles.sort()
        corners = np.take_along_axis(as_complex(points), triangles.reshape(count, -1), 1)
        corners = corners.reshape(triangles.shape)
        opposite = np.abs(np.roll(corners, 1, -1) - np.roll(corners, 2, -1))
        perimeter = opposite.sum(-1)
        # Complex numbers sort lexicographically, and unused rows go last.
        incentres = np.full(perimeter.shape, np.inf, complex)
        np.divide((opposite * corners).sum(-1), perimeter, out=incentres, where=perimeter > 0)
        ordered = np.take_along_axis(triangles, np.argsort(incentres)[..., None], 1)
        labels[:, : self.longest_solution(n)] = ordered.reshape(count, -1) + 1

    def tally(self, points: Sequence[Array], truths: list[Solution], predictions: list[Solution]) -> Tally:
        pairs = zip(map(_triangle_set, truths), map(_triangle_set, predictions), strict=True)
        shared, true, found = np.array([(len(a & b), len(a), len(b)) for a, b in pairs]).T
        right = (shared == true) & (shared == found)
        shares = {"coverage": shared / true, "precision": shared / np.maximum(found, 1)}
        return {UNITS: np.ones_like(right), "right": right} | shares

    def summarise(self, sums: Totals) -> Scores:
        columns = {"accuracy": "right", "triangle_coverage": "coverage", "triangle_precision": "precision"}
        return {metric: 100 * sums[column] / sums[UNITS] for metric, column in columns.items()}

    def faults(self, tally: Tally) -> Array:
        return np.asarray(2 - tally["coverage"] - tally["precision"])

    def selection_metric(self, scores: Mapping[str, float]) -> float:
        # Accuracy alone is zero throughout at large n.
        return scores["accuracy"] + scores["triangle_coverage"]

    def fault_in_label(self, label: Solution, points: Array) -> str | None:
        whole = label and all(len(set(triangle)) == 3 for triangle in _triangle_set(label))
        return None if whole else "a triangulation is one or more triples of different points"

    def best_valid(self, points: Array, outputs: list[Solution]) -> Solution | None:
        """The triangulation that most of the outputs agree on."""
        votes = Counter(tuple(sorted(_triangle_set(output))) for output in outputs)
        for triangles, _ in votes.most_common():
            if _tiles_the_hull(points, triangles):
                return [point for triangle in triangles for point in triangle]
        return None

    def size(self, instance: "Instance", solution: Solution) -> dict[str, Any]:
        return {"triangles": len(solution) // 3}

    def reference(self, instance: "Instance") -> tuple[Solution, str]:
        from scipy import spatial

        return (spatial.Delaunay(in_unit_square(instance.points)).simplices.ravel() + 1).tolist(), "exact"


PROBLEM = Delaunay()
