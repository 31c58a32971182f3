"""A new project that uses the installed package, where the checkout uses its own source."""

import io
import shutil
import subprocess
from pathlib import Path

from ruamel.yaml import YAML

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
    shutil.copytree(
        TEMPLATE, folder, ignore=shutil.ignore_patterns("__pycache__", "bundle.py"), dirs_exist_ok=True
    )
    for name, text in (DOT_FILES | {"dvc.yaml": _stages()}).items():
        write_atomically(folder / name, text)
    if subprocess.run(["git", "init", "--quiet"], cwd=folder).returncode:
        raise PointerlabError(f"`git init` failed in {folder}")


def _stages() -> str:
    yaml, text = YAML(), io.StringIO()
    stages = yaml.load(TEMPLATE / "dvc.yaml")["stages"]
    del stages["bundle"]
    for stage in stages.values():
        stage = stage.get("do", stage)
        stage["cmd"] = stage["cmd"].removeprefix("PYTHONPATH=${root}/src ")
        stage["deps"] = [path for path in stage["deps"] if "/src/" not in path]
    yaml.dump({"stages": stages}, text)
    return text.getvalue()
