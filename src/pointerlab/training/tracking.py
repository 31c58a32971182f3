"""MLflow. One training attempt is one run, whichever processes take part in it."""

import math
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("MLFLOW_LOGGING_LEVEL", "CRITICAL")  # It logs each error that it raises.

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, RunTag
from mlflow.exceptions import MlflowException
from mlflow.utils.time import get_current_time_millis
from sqlalchemy.exc import SQLAlchemyError

from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import replacing
from pointerlab.common.locking import exclusive
from pointerlab.training.progress import Progress

STORE_ERRORS = MlflowException, SQLAlchemyError


class TrackedRun:
    def __init__(self, client: MlflowClient, run_id: str) -> None:
        self.client, self.run_id, self.logged_step = client, run_id, 0

    def describe(self, parameters: Mapping[str, Any], tags: Mapping[str, Any]) -> None:
        self.client.log_batch(
            self.run_id,
            params=[Param(name, str(value)) for name, value in _flat(parameters)],
            tags=[RunTag(name, str(value)) for name, value in _flat(tags)],
        )

    def take_over(self, place: str) -> None:
        """Marks other RUNNING runs of this checkpoint folder as KILLED, which a killed process cannot do."""
        experiment = self.client.get_run(self.run_id).info.experiment_id
        for run in self.client.search_runs([experiment], f"tags.place = '{place}' and status = 'RUNNING'"):
            if run.info.run_id != self.run_id:
                self.client.set_terminated(run.info.run_id, "KILLED")
        self.client.set_tag(self.run_id, "place", place)

    def log_progress(self, progress: Progress) -> None:
        """A point that an earlier process logged has the same time stamp, and MLflow keeps it once."""
        metrics = [
            Metric(f"{prefix}/{name}", value, point.unix_milliseconds, point.step)
            for prefix, points in (("train", progress.losses), ("dev", progress.dev))
            for point in points
            if point.step > self.logged_step
            for name, value in point.values.items()
        ]
        self.client.log_batch(self.run_id, metrics)
        self.logged_step = progress.step

    def log_scores(self, scores: Mapping[str, Any], step: int, unix_milliseconds: int | None = None) -> None:
        """A score that is no number, such as `FAIL`, becomes NaN, which also hides an earlier one."""
        now = get_current_time_millis() if unix_milliseconds is None else unix_milliseconds
        metrics = [
            Metric(name, math.nan if isinstance(value, str) else value, now, step)
            for name, value in _flat(scores, separator="/")
        ]
        self.client.log_batch(self.run_id, metrics)

    def log_folder(self, folder: Path, name: str) -> None:
        self.client.log_artifacts(self.run_id, str(folder), name)


@contextmanager
def tracked(root: Path, experiment: str, name: str, attempt: str) -> Iterator[TrackedRun]:
    """The attempt's run, found or made. It ends as finished, failed or killed."""
    uri = os.environ.get("MLFLOW_TRACKING_URI")
    try:
        # Processes that create one store at the same moment crash in its migrations.
        with exclusive(root / "mlflow.db.lock"):
            client = MlflowClient(uri or _local_store(root / "mlflow.db"))
            experiment_id = _experiment(client, experiment, None if uri else (root / "mlruns").as_uri())
        run_id = _run(client, experiment_id, name, attempt)
        try:
            yield TrackedRun(client, run_id)
        except BaseException as error:
            # The store may be what failed, and the first error is the one to show.
            with suppress(*STORE_ERRORS):
                client.set_terminated(run_id, "KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED")
                client.set_tag(run_id, "error", str(error))
            raise
        client.set_terminated(run_id)
    except STORE_ERRORS as error:
        store = "MLFLOW_TRACKING_URI" if uri else root / "mlflow.db"
        raise PointerlabError(f"cannot log to MLflow ({store}): {str(error).splitlines()[0]}") from error


def _local_store(path: Path) -> str:
    if not path.exists():
        # MLflow cannot resume an interrupted migration, so the store is created atomically.
        with replacing(path) as partial:
            MlflowClient(f"sqlite:///{partial}").search_experiments()
    return f"sqlite:///{path}"


def _experiment(client: MlflowClient, name: str, artifacts: str | None) -> str:
    if found := client.get_experiment_by_name(name):
        if found.lifecycle_stage == "deleted":
            client.restore_experiment(found.experiment_id)
        return str(found.experiment_id)
    return str(client.create_experiment(name, artifacts))


def _run(client: MlflowClient, experiment_id: str, name: str, attempt: str) -> str:
    if found := client.search_runs([experiment_id], f"tags.attempt = '{attempt}'"):
        client.update_run(found[0].info.run_id, "RUNNING")
        if "error" in found[0].data.tags:
            client.delete_tag(found[0].info.run_id, "error")
        return str(found[0].info.run_id)
    return str(client.create_run(experiment_id, run_name=name, tags={"attempt": attempt}).info.run_id)


def _flat(values: Mapping[str, Any], prefix: str = "", separator: str = ".") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}{separator}", separator)
        else:
            yield f"{prefix}{name}", value
