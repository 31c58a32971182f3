import math
import subprocess
import sys

import pytest
from mlflow import MlflowClient

from pointerlab.common.errors import PointerlabError
from pointerlab.training.tracking import tracked


def test_a_run_ends_as_its_process_did(tmp_path, monkeypatch):
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    with pytest.raises(KeyboardInterrupt), tracked(tmp_path, "core", "run", "interrupted"):
        raise KeyboardInterrupt
    with pytest.raises(ValueError, match="why"), tracked(tmp_path, "core", "run", "failed"):
        raise ValueError("why")
    client = MlflowClient(f"sqlite:///{tmp_path / 'mlflow.db'}")
    experiment = client.get_experiment_by_name("core").experiment_id
    for place in "here", "there":
        client.create_run(experiment, tags={"attempt": f"left running {place}", "place": place})
    with tracked(tmp_path, "core", "run", "finished") as run:
        run.take_over("here")
        run.log_scores({"n5": {"accuracy": 1.5, "area": "FAIL"}}, step=1)
    runs = {run.data.tags["attempt"]: run for run in client.search_runs([experiment])}
    assert {attempt: run.info.status for attempt, run in runs.items()} == {
        "interrupted": "KILLED",
        "failed": "FAILED",
        "left running here": "KILLED",
        "left running there": "RUNNING",
        "finished": "FINISHED",
    }
    assert runs["failed"].data.tags["error"] == "why"
    assert runs["finished"].data.metrics == pytest.approx(
        {"n5/accuracy": 1.5, "n5/area": math.nan}, nan_ok=True
    )


def test_a_kill_while_the_store_is_made_does_not_spoil_it(tmp_path, monkeypatch):
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    script = f"""
import os, pathlib, alembic.op
from pointerlab.training.tracking import tracked
alembic.op.add_column = lambda *_, **__: os.kill(os.getpid(), 9)
with tracked(pathlib.Path({str(tmp_path)!r}), "core", "run", "attempt"):
    pass
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert not (tmp_path / "mlflow.db").exists()


def test_a_store_that_cannot_be_used_is_one_clear_line(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "nonsense://store")
    message = r"^cannot log to MLflow \(MLFLOW_TRACKING_URI\): .*$"
    with pytest.raises(PointerlabError, match=message), tracked(tmp_path, "core", "run", "attempt"):
        pass
