"""The blocks of each tutorial marked `sh` or `python`, run one after another as a reader would."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from pipeline.conftest import Project

ROOT = Path(__file__).parents[2]


def follow(page, project):
    blocks = re.findall(
        r"^```(sh|python)\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL
    )
    commands = [
        ["bash", "-euo", "pipefail", "-c", text] if kind == "sh" else ["python", "-c", text]
        for kind, text in blocks
    ]
    outputs = [
        subprocess.run(command, cwd=project.folder, env=project.environment, capture_output=True, text=True)
        for command in commands
    ]
    assert [output.stderr for output in outputs if output.returncode] == []
    return "".join(output.stdout for output in outputs)


@pytest.mark.parametrize("page", ["own-dialogues.md", "own-points.md", "api.md"])
def test_a_tutorial_prints_what_it_shows(page, tmp_path):
    printed = follow(page, Project(tmp_path)).splitlines()
    shown = re.findall(r"^```text\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)
    assert shown and set("".join(shown).splitlines()) <= set(printed), printed


def test_adding_a_model(fresh_project):
    project = fresh_project
    shutil.copytree(ROOT / "profiles/offline", project.folder / "profiles/offline", symlinks=True)
    project.environment["PYTHONPATH"] = str(project.folder / "src")
    follow("adding-a-model.md", project)
    assert ",s2s-mean,,response_accuracy," in (project.folder / "reports/offline/results.csv").read_text()
