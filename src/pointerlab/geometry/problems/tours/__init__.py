"""Classical solvers of the TSP: they make labels, and fill the paper's columns of solvers.

Each takes cities as complex numbers (count, n), and gives the order of each tour (count, n), from city 0.
"""

from collections.abc import Callable
from functools import partial

from pointerlab.common.arrays import Array
from pointerlab.geometry.problems.tours import exact, heuristics, local_search

SOLVERS: dict[str, Callable[[Array], Array]] = {
    "optimal": exact.shortest_tours,
    "a1": partial(heuristics.each_instance, heuristics.greedy),
    "a2": partial(heuristics.each_instance, heuristics.nearest_neighbour),
    "a3": partial(heuristics.each_instance, heuristics.christofides),
    "ils": partial(heuristics.each_instance, local_search.quick_tour),
    "best-known": partial(heuristics.each_instance, local_search.best_known_tour),
}
