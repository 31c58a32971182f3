"""Recording a baseline: the pipeline's own seeds, and the further ones that `baseline_seeds` asks for."""

from itertools import product

from pointerlab.pipeline.job import Job
from pointerlab.pipeline.profile import Profile
from pointerlab.reporting.baseline import record_baseline
from pointerlab.runner.repro import Selection, raise_failures, reproduce, seconds_a_seed
from pointerlab.runner.scheduler import Scheduler, Step
from pointerlab.runner.stage import command, train_anywhere


def measure_baseline(profile: Profile, runs: list[str], to_update: Selection, scheduler: Scheduler) -> None:
    """Those of `runs` that are not in `to_update` count as their metric files have them."""
    reproduce(profile, to_update, scheduler, check=False)
    params, plan = profile.params, profile.plan()
    further, steps = [], []
    for run, seed in product(params.runs.keys() & runs, params.baseline_seeds):
        if seed not in params.runs[run].seeds:
            further.append(_job(profile, run, seed))
            call = command(profile, "runner.baseline:further_seed", run, str(seed))
            seconds = 15 + seconds_a_seed(profile, run)
            steps.append(Step(f"baseline@{run}-seed{seed}", call, [], seconds, trains=True))
    raise_failures(scheduler, scheduler.run(steps))
    records = {run: plan.read_record(run) for run in runs}
    for job in further:
        records[job.run].seeds += filter(None, [job.result()])
    record_baseline(profile.reports, list(records.values()), plan.runs)


def further_seed(profile: Profile, run: str, seed: str) -> None:
    from pointerlab.pipeline.evaluate import evaluate

    train_anywhere(job := _job(profile, run, int(seed)))
    evaluate(job)


def _job(profile: Profile, run: str, seed: int) -> Job:
    return Job(profile, run, seed, profile.artifacts / "baseline")
