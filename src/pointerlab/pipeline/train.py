"""The train stage."""

from pointerlab.files import write_atomically
from pointerlab.pipeline.job import Job, TrainingSummary
from pointerlab.pipeline.provenance import commit_of
from pointerlab.training.checkpoints import CheckpointFile
from pointerlab.training.fitting import Fitting, fit


def train(job: Job) -> None:
    profile = job.profile
    progress, provenance = fit(
        job.experiment.task,
        Fitting(
            label=job.label,
            config=job.settings.training,
            seed=job.seed,
            checkpoint=CheckpointFile(job.folder("checkpoints"), job.fingerprint),
            out=job.folder("models"),
            store=profile.workspace,
            experiment=profile.name,
            parameters=job.parameters,
            tags=job.inputs,
            commit=commit_of(profile),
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
