"""The edges that a tour is likely to use: to each city's nearest, and to its nearest in each direction."""

from typing import NamedTuple

import numba
import numpy as np

from pointerlab.common.arrays import Array

SECTORS = 8
"""With the nearest in each sector, the graph is connected, however far apart the clusters lie."""


class Graph(NamedTuple):
    """Over the cities of several instances, numbered through from 0."""

    edges: Array
    """(edges, 2): each once, from its lower city, in rising order."""
    spacing: Array
    """(cities,): the mean distance to the nearest few."""


def graph_of(points: Array, nearest: int) -> Graph:
    """`points` is (instances, n, 2)."""
    count, n, _ = points.shape
    nearest, cities = min(nearest, n - 1), np.arange(count * n)[:, None]
    found = np.full((count * n, nearest + SECTORS), -1)
    squares = np.full(found.shape, np.inf)
    _find(np.array(points, np.float64, order="C").reshape(-1, 2), n, found, squares)
    keys = np.sort((np.minimum(cities, found) * len(cities) + np.maximum(cities, found))[found >= 0])
    edges = np.stack(np.divmod(keys[np.diff(keys, prepend=-1) > 0], len(cities)), 1)
    return Graph(edges, np.sqrt(squares[:, SECTORS:]).mean(1))


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def _find(points: Array, n: int, found: Array, squares: Array) -> None:
    """A city's row has a place for each sector, and then its nearest in order."""
    for city in range(len(points)):
        for other in range(city // n * n, city // n * n + n):
            if other == city:
                continue
            dx, dy = points[other, 0] - points[city, 0], points[other, 1] - points[city, 1]
            square, sector = dx * dx + dy * dy, 4 * (dx < 0) + 2 * (dy < 0) + (abs(dx) < abs(dy))
            if square < squares[city, sector]:
                found[city, sector], squares[city, sector] = other, square
            place = found.shape[1] - 1
            if square < squares[city, place]:
                while place > SECTORS and square < squares[city, place - 1]:
                    found[city, place] = found[city, place - 1]
                    squares[city, place] = squares[city, place - 1]
                    place -= 1
                found[city, place], squares[city, place] = other, square
