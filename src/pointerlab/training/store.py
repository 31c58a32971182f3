"""The MLflow store: opening it, and each kind of write to one of its runs."""

import os
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("MLFLOW_LOGGING_LEVEL", "CRITICAL")  # It logs each error that it raises.
# By default it tries a dead server for four minutes. We keep the log, and try again later.
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "10")

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, Run, RunTag
from mlflow.exceptions import MlflowException
from sqlalchemy import URL
from sqlalchemy.exc import SQLAlchemyError

from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import replacing

URI_VARIABLE, PARENT_TAG = "MLFLOW_TRACKING_URI", "mlflow.parentRunId"
STORE_ERRORS = MlflowException, SQLAlchemyError, sqlite3.Error, OSError, PointerlabError


class BadAddress(PointerlabError):
    """Trying again later would not help."""


class StoredRun:
    """The attempt's run, found or made. The methods take only values that JSON can hold."""

    def __init__(self, root: Path, experiment: str, name: str, attempt: str) -> None:
        uri, artifacts = os.environ.get(URI_VARIABLE), (root / "mlruns").as_uri()
        try:
            self.client = client = MlflowClient(uri or _local_store(root / "mlflow.db", artifacts))
        except MlflowException as error:
            if not is_refusal(error):
                raise
            raise BadAddress(f"cannot log to MLflow ({URI_VARIABLE}): it knows no such address") from error
        if not (found := client.get_experiment_by_name(experiment)):
            found = client.get_experiment(client.create_experiment(experiment, None if uri else artifacts))
        if found.lifecycle_stage == "deleted":
            client.restore_experiment(found.experiment_id)
        self.experiment = found.experiment_id
        runs = self._search(f"tags.attempt = '{attempt}'")
        run = runs[0] if runs else client.create_run(self.experiment, None, {"attempt": attempt}, name)
        self.id = run.info.run_id

    def start(self) -> None:
        self.client.update_run(self.id, "RUNNING")
        if "error" in self.client.get_run(self.id).data.tags:
            self.client.delete_tag(self.id, "error")

    def describe(self, parameters: dict[str, str], tags: dict[str, str]) -> None:
        # A parent is named by its attempt, since it has no ID while the store is out of reach.
        if PARENT_TAG in tags and (parents := self._search(f"tags.attempt = '{tags[PARENT_TAG]}'")):
            tags = tags | {PARENT_TAG: parents[0].info.run_id}
        listed = [Param(*item) for item in parameters.items()], [RunTag(*item) for item in tags.items()]
        self.client.log_batch(self.id, [], *listed)

    def take_over(self, place: str) -> None:
        for run in self._search(f"tags.place = '{place}' and status = 'RUNNING'"):
            if run.info.run_id != self.id:
                self.client.set_terminated(run.info.run_id, "KILLED")
        self.client.set_tag(self.id, "place", place)

    def log_metrics(self, points: Iterable[Sequence[Any]]) -> None:
        self.client.log_batch(self.id, [Metric(*point) for point in points])

    def log_folder(self, folder: str, name: str) -> None:
        self.client.log_artifacts(self.id, folder, name)

    def end(self, status: str, unix_milliseconds: int, error: str | None) -> None:
        self.client.set_terminated(self.id, status, unix_milliseconds)
        if error is not None:
            self.client.set_tag(self.id, "error", error)

    def _search(self, condition: str) -> list[Run]:
        return list(self.client.search_runs([self.experiment], condition))


def is_refusal(error: Exception) -> bool:
    return isinstance(error, MlflowException) and error.error_code == "INVALID_PARAMETER_VALUE"


def ping_server() -> None:
    if (uri := os.environ.get(URI_VARIABLE, "")).startswith(("http:", "https:")):
        MlflowClient(uri).search_experiments(max_results=1)


def _local_store(path: Path, artifacts: str) -> str:
    if not path.exists():
        # MLflow cannot resume an interrupted migration, so the store is created atomically.
        with replacing(path) as partial:
            MlflowClient(_sqlite_uri(partial)).search_experiments()
    # MLflow stores absolute paths, which are wrong once the project has been moved or copied.
    with closing(sqlite3.connect(path, timeout=20)) as database, database:
        query = "SELECT DISTINCT artifact_location FROM experiments WHERE artifact_location LIKE ?"
        for [earlier] in set(database.execute(query, ["file:%/mlruns"])) - {(artifacts,)}:
            for table, column in ("experiments", "artifact_location"), ("runs", "artifact_uri"):
                update = f"UPDATE {table} SET {column} = replace({column}, :old, :new)"
                where = f"WHERE instr({column}, :old) = 1"
                database.execute(f"{update} {where}", {"old": earlier, "new": artifacts})
    return _sqlite_uri(path)


def _sqlite_uri(path: Path) -> str:
    return str(URL.create("sqlite", database=str(path)).render_as_string())
