"""The evaluate stage: predictions, scores, and the run's committed metric file and curves."""

import shutil
from pathlib import Path
from typing import NamedTuple

from pointerlab.common.files import write_json, write_lines
from pointerlab.common.tally import totals
from pointerlab.pipeline.evaluation import SplitResult
from pointerlab.pipeline.job import Job
from pointerlab.pipeline.profile import Profile
from pointerlab.reporting.curves import write_curve
from pointerlab.reporting.details import Details, summariser, write_details
from pointerlab.reporting.records import RunRecord, Score, SeedResult
from pointerlab.training import machine
from pointerlab.training.tracking import TrackedRun, tracked


class Tested(NamedTuple):
    result: SeedResult
    splits: dict[str, SplitResult]


def evaluate_run(jobs: list[Job]) -> None:
    profile, run, tested = jobs[0].profile, jobs[0].run, list(map(evaluate, jobs))
    plan, progress = profile.plan(), {job.seed: job.summary().progress for job in jobs}
    for kind in "loss", "dev":
        points = {seed: own.losses if kind == "loss" else own.dev for seed, own in progress.items()}
        write_curve(
            plan.curve_file(run, kind), {seed: [(p.step, p.values) for p in points[seed]] for seed in points}
        )
    write_run(profile, record_of(jobs[0], [seed.result for seed in tested]), tested)
    # Only now is it certain that DVC has recorded the training.
    for job in jobs:
        shutil.rmtree(job.folder("checkpoints"), ignore_errors=True)


def evaluate(job: Job) -> Tested:
    summary = job.summary()
    progress, task = summary.progress, job.profile.task(job.run)
    with tracked(job.profile.workspace, job.profile.experiment, job.label, progress.attempt) as run:
        splits = job.experiment.evaluate(job.folder("models"), machine.set_up(job.settings.training.device))
        # An experiment that changes only the decoding has a run of its own, which no training has described.
        run.describe(job.parameters, {"decoding": job.settings.decoding.model_dump()})
        scores = record_results(run, task, splits, job.folder("predictions"), progress.step)
    result = SeedResult(
        seed=job.seed,
        provenance=summary.provenance,
        train_seconds=round(progress.cpu_seconds, 1),
        best_step=progress.best.step,
        dev=progress.best.values,
        scores=scores,
    )
    return Tested(result, splits)


def record_results(
    run: TrackedRun, task: str, splits: dict[str, SplitResult], predictions: Path, step: int
) -> dict[str, dict[str, Score]]:
    """Save one seed's predictions, and log them with their scores."""
    for split, result in splits.items():
        for ending, lines in result.lines.items():
            write_lines(predictions / f"{split}{ending}.txt", lines)
    write_json(predictions / "worst.json", {split: result.worst for split, result in splits.items()})
    scores = {split: dict(summariser(task)(totals(result.tally))) for split, result in splits.items()}
    run.log_scores(scores, step)
    run.log_folder(predictions, "predictions")
    return scores


def write_run(profile: Profile, record: RunRecord, tested: list[Tested]) -> None:
    plan = profile.plan()
    write_details(plan.details_file(record.run), details_of(tested))
    write_json(plan.metric_file(record.run), record.model_dump())


def details_of(tested: list[Tested]) -> Details:
    first = tested[0].splits
    tallies = {split: {seed.result.seed: seed.splits[split].tally for seed in tested} for split in first}
    return Details(tallies, {split: result.picture for split, result in first.items()})


def record_of(job: Job, seeds: list[SeedResult]) -> RunRecord:
    profile, summary = job.profile, job.summary()
    return RunRecord(
        run=job.run,
        task=profile.task(job.run),
        model=job.settings.label or job.settings.model.label,
        trained_on=job.experiment.trained_on,
        config=profile.config(job.run),
        code=summary.code,
        data=summary.data,
        seeds=seeds,
    )
