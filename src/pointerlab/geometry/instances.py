"""Point sets, with their labels."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.numpy

from pointerlab.arrays import Array, save_arrays

Solution = list[int]
"""Point numbers from 1, in the order of the paper's labels."""

END = 0
"""The position that ends an output. It also pads labels."""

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
        numbered = self.names and all(map(str.isdecimal, self.names))
        return self.names if self.names and numbered else list(map(str, range(1, len(self.points) + 1)))

    def distances(self, starts: Array, ends: Array) -> Array:
        if self.length_of:
            return np.where(starts == ends, 0, self.length_of(starts, ends))
        return np.asarray(np.hypot(*np.moveaxis(self.points[starts] - self.points[ends], -1, 0)))

    def tour_length(self, tour: Solution) -> float:
        """An `int` under TSPLIB's rounding."""
        cities = np.subtract(tour, 1)
        length = float(self.distances(cities, np.roll(cities, 1)).sum())
        return round(length) if self.length_of and np.isfinite(length) else length


@dataclass(frozen=True)
class Instances:
    points: Array
    """(count, n, 2)"""
    labels: Array
    """(count, steps): each a solution, then `END` at least once."""

    def __len__(self) -> int:
        return len(self.points)

    @property
    def n(self) -> int:
        return int(self.points.shape[1])

    @property
    def solutions(self) -> list[Solution]:
        return unpadded(self.labels)


def unpadded(labels: Array) -> list[Solution]:
    lengths = np.argmax(labels == END, axis=1).tolist()
    return [row[:length] for row, length in zip(labels.tolist(), lengths, strict=True)]


def save_instances(path: Path, groups: list[Instances]) -> None:
    arrays = {f"{name}.{group.n}": values for group in groups for name, values in vars(group).items()}
    save_arrays(path, arrays)


def load_instances(path: Path) -> list[Instances]:
    """One group for each n, in rising order."""
    arrays = safetensors.numpy.load_file(path)
    sizes = sorted({int(key.split(".")[1]) for key in arrays})
    return [Instances(arrays[f"points.{n}"], arrays[f"labels.{n}"]) for n in sizes]
