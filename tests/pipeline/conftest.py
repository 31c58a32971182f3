"""Small copies of the project, in which the real commands run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from pointerlab.common.locking import exclusive

ROOT = Path(__file__).parents[2]
PARAMS = """solvers: {greedy: {data: points, algorithm: a1}}
profile: core
root: .
published: none
data:
  talk: {source: simulator, train: 100, dev: 10, test: 20}
  points: {source: points, problem: tsp, n: 5, up_to: 6, train: 2000, dev: 50, test: 50, authors_tests: false}
runs:
  talk:
    domain: dialogue
    data: talk
    seeds: [1]
    model: {name: glmp, hops: 1, width: 32, dropout: 0.0, unknown_rate: 0.1, embedding_scale: 0.3}
    training: {epochs: 8, batch_size: 32, learning_rate: 2e-2, evaluations: 2}
    decoding: {}
  tour:
    domain: geometry
    data: points
    seeds: [1]
    model: {name: ptrnet, width: 32, attention: 32, embedding: 8}
    training: {epochs: 12, batch_size: 64, learning_rate: 1e-2, optimiser: muon, evaluations: 12}
    decoding: {beam: 2}
bundled: {}
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("MLFLOW_TRACKING", "DVC_"))}
        self.environment = environment | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "DVC_SITE_CACHE_DIR": str(folder.parent / "dvc-site-cache"),
        }

    @classmethod
    def create(cls, folder):
        # With its compiled kernels, which the stages would otherwise compile again.
        for part in "src/pointerlab", "stages":
            shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("bundled", "template"))
        (folder / ".dvc").mkdir()
        for file in "dvc.yaml", ".dvc/config", ".dvc/.gitignore", ".dvcignore", ".gitignore":
            shutil.copy(ROOT / file, folder / file)
        (folder / "params.yaml").write_text(PARAMS)
        project = cls(folder)
        project.run("git init --quiet")
        project.run("git add .")
        project.run(
            "git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qm Start"
        )
        return project

    def start(self, command, folder=".", environment=None, **options):
        return subprocess.Popen(
            command.split() if isinstance(command, str) else command,
            cwd=self.folder / folder,
            env=self.environment | (environment or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def run(self, command, fails=False, **options):
        process = self.start(command, **options)
        output = process.communicate(timeout=600)[0]
        assert bool(process.returncode) == fails, output
        assert "Traceback" not in output, output
        return output

    def edit(self, file, old, new):
        path = self.folder / "src/pointerlab" / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))

    def set(self, name, value):
        yaml = YAML()
        params = node = yaml.load(self.folder / "params.yaml")
        *parents, last = name.split(".")
        for parent in parents:
            node = node[parent]
        node[last] = value
        yaml.dump(params, self.folder / "params.yaml")


@pytest.fixture
def fresh_project(tmp_path):
    return Project.create(tmp_path / "project")


@pytest.fixture(scope="session")
def finished_project(tmp_path_factory):
    """Made once for all of pytest's workers, and not to be changed: `project` is a copy."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with exclusive(shared / "finished.lock"):
        if not (shared / "finished").exists():
            Project.create(shared / "finished").run("pointerlab baseline --jobs 2")
    return Project(shared / "finished")


@pytest.fixture
def project(finished_project, tmp_path):
    shutil.copytree(finished_project.folder, tmp_path / "project")
    return Project(tmp_path / "project")


@pytest.fixture
def small_params():
    return PARAMS
