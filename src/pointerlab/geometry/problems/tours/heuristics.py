"""Substitutes for the paper's A1, A2 and A3, which were programs found on the web."""

from collections.abc import Callable

import numba
import numpy as np

from pointerlab.common.arrays import Array

CHRISTOFIDES_STARTS = 10


def each_instance(solve: Callable[[Array], Array], cities: Array) -> Array:
    """`solve` goes from one instance's distances to a tour that starts anywhere."""
    tours = np.array([solve(_distances(instance)) for instance in cities])
    from_city_0 = tours.argmin(1)[:, None] + np.arange(tours.shape[1])
    return np.take_along_axis(tours, from_city_0 % tours.shape[1], 1)


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def _distances(cities: Array) -> Array:
    x, y = cities.real.copy(), cities.imag.copy()
    return np.asarray(np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2))


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def two_opt(distances: Array, tour: Array, closed: bool) -> float:
    """Reverse stretches of `tour` while that shortens it, and give its length."""
    n, improved = len(tour), True
    while improved:
        improved = False
        for i in range(n - 2):
            a, b = tour[i], tour[i + 1]
            for j in range(i + 2, n if closed else n - 1):
                c, d = tour[j], tour[j + 1 if j + 1 < n else 0]
                if distances[a, c] + distances[b, d] < (distances[a, b] + distances[c, d]) * (1 - 1e-12):
                    for k in range((j - i) // 2):
                        tour[i + 1 + k], tour[j - k] = tour[j - k], tour[i + 1 + k]
                    b, improved = c, True
    length = 0.0
    for i in range(n):
        length += distances[tour[i - 1], tour[i]]
    return length


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def _pairs_by_distance(distances: Array, cities: Array) -> Array:
    pairs, lengths = np.empty((len(cities) ** 2 // 2, 2), np.int64), np.empty(len(cities) ** 2 // 2)
    count = 0
    for i in range(len(cities)):
        for j in range(i):
            pairs[count, 0], pairs[count, 1] = cities[i], cities[j]
            lengths[count] = distances[cities[i], cities[j]]
            count += 1
    return pairs[np.argsort(lengths[:count], kind="mergesort")]


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def _walk(edges: Array, start: int) -> Array:
    """An Euler walk by Hierholzer's algorithm, with repeated cities skipped."""
    n = len(edges)
    unused, stack, seen = edges.copy(), [start], np.zeros(n, np.bool_)
    tour, count = np.empty(n, np.int64), 0
    while stack:
        here, other = stack[-1], 0
        while other < n and not unused[here, other]:
            other += 1
        if other < n:
            unused[here, other] -= 1
            unused[other, here] -= 1
            stack.append(other)
        else:
            stack.pop()
            if not seen[here]:
                seen[here], tour[count] = True, here
                count += 1
    return tour


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def greedy(distances: Array) -> Array:
    """A1: a path of the shortest edges that fit, 2-opt between its ends, and then the edge that closes it."""
    n = len(distances)
    edges, degrees, other_end = np.zeros((n, n), np.int8), np.zeros(n, np.int64), np.arange(n)
    for a, b in _pairs_by_distance(distances, np.arange(n)):
        if degrees[a] < 2 and degrees[b] < 2 and other_end[a] != b:
            edges[a, b] = edges[b, a] = 1
            degrees[a], degrees[b] = degrees[a] + 1, degrees[b] + 1
            first, last = other_end[a], other_end[b]
            other_end[first], other_end[last] = last, first
    path: Array = _walk(edges, np.argmin(degrees))
    two_opt(distances, path, False)
    return path


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def nearest_neighbour(distances: Array) -> Array:
    """A2: the nearest-neighbour tour from each city, each after 2-opt, and of those the shortest."""
    n = len(distances)
    best, shortest = np.arange(n), np.inf
    for start in range(n):
        tour = (np.arange(n) + start) % n
        for i in range(1, n):
            nearest = i
            for j in range(i + 1, n):
                if distances[tour[i - 1], tour[j]] < distances[tour[i - 1], tour[nearest]]:
                    nearest = j
            tour[i], tour[nearest] = tour[nearest], tour[i]
        length = two_opt(distances, tour, True)
        if length < shortest:
            best, shortest = tour, length
    return best


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def christofides(distances: Array) -> Array:
    """A3: Christofides with a greedy matching, from ten cities, each after 2-opt; of those the shortest."""
    n = len(distances)
    edges = np.zeros((n, n), np.int8)
    outside, parents, reach = np.arange(1, n), np.zeros(n, np.int64), distances[0].copy()
    for left in range(n - 1, 0, -1):  # Prim's tree.
        nearest = 0
        for i in range(left):
            if reach[outside[i]] < reach[outside[nearest]]:
                nearest = i
        city, outside[nearest] = outside[nearest], outside[left - 1]
        edges[city, parents[city]] = edges[parents[city], city] = 1
        for other in outside[: left - 1]:
            if distances[city, other] < reach[other]:
                reach[other], parents[other] = distances[city, other], city
    odd = edges.sum(1) % 2 == 1
    for a, b in _pairs_by_distance(distances, np.flatnonzero(odd)):
        if odd[a] and odd[b]:
            odd[a] = odd[b] = False
            edges[a, b] = edges[b, a] = edges[a, b] + 1
    best, shortest = np.arange(n), np.inf
    for start in range(min(CHRISTOFIDES_STARTS, n)):
        tour = _walk(edges, start)
        length = two_opt(distances, tour, True)
        if length < shortest:
            best, shortest = tour, length
    return best
