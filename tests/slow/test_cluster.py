"""A real Ray cluster of two nodes and a real MLflow server, all on loopback."""

import ipaddress
import json
import os
import re
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import requests
from mlflow import MlflowClient

SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_worker_niceness": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    # Otherwise Ray swaps 127.0.0.1 for the machine's outer address.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}
NODES = """
import signal
from ray.cluster_utils import Cluster

node = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 10**8}
cluster = Cluster(True, head_node_args=node | {"include_dashboard": False})
[raylet] = cluster.add_node(**node).all_processes["raylet"]
print("ready", cluster.address, raylet.process.pid, flush=True)
signal.pause()
"""
WEIGHTS = "artifacts/core/models/{}/seed1/weights.safetensors"


def free_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return unused.getsockname()[1]


def eventually(condition):
    deadline = time.monotonic() + 240
    while time.monotonic() < deadline:
        with suppress(OSError, psutil.Error):
            if found := condition():
                return found
        time.sleep(0.05)
    pytest.fail("timed out")


def family(process):
    with suppress(psutil.Error):
        return [process, *process.children(recursive=True)]
    return []


def kill(process):
    for member in family(process):
        with suppress(psutil.Error):
            member.kill()


@contextmanager
def serving(command, folder):
    """In a folder and with a cache of its own."""
    folder.mkdir()
    program, *arguments = command
    environment = os.environ | SETTINGS | {"XDG_CACHE_HOME": str(folder)}
    with (folder / "log").open("w") as log:
        command = [Path(sys.executable).with_name(program), *arguments]
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=subprocess.STDOUT)
        process.log = folder / "log"
        try:
            yield process
        finally:
            kill(process)


@pytest.fixture
def cluster(tmp_path):
    port = free_port()
    command = f"mlflow server --host 127.0.0.1 --port {port} --workers 1".split()
    with (
        serving(command, tmp_path / "server") as server,
        serving(["python", "-c", NODES], tmp_path / "ray") as nodes,
    ):
        eventually(lambda: nodes.poll() or re.search(r"^ready .*\n", nodes.log.read_text(), re.MULTILINE))
        assert not nodes.poll(), nodes.log.read_text()
        address, raylet = re.findall(r"^ready (\S+) (\d+)", nodes.log.read_text(), re.MULTILINE)[0]
        eventually(lambda: requests.get(f"http://127.0.0.1:{port}/health", timeout=5).ok)
        yield address, f"http://127.0.0.1:{port}", [server, nodes], psutil.Process(int(raylet))


def listening_addresses(processes):
    for member in (member for process in processes for member in family(process)):
        with suppress(psutil.Error):
            for connection in member.net_connections("tcp"):
                if connection.status == "LISTEN":
                    address = ipaddress.ip_address(connection.laddr.ip)
                    yield getattr(address, "ipv4_mapped", None) or address


def test_results_equal_the_local_ones_though_a_node_is_lost(fresh_project, finished_project, cluster):
    project, (address, tracking, processes, second_node) = fresh_project, cluster
    project.environment |= SETTINGS | {"MLFLOW_TRACKING_URI": tracking}
    project.set("claims", [1])
    driver = project.start(f"pointerlab repro --cluster {address} --only talk,tour")
    logs = project.folder / "artifacts/core/logs"

    eventually(lambda: driver.poll() or "s left" in (logs / "train@tour.log").read_text())
    assert not driver.poll(), driver.stdout.read()
    addresses = list(listening_addresses([*processes, psutil.Process(driver.pid)]))
    trainers = [m for node in processes[1:] for m in family(node) if "Training" in " ".join(m.cmdline())]
    for trainer in trainers:
        trainer.kill()
    kill(second_node)
    output = driver.communicate(timeout=600)[0]
    assert driver.returncode == 0, output
    assert len(addresses) > 5 and all(address.is_loopback for address in addresses), addresses
    log = (logs / "train@tour.log").read_text()
    assert "the worker was lost" in log and "resuming at step" in log

    for run in "talk", "tour":
        assert (project.folder / WEIGHTS.format(run)).read_bytes() == (
            finished_project.folder / WEIGHTS.format(run)
        ).read_bytes()
    assert json.loads(project.run("dvc status --json evaluate@talk train@tour")) == {}
    client = MlflowClient(tracking)
    runs = client.search_runs([client.get_experiment_by_name("core").experiment_id])
    assert sorted((run.info.run_name, run.info.status) for run in runs) == [
        ("talk seed 1", "FINISHED"),
        ("tour seed 1", "FINISHED"),
    ]
    assert all(
        "train/loss" in run.data.metrics and len(client.list_artifacts(run.info.run_id)) == 2 for run in runs
    )
    assert not (project.folder / "mlflow.db").exists()

    swept = project.run(f"pointerlab sweep tour --try epochs=12 --cluster {address} --json").splitlines()[-1]
    local = json.loads((finished_project.folder / "reports/core/runs/tour.json").read_text())["seeds"][0]
    assert json.loads(swept)["trials"][0]["dev"] == local["dev"]


def test_a_cluster_that_is_not_there_gets_one_line(project):
    for address in f"127.0.0.1:{free_port()}", "local":
        [line] = project.run(f"pointerlab repro --profile core --cluster {address}", fails=True).splitlines()
        assert f"cannot reach the cluster {address}" in line
