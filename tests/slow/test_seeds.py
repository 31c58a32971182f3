"""Each seed has stages of its own, whichever command meets it first."""

import json
import shutil


def seeds_of(project, run="tour"):
    return [
        seed["seed"]
        for seed in json.loads((project.folder / f"reports/core/runs/{run}.json").read_text())["seeds"]
    ]


def test_bare_dvc_takes_up_a_new_seed_and_a_new_run_in_one_go(project):
    project.set("claims", [1])
    project.run("dvc repro")
    project.set("runs.tour.seeds", [1, 7])
    output = project.run("dvc repro")
    assert "run.py train tour 7" in output and "run.py train tour 1" not in output
    assert seeds_of(project) == [1, 7]
    assert list(json.loads(project.run("dvc status --json"))) == ["check"]
    shown = output[output.index("run.py check") :].splitlines()
    rows = [line.split() for line in shown]
    assert [row[0] for row in rows if "tour_length" in row or "response_accuracy" in row] == ["tour"]

    project.set(
        "runs",
        {
            "other": {
                "domain": "geometry",
                "data": "points",
                "seeds": [3],
                "decoding": {},
                "model": {"name": "ptrnet", "width": 8},
                "training": {"epochs": 1, "batch_size": 64, "learning_rate": 0.01},
            }
        },
    )
    assert "run this again" in project.run("dvc repro", fails=True)
    assert "tour.json is of a run that params.yaml no longer has" in project.run("dvc repro", fails=True)
    assert seeds_of(project, "other") == [3]


def test_a_clone_carries_on_from_the_seeds_that_are_committed(project):
    project.set("claims", [1])
    committed = json.loads((project.folder / "reports/core/runs/tour.json").read_text())["seeds"]
    for folder in "artifacts", ".dvc/cache":
        shutil.rmtree(project.folder / folder)
    project.edit("geometry/models/ptrnet/model.py", "class PtrNet(", "# Edited.\nclass PtrNet(")
    project.set("runs.tour.seeds", [1, 2, 3])
    output = project.run("pointerlab repro --missing --jobs 2")
    assert (
        "done: train-seed@tour-2" in output and "done: train-seed@tour-3" in output and "train@" not in output
    )
    assert seeds_of(project) == [1, 2, 3]
    assert json.loads((project.folder / "reports/core/runs/tour.json").read_text())["seeds"][:1] == committed
    assert {line.split(",")[0] for line in (project.folder / "reports/core/curves/tour-dev.csv").open()} == {
        "seed",
        "1",
        "2",
        "3",
    }


def test_seeds_of_code_that_no_longer_replays_are_not_mixed_with_new_ones(project):
    project.set("claims", [1])
    project.edit("geometry/models/sequence.py", "UNIT_VARIANCE = 12**0.5", "UNIT_VARIANCE = 3")
    project.set("runs.tour.seeds", [1, 2])
    assert "seeds [2] -> [1, 2]" in project.run("pointerlab repro --missing", fails=True)
