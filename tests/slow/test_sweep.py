import json
import os
import signal

from mlflow import MlflowClient

SWEEP = "pointerlab sweep tour --try epochs=0.01,12 --try learning_rate=0.01 --seeds 1,2 --jobs 2"


def test_a_killed_sweep_continues_and_tests_only_the_best_on_dev(project):
    before = (project.folder / "reports/core/runs/tour.json").read_text()
    process = project.start(SWEEP, start_new_session=True)
    assert any("done: sweep@" in line for line in process.stdout)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    output = project.run(f"{SWEEP} --json")
    assert output.count("done: sweep@") <= 3 + 1
    result = json.loads(output.splitlines()[-1])
    assert result["best"] == {"training.epochs": 12, "training.learning_rate": 0.01}
    assert result["trials"][0]["merit"] > result["trials"][1]["merit"]
    assert (project.folder / "reports/core/runs/tour.json").read_text() == before

    client = MlflowClient(f"sqlite:///{project.folder / 'mlflow.db'}")
    runs = client.search_runs([client.get_experiment_by_name("core").experiment_id])
    [parent] = [run for run in runs if run.info.run_name == "sweep of tour"]
    children = [run for run in runs if run.data.tags.get("mlflow.parentRunId") == parent.info.run_id]
    assert sorted((run.data.params["training.epochs"], "n6/gap" in run.data.metrics) for run in children) == [
        *[("0.01", False)] * 2,
        *[("12.0", True)] * 2,
    ]
    assert {run.info.status for run in [parent, *children]} == {"FINISHED"}

    gap = json.loads(project.run(f"pointerlab compare tour {result['folder']} --json"))["gap"]
    recorded = json.loads(before)["seeds"][0]["scores"]["n6"]["gap"]
    assert abs(gap["difference"] - (result["test"]["n6"]["gap"]["mean"] - recorded)) < 1e-3
    assert "  gold 1 " in project.run(f"pointerlab compare tour {result['folder']}@2")


def test_a_failed_trial_stops_no_other(project):
    output = project.run("pointerlab sweep tour --try learning_rate=1e37,0.01 --try epochs=1")
    assert "failed              learning_rate=1e+37" in output and "On test, learning_rate=0.01" in output
