"""A training in this process."""

import platform
from collections.abc import Callable, Iterator
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import torch
from pydantic import BaseModel

from pointerlab.kernels.dispatch import compile_kernels
from pointerlab.reporting.records import Provenance
from pointerlab.training import machine
from pointerlab.training.checkpoints import CheckpointFile
from pointerlab.training.config import TrainingConfig
from pointerlab.training.loop import TrainingLoop
from pointerlab.training.progress import Progress
from pointerlab.training.task import Task
from pointerlab.training.trainer import Trainer
from pointerlab.training.weights import save_model

LIBRARIES = "pointerlab", "torch", "numba", "numpy", "sacrebleu", "shapely", "mlflow", "dvc"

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
        return provenance_of(commit, self.loop.trainer.device, self.loop.trainer.precision)

    def run(self, label: str, out: Path) -> Iterator[Progress]:
        yield from self.loop.run(label)
        save_model(out, self.loop.model, self.description.model_dump())


def provenance_of(commit: str, device: torch.device, precision: str) -> Provenance:
    libraries = {"python": platform.python_version()} | {name: _version(name) for name in LIBRARIES}
    return Provenance(
        commit=commit, hardware=machine.hardware(device), precision=precision, libraries=libraries
    )


def _version(library: str) -> str:
    """A cluster's worker may have only what training imports."""
    try:
        return version(library)
    except PackageNotFoundError:
        return "not installed"
