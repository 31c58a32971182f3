"""The training task for a geometry model: one problem, at one n or at several."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from pointerlab.common.arrays import Array
from pointerlab.geometry.data.instances import Instances, TrainingData, read_training_data
from pointerlab.geometry.models.base import GeometryModel
from pointerlab.geometry.models.config import BeamConfig, GeometryConfig
from pointerlab.geometry.models.folder import GeometryDescription
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.geometry.problems.base import Problem
from pointerlab.kernels.dispatch import on_device

Batch = tuple[Instances, Array]


@dataclass
class GeometryTask:
    model: GeometryModel
    problem: Problem
    train: list[Instances]
    dev: list[Instances]

    @property
    def gains_from_bf16(self) -> bool:
        return self.model.gains_from_bf16

    def batches(self, size: int, random: np.random.Generator) -> list[Batch]:
        """One epoch. Each batch has a single n."""
        batches = [
            (group, rows)
            for group in self.train
            for rows in np.split(random.permutation(len(group)), range(size, len(group), size))
        ]
        return [batches[index] for index in random.permutation(len(batches))]

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        group, rows = batch
        labels = group.labels[rows].astype(np.int64)
        labels = labels[:, : labels.any(0).sum() + 1]
        device = self.model.device
        return {"loss": self.model.loss(on_device(group.points[rows], device), on_device(labels, device))}

    def validate(self) -> tuple[float, dict[str, float]]:
        """Greedy decoding, with each size weighted alike."""
        by_size = []
        for group in self.dev:
            found = self.model.solve(self.problem, group.points, BeamConfig(beam=1))
            by_size.append(self.problem.score(list(group.points), group.solutions, found))
        scores = {
            metric: fmean(float(scores[metric]) for scores in by_size)
            for metric in by_size[0]
            if all(scores[metric] != "FAIL" for scores in by_size)
        }
        return self.problem.selection_metric(scores), scores


def make_task(
    config: GeometryConfig, data: TrainingData | Path, device: torch.device
) -> tuple[GeometryTask, GeometryDescription]:
    """A new model in its task, and the description to save it with. `data` may be a preprocessed folder."""
    problem, train, dev = read_training_data(data) if isinstance(data, Path) else data
    description = GeometryDescription(model=config, problem=problem, sizes=[train[0].n, train[-1].n])
    return GeometryTask(description.build().to(device), PROBLEMS[problem], train, dev), description
