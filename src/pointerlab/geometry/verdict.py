"""A solution's size in the user's units, and how it stands against the exact or best known one."""

from typing import Any

import numpy as np
import shapely

from pointerlab.geometry.data.instances import Solution
from pointerlab.geometry.data.readers.instance import Instance
from pointerlab.geometry.data.scaling import copies_of, in_unit_square
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.geometry.problems.problem import without_closing_repeat
from pointerlab.geometry.problems.tours.exact import best_tour

MOST_FOR_A_REFERENCE_TOUR = 2000


def measures(problem: str, instance: Instance, solution: Solution) -> dict[str, Any]:
    """A size past the largest float is not finite."""
    if problem == "delaunay":
        return {"triangles": len(solution) // 3}
    with np.errstate(over="ignore", invalid="ignore"):
        if problem == "tsp":
            return {"length": instance.tour_length(solution)}
        return {"area": float(shapely.Polygon(instance.points[np.subtract(solution, 1)]).area)}


def comparison(problem: str, instance: Instance, solution: Solution) -> tuple[Solution, dict[str, Any]]:
    """An exact solver is used only here, after the model has answered."""
    if problem == "tsp" and not np.isfinite(measures(problem, instance, solution)["length"] * 1.0):
        raise ValueError("the tour's length is too large for a float")
    # Another problem's label can pass for a hull or a triangulation, and their exact answers are cheap.
    given = instance.label if problem == "tsp" else None
    reference, kind = (given, "given") if given else _reference(problem, instance)
    if problem != "delaunay":
        reference = without_closing_repeat(reference)
    found = {"reference": kind} | {
        f"reference_{k}": v for k, v in measures(problem, instance, reference).items()
    }
    if problem == "tsp":
        best = instance.tour_length(reference)
        return reference, found | {
            "gap": round(100 * (instance.tour_length(solution) / best - 1), 9) + 0 if best else 0.0
        }
    # A point that occurs twice may go by either of its numbers.
    first = {number: copies[0] for copies in copies_of(instance.points) for number in copies}
    truth, ours = ([first[number] for number in numbers] for numbers in (reference, solution))
    tally = PROBLEMS[problem].tally([in_unit_square(instance.points)], [truth], [ours])
    share = "covered" if problem == "hull" else "coverage"
    return reference, found | {"exact": bool(tally["right"][0]), "coverage": 100 * float(tally[share][0])}


def _reference(problem: str, instance: Instance) -> tuple[Solution, str]:
    if problem == "tsp":
        tour, proven = best_tour(instance.distances(*np.indices([len(instance.points)] * 2)))
        return (tour + 1).tolist(), "exact" if proven else "best known"
    from scipy.spatial import ConvexHull, Delaunay, QhullError

    try:
        points = in_unit_square(instance.points)
        exact = ConvexHull(points).vertices if problem == "hull" else Delaunay(points).simplices.ravel()
    except QhullError as error:
        raise ValueError("the points are too nearly on one line for an exact answer") from error
    return (exact + 1).tolist(), "exact"
