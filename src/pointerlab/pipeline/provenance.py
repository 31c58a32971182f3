"""Where a result comes from."""

import platform
import subprocess
from importlib.metadata import version

import torch

from pointerlab.pipeline.profile import Profile
from pointerlab.reporting.records import Provenance
from pointerlab.training import machine

LIBRARIES = "pointerlab", "torch", "numba", "numpy", "sacrebleu", "shapely", "mlflow", "dvc"


def provenance_of(profile: Profile, device: torch.device, precision: str) -> Provenance:
    return Provenance(
        commit=_commit(profile),
        hardware=machine.hardware(device),
        precision=precision,
        libraries={"python": platform.python_version()} | {name: version(name) for name in LIBRARIES},
    )


def _commit(profile: Profile) -> str:
    """With `-dirty` when the source or the parameters differ from it."""

    def git(*arguments: str) -> str:
        return subprocess.run(
            ["git", *arguments], cwd=profile.root, capture_output=True, text=True
        ).stdout.strip()

    commit = git("rev-parse", "--verify", "--quiet", "HEAD")
    changes = git("status", "--porcelain", "src", "stages", str(profile.folder / "params.yaml"))
    return f"{commit}{'-dirty' if changes else ''}" if commit else "unknown"
