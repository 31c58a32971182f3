"""Recording a baseline: the pipeline's own seeds, and the further ones that `baseline_seeds` asks for."""

from pointerlab.pipeline.job import Job
from pointerlab.pipeline.profile import Profile
from pointerlab.reporting.baseline import baseline_file, read_baseline, record_baseline
from pointerlab.runner.repro import Selection, prepare_data, raise_failures, reproduce, seconds_a_seed
from pointerlab.runner.scheduler import Scheduler, Step
from pointerlab.runner.stage import command, train_anywhere


def measure_baseline(profile: Profile, runs: list[str], to_update: Selection, scheduler: Scheduler) -> None:
    """Runs that are not in `to_update` count as their metric files have them, with no seed trained again."""
    reproduce(profile, to_update, scheduler, check=False)
    params, plan = profile.params, profile.plan()
    known = read_baseline(profile.reports) if baseline_file(profile.reports).exists() else {}
    records, further, steps = {run: plan.read_record(run) for run in runs}, [], []
    for run in sorted(params.runs.keys() & runs):
        if not (seeds := sorted(set(params.baseline_seeds) - set(params.runs[run].seeds))):
            continue
        is_known = run in known and known[run].config == records[run].config
        if run not in to_update and is_known and {*seeds, *params.runs[run].seeds} == set(known[run].seeds):
            del records[run]
            continue
        if run not in to_update:
            prepare_data(profile, run, scheduler)
        seconds = 15 + seconds_a_seed(profile, run)
        for seed in seeds:
            further.append(_job(profile, run, seed))
            call = command(profile, "runner.baseline:further_seed", run, str(seed))
            steps.append(Step(f"baseline@{run}-seed{seed}", call, [], seconds, trains=True))
    raise_failures(scheduler, scheduler.run(steps))
    for job in further:
        records[job.run].seeds += filter(None, [job.result()])
    record_baseline(profile.reports, list(records.values()), plan.runs)


def further_seed(profile: Profile, run: str, seed: str) -> None:
    from pointerlab.pipeline.evaluate import evaluate

    train_anywhere(job := _job(profile, run, int(seed)))
    evaluate(job)


def _job(profile: Profile, run: str, seed: int) -> Job:
    return Job(profile, run, seed, profile.artifacts / "baseline")
