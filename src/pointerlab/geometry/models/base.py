"""What a geometry model provides."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from pointerlab.common.arrays import Array
from pointerlab.geometry.data.instances import Solution
from pointerlab.geometry.models.config import BeamConfig
from pointerlab.geometry.problems.base import Problem


class GeometryModel(nn.Module, ABC):
    """`points` is always (instances, n, 2), in the unit square. A model is built from its config and n."""

    gains_from_bf16 = False
    carries_over = False
    """Whether it generalises to far more points than it was trained on."""
    advice = ""
    """For a user who got no valid answer."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def loss(self, points: Tensor, labels: Tensor) -> Tensor:
        """`labels` (instances, steps) are solutions, each padded with `END`."""

    @abstractmethod
    def solve(self, problem: Problem, points: Array, decoding: BeamConfig) -> list[Solution]:
        """An output for each instance, as the tables score it."""

    def attempts(self, problem: Problem, points: Array, beam: int | None) -> list[list[Solution]]:
        """For users: some outputs for each instance, of which the best valid one is kept."""
        return [[output] for output in self.solve(problem, points, BeamConfig())]
