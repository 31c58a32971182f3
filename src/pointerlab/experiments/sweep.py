"""A sweep: train each setting with each seed, choose on dev, and only then test the one chosen.

Finished trials stay on disk and the sampler is seeded, so running the same sweep again resumes it.
"""

import hashlib
import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from pointerlab.common.console import say
from pointerlab.common.errors import PointerlabError
from pointerlab.experiments.space import Space, Values, extremes, grid, search
from pointerlab.experiments.trial import Trial, describe, trials_of, with_values
from pointerlab.pipeline.code import Sources
from pointerlab.pipeline.profile import Profile
from pointerlab.reporting.outcome import mean_of, outcome_of, spread_of
from pointerlab.reporting.records import read_record
from pointerlab.runner.repro import prepare_data, raise_failures, scheduler_of, seconds_a_seed
from pointerlab.runner.scheduler import Scheduler, Step
from pointerlab.runner.stage import command
from pointerlab.training.tracking import tracked


def sweep(
    profile: Profile, run: str, space: Space, seeds: list[int], trials: int | None, jobs: int
) -> dict[str, Any]:
    if run not in profile.params.runs:
        raise PointerlabError(f"there is no run {run!r}; {profile.name} has {', '.join(profile.params.runs)}")
    for key, distribution in space.items():
        for value in extremes(distribution):
            with_values(profile, run, {key: value})
    seeds = seeds or profile.params.runs[run].seeds
    if trials is None:
        grid(space)  # Rejects an invalid grid before any work starts.
    with scheduler_of(profile, jobs) as scheduler:
        prepare_data(profile, run, scheduler)
        code, data = Sources(profile).code(run).train, profile.data_hashes(run)
        inputs = [profile.config(run), code, data, repr(space), seeds]
        identity = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
        folder = profile.artifacts / "sweeps" / f"{run}-{identity[:8]}"
        with tracked(profile.workspace, profile.experiment, f"sweep of {run}", identity) as parent:
            tried = {key: extremes(distribution) for key, distribution in space.items()}
            parent.describe({"run": run, "seeds": seeds, "try": tried}, {})
            runner = _Runner(profile, run, seeds, folder, identity, scheduler)
            search(space, trials, runner.train)
            ranked = sorted(runner.results.values(), key=lambda result: -result["merit"])
            if not ranked:
                raise_failures(scheduler, runner.failed_steps[:1])
            best = ranked[0]["values"]
            say(f"Best on dev: {describe(best)}. Testing it.")
            step = Step("sweep@test", runner.command("test", best, seeds))
            raise_failures(scheduler, scheduler.run([step]))
            test, means = {}, {"dev": ranked[0]["dev"]}
            for split, metrics in outcome_of(read_record(folder / "best.json")).scores.items():
                test[split] = {name: {"mean": mean_of(v), "std": spread_of(v)} for name, v in metrics.items()}
                means[split] = {name: mean_of(v) for name, v in metrics.items()}
            parent.describe({}, {"best": best})
            parent.log_scores(means, step=0)
    return {"best": best, "test": test, "trials": ranked, "failed": runner.failed, "folder": str(folder)}


@dataclass
class _Runner:
    profile: Profile
    run: str
    seeds: list[int]
    folder: Path
    parent: str
    scheduler: Scheduler
    results: dict[str, dict[str, Any]] = field(default_factory=dict)
    failed: list[Values] = field(default_factory=list)
    failed_steps: list[str] = field(default_factory=list)

    def command(self, action: str, values: Values, seeds: list[int]) -> list[str]:
        arguments = json.dumps([values, seeds, str(self.folder), self.parent])
        return command(self.profile, "experiments.trial:main", action, self.run, arguments)

    def train(self, settings: list[Values]) -> list[float | None]:
        """Train the seeds that are missing, and return each setting's model-selection metric."""
        seconds = 5 + seconds_a_seed(self.profile, self.run)
        steps, groups = {}, []  # Steps are keyed by name, because TPE may propose a setting twice.
        for values in settings:
            groups.append(trials_of(self.profile, self.run, values, self.seeds, self.folder, self.parent))
            for trial in groups[-1]:
                if not trial.summary_file.exists() and values not in self.failed:
                    name = f"sweep@{trial.outputs.name}-seed{trial.seed}"
                    arguments = self.command("train", values, [trial.seed])
                    steps[name] = Step(name, arguments, expected_seconds=seconds, trains=True)
        self.failed_steps += self.scheduler.run(list(steps.values()))
        return list(map(self._record, settings, groups))

    def _record(self, values: Values, trials: list[Trial]) -> float | None:
        """The metric's mean over the seeds, or None if one of them failed."""
        if not all(trial.summary_file.exists() for trial in trials):
            log = self.scheduler.log_of(f"sweep@{trials[0].outputs.name}-seed*")
            say(f"{describe(values)} failed; see {log}")
            if values not in self.failed:
                self.failed.append(values)
            return None
        shutil.rmtree(trials[0].outputs / "checkpoints", ignore_errors=True)
        by_seed = pd.DataFrame(trial.summary().progress.best.values for trial in trials).dropna(axis=1)
        dev, std = by_seed.mean().to_dict(), by_seed["merit"].std() if len(trials) > 1 else None
        self.results[json.dumps(values)] = {"values": values, "merit": dev["merit"], "std": std, "dev": dev}
        return float(dev["merit"])
