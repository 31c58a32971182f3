"""The committed runs, loaded into MLflow with no training."""

import hashlib

from pointerlab.common.console import say
from pointerlab.pipeline.profile import Profile
from pointerlab.reporting.curves import read_curve
from pointerlab.training.progress import Point, Progress
from pointerlab.training.tracking import tracked


def load_runs(profile: Profile) -> str:
    """Gives the name of their experiment. A run that is there already is not added again."""
    plan, experiment = profile.plan(), f"{profile.name} (committed)"
    for name in plan.finished_runs():
        record, curves = (
            plan.read_record(name),
            [read_curve(plan.curve_file(name, kind)) for kind in ("loss", "dev")],
        )
        say(f"Loading {name}")
        for seed in record.seeds:
            # With no time stamps, MLflow keeps each point once.
            losses, dev = (
                [
                    Point(step=step, unix_milliseconds=0, values=values)
                    for step, values in curve.get(seed.seed, [])
                ]
                for curve in curves
            )
            steps = losses[-1].step if losses else 0
            identity = hashlib.sha256(f"{record.model_dump_json()} {seed.seed}".encode()).hexdigest()
            with tracked(profile.workspace, experiment, f"{name} seed {seed.seed}", identity) as run:
                tags = {
                    "code": record.code,
                    "sha256": record.data,
                    "mlflow.source.git.commit": seed.provenance.commit,
                }
                run.describe(record.config | {"seed": seed.seed}, seed.provenance.model_dump() | tags)
                run.log_progress(Progress(step=steps, losses=losses, dev=dev))
                costs = {"train_seconds": seed.train_seconds, "best_step": seed.best_step}
                run.log_scores({**seed.scores, **costs}, steps, unix_milliseconds=0)
    return experiment
