"""`dvc repro`, with independent stages side by side."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from statistics import fmean

from pointerlab.common.console import say
from pointerlab.common.errors import PointerlabError
from pointerlab.common.locking import exclusive
from pointerlab.pipeline.download import Unreachable
from pointerlab.pipeline.profile import DEFAULT_PROFILE, Profile
from pointerlab.pipeline.sources import download
from pointerlab.reporting.baseline import read_baseline
from pointerlab.runner.cluster import ADDRESS_VARIABLE
from pointerlab.runner.dvc_files import keep_lock_copy, repair
from pointerlab.runner.scheduler import Scheduler, Step

DVC = [sys.executable, "-m", "dvc", "--wait-for-lock"]
UNTIMED_RUN_SECONDS = 60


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
    with exclusive(
        profile.artifacts / "repro.lock", f"stages of {profile.name} that are still running"
    ) as lock:
        yield Scheduler(profile.folder, profile.artifacts / "logs", jobs, lock, workers)


def reproduce(profile: Profile, runs: list[str], scheduler: Scheduler, *, check: bool = True) -> None:
    """Bring these runs and the report up to date. Every run is tried before any failure is raised."""
    repair(profile)
    steps = _stale(profile, list(_steps(profile, runs)))
    say(f"{profile.name}: {len(steps)} stages to run, {scheduler.jobs} at a time; logs: {scheduler.logs}")
    failed = scheduler.run(steps, on_success=lambda: keep_lock_copy(profile))
    finished = profile.plan().finished_runs()
    if finished:
        failed += scheduler.run([_stage("report")])
    if check and not failed and len(finished) == len(profile.params.entries):
        failed += scheduler.run([Step("check", [*DVC, "repro", "--quiet", "--single-item", "check"])])
        if not failed:
            say(scheduler.log_of("check").read_text().rstrip())
    raise_failures(scheduler, failed)


def prepare_data(profile: Profile, run: str, scheduler: Scheduler) -> None:
    repair(profile)
    steps = [step for step in _steps(profile, [run]) if step.name.startswith(("download", "preprocess@"))]
    raise_failures(
        scheduler, scheduler.run(_stale(profile, steps), on_success=lambda: keep_lock_copy(profile))
    )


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
    return Step(name, [*DVC, "repro", "--single-item", name], list(after), seconds, name.startswith("train@"))


def _steps(profile: Profile, runs: list[str]) -> Iterator[Step]:
    settings = profile.params.entries
    yield _stage("download")
    for data in dict.fromkeys(settings[run].data for run in runs):
        yield _stage(f"preprocess@{data}", "download")
    for run in runs:
        seconds = 5 + seconds_a_seed(profile, run) * len(settings[run].seeds)
        if run in profile.params.solvers:
            yield _stage(f"solve@{run}", f"preprocess@{settings[run].data}", seconds=seconds)
        else:
            yield _stage(f"train@{run}", f"preprocess@{settings[run].data}", seconds=seconds)
            yield _stage(f"evaluate@{run}", f"train@{run}", seconds=10)


def _stale(profile: Profile, steps: list[Step]) -> list[Step]:
    """One question to DVC, in place of starting it for each stage that has nothing to do."""
    status = subprocess.run(
        [*DVC, "status", "--json", "dvc.yaml"], cwd=profile.folder, capture_output=True, text=True
    )
    if status.returncode:
        raise PointerlabError(f"dvc status failed: {status.stderr.strip()}")
    stale = {name.rpartition(":")[2] for name in json.loads(status.stdout)}
    for step in steps:
        if not stale.isdisjoint(step.after):
            stale.add(step.name)
    return [step for step in steps if step.name in stale]
