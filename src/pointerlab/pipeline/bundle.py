"""The bundle stage: a run's first model becomes one of those that ship in the package."""

import torch

from pointerlab.pipeline.job import Job
from pointerlab.pipeline.profile import Profile
from pointerlab.training.weights import load_weights, save_model


def bundle(profile: Profile, name: str) -> None:
    """The trained weights, with the description that today's source gives of the run's data."""
    job = Job.of_run(profile, profile.params.bundled[name])[0]
    task, description = job.experiment.task(torch.device("cpu"))
    load_weights(job.folder("models"), task.model)
    save_model(profile.root / "src" / "pointerlab" / "bundled" / name, task.model, description.model_dump())
