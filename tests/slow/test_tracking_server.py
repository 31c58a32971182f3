"""A real MLflow server on loopback, which stops in the middle of a training."""

import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import requests
from mlflow import MlflowClient


@contextmanager
def server(project, folder, port):
    store = f"--backend-store-uri sqlite:///{folder}/server.db --artifacts-destination {folder}/artifacts"
    command = f"mlflow server --host 127.0.0.1 --port {port} --workers 1 {store}"
    environment = project.environment | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen(command.split(), cwd=folder, env=environment, **quiet)
    try:
        for _ in range(600):
            with suppress(requests.ConnectionError):
                requests.get(f"http://127.0.0.1:{port}/health", timeout=30)
                break
            time.sleep(0.2)
        yield
    finally:
        family = [*process.children(recursive=True), process]
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        psutil.wait_procs(family, timeout=5)


def test_a_training_outlives_its_server_and_its_log_is_sent_later(project, tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    project.environment["MLFLOW_TRACKING_URI"] = uri = f"http://127.0.0.1:{port}"
    project.set("runs.tour.training.epochs", 40)
    with server(project, tmp_path, port):
        training = project.start("python stages/run.py train tour 1")
        assert any("s left" in line for line in training.stdout)
    output = training.communicate(timeout=600)[0]
    assert training.returncode == 0 and output.count("the server does not answer") == 1, output

    with server(project, tmp_path, port):
        project.run("python stages/run.py evaluate tour 1")
        client = MlflowClient(uri)
        [run] = client.search_runs([client.get_experiment_by_name("core").experiment_id])
        assert run.info.status == "FINISHED" and "n6/tour_length" in run.data.metrics
        assert len(client.get_metric_history(run.info.run_id, "dev/merit")) == 12
        assert {entry.path for entry in client.list_artifacts(run.info.run_id)} == {"model", "predictions"}
