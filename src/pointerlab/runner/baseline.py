"""Recording a baseline: the pipeline's own seeds, and the further ones that `baseline_seeds` asks for."""

import shutil
import sys
from pathlib import Path

from pointerlab.common.files import read_text
from pointerlab.pipeline.profile import Profile
from pointerlab.reporting.baseline import record_baseline
from pointerlab.reporting.records import SeedResult, read_record
from pointerlab.runner.repro import raise_failures, reproduce, seconds_a_seed
from pointerlab.runner.scheduler import Scheduler, Step


def outputs_folder(profile: Profile) -> Path:
    return profile.artifacts / "baseline"


def result_file(profile: Profile, run: str, seed: int) -> Path:
    return outputs_folder(profile) / f"{run}-seed{seed}.json"


def measure_baseline(profile: Profile, runs: list[str], to_update: list[str], scheduler: Scheduler) -> None:
    """Those of `runs` that are not in `to_update` count as their metric files have them."""
    reproduce(profile, to_update, scheduler, check=False)
    further = {
        run: [seed for seed in profile.params.baseline_seeds if seed not in profile.params.runs[run].seeds]
        for run in runs
        if run in profile.params.runs
    }
    script = [sys.executable, str(profile.root / "stages" / "baseline_seed.py")]
    steps = [
        Step(
            f"baseline@{run}-seed{seed}",
            [*script, run, str(seed)],
            [],
            15 + seconds_a_seed(profile, run),
            True,
        )
        for run, seeds in further.items()
        for seed in seeds
    ]
    raise_failures(scheduler, scheduler.run(steps))
    records = [read_record(profile.plan().metric_file(run)) for run in runs]
    for record in records:
        files = [result_file(profile, record.run, seed) for seed in further.get(record.run, [])]
        record.seeds += [SeedResult.model_validate_json(read_text(file)) for file in files]
    record_baseline(profile.reports, records)
    shutil.rmtree(outputs_folder(profile) / "checkpoints", ignore_errors=True)
