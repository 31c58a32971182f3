"""The evaluate stage: predictions, scores, and the run's committed metric file and curves."""

import shutil
from pathlib import Path

from pointerlab.files import write_json, write_lines
from pointerlab.pipeline.job import Job
from pointerlab.reporting.records import RunRecord, SeedResult
from pointerlab.training import machine
from pointerlab.training.checkpoints import Point


def evaluate_run(jobs: list[Job]) -> None:
    plan, run = jobs[0].profile.plan(), jobs[0].run
    record = record_of(jobs[0], list(map(evaluate, jobs)))
    progress = {job.seed: job.summary().progress for job in jobs}
    _write_curve(plan.folder / "curves" / f"{run}-loss.csv", {seed: p.losses for seed, p in progress.items()})
    _write_curve(plan.folder / "curves" / f"{run}-dev.csv", {seed: p.dev for seed, p in progress.items()})
    write_json(plan.metric_file(run), record.model_dump())
    # Only now is it certain that DVC has recorded the training.
    for job in jobs:
        shutil.rmtree(job.folder("checkpoints"), ignore_errors=True)


def evaluate(job: Job) -> SeedResult:
    summary = job.summary()
    progress, predictions = summary.progress, job.folder("predictions")
    with job.tracked(progress) as run:
        scores = job.experiment.evaluate(
            job.folder("models"), predictions, machine.set_up(job.settings.training.device)
        )
        run.describe({}, {"decoding": job.settings.decoding.model_dump()})
        run.log_scores(scores, progress.step)
        run.log_folder(predictions, "predictions")
    return SeedResult(
        seed=job.seed,
        provenance=summary.provenance,
        train_seconds=round(progress.cpu_seconds, 1),
        best_step=progress.best.step,
        dev=progress.best.values,
        scores=scores,
    )


def record_of(job: Job, seeds: list[SeedResult]) -> RunRecord:
    profile, experiment, summary = job.profile, job.experiment, job.summary()
    simulated = profile.params.published == "none" or experiment.task_name == "restaurants"
    return RunRecord(
        run=job.run,
        task=f"{'sim-' if simulated else ''}{experiment.task_name}",
        model=job.settings.label or job.settings.model.label,
        trained_on=experiment.trained_on,
        config=profile.config(job.run),
        code=summary.code,
        data=summary.data,
        seeds=seeds,
    )


def _write_curve(path: Path, curves: dict[int, list[Point]]) -> None:
    points = [(seed, point) for seed, curve in curves.items() for point in curve]
    names = list(dict.fromkeys(name for _, point in points for name in point.values))
    rows = [
        [
            str(seed),
            str(point.step),
            *(f"{point.values[name]:.5g}" if name in point.values else "" for name in names),
        ]
        for seed, point in points
    ]
    write_lines(path, map(",".join, [["seed", "step", *names], *rows]))
