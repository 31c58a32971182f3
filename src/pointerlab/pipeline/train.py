"""The train stage."""

import platform
import uuid

import torch

from pointerlab.files import write_atomically
from pointerlab.locking import exclusive
from pointerlab.pipeline.job import Job, TrainingSummary
from pointerlab.pipeline.provenance import provenance_of
from pointerlab.training import machine
from pointerlab.training.checkpoints import CheckpointFile
from pointerlab.training.loop import TrainingLoop
from pointerlab.training.trainer import Trainer
from pointerlab.training.weights import save_model


def train(job: Job) -> None:
    checkpoints = job.folder("checkpoints")
    with exclusive(checkpoints.with_suffix(".lock"), f"another process that trains {job.label}"):
        device = machine.set_up(job.settings.training.device)
        torch.manual_seed(job.seed)
        task, description = job.experiment.task(device)
        trainer = Trainer(task, job.settings.training, job.seed)
        loop = TrainingLoop(trainer, CheckpointFile(checkpoints, job.fingerprint))
        provenance = provenance_of(job.profile, device, trainer.precision)
        with job.tracked(loop.progress) as run:
            run.describe(
                job.parameters,
                provenance.model_dump() | job.inputs | {"mlflow.source.git.commit": provenance.commit},
            )
            run.take_over(uuid.uuid5(uuid.NAMESPACE_URL, f"{platform.node()}:{checkpoints}").hex)
            run.log_progress(loop.progress)
            progress = loop.run(job.label, run.log_progress)
            save_model(job.folder("models"), task.model, description)
            summary = TrainingSummary(
                progress=progress,
                provenance=provenance,
                parameters=job.parameters,
                code=job.inputs["code"],
                data=job.inputs["sha256"],
            )
            write_atomically(job.summary_file, summary.model_dump_json())
            run.log_scores(
                {"train_seconds": progress.cpu_seconds, "best_step": progress.best.step}, progress.step
            )
            run.log_folder(job.folder("models"), "model")
