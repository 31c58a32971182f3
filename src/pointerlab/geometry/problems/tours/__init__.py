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
    # A quick search labels training data. A long one is the reference where a proof would take too long.
    "ils": partial(heuristics.each_instance, partial(local_search.searched_tour, kicks_a_city=2)),
    "best-known": partial(heuristics.each_instance, partial(local_search.searched_tour, kicks_a_city=100)),
}
