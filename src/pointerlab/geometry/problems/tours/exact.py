"""Shortest tours: by dynamic programming for a few cities, and by branch and bound for more."""

import numba
import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.geometry.problems.tours.heuristics import each_instance
from pointerlab.geometry.problems.tours.local_search import kicked_tour

MOST_FOR_A_TABLE = 12
MOST_FOR_A_PROOF = 120
TABLE_CELLS = 1 << 18
NO_LIMIT, PAIRS_TO_SPEND = 1 << 62, 1 << 26
FREE, REQUIRED, FORBIDDEN = 0, -1, 1
"""An edge's state. Times a large cost, it also steers a tree towards the edge or away."""


def shortest_tours(cities: Array) -> Array:
    count, n = cities.shape
    if n > MOST_FOR_A_TABLE:
        return each_instance(lambda distances: _branch_and_bound(distances, NO_LIMIT)[0], cities)
    together = min(max(TABLE_CELLS // (n << n - 1), 1), 256)
    shortest, tours = np.empty((1 << n - 1, n - 1, together)), np.zeros((count, n), np.int64)
    for start in range(0, count, together):
        block = np.ascontiguousarray(cities[start : start + together].T)
        _held_karp(np.abs(block[:, None] - block), shortest, tours[start : start + together])
    return tours


def best_tour(distances: Array) -> tuple[Array, bool]:
    """The best that some seconds of search find, and whether it is proven shortest."""
    n = len(distances)
    if n < 4:
        return np.arange(n), True
    nodes = PAIRS_TO_SPEND // n**2 if n <= MOST_FOR_A_PROOF else 0
    return _branch_and_bound(np.ascontiguousarray(distances, np.float64), nodes)  # type: ignore[no-any-return]


@numba.njit(cache=True, fastmath=True)  # type: ignore[untyped-decorator]
def _held_karp(distances: Array, shortest: Array, tours: Array) -> None:
    """Solve several instances at once, along the last axis, so that the loops vectorise.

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


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def _branch_and_bound(distances: Array, nodes: int) -> tuple[Array, bool]:
    """Improve a tour until Held and Karp's bound shows that none is shorter, or the nodes run out."""
    n = len(distances)
    # A shorter tour to begin with prunes far more.
    tour, shortest = kicked_tour(distances, min(n**3 // 300, 8 * PAIRS_TO_SPEND // n))
    stack, cooling = [(np.zeros((n, n), np.int8), np.zeros(n))], 1 - 1 / n
    while len(stack) > 0 and nodes > 0:
        (states, penalties), nodes = stack.pop(), nodes - 1
        bound, edges, usage = _ascend(distances, states, penalties, shortest, cooling)
        cooling = 0.9
        if bound >= shortest * (1 - 1e-10):
            continue
        if np.bincount(edges.ravel()).max() == 2:
            tour, shortest = _as_tour(edges), bound
            continue
        # Branch on a long edge that only some of the 1-trees use.
        doubt = distances * (np.minimum(usage, 1 - usage) + 1e-9) - (states != FREE) * shortest
        a, b = divmod(np.argmax(np.triu(doubt + shortest, 1)), n)
        for state in FORBIDDEN, REQUIRED:
            child = states.copy()
            _settle(child, a, b, state)
            stack.append((child, penalties.copy()))
    return tour, len(stack) == 0


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def _settle(states: Array, a: int, b: int, state: int) -> None:
    states[a, b] = states[b, a] = state
    for city in a, b:
        if (states[city] == REQUIRED).sum() == 2:
            for other in np.flatnonzero(states[city] == FREE):
                states[city, other] = states[other, city] = FORBIDDEN


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def _ascend(
    distances: Array, states: Array, penalties: Array, shortest: float, cooling: float
) -> tuple[float, Array, Array]:
    """Move the penalties to raise the bound. Gives it, its 1-tree, and the share of trees with each edge."""
    n = len(distances)
    costs, usage = distances + 100 * shortest * states, np.zeros((n, n))
    best, best_edges, trees, rate = -np.inf, np.empty((n, 2), np.int64), 0, 4.0
    edges, surplus, trial, direction = best_edges.copy(), np.zeros(n), penalties.copy(), np.zeros(n)
    while rate > 0.1:
        _one_tree(costs, trial, edges)
        bound, surplus[:], trees = -2 * trial.sum(), -2, trees + 1
        for a, b in edges:
            bound += np.inf if states[a, b] == FORBIDDEN else distances[a, b] + trial[a] + trial[b]
            surplus[a], surplus[b] = surplus[a] + 1, surplus[b] + 1
            usage[min(a, b), max(a, b)] += 1
        excess = (surplus**2).sum()
        if bound > best or not excess:
            best, best_edges[:], penalties[:] = bound, edges, trial
        if not excess or bound >= shortest * (1 - 1e-10):
            break
        for city in range(n):
            direction[city] = 0.6 * surplus[city] + 0.4 * direction[city]
            trial[city] += rate * (shortest - bound) / excess * direction[city]
        rate *= cooling
    return best, best_edges, usage / trees


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def _one_tree(costs: Array, penalties: Array, edges: Array) -> None:
    """The cheapest tree on all cities but the last, by Prim, and the last city's two cheapest edges."""
    last = len(costs) - 1
    outside, parents, reach = np.arange(1, last), np.zeros(last, np.int64), np.full(last, np.inf)
    city = 0
    for left in range(last - 1, 0, -1):
        nearest, least, row, own = 0, np.inf, costs[city], penalties[city]
        for i in range(left):
            other = np.uint64(outside[i])
            cost = row[other] + own + penalties[other]
            parents[i], reach[i] = city if cost < reach[i] else parents[i], min(cost, reach[i])
            nearest, least = i if reach[i] < least else nearest, min(reach[i], least)
        city = outside[nearest]
        edges[left + 1, 0], edges[left + 1, 1] = city, parents[nearest]
        outside[nearest] = outside[left - 1]
        parents[nearest] = parents[left - 1]
        reach[nearest] = reach[left - 1]
    reach = costs[last, :last] + penalties[:last]
    for i in range(2):
        edges[i, 0], edges[i, 1] = last, np.argmin(reach)
        reach[edges[i, 1]] = np.inf


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def _as_tour(edges: Array) -> Array:
    sum_of_neighbours, tour = np.zeros(len(edges), np.int64), np.empty(len(edges), np.int64)
    for a, b in edges:
        sum_of_neighbours[a] += b
        sum_of_neighbours[b] += a
    tour[:2] = edges[0]
    for i in range(2, len(tour)):
        tour[i] = sum_of_neighbours[tour[i - 1]] - tour[i - 2]
    return tour
