"""Triangles added to the edges of a front by a model's scores, under a mask against invalid ones.

The mask admits every triangulation alike: it knows nothing of circles or angles.
"""

import numba
import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.geometry.data.scaling import THINNEST


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def advance(
    plane: Array, edges: Array, numbers: Array, scores: Array, triangles: Array, counts: Array
) -> Array:
    """Give each open edge (instance, start, end) its best valid apex, and return the edges that this opens.

    `numbers` (edges, candidates) are the points that `scores` rates.
    `triangles` (instances, room, 3) are counter-clockwise, and `counts` says how many each instance has.
    """
    opened, found = np.empty((2 * len(edges), 3), np.int64), 0
    for row in range(len(edges)):
        owner, a, b = edges[row, 0], edges[row, 1], edges[row, 2]
        made = triangles[owner, : counts[owner]]
        if len(made) == triangles.shape[1] or _has_edge(made, a, b):
            continue
        apex = _best_apex(plane[owner], made, a, b, numbers[row], scores[row])
        if apex < 0:
            continue
        for start, end in (apex, b), (a, apex):
            if not _has_edge(made, start, end):
                opened[found, 0], opened[found, 1], opened[found, 2] = owner, start, end
                found += 1
        new = triangles[owner, len(made)]
        new[0], new[1], new[2] = a, b, apex
        counts[owner] += 1
    return opened[:found]


@numba.njit  # type: ignore[untyped-decorator]
def _has_edge(triangles: Array, start: int, end: int) -> bool:
    for row in range(len(triangles)):
        a, b, c = triangles[row, 0], triangles[row, 1], triangles[row, 2]
        if (a == start and b == end) or (b == start and c == end) or (c == start and a == end):
            return True
    return False


@numba.njit  # type: ignore[untyped-decorator]
def _best_apex(points: Array, made: Array, a: int, b: int, numbers: Array, scores: Array) -> int:
    """−1 if no candidate makes a triangle that has an area, holds no other point and overlaps no other."""
    while True:
        apex, best = -1, -np.inf
        for candidate in range(len(scores)):
            if scores[candidate] > best:
                apex, best = candidate, scores[candidate]
        if apex < 0:
            return apex
        new = p, q, r = points[a], points[b], points[numbers[apex]]
        valid = _is_left(p, q, r)
        for other in range(len(points) * valid):
            s = points[other]
            if not (_is_left(q, p, s) or _is_left(r, q, s) or _is_left(p, r, s) or s in new):
                valid = False
                break
        for row in range(len(made) * valid):
            old = points[made[row, 0]], points[made[row, 1]], points[made[row, 2]]
            if not (_keeps_out(new, old) or _keeps_out(old, new)):
                valid = False
                break
        if valid:
            return int(numbers[apex])
        scores[apex] = -np.inf


@numba.njit  # type: ignore[untyped-decorator]
def _keeps_out(own: tuple[complex, complex, complex], other: tuple[complex, complex, complex]) -> bool:
    """Whether some side of a triangle has no corner of the other on its inner side."""
    for p, q in (own[0], own[1]), (own[1], own[2]), (own[2], own[0]):
        if not (_is_left(p, q, other[0]) or _is_left(p, q, other[1]) or _is_left(p, q, other[2])):
            return True
    return False


@numba.njit  # type: ignore[untyped-decorator]
def _is_left(start: complex, end: complex, point: complex) -> bool:
    """By more than rounding could lift a point off the line."""
    u, v = end - start, point - start
    span = abs(u.real) + abs(u.imag) + abs(v.real) + abs(v.imag)
    return u.real * v.imag - u.imag * v.real > THINNEST * span
