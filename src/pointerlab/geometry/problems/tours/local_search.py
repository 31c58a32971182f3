"""Iterated local search: 2-opt and Or-opt moves between near cities, between double bridges."""

from typing import cast

import numba
import numpy as np

from pointerlab.common.arrays import Array

NEAREST, LONGEST_SEGMENT, WIDEST_KICK = 10, 3, 50
SLACK = 0.15
"""A tour that is longer by up to this share of a mean edge is accepted, which gets out of local optima."""


def searched_tour(distances: Array, kicks_a_city: int) -> Array:
    return cast(Array, kicked_tour(distances, kicks_a_city * len(distances))[0])


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def kicked_tour(distances: Array, kicks: int) -> tuple[Array, float]:
    """The shortest tour met, and its length. The same distances give the same tour."""
    n = len(distances)
    near = np.empty((n, min(NEAREST + 1, n)), np.int64)
    for city in range(n):
        near[city] = np.argsort(distances[city], kind="mergesort")[: near.shape[1]]
    tour, places, waiting = np.arange(n), np.arange(n), np.arange(n)
    kept, best, kept_length, shortest, count = tour.copy(), tour.copy(), np.inf, np.inf, n
    np.random.seed(0)
    for _ in range(kicks + 1):
        _descend(distances, near, tour, places, waiting, count)
        length = 0.0
        for i in range(n):
            length += distances[tour[i - 1], tour[i]]
        if length < kept_length * (1 + SLACK * np.random.random() / n):
            kept, tour, kept_length = tour, kept, length
            if length < shortest:
                best, shortest = kept.copy(), length
        count = _kick(kept, tour, places, waiting)
    return best, shortest


@numba.njit  # type: ignore[untyped-decorator]
def _kick(kept: Array, tour: Array, places: Array, waiting: Array) -> int:
    """`tour` becomes `kept` with two stretches swapped. Gives how many cities it has put in `waiting`."""
    n, start = len(kept), np.random.randint(len(kept))
    most = max(min(n - 2, WIDEST_KICK) // 2, 1)
    first, second = 1 + np.random.randint(most), 1 + np.random.randint(most)
    for i in range(n):
        source = start + (i + first if i < second else i - second if i < first + second else i)
        tour[i] = kept[source - n if source >= n else source]
        places[tour[i]] = i
    if n < 6:
        return n
    for i, cut in enumerate((0, second, first + second)):
        waiting[2 * i], waiting[2 * i + 1] = tour[cut - 1], tour[cut]
    return 6


@numba.njit(_nrt=False)  # type: ignore[untyped-decorator]
def _descend(distances: Array, near: Array, tour: Array, places: Array, waiting: Array, count: int) -> None:
    while count:
        count -= 1
        for city in _improve(distances, near, tour, places, waiting[count]):
            for i in range(count):
                city = -1 if waiting[i] == city else city
            if city >= 0 and count < len(waiting):
                waiting[count] = city
                count += 1


@numba.njit(_nrt=False)  # type: ignore[untyped-decorator]
def _improve(distances: Array, near: Array, tour: Array, places: Array, a: int) -> tuple[int, ...]:
    """Make the first move that gives `a` a nearer neighbour. Gives the cities that it touched, or −1s."""
    for way in 1, -1:
        b = _next(tour, places, a, way)
        for c in near[a]:
            gain, least = distances[a, b] - distances[a, c], 1e-12 * distances[a, b]
            if gain <= 0:
                break
            if c == a:
                continue
            d = _next(tour, places, c, way)
            if gain + distances[c, d] - distances[b, d] > least:
                _exchange(tour, places, a, b, c, d)
                return a, b, c, d, -1, -1
            # Or else the stretch from `end` to `a` moves beside `c`.
            end, before_c = a, _next(tour, places, c, -way)
            for _ in range(min(LONGEST_SEGMENT, len(tour) - 4)):
                outside = _next(tour, places, end, -way)
                if outside == c:
                    break
                freed = gain + distances[outside, end] - distances[outside, b]
                for left, right, other in (c, d, d), (before_c, c, before_c):
                    if freed + distances[c, other] - distances[end, other] > least:
                        _exchange(tour, places, outside, end, left, right)
                        _exchange(tour, places, outside, left, b, a)
                        if right == c:
                            _exchange(tour, places, left, a, end, c)
                        return a, b, c, other, end, outside
                end = outside
    return -1, -1, -1, -1, -1, -1


@numba.njit(_nrt=False)  # type: ignore[untyped-decorator]
def _next(tour: Array, places: Array, city: int, way: int) -> int:
    place = places[city] + way
    return tour[0 if place == len(tour) else place]  # type: ignore[no-any-return]


@numba.njit(_nrt=False)  # type: ignore[untyped-decorator]
def _exchange(tour: Array, places: Array, a: int, b: int, c: int, d: int) -> None:
    """The edges a b and c d, which run the same way, become a c and b d."""
    n = len(tour)
    i, j = (places[b], places[c]) if _next(tour, places, a, 1) == b else (places[a], places[d])
    size = j - i + 1 + n * (j < i)
    if 2 * size > n:
        i, j, size = j + 1, i - 1, n - size
    for _ in range(size // 2):
        i, j = 0 if i == n else i, n - 1 if j < 0 else j
        tour[i], tour[j] = tour[j], tour[i]
        places[tour[i]], places[tour[j]] = i, j
        i, j = i + 1, j - 1
