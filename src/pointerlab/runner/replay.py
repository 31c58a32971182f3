"""`pointerlab replay`: the traces of many runs, side by side."""

from pointerlab.common.files import read_json
from pointerlab.common.locking import exclusive
from pointerlab.pipeline.download import download
from pointerlab.pipeline.profile import Profile
from pointerlab.runner.scheduler import Scheduler, Step
from pointerlab.runner.stage import command


def replay_runs(profile: Profile, runs: list[str], jobs: int) -> dict[str, list[str]]:
    """Each run's differences from its record."""
    folder, steps = (
        profile.artifacts / "replay",
        [Step(run, command(profile, "pipeline.trace:replay", run)) for run in runs],
    )
    if runs:
        download(profile)
    with exclusive(folder / "lock", "another replay") as lock:
        scheduler = Scheduler(profile.folder, folder, jobs, lock)
        failed = scheduler.run(steps)
        return {
            run: scheduler.log_of(run).read_text(errors="replace").splitlines()[-1:]
            or ["its process was killed"]
            if run in failed
            else read_json(folder / f"{run}.json")
            for run in runs
        }
