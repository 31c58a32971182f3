"""The stages through real DVC and a real MLflow store."""

import csv
import json
import shutil
import socket

import pytest
import safetensors.torch
import torch
from mlflow import MlflowClient


def tracked_runs(store, experiment="core"):
    client = MlflowClient(f"sqlite:///{store}")
    return client, client.search_runs([client.get_experiment_by_name(experiment).experiment_id])


def stages_in(output, word="done: "):
    return {line.partition(word)[2].split()[0] for line in output.splitlines() if word in line}


def test_both_models_learn_and_reach_the_tables(finished_project):
    with (finished_project.folder / "reports/core/results.csv").open() as file:
        rows = {(row["run"], row["split"], row["metric"]): row for row in csv.DictReader(file)}
    assert float(rows["talk", "test", "response_accuracy"]["value"]) > 60
    assert float(rows["tour", "n6", "gap"]["value"]) < 8
    assert rows["tour", "n6", "gap"]["trained_on"] == "5-6"
    assert 0 < float(rows["greedy", "n6", "gap"]["value"]) < 8
    assert {row["verdict"] for row in rows.values()} == {"new"}


def test_saved_predictions_give_the_reported_scores(finished_project):
    for task, run, data, split in ("babi", "talk", "talk", "oov"), ("tsp", "tour", "points", "n6"):
        files = f"artifacts/core/data/{data}/{split}.txt artifacts/core/predictions/{run}/seed1/{split}.txt"
        record = json.loads((finished_project.folder / f"reports/core/runs/{run}.json").read_text())
        scores = json.loads(finished_project.run(f"pointerlab score {task} {files} --json"))
        assert scores == pytest.approx(record["seeds"][0]["scores"][split])


def test_the_lock_is_whole_and_dvc_shows_metrics_and_plots(project):
    assert set(json.loads(project.run("dvc status --json"))) <= {"check"}
    assert "response_accuracy" in project.run("dvc metrics show")
    project.run("dvc plots show")
    assert (project.folder / "dvc_plots/index.html").read_text().count("vegaEmbed(") == 4


def test_mlflow_has_each_run_in_full(finished_project):
    client, runs = tracked_runs(finished_project.folder / "mlflow.db")
    assert sorted((run.info.run_name, run.info.status) for run in runs) == [
        ("greedy", "FINISHED"),
        ("talk seed 1", "FINISHED"),
        ("tour seed 1", "FINISHED"),
    ]
    run = next(run for run in runs if run.info.run_name == "talk seed 1")
    assert (
        run.data.params.items()
        >= {"seed": "1", "model.alpha": "1.0", "training.learning_rate": "0.02"}.items()
    )
    assert run.data.tags["commit"] == finished_project.run("git rev-parse HEAD").strip()
    assert run.data.tags.keys() >= {"libraries.torch", "sha256.train.txt", "precision", "hardware"}
    assert run.data.metrics.keys() >= {
        "train/loss_global",
        "train/loss_sketch",
        "train/loss_local",
        "oov/response_accuracy",
    }
    assert len(client.get_metric_history(run.info.run_id, "dev/response_accuracy")) == 2
    assert {item.path for item in client.list_artifacts(run.info.run_id)} == {"model", "predictions"}


def test_a_fresh_clone_rebuilds_the_report_and_loads_the_runs_once(project):
    errors = (project.folder / "artifacts/core/errors/talk-seed1.html").read_text()
    assert "Highest G" in errors and "R_" in errors
    reports, files = project.folder / "reports/core", ["index.html", "tables.tex", "figures/shapes.svg"]
    committed = [(reports / file).read_text() for file in files]
    shutil.rmtree(project.folder / "artifacts")
    for file in files:
        (reports / file).unlink()
    project.run("pointerlab report")
    assert [(reports / file).read_text() for file in files] == committed
    for _ in range(2):
        project.run("pointerlab load-runs")
    client, runs = tracked_runs(project.folder / "mlflow.db", "core (committed)")
    [loaded], [original] = (
        [run for run in found if run.info.run_name == "talk seed 1"]
        for found in (runs, tracked_runs(project.folder / "mlflow.db")[1])
    )
    assert len(runs) == 3 and loaded.data.params.items() >= original.data.params.items()
    assert loaded.data.metrics == pytest.approx(original.data.metrics, rel=1e-4, abs=0.05)
    assert len(client.get_metric_history(loaded.info.run_id, "dev/response_accuracy")) == 2


def test_a_change_reruns_only_what_it_touches_and_a_failure_stops_no_other_run(project, tmp_path):
    before = (project.folder / "reports/core/runs/talk.json").read_text()
    project.set("runs.tour.decoding.beam", 3)
    project.set("runs.talk.training.learning_rate", 1e37)
    store = tmp_path / "elsewhere.db"
    shutil.copy(project.folder / "mlflow.db", store)
    output = project.run(
        "pointerlab repro --jobs 2", fails=True, environment={"MLFLOW_TRACKING_URI": f"sqlite:///{store}"}
    )
    assert stages_in(output) == {"code", "evaluate@tour", "report"}
    assert stages_in(output, "FAILED: ") == {"train@talk", "check"}
    assert "turned NaN" in output
    assert (project.folder / "reports/core/runs/talk.json").read_text() == before
    assert sorted(run.info.status for run in tracked_runs(store)[1]) == ["FAILED", *["FINISHED"] * 3]
    assert len(tracked_runs(project.folder / "mlflow.db")[1]) == 3


def test_bare_dvc_refuses_an_unknown_parameter_before_training(project):
    project.set("runs.tour.training.epoch", 3)
    output = project.run("dvc repro", fails=True)
    assert "runs.tour.training.epoch: unknown parameter" in output
    assert " steps" not in output


def test_old_weights_are_never_scored_under_new_parameters(project):
    project.set("runs.talk.model.alpha", 0.5)
    assert "trained with other parameters" in project.run("python stages/run.py evaluate talk 1", fails=True)


def test_the_check_fails_on_a_model_with_its_pointer_broken(project):
    assert "The check passed." in project.run("pointerlab check")
    path = project.folder / "artifacts/core/models/talk/seed1/weights.safetensors"
    weights = safetensors.torch.load(path.read_bytes())
    # With no memory keys, the local pointer cannot tell one slot from another.
    for name in "tables.0", "join_directions.weight", "join_directions.bias":
        weights[name] = torch.zeros_like(weights[name])
    path.write_bytes(safetensors.torch.save(weights))
    output = project.run("dvc repro --single-item evaluate@talk record@talk report check", fails=True)
    assert "FAILED claim 2: sim-restaurants" in output
    assert "sim-tsp" not in output


@pytest.fixture
def needing_downloads(project):
    """`core` needs a download. `offline` needs none, and has all its results."""
    offline = project.folder / "profiles/offline"
    offline.mkdir(parents=True)
    shutil.copy(project.folder / "dvc.yaml", offline)
    params = (project.folder / "params.yaml").read_text()
    (offline / "params.yaml").write_text(
        params.replace("profile: core", "profile: offline").replace("root: .", "root: ../..")
    )
    shutil.copytree(project.folder / "reports/core", project.folder / "reports/offline")
    project.set("data.talk", {"source": "smd"})
    return project


def test_with_no_sources_offline_runs_unless_a_profile_was_named(needing_downloads):
    project, lock = needing_downloads, (needing_downloads.folder / "dvc.lock").read_text()
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        mirror = {"POINTERLAB_MIRROR": f"http://127.0.0.1:{unused.getsockname()[1]}"}
        output = project.run("pointerlab repro --missing", environment=mirror)
        refusal = project.run("pointerlab repro --profile core", fails=True, environment=mirror)
    assert "runs the `offline` profile instead" in output
    assert stages_in(output) == {"code", "download", "report", "check"}
    assert "offline" in (project.folder / "profiles/offline/dvc.lock").read_text()
    assert "`offline`" not in refusal
    assert mirror["POINTERLAB_MIRROR"] in refusal
    assert "POINTERLAB_MIRROR" in refusal
    assert "offline" not in lock + (project.folder / "dvc.lock").read_text()


def test_a_bad_checksum_is_no_reason_to_switch(needing_downloads, tmp_path):
    (tmp_path / "mirror/KVR").mkdir(parents=True)
    (tmp_path / "mirror/KVR/kvret_dev_public.json").write_text("[]")
    output = needing_downloads.run(
        "pointerlab repro", fails=True, environment={"POINTERLAB_MIRROR": str(tmp_path / "mirror")}
    )
    assert "SHA-256" in output
    assert "`offline`" not in output


def test_the_check_covers_an_older_run_while_a_new_one_has_no_result(project):
    baseline = project.folder / "reports/core/baseline.json"
    project.set("solvers.newer", {"data": "points", "algorithm": "a2"})
    output = project.run("pointerlab repro --only tour")
    assert "these runs have no metric file: newer" in output and output.endswith("The check passed.\n")
    recorded = json.loads(baseline.read_text())
    recorded["runs"]["tour"]["scores"]["n6"]["gap"] = [50.0]
    baseline.write_text(json.dumps(recorded))
    assert "(run tour) is" in project.run("pointerlab repro --only tour", fails=True)


def test_dropping_a_run_from_the_baseline_trains_nothing(project):
    project.set("baseline_seeds", [1, 2])
    path = project.folder / "reports/core/baseline.json"
    baseline = json.loads(path.read_text())
    for run in baseline["runs"]["talk"], baseline["runs"]["tour"]:
        run.update(seeds=[1, 2], train_seconds=run["train_seconds"] * 2)
        run["scores"] = {split: {k: v * 2 for k, v in own.items()} for split, own in run["scores"].items()}
    path.write_text(json.dumps(baseline))
    shutil.rmtree(project.folder / "artifacts")
    project.set("solvers", {})
    (project.folder / "reports/core/runs/greedy.json").unlink()
    assert "with `--missing` drops it" in project.run("pointerlab check", fails=True)
    assert "baseline@" not in project.run("pointerlab baseline --missing")
    assert json.loads(path.read_text())["runs"] == {run: baseline["runs"][run] for run in ("talk", "tour")}
    assert project.run("pointerlab check").endswith("The check passed.\n")


def test_an_outdated_run_may_leave_the_list_only_with_todays_parameters(project):
    project.set("outdated", ["talk", "tour"])
    project.set("runs.tour.training.epochs", 13)
    lines = project.run("pointerlab check --claim 2").splitlines()
    assert [line.split()[0] for line in lines if "may leave" in line] == ["talk"]


def test_a_replaced_result_is_shown_beside_the_new_one(project):
    def accuracy():
        [seed] = json.loads((project.folder / "reports/core/runs/talk.json").read_text())["seeds"]
        return seed["scores"]["oov"]["response_accuracy"]

    before = accuracy()
    shutil.rmtree(project.folder / "artifacts/core/unchecked")
    project.set("claims", [1])
    project.set("runs.talk.decoding", {"longest_reply": 3})
    output = project.run("pointerlab repro --only talk")
    [line] = [line for line in output.splitlines() if line.startswith("  oov response_accuracy:")]
    assert f"{before:.2f} -> {accuracy():.2f}, {accuracy() - before:+.2f} [" in line and line.endswith(
        "worse"
    )
    assert "replaced" not in project.run("pointerlab check")


def test_loading_runs_fails_when_mlflow_cannot_be_reached(project):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        environment = {"MLFLOW_TRACKING_URI": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        assert "are not loaded" in project.run("pointerlab load-runs", fails=True, environment=environment)
