"""The bundle stage: a run's first model becomes one of those that ship in the package."""

import shutil

from pointerlab.files import replacing_folder
from pointerlab.pipeline.profile import Profile


def bundle(profile: Profile, name: str) -> None:
    run = profile.params.bundled[name]
    model = profile.artifacts / "models" / run / f"seed{profile.params.runs[run].seeds[0]}"
    with replacing_folder(profile.root / "src" / "pointerlab" / "bundled" / name) as partial:
        shutil.copytree(model, partial)
