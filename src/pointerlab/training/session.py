"""A training in this process."""

from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from pydantic import BaseModel

from pointerlab.common.provenance import Provenance
from pointerlab.kernels.dispatch import compile_kernels
from pointerlab.training import machine
from pointerlab.training.checkpoints import CheckpointFile
from pointerlab.training.config import TrainingConfig
from pointerlab.training.loop import TrainingLoop
from pointerlab.training.progress import Progress
from pointerlab.training.task import Task
from pointerlab.training.trainer import Trainer
from pointerlab.training.weights import save_model

MakeTask = Callable[[torch.device], tuple[Task, BaseModel]]
"""Gives a new model in its task, and the description to save it with."""


class LocalSession:
    def __init__(
        self, make_task: MakeTask, config: TrainingConfig, seed: int, checkpoint: CheckpointFile
    ) -> None:
        device = machine.set_up(config.device)
        torch.manual_seed(seed)
        task, self.description = make_task(device)
        if device.type == "cpu":
            compile_kernels()  # Now, so that it is not counted in the run's seconds.
        self.loop = TrainingLoop(Trainer(task, config, seed), checkpoint)

    @property
    def progress(self) -> Progress:
        return self.loop.progress

    def provenance(self, commit: str) -> Provenance:
        trainer = self.loop.trainer
        hardware = machine.hardware(trainer.device)
        return Provenance(commit=commit, hardware=hardware, precision=trainer.precision)

    def run(self, label: str, out: Path) -> Iterator[Progress]:
        yield from self.loop.run(label)
        save_model(out, self.loop.model, self.description.model_dump())
