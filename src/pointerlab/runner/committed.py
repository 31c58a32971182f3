"""The committed runs, loaded into MLflow with no training."""

import hashlib
from pathlib import Path

from pointerlab.common.console import say
from pointerlab.common.errors import PointerlabError
from pointerlab.pipeline.profile import Profile
from pointerlab.reporting.curves import read_curve
from pointerlab.training.progress import Point, Progress
from pointerlab.training.tracking import tracked


def load_runs(profile: Profile) -> str:
    """Gives the name of their experiment. A run that is there already is not added again."""
    plan, experiment = profile.plan(), f"{profile.name} (committed)"
    for name in plan.finished_runs():
        record, files = plan.read_record(name), plan.files(name)
        say(f"Loading {name}")
        for seed in record.seeds:
            losses, dev = _points(files.loss, seed.seed), _points(files.dev, seed.seed)
            steps = losses[-1].step if losses else 0
            identity = hashlib.sha256(f"{record.model_dump_json()} {seed.seed}".encode()).hexdigest()
            with tracked(profile.workspace, experiment, f"{name} seed {seed.seed}", identity) as run:
                tags = {"code": seed.code.train, "sha256": record.data, "scored_commit": seed.scored_commit}
                tags["mlflow.source.git.commit"] = seed.provenance.commit
                run.describe(record.config | {"seed": seed.seed}, seed.provenance.model_dump() | tags)
                run.log_progress(Progress(step=steps, losses=losses, dev=dev))
                costs = {"train_seconds": seed.train_seconds, "best_step": seed.best_step}
                run.log_scores({**seed.scores, **costs}, steps, unix_milliseconds=0)
            if not run.is_reachable:
                raise PointerlabError("the runs are not loaded, since MLflow cannot be reached")
    return experiment


def _points(path: Path, seed: int) -> list[Point]:
    """With no time stamps, MLflow keeps each point once."""
    curve = read_curve(path).query(f"seed == {seed}").drop(columns="seed").set_index("step")
    rows = curve.iterrows()
    return [Point(step=step, unix_milliseconds=0, values=row.dropna().to_dict()) for step, row in rows]
