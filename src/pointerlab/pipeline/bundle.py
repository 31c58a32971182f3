"""The bundle stage: a run's first model becomes one of those that ship in the package."""

import shutil

from pointerlab.common.files import replacing_folder
from pointerlab.pipeline.job import Job
from pointerlab.pipeline.profile import Profile


def bundle(profile: Profile, name: str) -> None:
    run = profile.params.bundled[name]
    with replacing_folder(profile.root / "src" / "pointerlab" / "bundled" / name) as partial:
        shutil.copytree(Job.of(profile, run, profile.params.runs[run].seeds[0]).folder("models"), partial)
