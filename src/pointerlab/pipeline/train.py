"""The train stage, for one seed."""

from collections.abc import Callable
from functools import partial

from pointerlab.common.files import write_atomically
from pointerlab.pipeline.job import Job, TrainingSummary, make_task
from pointerlab.training.checkpoints import CheckpointFile
from pointerlab.training.fitting import Fitting, Session, fit


def local_session(job: Job, checkpoint: CheckpointFile) -> Session:
    from pointerlab.training.session import LocalSession

    task = partial(make_task, job.settings, job.data_folder)
    return LocalSession(task, job.settings.training, job.seed, checkpoint)


def train(job: Job, start: Callable[[Job, CheckpointFile], Session] = local_session) -> None:
    fitting = Fitting(
        label=job.label,
        checkpoint=CheckpointFile(job.folder("checkpoints"), job.fingerprint),
        out=job.folder("models"),
        store=job.profile.workspace,
        experiment=job.profile.experiment,
        parameters=job.parameters,
        tags=job.inputs | ({"mlflow.parentRunId": job.parent} if job.parent else {}),
        commit=job.profile.commit(),
    )
    progress, provenance = fit(partial(start, job), fitting)
    summary = TrainingSummary(progress=progress, provenance=provenance, fingerprint=job.fingerprint)
    write_atomically(job.summary_file, summary.model_dump_json())
