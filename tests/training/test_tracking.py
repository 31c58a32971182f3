import math
import shutil
import socket
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from mlflow import MlflowClient
from sqlalchemy import URL, event
from sqlalchemy.engine import Engine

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


def log_a_model(root, attempt):
    (root / "model").mkdir(exist_ok=True)
    (root / "model/weights").write_text(attempt)
    with tracked(root, "core", "run", attempt) as run:
        run.describe({"width": 8}, {})
        run.log_scores({"accuracy": 1.5, "area": "FAIL"}, step=1)
        run.log_folder(root / "model", "model")
    shutil.rmtree(root / "model")


def logged_models(uri, tmp_path):
    client = MlflowClient(uri)
    runs = client.search_runs([client.get_experiment_by_name("core").experiment_id], "params.width = '8'")
    assert all(run.info.status == "FINISHED" and run.data.metrics["accuracy"] == 1.5 for run in runs)
    fetched = (client.download_artifacts(run.info.run_id, "model/weights", tmp_path) for run in runs)
    return sorted(Path(file).read_text() for file in fetched)


def local_uri(root):
    return URL.create("sqlite", database=str(root / "mlflow.db")).render_as_string()


def test_a_project_that_has_moved_to_an_odd_path_keeps_its_artifacts(tmp_path, monkeypatch):
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    before, after = tmp_path / "projects/50% done", tmp_path / "projects/a%20b?c #d"
    before.mkdir(parents=True)
    log_a_model(before, "first")
    before.rename(after)
    log_a_model(after, "second")
    assert list((tmp_path / "projects").iterdir()) == [after] and not (after / "mlflow.db.unsent").exists()
    assert logged_models(local_uri(after), tmp_path) == ["first", "second"]


def test_a_full_disk_is_named_and_the_log_is_sent_later(tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    log_a_model(tmp_path, "first")

    def no_room(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO params"):
            raise sqlite3.OperationalError("database or disk is full")

    event.listen(Engine, "before_cursor_execute", no_room)
    try:
        log_a_model(tmp_path, "second")
    finally:
        event.remove(Engine, "before_cursor_execute", no_room)
    assert capsys.readouterr().err.count("mlflow.db): the disk is full.") == 1
    assert logged_models(local_uri(tmp_path), tmp_path) == ["first"]
    log_a_model(tmp_path, "third")
    assert logged_models(local_uri(tmp_path), tmp_path) == ["first", "second", "third"]
    assert list(tmp_path.glob("mlflow.db.unsent/*/*")) == []


@pytest.mark.parametrize("listens", [False, True], ids=["refusing", "silent"])
def test_a_dead_server_is_named_once_without_its_password(tmp_path, monkeypatch, capsys, listens):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_TIMEOUT", "1")
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listens:
            server.listen()
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://me:secret@127.0.0.1:{server.getsockname()[1]}")
        log_a_model(tmp_path, "first")
    said = capsys.readouterr().err
    assert said.count("the server does not answer") == 1 and "secret" not in said
    assert [file.read_text() for file in tmp_path.glob("mlflow.db.unsent/*/*/weights")] == ["first"]
