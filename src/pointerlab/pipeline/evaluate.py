"""The evaluate stage, for one seed: its predictions and scores."""

import shutil

from pointerlab.common.files import write_json, write_lines
from pointerlab.common.provenance import Provenance
from pointerlab.pipeline.job import Job, evaluation_of
from pointerlab.pipeline.split_result import SplitResult
from pointerlab.reporting.curves import curve_of, write_curve
from pointerlab.reporting.details import Details, write_details
from pointerlab.reporting.records import SeedResult
from pointerlab.training import machine
from pointerlab.training.progress import Progress
from pointerlab.training.tracking import TrackedRun, tracked


def evaluate(job: Job) -> None:
    summary, settings, profile = job.summary(), job.settings, job.profile
    with tracked(profile.workspace, profile.experiment, job.label, summary.progress.attempt) as run:
        splits = evaluation_of(settings.domain).evaluate(job, machine.set_up(settings.training.device))
        tags = {"decoding": settings.decoding.model_dump(), "scored_commit": profile.commit()}
        # A DVC experiment that changes only the decoding has a run of its own, which no training described.
        run.describe(job.parameters, tags)
        save_results(job, run, splits, summary.progress, summary.provenance)
    # Only now is it certain that DVC has recorded the training.
    shutil.rmtree(job.folder("checkpoints"), ignore_errors=True)


def save_results(
    job: Job, run: TrackedRun, splits: dict[str, SplitResult], progress: Progress, provenance: Provenance
) -> None:
    folder, files = job.folder("predictions"), job.results
    for split, result in splits.items():
        for ending, lines in result.lines.items():
            write_lines(folder / f"{split}{ending}.txt", lines)
    write_json(folder / "worst.json", {split: result.worst for split, result in splits.items()})
    tallies = {split: {job.seed: result.tally} for split, result in splits.items()}
    pictures = {split: result.picture for split, result in splits.items()}
    write_details(files.details, Details(tallies, pictures))
    for path, points in (files.loss, progress.losses), (files.dev, progress.dev):
        write_curve(path, curve_of(job.seed, {point.step: point.values for point in points}))
    seed = SeedResult(
        seed=job.seed,
        provenance=provenance,
        scored_commit=job.profile.commit(),
        code=job.sources.code(job.run),
        train_seconds=round(progress.cpu_seconds, 1),
        best_step=progress.best.step if progress.dev else 0,
        dev=progress.best.values if progress.dev else {},
        scores={split: dict(result.scores) for split, result in splits.items()},
    )
    write_json(files.record, {"fingerprint": job.test_fingerprint, "result": seed.model_dump()})
    run.log_scores(seed.scores, progress.step)
    run.log_folder(folder, "predictions")
