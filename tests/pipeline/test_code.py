"""Which source each stage depends on."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from pointerlab.pipeline.code import Sources
from pointerlab.pipeline.profile import Profile

ROOT = Path(__file__).parents[2]
SPY = """
import json, sys
from pointerlab.runner.stage import main
main(*sys.argv[1:])
print(json.dumps([module.__file__ for name, module in sys.modules.items() if name.startswith("pointerlab.")]))
"""
BOOKKEEPING = {
    *(f"common/{name}.py" for name in ("console", "errors", "locking", "provenance", "registry")),
    *(f"pipeline/{name}.py" for name in ("code", "download", "job", "params", "profile")),
    "training/store.py",
    "training/tracking.py",
}


def test_each_stage_declares_what_it_really_imports(project):
    """Only the stage's own run is left in the parameters, whose check imports a little of every run."""
    everything, package = (
        YAML(typ="safe").load(project.folder / "params.yaml"),
        project.folder / "src/pointerlab",
    )

    def imported(*stage):
        environment = project.environment | {"PYTHONPATH": str(package.parent)}
        output = subprocess.check_output(
            [sys.executable, "-c", SPY, *stage], cwd=project.folder, env=environment
        )
        files = map(Path, json.loads(output.splitlines()[-1]))
        return {file.relative_to(package).as_posix() for file in files if "import " in file.read_text()}

    for run, data in ("talk", "talk"), ("tour", "points"):
        project.set(
            "runs",
            {
                run: everything["runs"][run]
                | {"training": everything["runs"][run]["training"] | {"epochs": 0.1}}
            },
        )
        project.set("data", {data: everything["data"][data]})
        project.set("solvers", {})
        for_any_stage = imported("code")
        for stage, *arguments in ("preprocess", data), ("train", run, "1"), ("evaluate", run, "1"):
            listing = (project.folder / f"artifacts/core/code/{stage}/{arguments[0]}.txt").read_text()
            declared = {line.split()[1] for line in listing.splitlines() if line.endswith(".py")}
            real = imported(stage, *arguments)
            undeclared = {
                name
                for name in real - declared - for_any_stage - BOOKKEEPING
                if not name.startswith("runner/")
            }
            assert undeclared <= ({"dialogue/scoring/metrics.py"} if stage == "train" else set()), (
                run,
                stage,
            )
            assert declared <= real | {"dialogue/data/vocabulary.py"}, (run, stage)


@pytest.fixture(scope="module")
def stages_by_file():
    """For each source file: the stages of paper and beyond that depend on it."""
    users = {}
    for name in "paper", "beyond":
        sources = Sources(profile := Profile.at(ROOT / "profiles" / name))
        files = {("preprocess", data): sources.preprocess(data) for data in profile.params.data}
        for run in profile.params.entries:
            files |= {(stage, run): getattr(sources, stage)(run) for stage in ("train", "evaluate", "record")}
        for stage, own in files.items():
            for file in own:
                users.setdefault(file.relative_to(sources.package).as_posix(), set()).add(stage)
    return users


def runs(profile, wanted):
    return {name for name, run in Profile.at(ROOT / "profiles" / profile).params.runs.items() if wanted(run)}


@pytest.mark.parametrize(
    ("file", "models"),
    [
        ("dialogue/models/glmp/model.py", {"glmp"}),
        ("dialogue/models/glmp/__init__.py", {"glmp"}),
        ("dialogue/models/glmp_plus/decoding.py", {"glmp-plus"}),
        ("dialogue/models/ptr_unk/model.py", {"ptr-unk"}),
        ("dialogue/models/s2s/model.py", {"s2s", "s2s-attn", "ptr-unk"}),
        ("geometry/models/ptrnet/model.py", {"ptrnet"}),
        ("kernels/attention.py", {"ptrnet", "lstm-attn"}),
    ],
)
def test_a_models_code_touches_only_its_runs(stages_by_file, file, models):
    own = {run for name in ("paper", "beyond") for run in runs(name, lambda run: run.model.name in models)}
    assert stages_by_file[file] == {(stage, run) for run in own for stage in ("train", "evaluate", "record")}


def test_a_network_for_one_problem_and_an_optimiser_touch_only_their_runs(stages_by_file):
    assert {run for _, run in stages_by_file["geometry/models/ptrnet_plus/tsp.py"]} == runs(
        "beyond", lambda run: run.data.startswith("tsp")
    )
    with_soap = {
        run
        for name in ("paper", "beyond")
        for run in runs(name, lambda run: run.training.optimiser == "soap")
    }
    assert stages_by_file["training/soap.py"] == {
        (stage, run) for run in with_soap for stage in ("train", "record")
    }


def test_a_scorer_touches_evaluation_only(stages_by_file):
    for file in "common/tally.py", "dialogue/scoring/metrics.py":
        assert {stage for stage, _ in stages_by_file[file]} == {"evaluate", "record"}
    assert ("evaluate", "hull50-ptrnet") in stages_by_file["common/tally.py"] - stages_by_file[
        "dialogue/scoring/metrics.py"
    ]


def test_chat_plots_and_the_readers_of_users_files_touch_no_run(stages_by_file):
    unused = (
        "inference/",
        "cli/",
        "dialogue/data/readers/",
        "reporting/drawing",
        "reporting/figures",
        "common/tables",
    )
    assert [file for file in stages_by_file if file.startswith(unused) or "point_tables" in file] == []


def test_dvc_watches_every_folder_that_a_stage_imports(stages_by_file):
    deps = YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"]["code"]["deps"]
    assert {dep.rpartition("/")[2] for dep in deps[2:]} == {file.partition("/")[0] for file in stages_by_file}


def test_a_new_model_makes_no_other_run_stale(project):
    models = project.folder / "src/pointerlab/dialogue/models"
    shutil.copytree(models / "gmn", models / "mine")
    assert json.loads(project.run("pointerlab check --json"))["changed"] == []


def test_an_edited_scorer_reruns_evaluation_and_no_training(project):
    before = json.loads(project.run("pointerlab check --json"))["code"]
    project.edit("common/tally.py", "def totals(", "# Edited.\ndef totals(")
    found = json.loads(project.run("pointerlab check --json"))
    assert found["changed"] == ["greedy", "talk", "tour"]
    assert [found["code"]["talk"][part] == before["talk"][part] for part in ("train", "evaluate")] == [
        True,
        False,
    ]
    output = project.run("pointerlab repro --only talk")
    assert "done: evaluate@talk" in output and "train@" not in output and "preprocess@" not in output
    [seed] = json.loads((project.folder / "reports/core/runs/talk.json").read_text())["seeds"]
    assert seed["scored_commit"] == f"{seed['provenance']['commit']}-dirty"
    assert seed["code"] == found["code"]["talk"]


def test_imports_follow_the_pipeline():
    finished = subprocess.run(
        [Path(sys.executable).with_name("lint-imports"), "--no-cache"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stdout
