"""What `stages/run.py` does: it checks the parameters of the current folder, then runs one stage."""

import gc
import os
import sys
from pathlib import Path
from pkgutil import resolve_name

from pointerlab.common.errors import PointerlabError
from pointerlab.pipeline.job import Job
from pointerlab.pipeline.profile import Profile
from pointerlab.runner.cluster import ADDRESS_VARIABLE

INTERRUPTED = 130
STAGES = {
    "seeds": "runner.seeds:seeds_stage",
    "code": "pipeline.code:write_listings",
    "train": "runner.stage:train_anywhere",
    "check": "pipeline.check:check_stage",
}
"""Any other stage is the function of its name, in the module of its name in `pipeline`."""


def main(stage: str, *arguments: str) -> None:
    # Collections during the imports and at exit would take a quarter of a short stage's time.
    gc.set_threshold(200_000)
    try:
        profile = Profile.at(Path())
        # Imported only now, so that a bad parameter is refused before torch and MLflow load.
        path = stage if ":" in stage else STAGES.get(stage, f"pipeline.{stage}:{stage}")
        given = [Job.of(profile, *arguments)] if stage in ("train", "evaluate") else [profile, *arguments]
        resolve_name(f"pointerlab.{path}")(*given)
    except (PointerlabError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()


def command(profile: Profile, function: str, *arguments: str) -> list[str]:
    """Calls a function such as `pipeline.trace:replay` as if it were a stage, with the project's source."""
    return [sys.executable, str(profile.root / "stages" / "run.py"), function, *arguments]


def train_anywhere(job: Job) -> None:
    from pointerlab.pipeline.train import local_session, train
    from pointerlab.runner.cluster.driver import RemoteSession

    train(job, RemoteSession if os.environ.get(ADDRESS_VARIABLE) else local_session)
