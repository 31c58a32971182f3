"""`pointerlab replay`: the traces of many runs, side by side."""

from pointerlab.common.files import read_json, read_text
from pointerlab.common.locking import exclusive
from pointerlab.pipeline.check import changed_runs
from pointerlab.pipeline.code import Sources
from pointerlab.pipeline.download import fetch
from pointerlab.pipeline.profile import Profile
from pointerlab.runner.scheduler import Scheduler, Step
from pointerlab.runner.stage import command


def replay_runs(profile: Profile, runs: list[str], only_changed: bool, jobs: int) -> dict[str, list[str]]:
    """The differences from its record of each of `runs` that has one."""
    wanted, folder = set(profile.plan().finished_runs()), profile.artifacts / "replay"
    if only_changed:
        wanted = set(changed_runs(Sources(profile), or_traced_otherwise=True)) - set(profile.params.outdated)
    steps = [Step(run, command(profile, "pipeline.trace:replay", run)) for run in runs if run in wanted]
    needed = [file for step in steps for file in profile.data_of(step.name).downloads().values()]
    fetch(needed, profile.downloads)
    with exclusive(folder / "lock", "another replay") as lock:
        scheduler = Scheduler(profile.folder, folder, jobs, lock)
        crashes = {run: read_text(scheduler.log_of(run)).strip() for run in scheduler.run(steps)}
    last_words = {run: [log.rpartition("\n")[2] or "its process was killed"] for run, log in crashes.items()}
    return {step.name: last_words.get(step.name) or read_json(folder / f"{step.name}.json") for step in steps}
