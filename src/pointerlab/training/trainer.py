"""One optimisation step after another. A step depends only on the seed, its number and the saved state."""

import math
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar, cast

import numpy as np
import torch
from torch import Tensor, nn, optim

from pointerlab.training.config import TrainingConfig
from pointerlab.training.machine import has_bf16_units
from pointerlab.training.task import Task

AnyTask = TypeVar("AnyTask", bound=Task)


class Trainer(Generic[AnyTask]):
    def __init__(self, task: AnyTask, config: TrainingConfig, seed: int) -> None:
        self.task, self.config, self.seed = task, config, seed
        self.parameters = list(task.model.parameters())
        self.device = self.parameters[0].device
        self.bf16 = config.precision == "auto" and task.gains_from_bf16 and has_bf16_units(self.device)
        self.optimiser = _optimiser(self.parameters, config, self.bf16)
        self._epoch, self._batches = 0, self._shuffled(0)
        self.steps = math.ceil(config.epochs * len(self._batches))

    @property
    def precision(self) -> str:
        return "bf16" if self.bf16 else "fp32"

    def batch(self, number: int) -> Any:
        epoch, index = divmod(number, len(self._batches))
        if epoch != self._epoch:
            self._epoch, self._batches = epoch, self._shuffled(epoch)
        return self._batches[index]

    def step(self, number: int) -> dict[str, Tensor]:
        """Take the step with this number, from 0. It never waits for the device."""
        self._seed_randomness(number)
        for group in self.optimiser.param_groups:
            group["lr"] = self.learning_rate(number)
        with torch.autocast("cpu", enabled=self.bf16):
            losses = self.task.losses(self.batch(number))
        self.optimiser.zero_grad()
        losses["loss"].backward()
        torch.nn.utils.clip_grad_norm_(self.parameters, self.config.clip)
        self.optimiser.step()
        return {name: loss.detach() for name, loss in losses.items()}

    def learning_rate(self, number: int) -> float:
        config, done = self.config, (number + 0.5) / self.steps
        rising = done / config.warmup if config.warmup else 1
        falling = config.floor + (1 - config.floor) * (1 - done) / config.decay if config.decay else 1
        return config.learning_rate * min(rising, 1, falling)

    def optimiser_state(self) -> dict[str, Tensor]:
        state = self.optimiser.state_dict()["state"]
        return {f"{index}.{name}": value for index, values in state.items() for name, value in values.items()}

    def load_optimiser_state(self, tensors: dict[str, Tensor]) -> None:
        state: dict[int, dict[str, Tensor]] = {}
        for key, value in tensors.items():
            index, name = key.split(".")
            state.setdefault(int(index), {})[name] = value.clone()
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})

    def _shuffled(self, epoch: int) -> Sequence[Any]:
        return self.task.batches(self.config.batch_size, np.random.default_rng([self.seed, epoch]))

    def _seed_randomness(self, number: int) -> None:
        seed = int(np.random.SeedSequence([self.seed, number]).generate_state(1)[0])
        torch.default_generator.manual_seed(seed)
        if self.device.type == "cuda":
            torch.cuda.manual_seed(seed)


def _optimiser(parameters: list[nn.Parameter], config: TrainingConfig, bf16: bool) -> optim.Optimizer:
    rate, decay = config.learning_rate, config.weight_decay
    if path := config.optimiser_path:
        return cast(optim.Optimizer, resolve_name(path)(parameters, rate, decay, bf16))
    if config.optimiser == "sgd":
        return optim.SGD(parameters, rate, weight_decay=decay)
    fused = parameters[0].is_cpu or parameters[0].is_cuda
    return optim.AdamW(parameters, rate, weight_decay=decay, fused=fused)
