"""Users' coordinates, as the models expect them."""

import numpy as np

from pointerlab.common.arrays import Array

THINNEST = 1e-14
"""In the unit square, a gap this narrow is rounding error and counts as zero."""


def in_unit_square(points: Array) -> Array:
    """Centred, and scaled alike on both axes to the span that as many uniform points would have."""
    halves, n = points / 2, len(points)  # Halved, the span of any finite numbers is finite.
    low, span = halves.min(0), np.ptp(halves, axis=0)
    return np.asarray(0.5 + (halves - low - span / 2) / (span.max() or 1) * (n - 1) / (n + 1))


def as_complex(points: Array) -> Array:
    """From (…, 2), in any layout."""
    return np.array(points, np.float64, order="C").view(np.complex128)[..., 0]


def copies_of(points: Array) -> list[list[int]]:
    """For each distinct point, its numbers from 1. Points that differ by rounding alone are one."""
    places: dict[tuple[float, ...], list[int]] = {}
    for number, point in enumerate(in_unit_square(points).round(13).tolist(), 1):
        places.setdefault(tuple(point), []).append(number)
    return list(places.values())


def on_one_line(points: Array) -> bool:
    """For points in the unit square, to within rounding error."""
    offsets = points - points[0]
    x, y = offsets[np.abs(offsets).sum(1).argmax()]
    return bool(np.abs(offsets @ [y, -x]).max() <= 1e-12)
