"""Point sets, with their labels."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy

from pointerlab.common.arrays import Array, save_arrays
from pointerlab.common.datasets import MANIFEST
from pointerlab.common.files import read_json

Solution = list[int]
"""Point numbers from 1, in the order of the paper's labels."""

LARGEST_TRAINED = 2000

END = 0
"""The position that ends an output. It also pads labels."""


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


class TrainingData(NamedTuple):
    problem: str
    train: list[Instances]
    dev: list[Instances]
    """Both have a group for each n, in rising order."""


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


def read_training_data(folder: Path) -> TrainingData:
    train, dev = (load_instances(folder / f"{split}.safetensors") for split in ("train", "dev"))
    return TrainingData(read_json(folder / MANIFEST)["problem"], train, dev)
