"""The train stage."""

import os
from concurrent.futures import ThreadPoolExecutor

from pointerlab.common.files import write_atomically
from pointerlab.pipeline.job import Job, TrainingSummary
from pointerlab.pipeline.provenance import commit_of
from pointerlab.runner.cluster import ADDRESS_VARIABLE
from pointerlab.training.checkpoints import CheckpointFile
from pointerlab.training.fitting import Fitting, Session, fit


def train_all(jobs: list[Job]) -> None:
    """One after another here, or all at once on a cluster."""
    if os.environ.get(ADDRESS_VARIABLE) and len(jobs) > 1:
        with ThreadPoolExecutor(len(jobs)) as pool:
            list(pool.map(train, jobs))
    else:
        for job in jobs:
            train(job)


def train(job: Job) -> None:
    def start(checkpoint: CheckpointFile) -> Session:
        if address := os.environ.get(ADDRESS_VARIABLE):
            from pointerlab.runner.cluster.driver import RemoteSession

            return RemoteSession(address, job, checkpoint)
        from pointerlab.training.session import LocalSession

        return LocalSession(job.experiment.task, job.settings.training, job.seed, checkpoint)

    progress, provenance = fit(
        start,
        Fitting(
            label=job.label,
            checkpoint=CheckpointFile(job.folder("checkpoints"), job.fingerprint),
            out=job.folder("models"),
            store=job.profile.workspace,
            experiment=job.profile.experiment,
            parameters=job.parameters,
            tags=job.inputs | ({"mlflow.parentRunId": job.parent} if job.parent else {}),
            commit=commit_of(job.profile),
        ),
    )
    summary = TrainingSummary(
        progress=progress,
        provenance=provenance,
        parameters=job.parameters,
        code=job.inputs["code"],
        data=job.inputs["sha256"],
    )
    write_atomically(job.summary_file, summary.model_dump_json())
