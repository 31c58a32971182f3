"""The package as users install it, away from the checkout."""

import json
import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest
from pipeline.conftest import Project

ROOT = Path(__file__).parents[2]


def call(*command, **options):
    finished = subprocess.run(command, capture_output=True, text=True, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_package_answers_and_starts_a_project(way, tmp_path):
    source, environment = tmp_path / "source", tmp_path / "venv"
    for name in call("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if not name.startswith("reports/") and os.path.lexists(ROOT / name):
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name, follow_symlinks=False)
    pip = sys.executable, "-m", "pip"
    if way == "wheel":
        call(*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, source)
    else:
        for command in (
            "init",
            "add .",
            "-c user.name=t -c user.email=t -c commit.gpgsign=false commit -m Start",
        ):
            call("git", *command.split(), cwd=source)

    # A new environment that borrows the libraries. It follows none of their .pth files back to the checkout.
    call(sys.executable, "-m", "venv", "--without-pip", environment)
    python = environment / "bin" / "python"
    next(environment.glob("lib/*/site-packages")).joinpath("borrowed.pth").write_text(
        site.getsitepackages()[0]
    )
    package = next(tmp_path.glob("*.whl")) if way == "wheel" else f"git+{source.as_uri()}"
    call(python, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--ignore-installed", package)
    shutil.rmtree(source)

    user = Project(tmp_path)
    user.environment["PATH"] = f"{environment / 'bin'}{os.pathsep}{user.environment['PATH']}"
    here = {"cwd": tmp_path, "env": user.environment}
    assert str(environment) in call("python", "-c", "import pointerlab; print(pointerlab.__file__)", **here)
    for problem in "hull", "delaunay", "tsp":
        assert json.loads(call("pointerlab", "solve", problem, "--json", input="0,0\n4,0\n5,3\n0,4", **here))[
            "solution"
        ]
    assert call("pointerlab", "chat", "--model", "babi5", input="Hello!", **here).startswith(
        "hello what can i help"
    )
    assert call("pointerlab", "respond", "--model", "smd", "-", input="1 thank you\tok", **here).strip()

    user.run("pointerlab init mine")
    assert "is not empty" in user.run("pointerlab init mine", fails=True)
    user.folder /= "mine"
    if way == "wheel":
        user.set("runs.restaurants.training.epochs", 1)
        user.set("data.hull.train", 3000)
        assert "The check passed." in user.run("dvc repro")
        assert (user.folder / "reports/core/index.html").exists()
    else:
        assert "run.py preprocess hull" in user.run("dvc repro preprocess@hull")
