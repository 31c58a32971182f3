"""`dvc repro`, with independent stages side by side."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from statistics import fmean

from pointerlab.common.console import say
from pointerlab.common.errors import PointerlabError
from pointerlab.common.locking import exclusive
from pointerlab.pipeline.check import PARTIAL_VARIABLE
from pointerlab.pipeline.download import Unreachable, download
from pointerlab.pipeline.profile import DEFAULT_PROFILE, Profile
from pointerlab.reporting.baseline import read_baseline
from pointerlab.runner.cluster import ADDRESS_VARIABLE
from pointerlab.runner.repair import keep_lock_copy, repair
from pointerlab.runner.scheduler import Scheduler, Step
from pointerlab.runner.seeds import DVC, list_seeds, stages_of

UNTIMED_RUN_SECONDS = 60

Selection = dict[str, list[int]]
"""The seeds to run, by run."""


def reachable_profile(name: str | None) -> Profile:
    """The named profile. With none named: `core`, or `offline` if its sources cannot be reached."""
    profile = Profile.named(name or DEFAULT_PROFILE)
    if name is None:
        try:
            download(profile)
        except Unreachable as error:
            say(f"{error}\n\nThe real data cannot be reached, so this runs the `offline` profile instead.")
            say("It uses generated points and simulated dialogues, and reproduces no figure of the papers.\n")
            return Profile.named("offline")
    return profile


@contextmanager
def scheduler_of(profile: Profile, jobs: int) -> Iterator[Scheduler]:
    workers = 0
    if address := os.environ.get(ADDRESS_VARIABLE):
        from pointerlab.runner.cluster.connection import count_workers

        workers = count_workers(address)
        say(f"Training on {address}, {workers} at a time.")
    with exclusive(profile.artifacts / "repro.lock", f"the running stages of {profile.name}") as lock:
        yield Scheduler(profile.folder, profile.artifacts / "logs", jobs, lock, workers)


def selected(profile: Profile, runs: list[str], missing: bool) -> Selection:
    """With `missing`, only the seeds that no metric file has yet."""
    plan, selection = profile.plan(), {}
    for run in runs:
        done = plan.read_outcome(run).seeds if missing and plan.files(run).record.exists() else []
        if seeds := [seed for seed in plan.runs[run].seeds if seed not in done]:
            selection[run] = seeds
    return selection


def reproduce(profile: Profile, runs: Selection, scheduler: Scheduler, *, check: bool = True) -> str:
    """Bring these runs and the report up to date, and give the check's text. One failure stops no other."""
    steps = _stale_steps(profile, runs, scheduler)
    say(f"{profile.name}: {len(steps)} stages to run, {scheduler.jobs} at a time; logs: {scheduler.logs}")
    failed = scheduler.run(steps, on_success=lambda: keep_lock_copy(profile))
    if profile.plan().finished_runs():
        failed += scheduler.run([_stage("report")])
    if check:
        if runs.keys() != profile.params.entries.keys():
            os.environ[PARTIAL_VARIABLE] = "1"
        failed += scheduler.run([Step("check", [*DVC, "repro", "--quiet", "--single-item", "check"])])
    raise_failures(scheduler, failed)
    return scheduler.log_of("check").read_text().rstrip() if check else ""


def prepare_data(profile: Profile, run: str, scheduler: Scheduler) -> None:
    steps = _stale_steps(profile, {run: []}, scheduler)
    steps = [step for step in steps if step.name.startswith(("download", "preprocess@"))]
    raise_failures(scheduler, scheduler.run(steps, on_success=lambda: keep_lock_copy(profile)))


def raise_failures(scheduler: Scheduler, failed: list[str]) -> None:
    accounts = []
    for name in failed:
        lines = scheduler.log_of(name).read_text(errors="replace").strip().splitlines()
        first = next((index for index, line in enumerate(lines) if line.startswith("Error:")), -10)
        accounts += [f"{name} ({scheduler.log_of(name)}):", *(f"    {line}" for line in lines[first:])]
    if failed:
        raise PointerlabError("\n".join([f"{', '.join(failed)} failed", *accounts]))


def seconds_a_seed(profile: Profile, run: str) -> float:
    """As the baseline measured it."""
    with suppress(PointerlabError, KeyError):
        return fmean(read_baseline(profile.reports)[run].train_seconds)
    return UNTIMED_RUN_SECONDS


def _stage(name: str, *after: str, seconds: float = 5) -> Step:
    return Step(name, [*DVC, "repro", "--single-item", name], list(after), seconds, name.startswith("train"))


def _steps(profile: Profile, runs: Selection) -> Iterator[Step]:
    settings = profile.params.entries
    yield _stage("download")
    for data in dict.fromkeys(settings[run].data for run in runs):
        yield _stage(f"preprocess@{data}", "download")
    for run, seeds in runs.items():
        data, seconds = f"preprocess@{settings[run].data}", 5 + seconds_a_seed(profile, run)
        if run in profile.params.solvers:
            yield _stage(f"solve@{run}", data, seconds=seconds)
            continue
        for seed in seeds:
            train, evaluate = stages_of(profile, run, seed)
            yield _stage(train, data, seconds=seconds)
            # Recording each seed at once lets it be committed. DVC lets no other seed write meanwhile.
            yield Step(evaluate, [*_stage(evaluate).command, f"record@{run}"], [train], 15, group=run)


def _stale_steps(profile: Profile, runs: Selection, scheduler: Scheduler) -> list[Step]:
    """One question to DVC, in place of starting it for each stage that has nothing to do."""
    repair(profile)
    list_seeds(profile)
    raise_failures(scheduler, scheduler.run([Step("code", [*_stage("seeds").command, "code"])]))
    question = [*DVC, "status", "--json", "dvc.yaml"]
    status = subprocess.run(question, cwd=profile.folder, capture_output=True, text=True)
    if status.returncode:
        raise PointerlabError(f"dvc status failed: {status.stderr.strip()}")
    stale, steps = {name.rpartition(":")[2] for name in json.loads(status.stdout)}, []
    for step in _steps(profile, runs):
        if not stale.isdisjoint([step.name, *step.after]):
            stale.add(step.name)
            steps.append(step)
    unrecorded = runs.keys() - {step.group for step in steps}
    return steps + [_stage(f"record@{run}") for run in runs if run in unrecorded and f"record@{run}" in stale]
