"""A real Ray cluster of two nodes and a real MLflow server, all on loopback."""

import ipaddress
import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import requests
from mlflow import MlflowClient

SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    # Otherwise Ray swaps 127.0.0.1 for the machine's outer address.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}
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
    program, *arguments = command.split()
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
    port, tracking = free_port(), free_port()
    node = "ray start --block --disable-usage-stats --node-ip-address 127.0.0.1 --num-cpus 1 --num-gpus 0"
    node += " --object-store-memory 100000000"
    with ExitStack() as stack:
        server = f"mlflow server --host 127.0.0.1 --port {tracking} --workers 1"
        processes = [stack.enter_context(serving(server, tmp_path / "server"))]
        for name, role in (
            ("head", f"--head --port {port} --include-dashboard false"),
            ("other", f"--address 127.0.0.1:{port}"),
        ):
            processes.append(stack.enter_context(serving(f"{node} {role}", tmp_path / name)))
            eventually(lambda: processes[-1].poll() or "Ray runtime started" in processes[-1].log.read_text())
            assert not processes[-1].poll(), processes[-1].log.read_text()
        eventually(lambda: requests.get(f"http://127.0.0.1:{tracking}/health", timeout=5).ok)
        yield f"127.0.0.1:{port}", f"http://127.0.0.1:{tracking}", processes


def listening_addresses(processes):
    for member in (member for process in processes for member in family(process)):
        with suppress(psutil.Error):
            for connection in member.net_connections("tcp"):
                if connection.status == "LISTEN":
                    address = ipaddress.ip_address(connection.laddr.ip)
                    yield getattr(address, "ipv4_mapped", None) or address


def test_results_equal_the_local_ones_though_a_node_is_lost(fresh_project, finished_project, cluster):
    project, (address, tracking, processes) = fresh_project, cluster
    project.environment |= SETTINGS | {"MLFLOW_TRACKING_URI": tracking}
    driver = project.start(f"pointerlab repro --cluster {address} --only talk,tour")
    logs = project.folder / "artifacts/core/logs"

    eventually(lambda: driver.poll() or "s left" in (logs / "train@tour.log").read_text())
    assert not driver.poll(), driver.stdout.read()
    addresses = list(listening_addresses([*processes, psutil.Process(driver.pid)]))
    trainers = [m for node in processes[1:] for m in family(node) if "Training" in " ".join(m.cmdline())]
    for trainer in trainers:
        trainer.kill()
    kill(processes[2])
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
