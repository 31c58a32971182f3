"""What the training loop needs to know of a model and its data."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from torch import Tensor, nn


class Task(Protocol):
    @property
    def model(self) -> nn.Module: ...

    @property
    def gains_from_bf16(self) -> bool: ...

    def batches(self, size: int, random: np.random.Generator) -> Sequence[Any]:
        """One epoch. Every epoch has the same number of batches."""

    def losses(self, batch: Any) -> dict[str, Tensor]:
        """`loss` is minimised; any others are logged."""

    def validate(self) -> tuple[float, dict[str, float]]:
        """The model-selection metric on dev (`merit`: more is better), and the other dev metrics."""
