"""Classical solvers of the TSP: they make labels, and fill the paper's columns of solvers.

Each takes cities as complex numbers (count, n), and gives the order of each tour (count, n), from city 0.
"""

from collections.abc import Callable

from pointerlab.common.arrays import Array
from pointerlab.geometry.problems.tours.exact import shortest_tours
from pointerlab.geometry.problems.tours.heuristics import (
    christofides_tours,
    greedy_tours,
    nearest_neighbour_tours,
)
from pointerlab.geometry.problems.tours.local_search import best_known_tours, quick_tours

SOLVERS: dict[str, Callable[[Array], Array]] = {
    "optimal": shortest_tours,
    "a1": greedy_tours,
    "a2": nearest_neighbour_tours,
    "a3": christofides_tours,
    "ils": quick_tours,
    "best-known": best_known_tours,
}
