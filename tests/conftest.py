import os
import shutil
from pathlib import Path

import pytest

# Tests run side by side, and threads that fight over a core lose far more than half.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MLFLOW_DISABLE_TELEMETRY="true")


def lacking(remedy):
    (pytest.fail if os.environ.get("POINTERLAB_REQUIRE_DATA") else pytest.skip)(remedy)


def folder_from(variable, purpose):
    folder = os.environ.get(variable)
    return Path(folder) if folder and Path(folder).is_dir() else lacking(f"set {variable} to {purpose}")


@pytest.fixture(scope="session")
def program():
    def find(*names):
        return next(filter(None, map(shutil.which, names)), None) or lacking(f"install {names[0]}")

    return find


@pytest.fixture(scope="session")
def mirror():
    return folder_from("POINTERLAB_MIRROR", "a folder with the downloads")


@pytest.fixture(scope="session")
def fixtures():
    return folder_from("POINTERLAB_FIXTURES", "the folder of expected outputs")
