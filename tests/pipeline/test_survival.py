"""Real processes that are killed, run out of room, or meet a damaged checkpoint."""

import json
import os
import resource
import signal
import time

import pytest
from mlflow import MlflowClient

from pointerlab.pipeline.job import Job
from pointerlab.pipeline.profile import Profile

WEIGHTS = "artifacts/core/models/tour/seed1/weights.safetensors"
CHECKPOINTS = "artifacts/core/checkpoints/tour/seed1"
TRAIN = "python stages/run.py train tour 1"


def kill_in_mid_run(project, command, log=None):
    """kill -9 the command and all that it started, once a checkpoint has been written."""
    process = project.start(command, start_new_session=True)
    if log:
        while not (log.exists() and "s left" in log.read_text()):
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.01)
    else:
        assert any("s left" in line for line in process.stdout)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()


def test_after_kill_9_the_same_command_ends_with_the_same_weights_in_the_same_run(
    fresh_project, finished_project
):
    project, command = fresh_project, "pointerlab repro --only tour"
    project.set("claims", [1])
    log = project.folder / "artifacts/core/logs/train@tour.log"
    kill_in_mid_run(project, command, log)
    assert not (project.folder / WEIGHTS).exists()
    # The kill could also have come while DVC was rewriting these.
    for file in "dvc.lock", ".dvc/tmp/rwlock":
        (project.folder / file).write_text("")
    assert "preprocess@" not in project.run(command)
    assert "resuming at step" in log.read_text()
    assert (project.folder / WEIGHTS).read_bytes() == (finished_project.folder / WEIGHTS).read_bytes()
    assert list(json.loads(project.run("dvc status --json train@tour evaluate@tour"))) == []
    assert not (project.folder / CHECKPOINTS).exists()
    client = MlflowClient(f"sqlite:///{project.folder / 'mlflow.db'}")
    [run] = client.search_runs([client.get_experiment_by_name("core").experiment_id])
    steps = [point.step for point in client.get_metric_history(run.info.run_id, "train/loss")]
    assert (run.info.status, len(steps)) == ("FINISHED", len(set(steps)))
    assert len(steps) >= 100


def test_a_full_disk_and_a_damaged_checkpoint_are_clear_errors_that_lose_nothing(project):
    earlier = {
        path: path.read_bytes()
        for path in [project.folder / WEIGHTS, *project.folder.glob("reports/core/*/*")]
    }

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    assert "Error: cannot write" in project.run(TRAIN, fails=True, preexec_fn=no_room)
    assert list((project.folder / CHECKPOINTS).iterdir()) == []

    kill_in_mid_run(project, TRAIN)
    [checkpoint] = (project.folder / CHECKPOINTS).glob("*.checkpoint")
    saved = checkpoint.read_bytes()
    assert "Error: cannot" in project.run(TRAIN, fails=True, preexec_fn=no_room)
    assert checkpoint.read_bytes() == saved

    checkpoint.write_bytes(saved[:-100])
    assert f"{checkpoint.name}: the checkpoint is damaged" in project.run(TRAIN, fails=True)
    assert {path: path.read_bytes() for path in earlier} == earlier


@pytest.mark.parametrize("change", ["decoding", "config", "data", "code"])
def test_the_fingerprint_follows_config_data_and_code_but_not_decoding(project, change):
    def fingerprint():
        return Job.of(Profile.at(project.folder), "tour", 1).fingerprint

    before = fingerprint()
    if change in ("decoding", "config"):
        project.set("runs.tour.decoding.beam" if change == "decoding" else "runs.tour.training.clip", 5)
    else:
        file = (
            "artifacts/core/data/points/train.safetensors"
            if change == "data"
            else "src/pointerlab/geometry/models/ptrnet/model.py"
        )
        with (project.folder / file).open("ab") as changed:
            changed.write(b"\n")
    assert (fingerprint() == before) == (change == "decoding")
