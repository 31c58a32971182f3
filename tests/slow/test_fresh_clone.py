"""Plain DVC in a clone of this very repository, with whatever is not committed yet."""

import csv
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from pipeline.conftest import Project
from ruamel.yaml import YAML

ROOT = Path(__file__).parents[2]
IDENTITY = {f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
PAGES = "README.md", "docs/pipeline.md", "docs/experiments.md"


@pytest.fixture
def clone(tmp_path):
    project = Project(tmp_path / "clone")
    project.environment |= IDENTITY
    subprocess.run(["git", "clone", "--quiet", ROOT, project.folder], check=True)
    project.run("git rm --quiet -r .")
    listed = subprocess.check_output(
        ["git", "ls-files", "--cached", "--others", "--exclude-standard"], cwd=ROOT, text=True
    )
    for name in listed.splitlines():
        if (ROOT / name).exists():
            (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, project.folder / name, follow_symlinks=False)
    commit(project)
    return project


def commit(project):
    project.run("git add --all")
    project.run("git -c commit.gpgsign=false commit --quiet --allow-empty --message Change")


def test_an_untouched_clone_answers_every_question(clone):
    assert "train@smd-glmp-k3" in json.loads(clone.run("dvc status --json"))
    assert "profiles/beyond/dvc.yaml:train-seed@smd-glmp-plus-2" in clone.run("dvc dag --dot")
    table = clone.run("dvc metrics show").splitlines()
    assert len([line for line in table if line.startswith("reports/")]) == 4 and max(map(len, table)) <= 400
    clone.run("dvc plots show")
    assert "vegaEmbed(" in (clone.folder / "dvc_plots/index.html").read_text()

    for profile, old, new in ("paper", "beam: 128", "beam: 127"), ("offline", "n: 7", "n: 8"):
        path = clone.folder / f"profiles/{profile}/params.yaml"
        path.write_text(path.read_text().replace(old, new))
    metrics = clone.folder / "reports/beyond/metrics.json"
    metrics.write_text(re.sub(r'"entity_f1": [\d.]+', '"entity_f1": 1.5', metrics.read_text()))
    commit(clone)
    changes = json.loads(clone.run("dvc params diff HEAD~1 HEAD --json"))
    assert changes["profiles/paper/params.yaml"]["runs.tsp5-20-ptrnet.decoding.beam"]["new"] == 127
    assert changes["profiles/offline/params.yaml"]["data.tsp.n"]["new"] == 8
    assert (
        json.loads(clone.run("dvc metrics diff HEAD~1 HEAD --json"))["reports/beyond/metrics.json"][
            "smd-glmp-plus.test.entity_f1"
        ]["new"]
        == 1.5
    )
    assert "127" in clone.run("dvc exp show --num 2 --only-changed --csv")


def shrink(clone, params_file, kept):
    """A few steps of the runs that the docs name. Only the baseline is then left out of the check."""
    yaml = YAML()
    params = yaml.load(clone.folder / params_file)
    params["runs"] = {name: params["runs"][name] for name in kept}
    params["data"] = {run["data"]: params["data"][run["data"]] for run in params["runs"].values()}
    params.update(claims=[1], solvers={}, headlines=kept)
    for run in params["runs"].values():
        run["training"].update(epochs=0.02, evaluations=1)
        if run["domain"] == "dialogue":
            run["decoding"]["longest_reply"] = 8
    yaml.dump(params, clone.folder / params_file)
    shutil.rmtree(clone.folder / "reports" / params["profile"])


def test_every_dvc_command_of_the_docs_works(clone, mirror, tmp_path):
    shrink(clone, "params.yaml", ["smd-glmp-k3"])
    shrink(clone, "profiles/offline/params.yaml", ["hull"])
    text = "".join((ROOT / page).read_text() for page in PAGES).replace(
        "/path/to/folder", str(tmp_path / "shelf")
    )
    others = set(ROOT.glob("docs/*.md")) - {ROOT / page for page in PAGES}
    assert [page.name for page in others if re.search(r"^    dvc ", page.read_text(), re.MULTILINE)] == []
    commands = dict.fromkeys(
        tuple(shlex.split(line, comments=True)) for line in re.findall(r"^    (dvc .*)", text, re.MULTILINE)
    )
    assert len(commands) > 12
    for command in commands:
        output = clone.run(list(command))
        assert "ERROR" not in output, output
        if command[:2] == ("dvc", "repro") and "code" not in command:
            assert "The check passed." in output
            commit(clone)
    table = clone.run("dvc exp show --all-commits --csv")
    shown = {
        row["Experiment"]: row for row in csv.DictReader(table[table.index("Experiment,") :].splitlines())
    }
    assert all(
        shown[name]["reports/core/metrics.json:smd-glmp-k3.test.entity_f1"] for name in ("wide", "more-seeds")
    )
    record = json.loads(
        clone.run(f"git show {shown['more-seeds']['rev']}:reports/core/runs/smd-glmp-k3.json")
    )
    assert [seed["seed"] for seed in record["seeds"]] == [1, 2, 3]
    assert "entity_f1" in clone.run("pointerlab compare smd-glmp-k3 wide:smd-glmp-k3")
