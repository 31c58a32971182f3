"""One whole training, from a seed to a model's folder: checkpointed, and tracked in MLflow."""

import platform
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
from pydantic import BaseModel

from pointerlab.locking import exclusive
from pointerlab.reporting.records import Provenance
from pointerlab.training import machine
from pointerlab.training.checkpoints import CheckpointFile, Progress
from pointerlab.training.config import TrainingConfig
from pointerlab.training.loop import TrainingLoop
from pointerlab.training.task import Task
from pointerlab.training.tracking import tracked
from pointerlab.training.trainer import Trainer
from pointerlab.training.weights import save_model

LIBRARIES = "pointerlab", "torch", "numba", "numpy", "sacrebleu", "shapely", "mlflow", "dvc"

MakeTask = Callable[[torch.device], tuple[Task, BaseModel]]
"""Gives a new model in its task, and the description to save it with."""


@dataclass(frozen=True, kw_only=True)
class Fitting:
    label: str
    config: TrainingConfig
    seed: int
    checkpoint: CheckpointFile
    out: Path
    store: Path
    """The folder of `mlflow.db`."""
    experiment: str
    parameters: Mapping[str, Any]
    tags: Mapping[str, Any]
    commit: str = "unknown"


def fit(make_task: MakeTask, fitting: Fitting) -> tuple[Progress, Provenance]:
    checkpoints, label = fitting.checkpoint.folder, fitting.label
    with exclusive(checkpoints.with_suffix(".lock"), f"another process that trains {label}"):
        device = machine.set_up(fitting.config.device)
        torch.manual_seed(fitting.seed)
        task, description = make_task(device)
        trainer = Trainer(task, fitting.config, fitting.seed)
        loop = TrainingLoop(trainer, fitting.checkpoint)
        provenance = provenance_of(fitting.commit, device, trainer.precision)
        with tracked(fitting.store, fitting.experiment, label, loop.progress.attempt) as run:
            tags = {**provenance.model_dump(), **fitting.tags, "mlflow.source.git.commit": fitting.commit}
            run.describe(fitting.parameters, tags)
            run.take_over(uuid.uuid5(uuid.NAMESPACE_URL, f"{platform.node()}:{checkpoints}").hex)
            run.log_progress(loop.progress)
            progress = loop.run(label, run.log_progress)
            save_model(fitting.out, task.model, description.model_dump())
            run.log_scores(
                {"train_seconds": progress.cpu_seconds, "best_step": progress.best.step}, progress.step
            )
            run.log_folder(fitting.out, "model")
    return progress, provenance


def provenance_of(commit: str, device: torch.device, precision: str) -> Provenance:
    return Provenance(
        commit=commit,
        hardware=machine.hardware(device),
        precision=precision,
        libraries={"python": platform.python_version()} | {name: version(name) for name in LIBRARIES},
    )
