"""Commands run side by side, with a running account on standard error."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pointerlab.common.console import last_time_left, say

SECONDS_BETWEEN_UPDATES = 15
BYTES_A_JOB = 2 << 30


@dataclass
class Step:
    name: str
    command: list[str]
    after: list[str] = field(default_factory=list)
    """Steps that come earlier in the list and must succeed first."""
    expected_seconds: float = 5
    trains: bool = False
    """With a cluster, such a step only waits here."""
    group: str = ""
    """Steps of one group run one after another."""


@dataclass
class _Running:
    process: "subprocess.Popen[bytes]"
    started: float
    group: str


def default_jobs() -> int:
    """One for each core, as far as memory goes."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(min(cores, round(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / BYTES_A_JOB)), 1)


@dataclass
class Scheduler:
    folder: Path
    logs: Path
    jobs: int
    lock: int
    """Each command inherits this descriptor, so the lock outlives a scheduler that is killed."""
    workers: int = 0
    """How many trainings a cluster takes at a time, beside the `jobs` here."""

    def log_of(self, name: str) -> Path:
        return self.logs / f"{name}.log"

    def run(self, steps: list[Step], on_success: Callable[[], None] = lambda: None) -> list[str]:
        """The names of the steps that failed. Those that wait for one of them are left out."""
        waiting, running, failed, done = list(steps), dict[str, _Running](), list[str](), 0
        expected, updated = {step.name: step.expected_seconds for step in steps}, time.monotonic()
        rank, remote = _ranks(steps), {step.name for step in steps if step.trains and self.workers}
        try:
            while waiting or running:
                unfinished = {step.name for step in waiting} | running.keys()
                ready = [step for step in waiting if unfinished.isdisjoint(step.after)]
                for step in sorted(ready, key=lambda step: rank[step.name]):
                    away = step.name in remote
                    free = (self.workers if away else self.jobs) - sum((n in remote) == away for n in running)
                    if free and not any(step.group == job.group != "" for job in running.values()):
                        waiting.remove(step)
                        running[step.name] = self._start(step)
                time.sleep(0.05)
                for name in [name for name, job in running.items() if job.process.poll() is not None]:
                    job, done = running.pop(name), done + 1
                    outcome = "FAILED" if job.process.returncode else "done"
                    say(f"[{done}/{len(steps)}] {outcome}: {name} ({time.monotonic() - job.started:.0f} s)")
                    if job.process.returncode:
                        failed.append(name)
                        waiting = _without_dependants(waiting, name)
                    else:
                        on_success()
                if running and time.monotonic() - updated > SECONDS_BETWEEN_UPDATES:
                    updated = time.monotonic()
                    left = {step.name: step.expected_seconds for step in waiting}
                    for name, job in running.items():
                        left[name] = self._seconds_left(name, job, expected[name])
                    evenly_shared = sum(left.values()) / (self.workers or self.jobs)
                    total = max(evenly_shared, *_chains(steps, left).values())
                    say(f"[{done}/{len(steps)}] running: {', '.join(running)}; about {_duration(total)} left")
        finally:
            # After Ctrl-C the commands have the signal too, and need a moment to record it.
            for job in running.values():
                job.process.wait()
        return failed

    def _start(self, step: Step) -> _Running:
        self.logs.mkdir(parents=True, exist_ok=True)
        # The stages call `python`, which must be the one that runs this.
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
        environment = os.environ | {"PATH": path, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        with self.log_of(step.name).open("wb") as log:
            process = subprocess.Popen(
                step.command,
                cwd=self.folder,
                env=environment,
                pass_fds=[self.lock],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        return _Running(process, time.monotonic(), step.group)

    def _seconds_left(self, name: str, job: _Running, expected: float) -> float:
        own_estimate = last_time_left(self.log_of(name).read_text(errors="replace"))
        return max(expected - (time.monotonic() - job.started), own_estimate or 1)


def _ranks(steps: list[Step]) -> dict[str, tuple[int, float]]:
    """A chain that has begun goes on, so results come early. Otherwise the longest goes first."""
    chains, depths = _chains(steps, {step.name: step.expected_seconds for step in steps}), dict[str, int]()
    for step in steps:
        depths[step.name] = 1 + max((depths.get(name, 0) for name in step.after), default=0)
    return {name: (-depth, -chains[name]) for name, depth in depths.items()}


def _chains(steps: list[Step], seconds: dict[str, float]) -> dict[str, float]:
    """For each step, the seconds of the longest chain that starts with it."""
    chains: dict[str, float] = {}
    for step in reversed(steps):
        following = [chains[later.name] for later in steps if step.name in later.after]
        chains[step.name] = seconds.get(step.name, 0) + max(following, default=0)
    return chains


def _without_dependants(steps: list[Step], name: str) -> list[Step]:
    lost = {name}
    for step in steps:
        if not lost.isdisjoint(step.after):
            lost.add(step.name)
    return [step for step in steps if step.name not in lost]


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
