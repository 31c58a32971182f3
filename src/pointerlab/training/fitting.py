"""One whole training, from a seed to a model's folder: checkpointed, and tracked in MLflow."""

import platform
import uuid
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from pointerlab.common.locking import exclusive
from pointerlab.common.provenance import UNKNOWN, Provenance
from pointerlab.training.checkpoints import CheckpointFile
from pointerlab.training.progress import Progress
from pointerlab.training.tracking import tracked


class Session(Protocol):
    """A training run, resumed from its checkpoint, on this machine or another."""

    @property
    def progress(self) -> Progress: ...

    def provenance(self, commit: str) -> Provenance: ...

    def run(self, label: str, out: Path) -> Iterator[Progress]:
        """Yields after each checkpoint, and at last saves the model."""


@dataclass(frozen=True, kw_only=True)
class Fitting:
    label: str
    checkpoint: CheckpointFile
    out: Path
    store: Path
    """The folder of `mlflow.db`."""
    experiment: str
    parameters: Mapping[str, Any]
    tags: Mapping[str, Any]
    commit: str = UNKNOWN


def fit(start: Callable[[CheckpointFile], Session], fitting: Fitting) -> tuple[Progress, Provenance]:
    checkpoints, label = fitting.checkpoint.folder, fitting.label
    with exclusive(checkpoints.with_suffix(".lock"), f"another process that trains {label}"):
        session = start(fitting.checkpoint)
        provenance = session.provenance(fitting.commit)
        with tracked(fitting.store, fitting.experiment, label, session.progress.attempt) as run:
            tags = {**provenance.model_dump(), **fitting.tags, "mlflow.source.git.commit": fitting.commit}
            run.describe(fitting.parameters, tags)
            run.take_over(uuid.uuid5(uuid.NAMESPACE_URL, f"{platform.node()}:{checkpoints}").hex)
            run.log_progress(session.progress)
            for progress in session.run(label, fitting.out):
                run.log_progress(progress)
            progress, provenance = session.progress, session.provenance(fitting.commit)
            run.describe({}, provenance.model_dump())
            scores = {"train_seconds": progress.cpu_seconds, "best_step": progress.best.step}
            run.log_scores(scores, progress.step)
            run.log_folder(fitting.out, "model")
    return progress, provenance
