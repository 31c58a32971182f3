"""A new project that uses the installed package, where the checkout uses its own source."""

import shutil
import subprocess
from pathlib import Path

from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import write_atomically

TEMPLATE = Path(__file__).parents[1] / "template"
DOT_FILES = {
    ".gitignore": "/artifacts/\n/mlflow.db*\n/mlruns/\n/dvc_plots/\n__pycache__/\n",
    ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
    ".dvc/config": "[core]\n    analytics = false\n    check_update = false\n",
}


def write_project(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise PointerlabError(f"{folder} is not empty; choose a new folder")
    if not shutil.which("git"):
        raise PointerlabError("DVC needs git, which is not installed")
    shutil.copytree(TEMPLATE, folder, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
    # Under its real name, DVC would take the template for a pipeline of this repository.
    (folder / "stages.yaml").rename(folder / "dvc.yaml")
    for name, text in DOT_FILES.items():
        write_atomically(folder / name, text)
    if subprocess.run(["git", "init", "--quiet"], cwd=folder).returncode:
        raise PointerlabError(f"`git init` failed in {folder}")
