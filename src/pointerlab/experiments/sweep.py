"""A sweep: train each setting with each seed, choose on dev, and only then test the one chosen.

Finished trainings stay on disk and the proposals are seeded, so running it again continues it.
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
from pointerlab.experiments.space import Space, Values, extremes, search
from pointerlab.experiments.trial import changed, describe, trials_of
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
            changed(profile, run, {key: value})
    seeds = seeds or profile.params.runs[run].seeds
    if trials is None:
        search(space, None, lambda settings: [])  # A grid that cannot be run is refused before any work.
    with scheduler_of(profile, jobs) as scheduler:
        prepare_data(profile, run, scheduler)
        inputs = [
            profile.config(run),
            Sources(profile).code(run).train,
            profile.data_hashes(run),
            repr(space),
            seeds,
        ]
        identity = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
        folder = profile.artifacts / "sweeps" / f"{run}-{identity[:8]}"
        with tracked(profile.workspace, profile.experiment, f"sweep of {run}", identity) as parent:
            parent.describe(
                {"run": run, "seeds": seeds, "try": {key: extremes(d) for key, d in space.items()}}, {}
            )
            runner = _Runner(profile, run, seeds, folder, parent.run_id, scheduler)
            search(space, trials, runner.merits_of)
            ranked = sorted(runner.results.values(), key=lambda result: -result["merit"])
            if not ranked:
                raise_failures(scheduler, runner.failed_steps[:1])
            best = ranked[0]
            say(f"Best on dev: {describe(best['values'])}. Testing it.")
            raise_failures(
                scheduler, scheduler.run([Step("sweep@test", runner.command("test", best["values"], seeds))])
            )
            scores = outcome_of(read_record(folder / "best.json")).scores
            test = {
                split: {metric: {"mean": mean_of(v), "std": spread_of(v)} for metric, v in metrics.items()}
                for split, metrics in scores.items()
            }
            parent.describe({}, {"best": best["values"]})
            means = {
                split: {name: v["mean"] for name, v in metrics.items()} for split, metrics in test.items()
            }
            parent.log_scores({"dev": best["dev"], **means}, step=0)
    return {
        "best": best["values"],
        "test": test,
        "trials": ranked,
        "failed": runner.failed,
        "folder": str(folder),
    }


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

    def merits_of(self, settings: list[Values]) -> list[float | None]:
        groups = [
            trials_of(self.profile, self.run, v, self.seeds, self.folder, self.parent) for v in settings
        ]
        steps = {
            (name := f"sweep@{trial.outputs.name}-seed{trial.seed}"): Step(
                name,
                self.command("train", values, [trial.seed]),
                [],
                5 + seconds_a_seed(self.profile, self.run),
                True,
            )
            for values, group in zip(settings, groups, strict=True)
            for trial in group
            if not trial.summary_file.exists() and values not in self.failed
        }
        self.failed_steps += self.scheduler.run(list(steps.values()))
        merits: list[float | None] = []
        for values, group in zip(settings, groups, strict=True):
            if not all(trial.summary_file.exists() for trial in group):
                log = self.scheduler.log_of(f"sweep@{group[0].outputs.name}-seed*")
                say(f"{describe(values)} failed; see {log}")
                self.failed += [values] * (values not in self.failed)
                merits.append(None)
                continue
            shutil.rmtree(group[0].outputs / "checkpoints", ignore_errors=True)
            by_seed = pd.DataFrame(trial.summary().progress.best.values for trial in group).dropna(axis=1)
            dev, spread = by_seed.mean().to_dict(), by_seed["merit"].std() if len(group) > 1 else None
            self.results[json.dumps(values)] = {
                "values": values,
                "merit": dev["merit"],
                "std": spread,
                "dev": dev,
            }
            merits.append(dev["merit"])
        return merits
