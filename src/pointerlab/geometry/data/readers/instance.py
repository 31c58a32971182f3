"""One set of a user's points."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.geometry.data.instances import Solution

MAX_POINTS = 10_000


@dataclass(frozen=True)
class Instance:
    """A user's points, in the user's units."""

    points: Array
    names: list[str] | None = None
    label: Solution | None = None
    """A solution that came with it."""
    length_of: Callable[[Array, Array], Array] | None = None
    """From pairs of indices to their distances, where those are not simply Euclidean."""

    def name_of(self, number: int) -> str:
        return self.names[number - 1] if self.names else str(number)

    @property
    def node_numbers(self) -> list[str]:
        """The names, if they are all numbers, as TSPLIB needs them."""
        if self.names and all(map(str.isdecimal, self.names)):
            return self.names
        return list(map(str, range(1, len(self.points) + 1)))

    def distances(self, starts: Array, ends: Array) -> Array:
        if self.length_of:
            return np.where(starts == ends, 0, self.length_of(starts, ends))
        return np.asarray(np.hypot(*np.moveaxis(self.points[starts] - self.points[ends], -1, 0)))

    def tour_length(self, tour: Solution) -> float:
        """An `int` under TSPLIB's rounding."""
        cities = np.subtract(tour, 1)
        length = float(self.distances(cities, np.roll(cities, 1)).sum())
        return round(length) if self.length_of and np.isfinite(length) else length
