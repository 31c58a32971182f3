import csv
import json
import shutil

from mlflow import MlflowClient
from pipeline.conftest import Project

IDENTITY = {f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}


def commit(project):
    project.environment |= IDENTITY
    project.run("git add --all")
    project.run("git -c commit.gpgsign=false commit --quiet --message Results")


def test_experiments_run_their_own_code_and_log_to_the_one_store(project):
    commit(project)
    beam = project.folder / "src/pointerlab/pipeline/evaluate.py"
    original = beam.read_text()
    beam.write_text(original.replace('{"decoding":', '{"edited": "yes", "decoding":'))
    project.run("dvc exp run --queue --name edited -S runs.tour.training.epochs=0.01")
    beam.write_text(original)
    project.run("dvc exp run --run-all")
    project.run("dvc exp run --temp --name greedy -S runs.tour.decoding.beam=1")
    assert project.run("git status --porcelain") == ""
    project.run("dvc exp run --name here -S runs.tour.training.epochs=1")
    assert project.run("git log --format=%s").split() == ["Results", "Start"]

    client = MlflowClient(f"sqlite:///{project.folder / 'mlflow.db'}")
    table = project.run("dvc exp show --csv")
    shown = {
        row["Experiment"]: row for row in csv.DictReader(table[table.index("Experiment,") :].splitlines())
    }
    for name, epochs in ("edited", "0.01"), ("greedy", "12.0"), ("here", "1.0"):
        runs = client.search_runs([client.get_experiment_by_name(name).experiment_id])
        [run] = [run for run in runs if run.info.run_name == "tour seed 1"]
        assert (run.info.status, run.data.params["training.epochs"]) == ("FINISHED", epochs)
        assert ("edited" in run.data.tags) == (name == "edited")
        assert float(shown[name]["tour.n6.tour_length"]) == round(run.data.metrics["n6/tour_length"], 4)
        assert "predictions" in {item.path for item in client.list_artifacts(run.info.run_id)}


def test_a_clone_that_pulls_the_offline_profile_has_nothing_to_do(fresh_project, tmp_path):
    project, stages = fresh_project, "profiles/offline/dvc.yaml"
    offline = project.folder / "profiles/offline"
    offline.mkdir(parents=True)
    shutil.copy(project.folder / "dvc.yaml", offline)
    params = (project.folder / "params.yaml").read_text().replace("epochs: 8", "epochs: 1")
    (offline / "params.yaml").write_text(
        params.replace(": core", ": offline").replace("root: .", "root: ../..")
    )
    project.run("pointerlab baseline --profile offline")
    project.run(f"dvc repro {stages}")
    project.run(f"dvc remote add --default shelf {tmp_path / 'remote'}")
    project.run(f"dvc push {stages}")
    commit(project)
    project.run(f"git clone --quiet . {tmp_path / 'clone'}")
    shutil.rmtree(project.folder)

    clone = Project(tmp_path / "clone")
    clone.run(f"dvc pull {stages}")
    assert list(json.loads(clone.run(f"dvc status --json {stages}"))) == [f"{stages}:check"]
    assert clone.run(f"dvc repro {stages}").count("Running stage") == 1
    assert (clone.folder / "artifacts/offline/models/tour/seed1/weights.safetensors").exists()
