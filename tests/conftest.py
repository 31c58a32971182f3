import os
from pathlib import Path

import pytest

# Tests run side by side, and threads that fight over a core lose far more than half.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MLFLOW_DISABLE_TELEMETRY="true")


def folder_from(variable, purpose):
    folder = os.environ.get(variable)
    if folder and Path(folder).is_dir():
        return Path(folder)
    if os.environ.get("POINTERLAB_REQUIRE_DATA"):
        pytest.fail(f"{variable} must name {purpose}")
    pytest.skip(f"set {variable} to {purpose}")


@pytest.fixture(scope="session")
def mirror():
    return folder_from("POINTERLAB_MIRROR", "a folder with the downloads")


@pytest.fixture(scope="session")
def fixtures():
    return folder_from("POINTERLAB_FIXTURES", "the folder of expected outputs")
